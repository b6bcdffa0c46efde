// Keeps a frame that we took from a client away until the client is done with it. Playwright cleans up only once a
// `Page.enable` that it sends for the purpose is answered, and would then throw away the frame that has come back.

/** For clients that send no such command. */
const MAX_ABSENCE_MS = 1000;

export class Absences {
  /** @type {Set<string>} */
  #frameIds = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #onReturn;

  /** @param {() => void} onReturn */
  constructor(onReturn) {
    this.#onReturn = onReturn;
  }

  /** @param {string} frameId */
  has(frameId) {
    return this.#frameIds.has(frameId);
  }

  /** @param {string} frameId */
  add(frameId) {
    this.#frameIds.add(frameId);
    this.restartClock();
  }

  /** For while the client's commands get no answers. */
  stopClock() {
    clearTimeout(this.#timer);
  }

  restartClock() {
    this.stopClock();
    this.#timer = setTimeout(() => {
      this.#frameIds.clear();
      this.#onReturn();
    }, MAX_ABSENCE_MS);
  }

  endOldest() {
    const [oldest] = this.#frameIds;
    if (this.#frameIds.delete(oldest)) this.#onReturn();
  }
}
