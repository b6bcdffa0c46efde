// A page's Copy and Paste buttons, kept from the user's clipboard.

import { prototypeOf, refusal, replace, report } from './shim-kit.js';

const MAX_CHARACTERS = 100_000;

/** @type {string | undefined} */
let copied;

/** @param {string} text */
function copy(text) {
  copied = text;
  report({ kind: 'copy', text: text.slice(0, MAX_CHARACTERS) });
}

/** @param {ClipboardItem[]} items */
async function copyItems([item]) {
  const type = ['text/plain', 'text/html'].find((each) => item?.types.includes(each));
  copy(type ? await (await item.getType(type)).text() : '');
}

/**
 * @param {Document} page
 * @param {string} command `copy` or `cut`.
 */
function copySelection(page, command) {
  let field = page.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  const clipboardData = new DataTransfer();
  const event = new ClipboardEvent(command, { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!(field ?? page).dispatchEvent(event)) {
    copy(clipboardData.getData('text/plain') || clipboardData.getData('text/html'));
    return true;
  }
  const text = field?.matches('input[type=password]') ? '' : String(page.getSelection() ?? '');
  if (text) copy(text);
  if (text && command === 'cut') page.execCommand('delete');
  return true;
}

/** @param {(text: string) => unknown} shape */
function paste(shape) {
  if (copied !== undefined) return Promise.resolve(shape(copied));
  report({ kind: 'paste' });
  return refusal();
}

export function shimClipboard() {
  const clipboard = prototypeOf('Clipboard');
  replace(clipboard, 'writeText', async (_real, _self, text) => copy(String(text)));
  replace(clipboard, 'write', (_real, _self, items) => {
    report({ kind: 'copying' });
    return copyItems([...items]);
  });
  replace(clipboard, 'readText', () => paste(String));
  replace(clipboard, 'read', () => paste((text) => [new ClipboardItem({ 'text/plain': text })]));
  replace(Document.prototype, 'execCommand', (real, page, command) => {
    const name = String(command).toLowerCase();
    return name === 'copy' || name === 'cut' ? copySelection(page, name) : real();
  });
}
