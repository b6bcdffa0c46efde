// Prepares form controls and editors for input, and reads them back.

import { obstacleOf } from './click-point.js';
import { elementById, idOf } from './elements.js';
import { fingerprint } from './fingerprint.js';
import { flatChildren, rootsWithin, unshadowed } from './flat-tree.js';
import { closest, coverOf, focusedElement, lineage } from './hit-test.js';
import { isSecret } from './secret-fields.js';

const NOT_TEXT = ['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit'];
const KINDS = {
  text: `textarea, [contenteditable]:not([contenteditable=false]), input${NOT_TEXT.map((type) => `:not([type=${type} i])`).join('')}`,
  select: 'select',
  toggle:
    'input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=radio], [role=switch]',
  file: 'input[type=file]',
};
/** The inputs that take no typing, each with an example of its format. */
const FORMATS = new Map([
  ['date', 'YYYY-MM-DD'],
  ['time', 'HH:MM or HH:MM:SS, on the 24-hour clock'],
  ['datetime-local', 'YYYY-MM-DDTHH:MM'],
  ['month', 'YYYY-MM'],
  ['week', 'YYYY-Www, as in 2031-W07'],
  ['color', '#rrggbb'],
]);
const MAX_LISTED_OPTIONS = 12;

/**
 * The control of that kind which the element is, labels or wraps.
 * @param {number} id
 * @param {keyof typeof KINDS} kind
 */
export function controlOf(id, kind) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!element) return null;
  const selector = KINDS[kind];
  if (unshadowed(element).matches(selector) || (kind === 'text' && element.isContentEditable)) return id;
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closest(element, 'label'))?.control;
  if (labelled?.matches(selector)) return idOf(labelled);
  const within = rootsWithin(element).flatMap((root) => [...root.querySelectorAll(selector)]);
  const usable = kind === 'file' ? within : within.filter((each) => !obstacleOf(each, false));
  return usable.length === 1 ? idOf(usable[0]) : null;
}

/**
 * @param {number} id
 * @param {{id: number, fingerprint: string}} target What the agent named, which may be the control's label or wrapper.
 * @returns {import('./click-point.js').Obstacle | null}
 */
export function obstacleToUse(id, target) {
  if (target.fingerprint && fingerprint(target.id) !== target.fingerprint) return { problem: 'gone' };
  const element = elementById(id);
  const modal = document.querySelector('dialog:modal');
  const isInert = closest(element, '[inert]') || (modal && !closest(element, 'dialog:modal'));
  const cover = modal && element ? coverOf(element, modal) : undefined;
  return obstacleOf(element, true) ?? (isInert ? { problem: cover ? 'covered' : 'inert', cover } : null);
}

/** @param {HTMLElement} element */
function editingHost(element) {
  return (
    /** @type {HTMLElement[]} */ (lineage(element)).find((each) => !each.parentElement?.isContentEditable) ?? element
  );
}

/**
 * @param {number} id
 * @param {'keep' | 'end' | 'all'} selection With `end`, a field that had the focus keeps its selection.
 * @returns {boolean} Whether it has the focus now.
 */
export function focus(id, selection) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!element) return false;
  const holder = element.isContentEditable ? editingHost(element) : element;
  const hasFocus = () =>
    lineage(focusedElement()).includes(holder instanceof HTMLLabelElement ? (holder.control ?? holder) : holder);
  const hadFocus = hasFocus();
  unshadowed(holder).focus();
  if (!hasFocus()) return false;
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (selection === 'keep' || (selection === 'end' && hadFocus)) return true;
  if (isField) element.select();
  else if (element.isContentEditable) getSelection()?.selectAllChildren(element);
  if (selection === 'end' && isField) getSelection()?.modify('move', 'forward', 'documentboundary');
  else if (selection === 'end' && element.isContentEditable) getSelection()?.collapseToEnd();
  return true;
}

/**
 * How `text` gets into the control, or why it cannot.
 * @param {number} id
 * @param {string} text
 * @returns {{way: 'insert' | 'editor' | 'assign' | 'read-only'} | {way: 'format', format: string}}
 */
