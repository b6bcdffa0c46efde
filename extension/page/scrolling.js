// Finds the container that scrolls, and scrolls it.

import { elementById, idOf } from './elements.js';
import { rootsWithin, unshadowed } from './flat-tree.js';
import { elementAt, lineage } from './hit-test.js';

/** @typedef {'x' | 'y'} Axis */

/** How much of the view one step moves, so that some of it stays in sight. */
const STEP = 0.85;

function page() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * @param {Element} element
 * @param {Axis} axis
 */
function extentOf(element, axis) {
  const own = unshadowed(element);
  const [at, view, whole] =
    axis === 'y'
      ? [own.scrollTop, own.clientHeight, own.scrollHeight]
      : [own.scrollLeft, own.clientWidth, own.scrollWidth];
  return { at, view, range: whole - view };
}

/**
 * @param {Element} element
 * @param {Axis} axis
 */
function scrolls(element, axis) {
  if (extentOf(element, axis).range < 2) return false;
  const overflowOf = (/** @type {Element} */ each) => getComputedStyle(each).getPropertyValue(`overflow-${axis}`);
  // The body lends its overflow to the viewport, unless the root has one of its own.
  const viewportOwner =
    overflowOf(document.documentElement) === 'visible' && document.body ? document.body : document.documentElement;
  if (element === page()) return !/hidden|clip/.test(overflowOf(viewportOwner));
  return element !== viewportOwner && /auto|scroll/.test(overflowOf(element));
}

/**
 * Higher for a container that fills more of the view and has more to show. Nothing for one that is covered.
 * @param {Element} element
 * @param {Axis} axis
 */
function weightOf(element, axis) {
  const box =
    element === page() ? new DOMRect(0, 0, innerWidth, innerHeight) : unshadowed(element).getBoundingClientRect();
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  if (width <= 0 || height <= 0) return 0;
  const line = lineage(elementAt(left + width / 2, top + height / 2));
  const isBehind =
    element === page() ? line.some((each) => getComputedStyle(each).position === 'fixed') : !line.includes(element);
  const { view, range } = extentOf(element, axis);
  return width * height * Math.min(1, range / view) ** 2 * (isBehind ? 0.01 : 1);
}

/**
 * The containers that could be meant, the likeliest with the greatest weight.
 * @param {Axis} axis
 * @param {number} [id] The container itself, its wrapper, or something in it.
 */
export function containers(axis, id) {
  const target = id === undefined ? null : elementById(id);
  const within = rootsWithin(target ?? document).flatMap((root) => [...root.querySelectorAll('*')]);
  let found = within.filter((each) => scrolls(each, axis));
  if (target && (scrolls(target, axis) || found.length === 0)) {
    found = lineage(target)
      .filter((each) => scrolls(each, axis))
      .slice(0, 1);
  }
  return found.slice(0, 200).map((each) => ({ id: idOf(each), isPage: each === page(), weight: weightOf(each, axis) }));
}

/**
 * @param {number} id
 * @param {Axis} axis
 * @param {1 | -1} sign
 * @param {number | null} pixels
 * @returns {number} How far it went.
 */
export function scroll(id, axis, sign, pixels) {
  const element = elementById(id);
  if (!element) return 0;
  const { at, view } = extentOf(element, axis);
  unshadowed(element).scrollBy({
    [axis === 'y' ? 'top' : 'left']: sign * (pixels ?? Math.ceil(view * STEP)),
    behavior: 'instant',
  });
  return Math.round(Math.abs(extentOf(element, axis).at - at));
}

/**
 * How many pixels are left in that direction.
 * @param {number} id
 * @param {Axis} axis
 * @param {1 | -1} sign
 */
export function roomLeft(id, axis, sign) {
  const element = elementById(id);
  if (!element) return 0;
  const { at, range } = extentOf(element, axis);
  const { direction, display, flexDirection } = getComputedStyle(
    element === page() ? (document.body ?? element) : element,
  );
  const isReversed =
    element !== page() &&
    display.includes('flex') &&
    flexDirection === (axis === 'y' ? 'column-reverse' : 'row-reverse');
  // Such a container starts at its far end, and counts down from zero.
  const position = isReversed !== (axis === 'x' && direction === 'rtl') ? range + at : at;
  const room = sign > 0 ? range - position : position;
  return room < 1.5 ? 0 : Math.round(room);
}
