/**
 * A list that forgets its oldest items past a count or a total size.
 * @template Item
 */
export class CappedList {
  /** @type {Map<Item, number>} */
  #sizes = new Map();
  #total = 0;
  #limits;
  #onDrop;

  /**
   * @param {{count: number, size: number}} limits
   * @param {(item: Item) => void} onDrop
   */
  constructor(limits, onDrop) {
    this.#limits = limits;
    this.#onDrop = onDrop;
  }

  get items() {
    return [...this.#sizes.keys()];
  }

  /**
   * @param {Item} item
   * @param {number} size
   */
  add(item, size) {
    this.#sizes.set(item, 0);
    this.grow(item, size);
  }

  /**
   * Counts more size against an item, if the list still has it.
   * @param {Item} item
   * @param {number} more
   */
  grow(item, more) {
    const size = this.#sizes.get(item);
    if (size === undefined) return;
    this.#sizes.set(item, size + more);
    this.#total += more;
    for (const oldest of this.#sizes.keys()) {
      if (this.#sizes.size <= this.#limits.count && this.#total <= this.#limits.size) break;
      this.remove(oldest);
      this.#onDrop(oldest);
    }
  }

  /** @param {Item} item */
  remove(item) {
    this.#total -= this.#sizes.get(item) ?? 0;
    this.#sizes.delete(item);
  }
}
