/** @param {string} base64 */
export function fromBase64(base64) {
  return Uint8Array.fromBase64(base64);
}

/** @param {string | ArrayBuffer} data Text counts as UTF-8. */
export function toBase64(data) {
  return (typeof data === 'string' ? new TextEncoder().encode(data) : new Uint8Array(data)).toBase64();
}
