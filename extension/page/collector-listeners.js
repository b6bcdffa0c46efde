// The elements that listen for clicks, which only the debugger can see and so has to point out.

import { iconClues } from './collector-fields.js';
import { clean, Records } from './collector-records.js';
import { heldElement, idOf } from './elements.js';
import { unshadowed } from './flat-tree.js';

/** These have refs whether they listen or not. */
const NATIVE_CONTROL = ':is(a[href], button, summary, input, select, textarea):not([role])';

/** @type {Set<number>} */
const listening = new Set();
let lastRecords = '';
let lastLook = { elements: -1, time: 0 };

/** A look costs a third of a walk, so a large page gets one only if it has scripts and may have changed. */
export function listenersNeedALook() {
  const elements = document.getElementsByTagName('*').length;
  const unchanged = elements === lastLook.elements && performance.now() - lastLook.time < 10_000;
  if (elements > 300 && (document.scripts.length === 0 || (elements > 3000 && unchanged))) return false;
  lastLook = { elements, time: performance.now() };
  return true;
}

/** @param {Element} element */
export function listens(element) {
  return listening.has(idOf(element));
}

/**
 * Returns the new `listenerRecords`.
 * @param {...object} elements
 */
export function markListening(...elements) {
  for (const element of elements) if (element instanceof Element) listening.add(idOf(element));
  return listenerRecords(false);
}

/** @param {Element} element */
function hasText(element) {
  const own = unshadowed(element);
  return own.childElementCount > 8 || /\S/.test(own.textContent);
}

/**
 * They are made apart from the walk's records, so that a look and a walk can overlap.
 * @param {boolean} isPageUnchanged
 */
export function listenerRecords(isPageUnchanged) {
  if (isPageUnchanged) return lastRecords;
  const records = new Records();
  for (const id of listening) {
    const element = heldElement(id);
    if (!element) listening.delete(id);
    else if (element.isConnected && !unshadowed(element).matches(NATIVE_CONTROL))
      records.add(`\x7fL${id}=${hasText(element) ? '' : clean(iconClues(element))}`);
  }
  lastRecords = String(records);
  return lastRecords;
}
