// What is at a point of this frame, and whether input there reaches a given element.

import { listens } from './collector-listeners.js';
import { elementById, idOf } from './elements.js';
import { isFaceOf } from './faces.js';
import { flatParent, shadowOf, unshadowed } from './flat-tree.js';

export const CONTROL =
  'a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox], [role=switch], [role=menuitem], [role=tab]';

/**
 * The element and its ancestors, as they are rendered.
 * @param {Element | null} element
 */
export function lineage(element) {
  const line = [];
  for (let each = element; each; each = flatParent(each)) line.push(each);
  return line;
}

/**
 * @param {Element | null} element
 * @param {string} selector
 */
export function closest(element, selector) {
  return lineage(element).find((each) => unshadowed(each).matches(selector));
}

/**
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let root = element && shadowOf(element); root; root = element && shadowOf(element)) {
    const [top, next] = root.elementsFromPoint(x, y);
    // Slotted text is reported as its host, with the element that shows it beneath.
    const inner = top === element && next?.getRootNode() === root ? next : top;
    if (!inner || inner === element || !lineage(inner).includes(root.host)) break;
    element = inner;
  }
  return element;
}

/**
 * Whether a click on `hit` counts as one on `target`.
 * @param {Element} target
 * @param {Element | null} hit
 */
export function reaches(target, hit) {
  const line = lineage(hit);
  if (line.includes(target)) return true;
  const first = line.find((each) => unshadowed(each).matches(`label, ${CONTROL}`));
  if (first instanceof HTMLLabelElement) return first.control === target || first.contains(target);
  // The icon or caption of a button often lets the pointer through to the button.
  return (!!first && first === closest(target, CONTROL)) || (!!hit && isFaceOf(target, hit));
}

/**
 * A click on a row must not land on the Delete button that happens to be in its middle.
 * @param {Element} element
 * @param {Element | null} hit
 * @returns {Element | undefined} The control of its own, within `element`, that `hit` belongs to.
 */
export function innerControlAt(element, hit) {
  const line = lineage(hit);
  const inner = line.slice(0, Math.max(0, line.indexOf(element)));
  const control = inner.find((each) => unshadowed(each).matches(`${CONTROL}, [onclick]`) || listens(each));
  // A wrapper that holds nothing else stands for its control.
  const own = unshadowed(element);
  const isAlone = control && own.textContent.trim() === unshadowed(control).textContent.trim();
  return isAlone && own.querySelectorAll(CONTROL).length <= 1 ? undefined : control;
}

/** The element that has the focus, inside shadow roots too. */
export function focusedElement() {
  let element = document.activeElement;
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? null) element = inner;
  return element;
}

/** @param {Element | null} element */
export function holdsFrame(element) {
  return !!element && ['iframe', 'frame', 'object', 'embed', 'fencedframe'].includes(unshadowed(element).localName);
}

export function focusHolder() {
  const element = focusedElement();
  return element && { id: idOf(element), holdsFrame: holdsFrame(element), isBody: element === document.body };
}

/**
 * Null where the point is outside this frame.
 * @param {{x: number, y: number}} point
 */
export function holderOf({ x, y }) {
  if (x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) return null;
  const hit = elementAt(x, y) ?? document.documentElement;
  return { id: idOf(closest(hit, CONTROL) ?? hit), hit: idOf(hit), holdsFrame: holdsFrame(hit) };
}

/**
 * The whole of what covers `target` at `hit`: the banner, not one word in it.
 * @param {Element} target
 * @param {Element} hit
 */
export function coverOf(target, hit) {
  const own = lineage(target);
  const apart = lineage(hit).filter((each) => !own.includes(each));
  const layer = apart.findLast((each) => getComputedStyle(each).position !== 'static') ?? hit;
  // A backdrop means nothing to the reader. The dialog on it does.
  const dialog =
    apart.length > 0 ? [layer, ...unshadowed(layer).querySelectorAll(DIALOG)].find(isShownDialog) : undefined;
  const cover = dialog ?? layer;
  const name = dialog && unshadowed(dialog).getAttribute('aria-label');
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text must stay out of the message.
  const { localName, id, innerText = '' } = unshadowed(/** @type {HTMLElement} */ (cover));
  const tag = (dialog ? 'dialog' : localName) + (id ? `#${id}` : '');
  return { tag, text: apart.length > 0 ? (name || innerText).slice(0, 300) : '' };
}

const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';

/** @param {Element} element */
function isShownDialog(element) {
  const own = unshadowed(element);
  return own.matches(DIALOG) && own.checkVisibility();
}

/**
 * What lies over the frame in element `id` at a point of this frame, if anything.
 * @param {number} id
 * @param {{x: number, y: number}} point
 */
export function obstacleOverFrame(id, { x, y }) {
  const [owner, hit] = [elementById(id), elementAt(x, y)];
  if (!owner || !hit) return { problem: /** @type {const} */ ('offscreen') };
  return hit === owner ? null : { problem: /** @type {const} */ ('covered'), cover: coverOf(owner, hit) };
}
