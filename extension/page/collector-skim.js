// Chooses the blocks that a snapshot with a budget is sure to fold, so that it can answer before they are read.
// They are read right after the answer, so that refs and diffs rest on the whole page. A skim misses the headings in
// their shadow trees, and may fold a small floating box that stands in the middle of one.

import { unshadowed } from './flat-tree.js';

/** By tag or role, what an outline may show. A snapshot lists a group only if it is small, but for a sample of the first. */
const GROUPS = [
  'h1 h2',
  'h3 heading',
  'h4 h5 h6',
  'main nav aside header footer form search iframe banner complementary contentinfo navigation region',
  'table',
  'button input select textarea summary label',
].map((names) => names.split(' '));
/** As shares of the screen's width and height. */
const SPOTS = [0.06, 0.5, 0.94];
const MODAL = 'dialog[open], [aria-modal=true]';
/** An outline's line, with the fold after it, takes at least this much of a budget. */
const BYTES_PER_ENTRY = 100;
/** A ref, with the marks around its element's name, takes at least this much. */
const BYTES_PER_REF = 7;
/** A row or card gives its controls their meaning, so one with less text than this is read whole or not at all. */
const CARD_TEXT_LIMIT = 2500;

export class Skim {
  #budget;
  #textOnScreen = 0;
  #refsPastScreen = 0;
  /** @type {Set<Element> | undefined} */
  #needed;
  /** @type {Map<Element, boolean>} */
  #sizes = new Map();

  /** @param {number} budget */
  constructor(budget) {
    this.#budget = budget;
  }

  /** @param {number} textLength How much the walk had read when it met a block on the screen. */
  metScreen(textLength) {
    this.#textOnScreen = textLength;
    this.#refsPastScreen = 0;
  }

  metControl() {
    this.#refsPastScreen++;
  }

  /**
   * @param {Element} block One below the screen.
   * @param {{element: Element, textBefore: number}} parent
   * @param {number} textLength How much the walk has read.
   */
  canWait(block, parent, textLength) {
    const printed = textLength - this.#textOnScreen + this.#refsPastScreen * BYTES_PER_REF;
    if (printed < this.#budget || !unshadowed(block).firstElementChild) return false;
    this.#needed ??= withAncestors(this.#outline());
    if (this.#needed.has(block)) return false;
    // Banners that float over the screen tend to stand last in something.
    const isLast = !unshadowed(block).nextElementSibling?.nextElementSibling;
    if (isLast && !this.#isLarge(block)) return false;
    return textLength - parent.textBefore > CARD_TEXT_LIMIT || this.#isLarge(parent.element);
  }

  /** @param {Element} element */
  #isLarge(element) {
    const own = unshadowed(element);
    const isLarge =
      this.#sizes.get(element) ?? (own.childElementCount > 50 || own.textContent.length > CARD_TEXT_LIMIT);
    this.#sizes.set(element, isLarge);
    return isLarge;
  }

  #outline() {
    const limit = this.#budget / BYTES_PER_ENTRY;
    const marked = [...document.querySelectorAll('[role], [aria-labelledby], [aria-label], [aria-modal], dialog')];
    const roles = Map.groupBy(marked, roleOf);
    const entries = GROUPS.flatMap((names, rank) => {
      const lists = names.flatMap((name) => [document.getElementsByTagName(name), roles.get(name) ?? []]);
      const count = lists.reduce((sum, list) => sum + list.length, 0);
      if (count > limit && rank > 0) return [];
      return lists.flatMap((list) => [...list]).filter((_, index) => index % Math.ceil(count / limit) === 0);
    });
    return [
      ...entries.flatMap((entry) => (entry instanceof HTMLTableElement ? [entry.caption, entry.rows[0]] : entry)),
      ...marked.filter((element) => unshadowed(element).matches(MODAL)),
      // No selector finds what floats over the screen from far down the document, or a modal in a shadow tree.
      ...SPOTS.flatMap((y) => SPOTS.map((x) => document.elementFromPoint(x * innerWidth, y * innerHeight))),
      document.activeElement,
    ];
  }
}

/** @param {Element} element One with a role or a label. */
function roleOf(element) {
  const own = unshadowed(element);
  return own.getAttribute('role') ?? (own.localName === 'section' ? 'region' : '');
}

/** @param {(Element | null)[]} elements */
export function withAncestors(elements) {
  /** @type {Set<Element>} */
  const all = new Set();
  for (let element of elements) {
    for (; element && !all.has(element); element = unshadowed(element).parentElement) all.add(element);
  }
  return all;
}
