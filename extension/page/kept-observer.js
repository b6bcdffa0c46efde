// Notes what changes in a document and its shadow roots between two readings. It looks at nothing until it is asked.

import { unshadowed } from './flat-tree.js';
import { Search } from './kept-search.js';

/** With more changes than this, a whole walk costs no more than following them. */
const CHANGE_LIMIT = 20_000;
const OPTIONS = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
/** Each restyles its target with no mutation. The last comes from `shim-styles.js`. */
const EVENTS = ['beforetoggle', 'slotchange', 'tabwire-shadow'];

/** @typedef {Document | ShadowRoot} Root */

export class Changes {
  /**
   * With the values that they had.
   * @type {Map<Element, Map<string, string | null>>}
   */
  attributes = new Map();
  /**
   * Texts that were edited, and nodes whose children came or went.
   * @type {Set<Node>}
   */
  contents = new Set();
  /**
   * Elements that came, or that an event told of.
   * @type {Set<Element>}
   */
  renewed = new Set();
  /**
   * Nodes beside which an element came or went.
   * @type {Set<Node>}
   */
  seams = new Set();

  get size() {
    return this.attributes.size + this.contents.size + this.renewed.size + this.seams.size;
  }

  /** What comes back is read anew. */
  dropGone() {
    for (const nodes of [this.attributes, this.contents, this.renewed, this.seams])
      for (const node of nodes.keys()) if (!unshadowed(node).isConnected) nodes.delete(/** @type {Element} */ (node));
  }

  /**
   * @param {MutationRecord} record
   * @param {Search} search
   */
  take(record, search) {
    const { type, target } = record;
    if (type === 'attributes') {
      const element = /** @type {Element} */ (target);
      const [values, name] = [this.attributes.get(element) ?? new Map(), record.attributeName];
      this.attributes.set(element, values);
      search.note(element);
      if (!values.has(name)) values.set(name, record.oldValue);
      return;
    }
    this.contents.add(target);
    if (type === 'characterData') return;
    const added = [...record.addedNodes].filter((node) => node instanceof Element);
    for (const element of added) {
      this.renewed.add(element);
      search.note(element);
    }
    if (added.length === 0 && ![...record.removedNodes].some((node) => node instanceof Element)) return;
    search.noteMoves();
    // The document stands in for a missing neighbour, so that the seam still counts.
    for (const node of [record.previousSibling, record.nextSibling]) this.seams.add(node ?? document);
  }
}

export class Observer {
  #changes = new Changes();
  #observer = new MutationObserver((records) => this.#take(records));
  #stop = new AbortController();
  /** @type {Set<Root>} */
  roots = new Set();
  #search = new Search();

  /** Whether it has stopped, and so may have missed anything. */
  get isLost() {
    return this.#stop.signal.aborted;
  }

  /** @param {Root} root */
  observe(root) {
    if (this.roots.has(root) || this.isLost) return;
    this.roots.add(root);
    this.#observer.observe(root, OPTIONS);
    const options = { capture: true, signal: this.#stop.signal };
    for (const type of EVENTS) root.addEventListener(type, this, options);
    if (root !== document) root.addEventListener('load', this, options);
  }

  /** @param {Event} event */
  handleEvent({ type, target }) {
    if (!(target instanceof Element)) return;
    if (type === 'load') this.#changes.contents.add(target);
    else this.#changes.renewed.add(target);
    if (type === 'tabwire-shadow') this.#search.note(target);
  }

  /** @param {MutationRecord[]} records */
  #take(records) {
    if (records.length > CHANGE_LIMIT * 5) return this.stop();
    for (const record of records) this.#changes.take(record, this.#search);
    if (this.#changes.size < CHANGE_LIMIT * 2) return;
    this.#changes.dropGone();
    if (this.#changes.size > CHANGE_LIMIT) this.stop();
  }

  takeChanges() {
    this.#take(this.#observer.takeRecords());
    const changes = this.#changes;
    this.#changes = new Changes();
    changes.dropGone();
    if (changes.seams.size > 0) for (const root of this.roots) if (!root.isConnected) this.roots.delete(root);
    return changes;
  }

  /** @param {string} selector */
  matching(selector) {
    this.#take(this.#observer.takeRecords());
    return this.isLost ? undefined : this.#search.matching(selector);
  }

  allRoots() {
    this.#take(this.#observer.takeRecords());
    const roots = this.isLost ? undefined : this.#search.roots();
    // A hidden root may get roots of its own.
    for (const root of roots ?? []) this.observe(root);
    return roots;
  }

  stop() {
    this.#stop.abort();
    this.#observer.disconnect();
    this.#changes = new Changes();
    this.#search = new Search();
  }
}
