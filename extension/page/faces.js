// The painted face of a control whose own element is hidden, transparent or without a box.

import { isKeyboardProxy } from './editor-text.js';
import { flatParent, unshadowed } from './flat-tree.js';
import { isMirror, isPainted } from './widget.js';

const OTHER_CONTROL = 'a[href], input:not([type=hidden]), select, textarea';
const BUTTON = 'button, [role=button]';
const WRAPPER_LEVELS = 3;
/** A wrapper that is taller than this is a part of the page, not of the control. */
const WRAPPER_HEIGHT = 90;
/** What is larger than this both ways is a background. */
const SHAPE_SIZE = 400;

/**
 * The image on which an area of a map lies.
 * @param {HTMLAreaElement} area
 */
export function imageOf(area) {
  return [...document.images].find((image) => image.useMap === `#${area.closest('map')?.name}`);
}

/**
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function boxesOf(element) {
  const own = unshadowed(element);
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  if (getComputedStyle(element).visibility !== 'visible') return [];
  // A level line has no height but its stroke's.
  if (element instanceof SVGGeometryElement && element.getTotalLength() > 0 && element.checkVisibility())
    return [element.getBoundingClientRect()];
  const boxes = [...own.getClientRects()].filter(hasArea);
  if (boxes.length > 0) return own.checkVisibility() ? boxes : [];
  // With `display: contents` or only floating children, it shows through what it holds.
  const range = new Range();
  range.selectNodeContents(element);
  return [...range.getClientRects()].filter(hasArea);
}

/** @param {Element} element */
function isPlain(element) {
  return boxesOf(element).some((box) => box.width > 2 && box.height > 2 && box.right + scrollX > 0);
}

/** @param {Element} element */
function isToggle(element) {
  return element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type);
}

/**
 * The widest wrapper that holds this field and no other, where others draw the field.
 * @param {Element} field
 */
function wrapperOf(field) {
  const isProxy = isKeyboardProxy(field);
  const isField = field instanceof HTMLInputElement || field instanceof HTMLSelectElement;
  if (!isProxy && !(isField && (!isPainted(field) || field.role === 'combobox'))) return undefined;
  // A text field that is not rendered is simply not there.
  if (!field.checkVisibility({ visibilityProperty: true }) && !isToggle(field)) return undefined;
  let wrapper;
  for (let [above, level] = [flatParent(field), 0]; above && level < WRAPPER_LEVELS; level++) {
    const own = unshadowed(above);
    if (above === document.body || above instanceof HTMLFormElement) break;
    if (isProxy && own.getBoundingClientRect().height > 2) return above;
    const isOther = (/** @type {Element} */ each) => each !== field && !isMirror(each) && !each.matches('a');
    if (!isProxy && [...own.querySelectorAll(OTHER_CONTROL)].some(isOther)) break;
    if (own.getBoundingClientRect().height > WRAPPER_HEIGHT) break;
    if (isPlain(above)) wrapper = above;
    if (wrapper && isToggle(field)) break;
    above = flatParent(above);
  }
  return wrapper;
}

/**
 * What a person points at for this element: itself, its label, or what is drawn in its place.
 * @param {Element} element
 * @returns {Element}
 */
export function faceOf(element) {
  if (element instanceof HTMLAreaElement) return imageOf(element) ?? element;
  if (isPlain(element) && !isKeyboardProxy(element)) return element;
  const label = element instanceof HTMLInputElement && isToggle(element) && [...(element.labels ?? [])].find(isPlain);
  const wrapper = label ? undefined : wrapperOf(element);
  const beside = wrapper && isToggle(element) ? [element.nextElementSibling, element.previousElementSibling] : [];
  const drawn = beside.find((each) => each && isPlain(each) && !each.matches(OTHER_CONTROL));
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  return label || drawn || wrapper || labels.find(isPlain) || element;
}

/**
 * Whether `hit` is a part of what a person takes for `target`, although it lies outside that element.
 * @param {Element} target
 * @param {Element} hit
 */
export function isFaceOf(target, hit) {
  const [own, other] = [unshadowed(target), unshadowed(hit)];
  const wrapper = wrapperOf(target);
  if (wrapper && unshadowed(wrapper).contains(hit)) {
    const control = other.closest(`${OTHER_CONTROL}, ${BUTTON}:not([aria-checked])`);
    return !control || control.contains(target);
  }
  // A caption that lets the pointer through stands for the shape that it is written on.
  if (getComputedStyle(target).pointerEvents !== 'none' || own.closest(`${OTHER_CONTROL}, ${BUTTON}`)) return false;
  const group = target instanceof SVGElement ? other.closest('g, svg') : hit.parentElement;
  const { width, height } = other.getBoundingClientRect();
  const isShape = Math.min(width, height) < SHAPE_SIZE && !other.contains(target);
  return isShape && !!group && group !== document.body && unshadowed(group).contains(target);
}
