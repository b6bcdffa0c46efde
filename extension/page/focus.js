// Gives and takes away the focus, and knows where the keyboard's input would go.

import { elementById, idOf } from './elements.js';
import { unshadowed } from './flat-tree.js';
import { focusedElement, lineage } from './hit-test.js';

/** @typedef {'keep' | 'end'} Caret With `end`, a field that had the focus keeps its selection. */

/**
 * The field that was left only to commit it. The next key is still meant for it.
 * @type {WeakRef<HTMLElement> | undefined}
 */
let left;
/**
 * The element that got the focus from us, and not from the page.
 * @type {WeakRef<Element> | undefined}
 */
let chosen;

/** @param {HTMLElement} element */
export function editingHost(element) {
  // A block editor makes each block editable by itself, and at times all of them together.
  const isHost = (/** @type {HTMLElement} */ each) => !each.parentElement?.isContentEditable;
  return /** @type {HTMLElement[]} */ (lineage(element)).find(isHost) ?? element;
}

/** @param {HTMLElement} element */
function holderOf(element) {
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  return element.isContentEditable ? editingHost(element) : element;
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
export function isField(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** @param {number} id */
export function hasFocus(id) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  return !!element && lineage(focusedElement()).includes(holderOf(element));
}

/** @param {Element} element */
export function noteChosen(element) {
  [chosen, left] = [new WeakRef(element), undefined];
}

/**
 * Whether the page itself put the focus there, as it does in a box that it opens to rename something.
 * @param {Element} element
 */
export function isPagesChoice(element) {
  return chosen?.deref() !== element && !unshadowed(element).matches('[autofocus]');
}

/**
 * @param {number} id
 * @param {Caret} caret
 * @returns {{hasFocus: boolean, isNew: boolean}} `isNew` says that the page was told of a focus, which it may have refused.
 */
export function focus(id, caret) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!element || hasFocus(id)) return { hasFocus: !!element, isNew: false };
  const [holder, had] = [holderOf(element), focusedElement()];
  const movesCaret = caret === 'end' && left?.deref() !== element;
  // The caret is placed first, so that a page which places it on focus has the last word.
  const hasCaret = isField(element) && element.selectionStart !== null;
  if (movesCaret && hasCaret) element.setSelectionRange(element.value.length, element.value.length);
  let wasTold = false;
  const note = () => (wasTold = true);
  unshadowed(holder).addEventListener('focus', note, true);
  unshadowed(holder).focus();
  unshadowed(holder).removeEventListener('focus', note, true);
  if (!hasFocus(id)) return { hasFocus: false, isNew: wasTold || had !== focusedElement() };
  noteChosen(element);
  if (movesCaret && !hasCaret && (isField(element) || element.isContentEditable)) {
    selectAll(id);
    caretToEnd(id);
  }
  return { hasFocus: true, isNew: true };
}

/**
 * Many fields select their text on focus, which the first key would then wipe out.
 * @param {number} id
 */
export function caretToEnd(id) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!hasFocus(id) || !element) return;
  if (!isField(element)) return element.isContentEditable ? getSelection()?.collapseToEnd() : undefined;
  const { selectionStart, selectionEnd, value } = element;
  const isAll = selectionStart === null || (selectionStart === 0 && selectionEnd === value.length);
  // A box for one character, or a mask's template, is selected in order to be typed over.
  const isForOverwriting = value.length === element.maxLength || /__/.test(value);
  if (value && isAll && !isForOverwriting) getSelection()?.modify('move', 'forward', 'documentboundary');
}

/**
 * @param {number} id
 * @returns {boolean} False where the focus is elsewhere.
 */
export function selectAll(id) {
  const element = elementById(id);
  if (!element || !hasFocus(id)) return false;
  if (isField(element)) element.select();
  else getSelection()?.selectAllChildren(element);
  return true;
}

/** @param {number} id */
export function isEmpty(id) {
  const element = elementById(id);
  return isField(element) && !element.value && !element.validity.badInput;
}

/**
 * Whether a key that is sent now can change this element and no other.
 * @param {number} id
 */
export function confinesKeys(id) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!element || !hasFocus(id)) return false;
  if (!element.isContentEditable) return true;
  const root = /** @type {Partial<Document>} */ (element.getRootNode());
  const { anchorNode, focusNode } = root.getSelection?.() ?? {};
  return [anchorNode, focusNode].every((node) => node && element.contains(node));
}

/**
 * Leaves the field, as a person who moves on does.
 * @param {number} id
 */
export function leave(id) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!element || !hasFocus(id)) return;
  const focused = /** @type {HTMLElement} */ (focusedElement());
  focused.blur();
  left = new WeakRef(focused);
  addEventListener('pointerdown', forgetLeft, { capture: true, once: true });
}

function forgetLeft() {
  left = undefined;
}

/** The field that `leave` left, unless the focus has been given to something else since. */
export function fieldLeft() {
  const field = left?.deref();
  // A dialog takes the focus itself when nothing in it has it.
  const isAdrift =
    field?.isConnected &&
    lineage(field)
      .slice(1)
      .includes(focusedElement() ?? document.body);
  return field && isAdrift && field.checkVisibility() ? idOf(field) : null;
}

/**
 * Where the focus is, for a text that is being typed into element `id`.
 * @param {number} id
 * @returns {{id: number} | null} Null where it has gone to something that the text was not meant for.
 */
export function typingPlace(id) {
  if (hasFocus(id)) return { id };
  const [element, focused] = [elementById(id), focusedElement()];
  if (!isField(focused)) return null;
  // The page drew the field anew, or it is full and the next takes the rest.
  const isFull = isField(element) && (element.value.length === element.maxLength || element.offsetWidth < 90);
  return !element || isFull ? { id: idOf(focused) } : null;
}
