// Finds the container that scrolls, and scrolls it.

import { elementById, idOf } from './elements.js';
import { rootsWithin, unshadowed } from './flat-tree.js';
import { elementAt, lineage } from './hit-test.js';
import { nextFrame } from './paint.js';
import { wheelByScript } from './scripted-input.js';

/** @typedef {'x' | 'y'} Axis */

/** How much of the view one step moves, so that some of it stays in sight. */
const STEP = 0.85;
/** A box that cuts off its content and is smaller than this holds a line of text, not a list. */
const MIN_WHEEL_VIEW = 60;
const WHEEL_FRAMES = 30;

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
 * Whether it cuts its content off and has no scroll bar, so that only the page's own handler of the wheel may move it.
 * @param {Element} element
 * @param {Axis} axis
 */
function mayTakeWheel(element, axis) {
  const { view, range } = extentOf(element, axis);
  if (range < 8 || view < MIN_WHEEL_VIEW || element === document.body || element === page()) return false;
  return /hidden|clip/.test(getComputedStyle(element).getPropertyValue(`overflow-${axis}`));
}

/**
 * What scrolls an option of a list, within the list's own boxes.
 * @param {Element} option
 * @param {Element[]} boxes
 */
export function scrollerOf(option, boxes) {
  const line = lineage(option);
  const within = line.slice(1, line.findLastIndex((each) => boxes.includes(each)) + 2);
  const isOwn = (/** @type {Element} */ each) => each !== page() && each !== document.body;
  return within.find((each) => isOwn(each) && (scrolls(each, 'y') || mayTakeWheel(each, 'y')));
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
  const isMovable = (/** @type {Element} */ each) => scrolls(each, axis) || mayTakeWheel(each, axis);
  let found = within.filter(isMovable);
  if (target && scrolls(target, axis)) found = [target];
  else if (target && !found.some((each) => scrolls(each, axis))) {
    const line = lineage(target);
    const nearest = line.findIndex((each) => scrolls(each, axis));
    found.push(...line.slice(0, nearest < 0 ? undefined : nearest + 1).filter(isMovable));
    // What draws only the rows in view, or draws on a canvas, shows no sign of having more.
    if (found.length === 0) found = [target];
  }
  return found.slice(0, 200).map((each) => {
    const isInTarget = !!target && lineage(each).includes(target);
    const needsWheel = !scrolls(each, axis);
    const rank = target ? (isInTarget ? 1e9 : 1) * (needsWheel ? 1e-3 : 1) : needsWheel ? 1e-6 : 1;
    const nearness = target && !isInTarget ? 1e3 ** -lineage(target).indexOf(each) * (needsWheel ? 1e3 : 1) : undefined;
    return {
      id: idOf(each),
      isPage: each === page(),
      needsWheel,
      weight: rank * (nearness ?? weightOf(each, axis) + 1),
    };
  });
}

/**
 * Turns the wheel over the element, for the page's own handlers.
 * @param {number} id
 * @param {Axis} axis
 * @param {1 | -1} sign
 * @param {number | null} pixels
 * @returns {Promise<{moved: number, hasChanged: boolean, isTaken: boolean}>} `moved` is 0 where only the content tells.
 */
export async function wheel(id, axis, sign, pixels) {
  const element = elementById(id);
  if (!element) return { moved: 0, hasChanged: false, isTaken: false };
  const own = unshadowed(element);
  const { x, y, width, height } = own.getBoundingClientRect();
  const middle = {
    clientX: x + Math.min(width, innerWidth - x) / 2,
    clientY: y + Math.min(height, innerHeight - y) / 2,
  };
  const hit = elementAt(middle.clientX, middle.clientY);
  const receiver = hit && lineage(hit).includes(element) ? hit : (own.firstElementChild ?? element);
  const parts = [...own.querySelectorAll('*')].slice(0, 30);
  const places = () => parts.map((part) => (part.isConnected ? part.getBoundingClientRect()[axis] : Number.NaN));
  const [before, words, { at, view }] = [places(), own.textContent, extentOf(element, axis)];
  const delta = sign * (pixels ?? Math.ceil(view * STEP));
  const isTaken = wheelByScript(receiver, {
    ...middle,
    deltaX: axis === 'x' ? delta : 0,
    deltaY: axis === 'y' ? delta : 0,
  });
  // The page may glide there.
  for (let [frame, last, still] = [0, '', 0]; frame < WHEEL_FRAMES && still < 2; frame++) {
    await nextFrame();
    const now = String(places());
    [last, still] = [now, now === last ? still + 1 : 0];
  }
  const shift =
    places()
      .map((place, index) => Math.abs(place - before[index]))
      .find((each) => each >= 1) ?? 0;
  const moved = Math.round(Math.abs(extentOf(element, axis).at - at) || shift);
  return { moved, hasChanged: moved > 0 || own.textContent !== words, isTaken };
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

/**
 * Moves a list of options on by what it shows, or back to its start.
 * @param {number} id
 * @param {boolean} toStart
 * @returns {Promise<boolean>} Whether it moved.
 */
export async function turnPage(id, toStart) {
  const element = elementById(id);
  if (!element) return false;
  const [sign, pixels] = toStart
    ? /** @type {const} */ ([-1, element.scrollHeight])
    : /** @type {const} */ ([1, element.clientHeight]);
  if (scroll(id, 'y', sign, pixels) > 0) return true;
  return !scrolls(element, 'y') && (await wheel(id, 'y', sign, pixels)).hasChanged;
}
