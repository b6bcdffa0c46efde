// Which input reads or overwrites the user's clipboard.

const [CONTROL, META, SHIFT] = [2, 4, 8];
/** Chrome goes by the number, whatever `code` says. */
const CODES = new Map([
  [45, 'Insert'],
  [46, 'Delete'],
  [67, 'KeyC'],
  [86, 'KeyV'],
  [88, 'KeyX'],
]);

/**
 * @param {any} event The parameters of any `Input` method.
 * @param {string} platform As `navigator.platform`.
 */
export function usesClipboard({ type, button, modifiers = 0, key, code, windowsVirtualKeyCode, commands }, platform) {
  // On Linux the middle button pastes what the user last selected.
  if (button === 'middle') return !/^(Mac|Win)/.test(platform);
  if (/paste|yank|copy|cut/i.test(String(commands))) return true;
  if (type === 'keyUp') return false;
  const letter = `Key${key}`.replace(/.$/, (last) => last.toUpperCase());
  const is = (/** @type {RegExp} */ names) =>
    [code, CODES.get(windowsVirtualKeyCode), key, letter].some((each) => names.test(each));
  if (modifiers & (CONTROL | META) && is(/^(Key[CVX]|Insert)$/)) return true;
  return is(/^(Paste|Copy|Cut)$/) || (!!(modifiers & SHIFT) && is(/^(Insert|Delete)$/));
}
