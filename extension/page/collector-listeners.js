// The elements that listen for clicks. `shim-listeners.js` points them out, and the debugger those that it missed.

import { unshadowed } from './flat-tree.js';
import { askShim } from './unobserved.js';

/** These have refs whether they listen or not. */
const NATIVE_CONTROL = ':is(a[href], button, summary, input, select, textarea):not([role])';

/** @type {WeakSet<Element>} */
const listening = new WeakSet();
/** @type {Element[]} */
const news = [];
/** The shim's count of what it missed: as it last said, and as the debugger's last look found it. */
let [missed, lookedAt] = /** @type {unknown[]} */ ([0, 0]);

/** @param {unknown} element */
function mark(element) {
  if (!(element instanceof Element) || listening.has(element)) return;
  listening.add(element);
  if (!unshadowed(element).matches(NATIVE_CONTROL)) news.push(element);
}

/** @param {Event} event */
function take(event) {
  mark(event.composedPath()[0]);
}

/** Takes what the shim has noted, and tells whether that leaves something for the debugger to find. */
export function listenersNeedALook() {
  // It stays, since the shim of another frame may tell of an element that has moved here.
  addEventListener('tabwire-listens', take, { capture: true });
  missed = askShim('listeners');
  return missed === undefined || missed !== lookedAt;
}

/** @param {...object} elements What the debugger's look found. */
export function markListening(...elements) {
  elements.forEach(mark);
  lookedAt = missed;
}

/** @param {Element} element */
export function listens(element) {
  return listening.has(element);
}

/**
 * Whether it listens, and would have no ref but for that.
 * @param {Element} element
 */
export function onlyListens(element) {
  return listening.has(element) && !unshadowed(element).matches(NATIVE_CONTROL);
}

/** The elements that have been found to listen since the last call. */
export function takeNewListeners() {
  return news.splice(0);
}
