// What the walks have met, by element number: enough to start a walk in the middle, and to tell what wasm-core holds.

// An element's cells.
const PARENT = 0;
const MET = 1;
const OPENED = 2;
const STATE = 3;
const CELLS = 4;

/**
 * Something that is known of an element until a walk opens it again.
 * @template T
 * @typedef {{id: number, walk: number, value: T}} Note
 */

/**
 * A fact that may change although its element does not.
 * @typedef {{read: () => unknown, was: unknown}} Probe
 */

export class KeptTree {
  #cells = new Int32Array(1024 * CELLS);
  /** The number of the walk under way. */
  walk = 1;
  root = 0;
  hasFields = false;
  /** @type {Note<Probe>[]} */
  layoutProbes = [];
  /**
   * Those that change only as other elements come, go or are restyled.
   * @type {Note<Probe>[]}
   */
  relationProbes = [];
  /**
   * The elements that each refers to.
   * @type {Note<Element[]>[]}
   */
  references = [];
  /**
   * The custom elements that state no role, with their tags.
   * @type {Note<string>[]}
   */
  custom = [];
  /** @type {Note<Element>[]} */
  fixed = [];

  /**
   * The walk reads the element and all its content.
   * @param {number} id
   * @param {number} parent
   * @param {number} parentWasOpened
   * @returns {number} The walk that last did so, or 0 where the tree did not hold it there.
   */
  open(id, parent, parentWasOpened) {
    if ((id + 1) * CELLS > this.#cells.length) {
      const cells = new Int32Array((id + 1) * CELLS * 2);
      cells.set(this.#cells);
      this.#cells = cells;
    }
    const wasOpened =
      id === this.root || this.wasIn(id, parent, parentWasOpened) ? this.#cells[id * CELLS + OPENED] : 0;
    this.#cells[id * CELLS + PARENT] = parent;
    this.#cells[id * CELLS + MET] = this.walk;
    this.#cells[id * CELLS + OPENED] = this.walk;
    if (!parent) this.root = id;
    return wasOpened;
  }

  /**
   * The walk passes over the element, which stays as it was.
   * @param {number} id
   */
  keep(id) {
    this.#cells[id * CELLS + MET] = this.walk;
  }

  /**
   * Whether the element was part of the parent's content as that walk, or a later one, left it.
   * @param {number} id
   * @param {number} parent
   * @param {number} parentWasOpened
   */
  wasIn(id, parent, parentWasOpened) {
    return parentWasOpened > 0 && this.parentOf(id) === parent && this.#cells[id * CELLS + MET] >= parentWasOpened;
  }

  /** @param {number} id */
  holds(id) {
    for (let parent = this.parentOf(id); parent; [id, parent] = [parent, this.parentOf(parent)])
      if (this.#cells[id * CELLS + MET] < this.openedIn(parent)) return false;
    return id === this.root && id > 0;
  }

  /** @param {number} id */
  parentOf(id) {
    return this.#cells[id * CELLS + PARENT] ?? 0;
  }

  /** @param {number} id */
  openedIn(id) {
    return this.#cells[id * CELLS + OPENED] ?? 0;
  }

  /**
   * Bits of `State` in `collector-tags.js`.
   * @param {number} id
   */
  stateOf(id) {
    return this.#cells[id * CELLS + STATE] ?? 0;
  }

  /**
   * @param {number} id
   * @param {number} state
   */
  setState(id, state) {
    this.#cells[id * CELLS + STATE] = state;
  }

  /**
   * @template T
   * @param {Note<T>[]} notes
   * @param {number} id
   * @param {T} value
   */
  note(notes, id, value) {
    notes.push({ id, walk: this.walk, value });
  }

  /** Drops the notes of elements that have gone or were read again. */
  prune() {
    for (const name of /** @type {const} */ (['layoutProbes', 'relationProbes', 'references', 'custom', 'fixed'])) {
      /** @type {Note<any>[]} */
      const notes = this[name];
      this[name] = notes.filter(({ id, walk }) => this.openedIn(id) === walk && this.holds(id));
    }
  }
}
