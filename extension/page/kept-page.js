// A page that wasm-core holds, and the records that bring it up to date. A whole walk is the fallback and the measure.

import { Flag } from './collector-flags.js';
import { blockFlags, State } from './collector-tags.js';
import { LARGE_ELEMENTS, Walk } from './collector-walk.js';
import { heldElement, knownId } from './elements.js';
import { flatParent, searchWith, unshadowed } from './flat-tree.js';
import { Observer } from './kept-observer.js';
import { Staleness } from './kept-staleness.js';

/** @import { States } from './element-states.js' */
/** @import { Stale } from './kept-staleness.js' */
/** @import { KeptTree } from './kept-tree.js' */

/** @typedef {{states: States, round: number, elements: number | undefined}} Now What holds as a reading starts. */

export class KeptPage {
  #observer = new Observer();
  #staleness;
  #elements;

  /**
   * @param {Walk} walk Of the whole page, just made.
   * @param {KeptTree} tree What it met.
   * @param {Now} now
   */
  constructor(walk, tree, now) {
    this.tree = tree;
    this.#elements = now.elements;
    this.#staleness = new Staleness(now.states, now.round);
    this.takeIn(walk);
    searchWith(this.#observer);
  }

  /** @param {Walk} walk */
  takeIn(walk) {
    for (const root of walk.roots) this.#observer.observe(root);
    this.#staleness.takeIn(walk);
  }

  forget() {
    searchWith(undefined);
    this.#observer.stop();
  }

  /**
   * The records that replace the blocks which have changed. Nothing where the whole page must be walked.
   * @param {Now} now
   * @param {Element[]} restated Elements of which the shims or the debugger have told something new.
   * @returns {{records: string, hasChanged: boolean} | undefined}
   */
  update(now, restated) {
    const { tree } = this;
    const changes = this.#observer.takeChanges();
    if (this.#observer.isLost || now.elements !== this.#elements) return undefined;
    const stale = this.#staleness.find(changes, this.#observer.roots, tree, now);
    if (!stale) return undefined;
    for (const element of restated) {
      const own = unshadowed(element);
      // An app's root may listen for all that is in it, and is no different for that.
      const isLarge = !own.localName.includes('-') && own.getElementsByTagName('*').length > LARGE_ELEMENTS;
      (isLarge ? stale.contents : stale.subtrees).add(element);
    }
    const blocks = this.#blocksOf(stale);
    if (blocks?.length === 0) return { records: '', hasChanged: stale.hasChanged };
    if (!blocks) return undefined;

    tree.walk++;
    const walk = new Walk({}, { tree, stale, peculiar: [...now.states.values(), this.#staleness.animated] });
    for (const id of blocks) if (tree.holds(id) && tree.openedIn(id) !== tree.walk) walk.replace(id);
    if (walk.partial) return undefined;
    tree.prune();
    this.takeIn(walk);
    return { records: String(walk.records), hasChanged: true };
  }

  /**
   * The blocks at which walks start, outer ones first. Nothing where that is the whole page.
   * @param {Stale} stale It gains the elements that are told by their content.
   */
  #blocksOf({ subtrees, contents }) {
    const { tree } = this;
    const around = new Set([...subtrees, ...contents]);
    for (const element of around) {
      if (tree.stateOf(knownId(element)) & State.WHOLE) subtrees.add(element);
      // A label's words may tell that its field holds a secret.
      const control = element instanceof HTMLLabelElement && element.control;
      if (control) for (const set of [around, subtrees]) set.add(control);
      const parent = flatParent(element);
      if (parent) around.add(parent);
    }
    if (subtrees.has(document.documentElement) || subtrees.has(document.body)) return undefined;

    const starts = [...contents].map(knownId);
    for (const element of subtrees) {
      const [id, parent] = [knownId(element), flatParent(element)];
      const parentId = parent ? knownId(parent) : 0;
      const staysBlock =
        tree.stateOf(id) & State.BLOCK && tree.parentOf(id) === parentId && tree.holds(id) && isBlock(element);
      starts.push(staysBlock ? id : parentId);
    }
    /** @type {Map<number, number>} */
    const depths = new Map();
    for (let id of new Set(starts)) {
      if (!tree.holds(id)) continue;
      while (id && !(tree.stateOf(id) & State.BLOCK)) id = tree.parentOf(id);
      const block = heldElement(id);
      if (!block) return undefined;
      contents.add(block);
      let depth = 0;
      for (let above = id; above; above = tree.parentOf(above)) depth++;
      depths.set(id, depth);
    }
    return [...depths].sort(([, a], [, b]) => a - b).map(([id]) => id);
  }
}

/** @param {Element} element */
function isBlock(element) {
  const { display } = getComputedStyle(element);
  return display !== 'none' && display !== '' && blockFlags(display) === Flag.BLOCK;
}
