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

/** @type {Map<string, Animation[]>} */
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
  const timing = { duration: Number.POSITIVE_INFINITY };
  veils.set(
    token,
    elements.filter(needsCover).map((element) => element.animate([COVERED, COVERED], timing)),
  );
}

/** @param {string} [token] By default, every veil. */
export function lift(token) {
  for (const [name, animations] of veils) {
    if (token && name !== token) continue;
    for (const animation of animations) animation.cancel();
    veils.delete(name);
  }
}
