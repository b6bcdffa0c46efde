/**
 * For waits outside a call. Within one, `call.sleep` also ends with the call.
 * @param {number} ms
 * @returns {Promise<undefined>}
 */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
