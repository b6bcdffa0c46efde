// A widget's value and state, as a person sees them. The collector, `get`, `is` and every read-back ask here.
// A widget is known by its roles and its geometry, never by who made it.

import { elementById, idOf } from './elements.js';
import { flatChildren, flatParent, rootsWithin, unshadowed } from './flat-tree.js';
import { internalsOf } from './internals.js';
import { isSecret, MASK } from './secret-fields.js';

/** @typedef {'true' | 'false' | 'mixed'} Checked */

const NOT_TEXT = ['button', 'checkbox', 'hidden', 'image', 'radio', 'reset', 'submit'];
const VALUED = `select, textarea, input${NOT_TEXT.map((type) => `:not([type=${type} i])`).join('')},
  [contenteditable]:not([contenteditable=false]), [role=textbox], [role=searchbox], [role=combobox], [role=listbox],
  [role=slider], [role=spinbutton], [aria-haspopup=listbox]`;
const TOGGLE = `input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=radio],
  [role=switch]`;
/** What stands in a list's box and is not its choice. */
const NO_CHOICE = `label, legend, kbd, svg, input, select, style, script, [role=listbox], [role=menu], [role=tree],
  [role=dialog], [role=img], [role=status], [role=alert], [role=log], [aria-live], [data-placeholder]`;
const PLACEHOLDER = /(^|\s)[\w-]*placeholder(\s|$)/i;
/** An arrow or a cross may be drawn with a character. */
const DRAWN_MARKS = /^\s*[×✕✖]|[×✕✖▾▼▲▴⌄\ue000-\uf8ff]\s*$/g;
const FACE_LEVELS = 6;
/** The most that a field's box reaches below the place where one types. */
const FACE_PADDING = 24;

/**
 * Whether the element itself is drawn, as an input under a styled face is not.
 * @param {Element} element
 */
export function isPainted(element) {
  const own = unshadowed(element);
  const { width, height, right } = own.getBoundingClientRect();
  const isThere = width > 2 && height > 2 && right + scrollX > 0;
  return isThere && own.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/**
 * A field that only carries a widget's value to its form, or catches autofill. No person reaches it.
 * @param {Element} element
 */
export function isMirror(element) {
  const own = unshadowed(element);
  if (!own.matches('[tabindex="-1"]')) return false;
  return own.ariaHidden === 'true' || (!!own.closest('[aria-hidden=true]') && !isPainted(element));
}

/**
 * The control that the element is, labels, or alone wraps.
 * @param {Element} element
 * @param {string} selector
 */
function controlIn(element, selector) {
  if (unshadowed(element).matches(selector) || internalsOf(element)?.role) return element;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const all = rootsWithin(element).flatMap((root) => [...root.querySelectorAll(selector)]);
  const used = all.filter((each) => each.checkVisibility() && !isMirror(each));
  return used.every((each) => used[0].contains(each)) ? used[0] : undefined;
}

/**
 * Whether this very element is on. Where a native box and `aria-checked` differ, the one that is drawn is right.
 * @param {Element} element
 * @returns {Checked | undefined}
 */
export function checkedOf(element) {
  const internals = internalsOf(element);
  const { ariaChecked, ariaPressed, role } = unshadowed(element);
  const stated =
    (ariaChecked ?? ariaPressed)?.toLowerCase() ?? internals?.['aria-checked'] ?? internals?.['aria-pressed'];
  const claimed = stated === 'true' || stated === 'false' || stated === 'mixed' ? stated : undefined;
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    const native = element.indeterminate ? 'mixed' : element.checked ? 'true' : 'false';
    return claimed && claimed !== native && (claimed === 'mixed' || !isPainted(element)) ? claimed : native;
  }
  if (claimed || !/checkbox|radio$|switch/.test(role ?? '')) return claimed;
  const inner = unshadowed(element).querySelector('input[type=checkbox], input[type=radio]');
  return inner ? checkedOf(inner) : 'false';
}

/**
 * Whether it opens a list to choose from, and is no `select`.
 * @param {Element} element
 */
export function isCustomList(element) {
  const { role, ariaHasPopup } = unshadowed(element);
  return !(element instanceof HTMLSelectElement) && (role === 'combobox' || ariaHasPopup === 'listbox');
}

/** @param {CSSStyleDeclaration} style */
function isFramed(style) {
  return style.borderBottomWidth !== '0px' || style.boxShadow !== 'none';
}

/**
 * The box that a person takes for the field, where the input is only the place in it to type.
 * @param {HTMLInputElement} input
 */
