// Agents write the shortcuts of Windows and Linux, which on macOS move the caret or do nothing.

/**
 * The chord that does on macOS what this editing shortcut does elsewhere. Any other chord stays as it is.
 * @param {string} chord
 */
export function onMac(chord) {
  return chord.replace(/^(?:control|ctrl)\+((?:shift\+)?(?:key)?[acvxz])$/i, 'Meta+$1');
}
