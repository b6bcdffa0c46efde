/**
 * Listeners for one kind of event.
 * @template {unknown[]} Arguments
 */
export class Emitter {
  /** @type {Set<(...values: Arguments) => unknown>} */
  #listeners = new Set();

  /**
   * @param {(...values: Arguments) => unknown} listener
   * @returns {() => void} Removes the listener.
   */
  on(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * One listener's fault does not reach the others.
   * @param {Arguments} values
   * @returns {unknown[]} What the listeners returned, for a caller that waits for them.
   */
  emit(...values) {
    return [...this.#listeners].map((listener) => {
      try {
        return listener(...values);
      } catch (error) {
        return console.error(error);
      }
    });
  }

  /**
   * For steps that must all succeed: it rejects where any listener does.
   * @param {Arguments} values
   */
  require(...values) {
    return Promise.all([...this.#listeners].map(async (listener) => listener(...values)));
  }
}
