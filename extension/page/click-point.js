// Whether an element is ready for input, and where to point at it.

import { elementById } from './elements.js';
import { unshadowed } from './flat-tree.js';
import { CONTROL, closest, coverOf, elementAt, holdsFrame, innerControlAt, lineage, reaches } from './hit-test.js';

/**
 * @typedef {{problem: 'gone' | 'hidden' | 'option' | 'disabled' | 'inert' | 'offscreen' | 'covered',
 *   cover?: {tag: string, text: string}}} Obstacle
 */

/** As shares of a box's width and height, the middle first. */
const SPOTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((y) => [0.5, 0.2, 0.8, 0.04, 0.96].map((x) => [x, y]));
const MAX_BOXES = 4;
/** A link or field that fills a card may stand for it. These may not. */
const PRESSED = 'button, [role=button], [role=menuitem], input[type=button], input[type=submit]';
const PLACING = /transform|translate|scale|left|top|right|bottom|inset|margin|width|height|--/;

/** @param {Element} element */
function boxesOf(element) {
  const own = unshadowed(element);
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  if (getComputedStyle(element).visibility !== 'visible') return [];
  const boxes = [...own.getClientRects()].filter(hasArea);
  if (boxes.length > 0) return own.checkVisibility() ? boxes : [];
  // With `display: contents` or only floating children, it shows through what it holds.
  const range = new Range();
  range.selectNodeContents(element);
  return [...range.getClientRects()].filter(hasArea);
}

/**
 * The element itself or, where a styled label stands in for a hidden control, that label.
 * @param {Element} element
 */
export function faceOf(element) {
  const isPlain = (/** @type {Element} */ each) => boxesOf(each).some((box) => box.width > 2 && box.right > 0);
  if (!(element instanceof HTMLInputElement) || isPlain(element)) return element;
  return [...(element.labels ?? [])].find(isPlain) ?? element;
}

/** @param {Element} element */
export function isDisabled(element) {
  const subject = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  if (closest(subject, CONTROL)?.matches(':disabled')) return true;
  return closest(subject, '[aria-disabled]')?.getAttribute('aria-disabled') === 'true';
}

/**
 * @param {Element | null} element
 * @param {boolean} mustBeEnabled
 * @returns {Obstacle | null}
 */
export function obstacleOf(element, mustBeEnabled) {
  if (!element) return { problem: 'gone' };
  if (boxesOf(faceOf(element)).length === 0)
    return { problem: element instanceof HTMLOptionElement ? 'option' : 'hidden' };
  return mustBeEnabled && isDisabled(element) ? { problem: 'disabled' } : null;
}

/**
 * The start of the text of the element's row, to notice when a list gives the row to another item.
 * @param {Element} element
 */
export function rowWords(element) {
  return unshadowed(closest(element, 'tr, li, [role=row], [role=listitem]') ?? element).textContent.slice(0, 300);
}

/**
 * Whether an animation, or a script that sets styles, could be moving the element.
 * @param {Element} element
 */
function mayMove(element) {
  const line = lineage(element);
  if (line.some((each) => PLACING.test(unshadowed(each).getAttribute('style') ?? ''))) return true;
  const roots = new Set(line.map((each) => /** @type {Document} */ (unshadowed(each).getRootNode())));
  return [...roots].some((root) => root.getAnimations().some(({ playState }) => playState === 'running'));
}

/**
 * @param {number} id
 * @param {{mustBeEnabled: boolean, throughCovers?: boolean}} needs
 * @returns {Obstacle | {problem?: undefined, x: number, y: number, words: string, mayMove: boolean,
 *   avoidsControls: boolean, isOnFrame: boolean}}
 */
export function measure(id, { mustBeEnabled, throughCovers }) {
  const element = /** @type {Element} */ (elementById(id));
  const obstacle = obstacleOf(element, mustBeEnabled);
  if (obstacle) return obstacle;
  const facts = { words: rowWords(element), mayMove: mayMove(element), avoidsControls: false };
  /** @type {Element | undefined} */
  let cover;
  let onInnerControl;
  for (const box of boxesOf(faceOf(element)).slice(0, MAX_BOXES)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (const [across, down] of SPOTS) {
      const [x, y] = [left + width * across, top + height * down];
      const hit = elementAt(x, y);
      if (!hit) continue;
      const spot = { x, y, isOnFrame: holdsFrame(hit), ...facts };
      if (throughCovers) return spot;
      const control = innerControlAt(element, hit);
      if (!reaches(element, hit) || control?.matches(PRESSED)) cover ??= control ?? hit;
      else if (control) onInnerControl ??= spot;
      else return { ...spot, avoidsControls: true };
    }
  }
  if (onInnerControl) return onInnerControl;
  if (!cover) return { problem: 'offscreen' };
  return { problem: lineage(element).includes(cover) ? 'inert' : 'covered', cover: coverOf(element, cover) };
}

/**
 * @param {number} id
 * @param {ScrollLogicalPosition} alignment
 */
export function scrollTo(id, alignment) {
  const element = elementById(id);
  if (!element) return;
  const face = faceOf(element);
  const boxed = unshadowed(face).getClientRects().length > 0 ? face : (face.firstElementChild ?? face.parentElement);
  if (boxed) unshadowed(boxed).scrollIntoView({ block: alignment, inline: alignment, behavior: 'instant' });
}

/**
 * Chrome draws such a list itself, and not for a background tab.
 * @param {number} id
 */
export function isDropDown(id) {
  return elementById(id) instanceof HTMLSelectElement;
}

/** @param {number} id */
export function obstacleToSight(id) {
  return obstacleOf(elementById(id), false);
}
