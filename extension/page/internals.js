// The roles and states that custom elements set through `ElementInternals`. Only the debugger can read them.

import { heldElement } from './elements.js';

/** @type {WeakMap<Element, Record<string, string>>} */
const stated = new WeakMap();
/** @type {Set<Element>} */
const restated = new Set();

/** The elements whose statements have changed since the last call. */
export function takeRestated() {
  const all = [...restated];
  restated.clear();
  return all;
}

/**
 * As attributes, such as `role` and `aria-checked`.
 * @param {Element} element
 */
export function internalsOf(element) {
  return stated.get(element);
}

/**
 * @param {[id: number, attributes: Record<string, string>][]} entries
 * @returns {boolean} Whether any of it is news.
 */
export function setInternals(entries) {
  let isNews = false;
  for (const [id, attributes] of entries) {
    const element = heldElement(id);
    if (!element) continue;
    if (JSON.stringify(stated.get(element) ?? {}) === JSON.stringify(attributes)) continue;
    isNews = true;
    restated.add(element);
    stated.set(element, attributes);
  }
  return isNews;
}
