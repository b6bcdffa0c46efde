// Searches of a whole document that look only at what has come since they were last made.

import { rootsWithin, unshadowed } from './flat-tree.js';

/** @typedef {Document | ShadowRoot} Root */

const SELECTOR_LIMIT = 40;
/** Past this many new elements, it is quicker to search anew. */
const NEWS_LIMIT = 500;

export class Search {
  /**
   * Elements that came, or whose attributes changed.
   * @type {Set<Element>}
   */
  #news = new Set();
  /** @type {Map<string, Element[]>} */
  #matches = new Map();
  /** @type {Root[] | undefined} */
  #roots;
  #hasMoves = false;

  /** @param {Element} element */
  note(element) {
    if (!this.#roots && this.#matches.size === 0) return;
    this.#news.add(element);
    if (this.#news.size <= NEWS_LIMIT) return;
    this.#news.clear();
    this.#matches.clear();
    this.#roots = undefined;
  }

  /** Elements have come or gone. */
  noteMoves() {
    this.#hasMoves = true;
  }

  #catchUp() {
    const news = [...this.#news].filter((element) => unshadowed(element).isConnected);
    if (news.length === 0 && !this.#hasMoves) return;
    this.#news.clear();
    this.#hasMoves = false;
    if (this.#roots) this.#roots = inOrder([...this.#roots, ...news.flatMap(rootsWithin)]);
    for (const [selector, known] of this.#matches) {
      if (known.length > NEWS_LIMIT) {
        this.#matches.delete(selector);
        continue;
      }
      const within = news.flatMap((element) => [element, ...unshadowed(element).querySelectorAll(selector)]);
      /** @type {(element: Element) => boolean} */
      const matches = (element) => unshadowed(element).matches(selector) && document.contains(element);
      const all = [...new Set([...known, ...within])].filter(matches);
      this.#matches.set(selector, within.some(matches) ? all.sort(byPlace) : all);
    }
  }

  /** @param {string} selector It must go only by an element's own tag and attributes. */
  matching(selector) {
    this.#catchUp();
    const found = this.#matches.get(selector) ?? [...document.querySelectorAll(selector)];
    if (this.#matches.size >= SELECTOR_LIMIT) this.#matches.clear();
    this.#matches.set(selector, found);
    return [...found];
  }

  /** The document and all its shadow roots, hidden ones too. */
  roots() {
    this.#catchUp();
    this.#roots ??= inOrder(rootsWithin(document.documentElement));
    return this.#roots;
  }
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function byPlace(one, other) {
  return unshadowed(one).compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/**
 * Level by level, and within a root as their hosts stand.
 * @param {ParentNode[]} roots
 */
function inOrder(roots) {
  const shadows = [...new Set(roots)].filter((root) => root instanceof ShadowRoot);
  const byOuter = Map.groupBy(shadows, ({ host }) => host.getRootNode());
  /** @type {Root[]} */
  const ordered = [document];
  for (const outer of ordered)
    for (const root of byOuter.get(outer)?.sort((a, b) => byPlace(a.host, b.host)) ?? []) ordered.push(root);
  return ordered;
}