export function faceAround(input) {
  const own = getComputedStyle(input);
  if (isFramed(own) && own.opacity !== '0') return undefined;
  const { bottom } = input.getBoundingClientRect();
  let face;
  for (let [above, level] = [flatParent(input), 0]; above && level < FACE_LEVELS; above = flatParent(above), level++) {
    const box = unshadowed(above);
    const holdsMore = [...box.querySelectorAll(`label, ${VALUED}`)].some(
      (each) => each !== input && !each.matches('[role=listbox]') && isPainted(each),
    );
    if (holdsMore || box.getBoundingClientRect().bottom > bottom + FACE_PADDING) break;
    const style = getComputedStyle(above);
    const takesClicks = style.cursor === 'text' || style.cursor === 'pointer';
    if (isFramed(style)) return takesClicks ? above : (face ?? above);
    if (takesClicks) face = above;
  }
  return face;
}

/**
 * What a custom list shows as chosen: one entry for each chip. What is typed to search it is not among them.
 * @param {Element} list
 * @returns {{face: Element, chosen: string[]}}
 */
export function choiceOf(list) {
  const input = list instanceof HTMLInputElement ? list : undefined;
  const face = input ? faceAround(input) : list;
  if (!face) return { face: list, chosen: [] };
  const { ariaLabelledByElements, ariaDescribedByElements } = unshadowed(list);
  // A list without an input is often labelled by its own choice.
  const told = input ? [...(ariaLabelledByElements ?? []), ...(ariaDescribedByElements ?? [])] : [];
  let text = '';
  /** @type {(Node | string)[]} */
  const stack = [face];
  for (let [node, left] = [stack.pop(), 2000]; node !== undefined && left > 0; node = stack.pop(), left--) {
    if (typeof node === 'string') text += node;
    else if (node instanceof Text) text += node.data.replace(/[\s\u200b]+/g, ' ');
    if (!(node instanceof Element)) continue;
    const own = unshadowed(node);
    if (own.matches(node === face ? '[data-placeholder]:not([data-placeholder=false])' : NO_CHOICE)) continue;
    if (told.includes(node) || PLACEHOLDER.test(own.getAttribute('class') ?? '')) continue;
    const { display, visibility, opacity } = getComputedStyle(node);
    if (display === 'none' || visibility !== 'visible' || opacity === '0') continue;
    const edge = display === 'inline' || display === 'contents' ? '' : '\n';
    stack.push(edge, ...[...flatChildren(node)].reverse(), edge);
  }
  const entries = text.split('\n').map((entry) => entry.replace(DRAWN_MARKS, '').trim());
  return { face, chosen: entries.filter(Boolean) };
}

/**
 * The labels of what is chosen in a list of any kind.
 * @param {Element} control
 */
function chosenIn(control) {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map((option) => option.label);
  if (isCustomList(control)) return choiceOf(control).chosen;
  if (unshadowed(control).role !== 'listbox') return undefined;
  const options = control.querySelectorAll('[role=option]:is([aria-selected=true], [aria-checked=true])');
  return [...options].map((option) => option.ariaLabel ?? option.textContent.trim());
}

/**
 * What this very element holds, unmasked. For an editor that is only the part that is drawn: see `editor-text.js`.
 * @param {Element} control
 * @returns {string | undefined}
 */
export function heldBy(control) {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ value }) => value).join('\n');
  if (control instanceof HTMLFormElement || control instanceof HTMLLIElement) return undefined;
  const typed = 'value' in control && !(control instanceof HTMLButtonElement) ? String(control.value) : undefined;
  if (typed) return typed;
  const inner = isCustomList(control) ? control.querySelector('input') : null;
  if (inner?.value && !isMirror(inner)) return isSecret(inner) ? MASK : inner.value;
  const chosen = chosenIn(control);
  if (chosen) return chosen.join('\n');
  if (control instanceof HTMLButtonElement) return control.value;
  return typed ?? control.ariaValueText ?? control.ariaValueNow ?? internalsOf(control)?.['aria-valuenow'];
}

/** @param {Element} element */
export function valuedControl(element) {
  const isOwn = element instanceof HTMLElement && (element.isContentEditable || heldBy(element) !== undefined);
  return isOwn ? element : controlIn(element, VALUED);
}

/**
 * The widget that element `id` is, labels or alone wraps. Null once that has left the page.
 * @param {number} id
 * @returns {{control: number, checked?: Checked, value?: string, chosen?: string[], secret: boolean} | null}
 */
export function stateOf(id) {
  const element = elementById(id);
  if (!element) return null;
  const [toggle, valued] = [controlIn(element, TOGGLE), valuedControl(element)];
  const value = valued && heldBy(valued);
  const secret = !!valued && isSecret(valued);
  return {
    control: idOf(toggle ?? valued ?? element),
    checked: toggle && checkedOf(toggle),
    value: value && secret ? MASK : value,
    chosen: valued && chosenIn(valued),
    secret,
  };
}
