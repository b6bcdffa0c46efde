// Events that only the page's own handlers act on. Chrome does nothing for them: no form is sent, no clipboard touched.

const KEY_CODES = { Enter: 13, Escape: 27 };
const REACHES_ALL = { bubbles: true, cancelable: true, composed: true };

/**
 * @param {Element} element
 * @param {keyof typeof KEY_CODES} key
 */
export function pressByScript(element, key) {
  const init = { key, code: key, keyCode: KEY_CODES[key], which: KEY_CODES[key], ...REACHES_ALL };
  element.dispatchEvent(new KeyboardEvent('keydown', init));
  element.dispatchEvent(new KeyboardEvent('keyup', init));
}

/**
 * @param {Element} element
 * @param {string} text
 * @returns {boolean} Whether a handler took it.
 */
export function pasteByScript(element, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, ...REACHES_ALL }));
}

/**
 * @param {Element} element
 * @param {{clientX: number, clientY: number, deltaX: number, deltaY: number}} turn
 * @returns {boolean} Whether a handler took it.
 */
export function wheelByScript(element, turn) {
  return !element.dispatchEvent(new WheelEvent('wheel', { ...turn, ...REACHES_ALL, view: window }));
}

/** @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}
