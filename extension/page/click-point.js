// Whether an element is ready for input, and where to point at it.

import { elementById, idOf } from './elements.js';
import { boxesOf, faceOf } from './faces.js';
import { matchesIn, unshadowed } from './flat-tree.js';
import { CONTROL, closest, coverOf, elementAt, holdsFrame, innerControlAt, lineage, reaches } from './hit-test.js';
import { pointsIn } from './shapes.js';

/**
 * @typedef {{problem: 'gone' | 'hidden' | 'option' | 'disabled' | 'inert' | 'offscreen' | 'covered' | 'beyond',
 *   cover?: {tag: string, text: string}, size?: string}} Obstacle
 */

/** A link or field that fills a card may stand for it. These may not. */
const PRESSED = 'button, [role=button], [role=menuitem], input[type=button], input[type=submit]';
/** The row that reveals a control when hovered is no taller than this. */
const ROW_HEIGHT = 400;
const PLACING = /transform|translate|scale|left|top|right|bottom|inset|margin|width|height|--/;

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
 * @typedef {object} Needs
 * @property {boolean} mustBeEnabled
 * @property {boolean} [throughCovers]
 * @property {{x: number, y: number} | null} [at] The one point that will do, from the element's top left corner.
 */

/**
 * @param {number} id
 * @param {Needs} needs
 * @returns {Obstacle | {problem?: undefined, x: number, y: number, words: string, mayMove: boolean,
 *   avoidsControls: boolean, isOnFrame: boolean, isOnCanvas: boolean}}
 */
export function measure(id, { mustBeEnabled, throughCovers, at }) {
  const element = /** @type {Element} */ (elementById(id));
  const obstacle = obstacleOf(element, mustBeEnabled);
  if (obstacle) return obstacle;
  const corner = unshadowed(faceOf(element)).getBoundingClientRect();
  if (at && (at.x < 0 || at.y < 0 || at.x > corner.width || at.y > corner.height))
    return { problem: 'beyond', size: `${Math.round(corner.width)} by ${Math.round(corner.height)}` };
  /** @type {Element | undefined} */
  let cover;
  let onInnerControl;
  for (const { x, y } of at ? [{ x: corner.x + at.x, y: corner.y + at.y }] : pointsIn(element)) {
    const hit = elementAt(x, y);
    if (!hit) continue;
    const spot = (avoidsControls = false) => ({
      ...{ x, y, avoidsControls, words: rowWords(element), mayMove: mayMove(element) },
      ...{ isOnFrame: holdsFrame(hit), isOnCanvas: isOnCanvas({ x, y }) },
    });
    if (throughCovers) return spot();
    const control = at ? undefined : innerControlAt(element, hit);
    if (!reaches(element, hit) || control?.matches(PRESSED)) cover ??= control ?? hit;
    else if (control) onInnerControl ??= spot();
    else return spot(!at);
  }
  if (onInnerControl) return onInnerControl;
  if (!cover) return { problem: 'offscreen' };
  return { problem: lineage(element).includes(cover) ? 'inert' : 'covered', cover: coverOf(element, cover) };
}

/** @param {{x: number, y: number}} point */
export function isOnCanvas({ x, y }) {
  // To find all that lies at a point costs a large page dearly.
  if (matchesIn(document, 'canvas').length === 0) return false;
  return document.elementsFromPoint(x, y).some((each) => each instanceof HTMLCanvasElement);
}

/**
 * The row or menu around an element that is out of sight, which may show it when the pointer is there.
 * @param {number} id
 */
export function revealerOf(id) {
  const isOnPage = (/** @type {Element} */ each) =>
    getComputedStyle(each).pointerEvents !== 'none' &&
    boxesOf(each).some((box) => box.width > 2 && box.height > 2 && box.right + scrollX > 0 && box.bottom + scrollY > 0);
  const row = lineage(elementById(id)).slice(1).find(isOnPage);
  const isRow = row && row !== document.body && unshadowed(row).getBoundingClientRect().height <= ROW_HEIGHT;
  return isRow && !row.matches(':hover, html, select, details') ? idOf(row) : null;
}

/**
 * Whether it is a control that is there for screen readers alone, which press it without a pointer.
 * @param {number} id
 */
export function isForScreenReaders(id) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!element?.matches('button, a[href], [role=button], [role=link]') || element.tabIndex < 0) return false;
  const { width, height } = element.getBoundingClientRect();
  const isBarred = closest(element, '[inert], [aria-hidden=true]') || document.querySelector('dialog:modal');
  return width <= 1 && height <= 1 && element.checkVisibility({ visibilityProperty: true }) && !isBarred;
}

/** @param {number} id */
export function pressWithoutPointer(id) {
  /** @type {HTMLElement | null} */ (elementById(id))?.click();
}

/**
 * @param {number} id
 * @param {ScrollLogicalPosition} alignment
 * @param {{x: number, y: number} | null} [at] The point of it that must be in view.
 */
export function scrollTo(id, alignment, at) {
  const element = elementById(id);
  if (!element) return;
  const face = faceOf(element);
  const boxed = unshadowed(face).getClientRects().length > 0 ? face : (face.firstElementChild ?? face.parentElement);
  if (boxed) unshadowed(boxed).scrollIntoView({ block: alignment, inline: alignment, behavior: 'instant' });
  for (const around of at ? lineage(face).slice(1) : []) {
    const [own, { x, y }] = [unshadowed(around), unshadowed(face).getBoundingClientRect()];
    const view = around === document.scrollingElement ? { x: 0, y: 0 } : own.getBoundingClientRect();
    const [left, top] = [
      x + (at?.x ?? 0) - view.x - own.clientWidth / 2,
      y + (at?.y ?? 0) - view.y - own.clientHeight / 2,
    ];
    own.scrollBy({ left, top, behavior: 'instant' });
  }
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

/**
 * Where the link leads that the element is, or is a part of.
 * @param {number} id
 */
export function linkOf(id) {
  const link = /** @type {HTMLAnchorElement | undefined} */ (closest(elementById(id), 'a[href], area[href]'));
  if (!link || !/^https?:$/.test(link.protocol)) return null;
  const hidesReferrer =
    link.relList.contains('noreferrer') || link.referrerPolicy || document.querySelector('meta[name=referrer]');
  return { url: link.href, referrer: hidesReferrer ? '' : `${origin}/` };
}
