// What form fields hold and which states they are in, which their attributes do not tell.

import { Flag } from './collector-flags.js';
import { attributeRecord } from './collector-records.js';
import { readChecked, readEditor } from './collector-widgets.js';
import { hexOf } from './colours.js';
import { isSecret, MASK } from './secret-fields.js';
import { wasTyped } from './typed.js';

const VALUE_LIMIT = 10_000;

/**
 * @param {Element} element
 * @param {import('./collector-records.js').Draft} draft
 */
export function readField(element, draft) {
  /** @type {(name: string, value: string) => void} */
  const note = (name, value) => {
    draft.attributes += attributeRecord(name, value, VALUE_LIMIT);
  };
  if (element.matches(':disabled')) draft.flags |= Flag.DISABLED;
  if (element instanceof HTMLButtonElement) return;
  if (element instanceof HTMLOptionElement) {
    if (element.selected) draft.flags |= Flag.CHECKED;
    return;
  }
  const field = element.getAttribute('name') || element.id;
  if (field) note('.field', field);
  if (element instanceof HTMLMeterElement || (element instanceof HTMLProgressElement && element.position >= 0)) {
    note('.value', String(element.value));
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return;

  note('type', element.type);
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    readChecked(element, draft);
  } else if (element instanceof HTMLInputElement && element.files) {
    note('.value', [...element.files].map((file) => file.name).join(', '));
  } else if (isSecret(element)) {
    draft.flags |= Flag.SECRET;
    note('.value', element.value && MASK);
  } else {
    note('.value', element.value);
    if (element.value.length > VALUE_LIMIT) note('.gaps', '');
    if (wasTyped(element)) note('.typed', '');
    if (element instanceof HTMLTextAreaElement) readEditor(element, draft);
  }
}

/**
 * Words from class names and file names that may say what an icon shows, and as `%rrggbb` the colour of a swatch.
 * @param {Element} element
 */
export function iconClues(element) {
  const clues = [];
  let [colour, isBare] = ['', true];
  let part = /** @type {Element | null} */ (element);
  for (let depth = 0; part && depth < 4 && !(part instanceof HTMLFormElement); depth++) {
    const source = part.getAttribute(part.localName === 'use' ? 'href' : 'src') ?? part.getAttribute('xlink:href');
    if (source && !source.startsWith('data:')) clues.unshift(`#${source.split('?')[0].split(/[/#]/).pop()}`);
    for (const name of ['id', 'class', 'data-testid', 'data-action', 'name'])
      clues.unshift(part.getAttribute(name) ?? '');
    const icon = part.getAttribute('data-icon') ?? part.getAttribute('icon');
    if (icon) clues.unshift(`#${icon}`);
    isBare &&= part instanceof HTMLElement && !part.matches('img, i, input');
    if (isBare) colour = hexOf(getComputedStyle(part).backgroundColor) || colour;
    part = part.firstElementChild;
  }
  return (isBare && colour ? `%${colour} ` : '') + clues.join(' ').trim().slice(0, 300);
}