export function wayToFill(id, text) {
  const element = /** @type {HTMLInputElement} */ (elementById(id));
  if (element.readOnly || element.ariaReadOnly === 'true') return { way: 'read-only' };
  if (element.isContentEditable) return { way: editingHost(element) === element ? 'editor' : 'insert' };
  if (!(element instanceof HTMLInputElement)) return { way: 'insert' };
  const { type, min, max, step } = element;
  const trial = Object.assign(document.createElement('input'), { type, min, max, step });
  if (element.hasAttribute('value')) trial.defaultValue = element.defaultValue;
  trial.value = text;
  if (type === 'range') {
    const format = `a number from ${min || 0} to ${max || 100} in steps of ${step || 1}`;
    return text.trim() && Number(trial.value) === Number(text) ? { way: 'assign' } : { way: 'format', format };
  }
  const fits = type === 'color' ? /^#[\da-f]{6}$/i.test(text) : !text || trial.value !== '';
  if (type === 'number') return fits ? { way: 'insert' } : { way: 'format', format: 'a number, as in -12.5' };
  const format = FORMATS.get(type);
  return !format ? { way: 'insert' } : fits ? { way: 'assign' } : { way: 'format', format };
}

/** @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Our world's setter is not the one that React watches, so React takes this for the user's doing.
 * @param {number} id
 * @param {string} text
 */
export function assign(id, text) {
  const element = /** @type {HTMLInputElement | null} */ (elementById(id));
  if (!element) return false;
  element.value = text;
  announceChange(element);
  return true;
}

/**
 * An editor's text, with one line for each block.
 * @param {Node} node
 * @returns {string}
 */
function editorText(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof HTMLElement)) return '';
  if (node.localName === 'br') return '\n';
  const { display } = getComputedStyle(node);
  if (display === 'none' || (node.contentEditable === 'false' && /placeholder/i.test(node.outerHTML.slice(0, 300))))
    return '';
  const text = [...flatChildren(node)].map(editorText).join('');
  return display.startsWith('inline') ? text : `\n${text}\n`;
}

/**
 * Null once the element has gone. `partial` is for an editor that draws only the lines in view.
 * @param {number} id
 */
export function contentOf(id) {
  const element = elementById(id);
  if (!element) return null;
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const text = isField ? element.value : editorText(element).replace(/^\n+|\n+$/g, '');
  return { text, isField, secret: isSecret(element), partial: !!element.querySelector('.cm-gap') };
}

/**
 * @param {number} id
 * @param {string[]} wanted Values or labels.
 * @returns {{indexes: number[]} | {fault: 'single' | 'missing' | 'twice' | 'disabled', value: string, options: string[], more: number}}
 */
export function findOptions(id, wanted) {
  const select = /** @type {HTMLSelectElement} */ (elementById(id));
  const all = [...select.options];
  const plain = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim();
  const indexes = [];
  for (const value of wanted) {
    const exact = all.filter((option) => option.value === value || plain(option.label) === plain(value));
    const matches =
      exact.length > 0
        ? exact
        : all.filter((option) => plain(option.label).toLowerCase() === plain(value).toLowerCase());
    // "2" may be one option's value and another's label. Values come first, as they do in HTML.
    const option = matches.find((each) => each.value === value) ?? matches[0];
    const isUnclear = option?.value !== value && matches.some((each) => each.value !== option.value);
    const isTooMany = wanted.length > 1 && !select.multiple;
    const fault = isTooMany
      ? 'single'
      : !option
        ? 'missing'
        : isUnclear
          ? 'twice'
          : option.matches(':disabled') && 'disabled';
    if (fault) {
      const listed = fault === 'twice' ? matches.map((each) => each.value) : all.map((each) => each.label);
      return {
        fault,
        value,
        options: listed.slice(0, MAX_LISTED_OPTIONS),
        more: Math.max(0, listed.length - MAX_LISTED_OPTIONS),
      };
    }
    indexes.push(option.index);
  }
  return { indexes };
}

/**
 * @param {number} id
 * @param {number[]} indexes
 */
export function choose(id, indexes) {
  const select = /** @type {HTMLSelectElement | null} */ (elementById(id));
  if (!select) return null;
  select.focus();
  select.selectedIndex = -1;
  for (const index of indexes) select.options[index].selected = true;
  const chosen = chosenOptions(id);
  announceChange(select);
  return chosen;
}

/** @param {number} id */
export function chosenOptions(id) {
  const select = /** @type {HTMLSelectElement | null} */ (elementById(id));
  return select && [...select.selectedOptions].map(({ value, label }) => ({ value, label }));
}

/** @param {number} id */
export function toggleState(id) {
  const element = elementById(id);
  if (!element) return null;
  const isNative = element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type);
  const state = isNative
    ? element.indeterminate
      ? 'mixed'
      : String(element.checked)
    : (element.ariaChecked ?? element.ariaPressed);
  return { state: state ?? 'false', isRadio: element.matches('[type=radio], [role$=radio]') };
}
