// Meets our input as it arrives: proves that it did, and cancels it should it be about to reach the wrong element.

import { rowWords } from './click-point.js';
import { elementById } from './elements.js';
import { fingerprint } from './fingerprint.js';
import { shadowOf, unshadowed } from './flat-tree.js';
import { confinesKeys, noteChosen } from './focus.js';
import { elementAt, focusedElement, innerControlAt, lineage, reaches } from './hit-test.js';

/**
 * @typedef {object} Expectation
 * @property {string[]} types The first event of one of these types decides.
 * @property {number} [id] The element that it must reach. Without one, any will do.
 * @property {string} [fingerprint]
 * @property {string} [words]
 * @property {boolean} [avoidsControls] One within the element makes it a miss. Some appear only as the pointer arrives.
 * @property {boolean} [confined] It is a miss where the selection reaches beyond the element.
 * @property {boolean} [elsewhere] It is meant for a child frame, so here it is a miss.
 */
/** @typedef {'arrived' | 'missed' | 'changed' | 'absent'} Verdict */

const FOLLOWERS = [
  ...['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'],
  ...['keydown', 'keypress', 'beforeinput', 'keyup'],
];

/** @type {{stop: AbortController, close: () => void, report: () => {lost?: 'moved' | 'changed'}} | undefined} */
let current;

/**
 * @param {Event} event
 * @param {Element} element
 */
function isFor(event, element) {
  if (!(event instanceof MouseEvent)) {
    const focused = focusedElement();
    return lineage(focused).includes(element) || (!!focused && lineage(element).includes(focused) && isEditor(focused));
  }
  return reaches(element, hitBy(event));
}

/** @param {MouseEvent} event */
function hitBy(event) {
  const [seen] = event.composedPath();
  if (!(seen instanceof Element)) return null;
  // The path stops at a closed shadow root.
  return shadowOf(seen) ? elementAt(event.clientX, event.clientY) : seen;
}

/** @param {Element} element */
function isEditor(element) {
  return element instanceof HTMLElement && element.isContentEditable;
}

/** @param {Event} event */
function swallow(event) {
  if (event.cancelable) event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * The answer leaves before the page's own listeners run, so neither a dialog nor a navigation can keep it from us.
 * @param {Expectation} expected
 * @returns {Promise<Verdict>}
 */
export async function expect({ types, id, elsewhere, avoidsControls, confined, ...meaning }) {
  release();
  const element = id === undefined ? null : elementById(id);
  /** @type {PromiseWithResolvers<Verdict>} */
  const { promise, resolve } = Promise.withResolvers();
  const stop = new AbortController();
  const countSoFar = () => types.reduce((sum, type) => sum + (performance.eventCounts.get(type) ?? 0), 0);
  const countBefore = countSoFar();
  /** @type {Verdict | undefined} */
  let verdict;
  /** @type {'moved' | 'changed' | undefined} */
  let lost;
  let wordsAtPress = '';
  let clicked = false;
  const expandedBefore = element && unshadowed(element).ariaExpanded;

  const hasChanged = () => !!meaning.fingerprint && fingerprint(id ?? 0) !== meaning.fingerprint;
  /** @param {Event} event */
  const judge = (event) => {
    if (elsewhere) return 'missed';
    if (id === undefined) return 'arrived';
    if (!element?.isConnected || !isFor(event, element)) return 'missed';
    if (confined && !confinesKeys(id)) return 'missed';
    if (avoidsControls && event instanceof MouseEvent && innerControlAt(element, hitBy(event))) return 'missed';
    // A ref's fingerprint knows which of its row's words count.
    const isRefilled = !meaning.fingerprint && meaning.words !== undefined && meaning.words !== rowWords(element);
    return hasChanged() || isRefilled ? 'changed' : 'arrived';
  };
  /**
   * Pressing blurs a field, and what the page does about that can move the element or refill its row.
   * @param {MouseEvent} event
   * @param {Element} element
   */
  const judgeClick = (event, element) => {
    clicked = true;
    const own = unshadowed(element);
    // A list that opens as it is pressed needs no click, and may well scroll the page.
    if (!own.isConnected || own.ariaExpanded !== expandedBefore) return;
    if (isFor(event, element)) {
      if (hasChanged() && own.textContent === wordsAtPress) lost = 'changed';
      return;
    }
    const { left, right, top, bottom } = own.getBoundingClientRect();
    const isAway = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
    if (right > left && isAway) lost = 'moved';
  };
  /** @param {Event} event */
  const meet = (event) => {
    if (!event.isTrusted) return;
    if (!verdict && types.includes(event.type)) {
      verdict = judge(event);
      wordsAtPress = element ? unshadowed(element).textContent : '';
      if (element && event.type === 'pointerdown') noteChosen(element);
      resolve(verdict);
    } else if (verdict === 'arrived' && element && !clicked && event.type === 'click' && types[0] === 'pointerdown') {
      judgeClick(/** @type {MouseEvent} */ (event), element);
    }
    if (lost || (verdict && verdict !== 'arrived')) swallow(event);
  };
  for (const type of new Set([...types, ...FOLLOWERS])) {
    addEventListener(type, meet, { capture: true, passive: type === 'wheel', signal: stop.signal });
  }
  // An editor with an edit context gets its text there, and not in the DOM.
  const { editContext } = /** @type {{editContext?: EventTarget}} */ (focusedElement() ?? {});
  editContext?.addEventListener('textupdate', () => resolve(verdict ?? 'arrived'), { signal: stop.signal });
  // A listener of the page that came before ours can hide an event from us, but not from Chrome's count.
  const close = () => resolve(!elsewhere && countSoFar() > countBefore ? 'arrived' : 'absent');
  current = { stop, close, report: () => ({ lost }) };
  // Should the debugger leave now, the page must not stay deaf to its user.
  const mine = current;
  setTimeout(() => current === mine && release(), 10_000);
  return promise;
}

/** Answers once everything that was sent before it has run. */
export function ready() {}

/** Ends the watch, and tells whether a press that arrived lost its click. */
export function release() {
  const ended = current;
  current = undefined;
  ended?.stop.abort();
  ended?.close();
  return ended?.report() ?? {};
}
