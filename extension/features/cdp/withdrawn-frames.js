// Keeps a frame that we took from a client away until the client is done with it. Playwright cleans up only once a
// `Page.enable` that it sends for the purpose is answered, and would then throw away the frame that has come back.

/** For clients that send no such command. */
const MAX_ABSENCE_MS = 1000;

export class WithdrawnFrames {
  /** @type {Set<string>} */
  #frameIds = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Set<string>} */
  #justLeft = new Set();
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

  /** @param {string} frameId One whose session Chrome itself has ended. */
  noteLeft(frameId) {
    this.#justLeft.add(frameId);
    setTimeout(() => this.#justLeft.delete(frameId), MAX_ABSENCE_MS);
  }

  /** For while the client's commands get no answers. Chrome ends the frames' sessions just before the tab's. */
  suspend() {
    for (const frameId of this.#justLeft) this.#frameIds.add(frameId);
    clearTimeout(this.#timer);
  }

  restartClock() {
    clearTimeout(this.#timer);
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
