// What form fields hold and which states they are in, which their attributes do not tell.

import { isSecret, MASK } from './secret-fields.js';

/** Bits of an element's record. `wasm-core/src/page.rs` explains them. */
export const Flag = {
  BLOCK: 1,
  INLINE_BOX: 2,
  INVISIBLE: 4,
  UNRENDERED: 8,
  POINTER: 16,
  OFFSCREEN: 32,
  LISTENS: 64,
  SCROLLS: 128,
  MODAL: 256,
  EDITABLE: 512,
  DISABLED: 1024,
  CHECKED: 2048,
  MIXED: 4096,
  SECRET: 8192,
};

const VALUE_LIMIT = 10_000;

/**
 * @param {Element} element
 * @param {(name: string, value: string) => void} note Takes a fact about it.
 * @returns {number} Its flags.
 */
export function readField(element, note) {
  let flags = element.matches(':disabled') ? Flag.DISABLED : 0;
  if (element instanceof HTMLOptionElement) return flags | (element.selected ? Flag.CHECKED : 0);
  if (element instanceof HTMLProgressElement && element.position < 0) return flags;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    note('.value', String(element.value));
    return flags;
  }
  if (element instanceof HTMLButtonElement) return flags;
  const field = element.getAttribute('name') || element.id;
  if (field) note('.field', field);
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return flags;

  if (element instanceof HTMLInputElement) {
    const { type } = element;
    note('type', type);
    if (type === 'checkbox' || type === 'radio') {
      return flags | (element.indeterminate ? Flag.MIXED : element.checked ? Flag.CHECKED : 0);
    }
    if (type === 'file') {
      note('.value', [...(element.files ?? [])].map((file) => file.name).join(', '));
      return flags;
    }
  }
  if (isSecret(element)) flags |= Flag.SECRET;
  note('.value', flags & Flag.SECRET && element.value ? MASK : element.value.slice(0, VALUE_LIMIT));
  return flags;
}

/**
 * Words from class names and file names that may say what an icon shows.
 * @param {Element} element
 */
export function iconClues(element) {
  const clues = [];
  let part = /** @type {Element | null} */ (element);
  for (let depth = 0; part && depth < 4 && !(part instanceof HTMLFormElement); depth++) {
    const source = part.getAttribute(part.localName === 'use' ? 'href' : 'src') ?? part.getAttribute('xlink:href');
    if (source && !source.startsWith('data:')) clues.unshift(`#${source.split('?')[0].split(/[/#]/).pop()}`);
    for (const name of ['id', 'class', 'data-testid', 'data-action', 'name'])
      clues.unshift(part.getAttribute(name) ?? '');
    const icon = part.getAttribute('data-icon') ?? part.getAttribute('icon');
    if (icon) clues.unshift(`#${icon}`);
    part = part.firstElementChild;
  }
  return clues.join(' ').trim().slice(0, 300);
}
