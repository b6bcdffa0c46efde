// Paints elements a flat grey. An animation does that without changing the DOM, and under any CSP.

import { elementById } from './elements.js';

/** Each of these would do alone, but a page's `!important` rules can defeat some. */
const COVERED = {
  color: 'transparent',
  webkitTextFillColor: 'transparent',
  textShadow: 'none',
  backgroundColor: '#888',
  boxShadow: 'inset 0 0 0 2000px #888',
  filter: 'contrast(0)',
};

/** @type {Map<string, (() => void)[]>} What lifts each element's cover. */
const veils = new Map();

/**
 * @param {string} token Names this veil for `lift`.
 * @param {number[]} ids
 * @param {boolean} onlyLegible Leaves out fields that are empty or show only dots.
 */
export function cover(token, ids, onlyLegible) {
  const elements = ids.map(elementById).filter((element) => element !== null);
  const needsCover = (/** @type {Element} */ element) =>
    !(onlyLegible && element instanceof HTMLInputElement && (element.type === 'password' || !element.value));
  veils.set(token, elements.filter(needsCover).map(coverOne));
}

/** @param {Element} element */
function coverOne(element) {
  const animation = element.animate([COVERED, COVERED], { duration: Number.POSITIVE_INFINITY });
  if (getComputedStyle(element).filter === COVERED.filter) return () => animation.cancel();
  // Only the filter reaches a frame's content, and only an inline style outranks the page's `!important`.
  const { style } = /** @type {HTMLElement} */ (element);
  const before = element.hasAttribute('style') ? style.cssText : undefined;
  style.setProperty('transition', 'none', 'important');
  style.setProperty('filter', COVERED.filter, 'important');
  return () => {
    animation.cancel();
    style.cssText = before ?? '';
    if (before === undefined && element.getAttribute('style') === '') element.removeAttribute('style');
  };
}

/** @param {string} [token] By default, every veil. */
export function lift(token) {
  for (const [name, lifters] of veils) {
    if (token && name !== token) continue;
    for (const liftOne of lifters) liftOne();
    veils.delete(name);
  }
}
