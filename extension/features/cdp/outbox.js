// A client's way out: JSON Lines in batches, with a cap on what a page can flood it with.

/** @import { Streaming } from '../../gate/index.js' */

const BATCH_MS = 4;
const BATCH_CHARACTERS = 256_000;
const EVENTS_PER_SECOND = 2000;
const CHARACTERS_PER_SECOND = 8_000_000;

export class Outbox {
  /** @type {string[]} */
  #lines = [];
  #waitingCharacters = 0;
  #sentAt = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #second = { endsAt: 0, events: 0, characters: 0 };
  #dropped = 0;
  #call;

  /** @param {Streaming<'cdpConnect' | 'cdpEvents'>} call */
  constructor(call) {
    this.#call = call;
  }

  /**
   * Whether one more of the events that can be spared fits in this second. If not, the client learns how many did not.
   * @returns {boolean}
   */
  hasRoom() {
    const now = performance.now();
    if (now >= this.#second.endsAt) this.#second = { endsAt: now + 1000, events: 0, characters: 0 };
    const { endsAt, events, characters } = this.#second;
    if (events < EVENTS_PER_SECOND && characters < CHARACTERS_PER_SECOND) {
      this.#second.events += 1;
      return true;
    }
    if (this.#dropped++ === 0) setTimeout(() => this.#tellDropped(), endsAt - now);
    return false;
  }

  #tellDropped() {
    this.add({ method: 'Tabwire.eventsDropped', params: { count: this.#dropped } });
    this.#dropped = 0;
  }

  /** @param {object} message */
  add(message) {
    const line = JSON.stringify(message);
    if ('method' in message) this.#second.characters += line.length;
    if (line.length > BATCH_CHARACTERS) return this.#sendAlone(message, line);
    this.#lines.push(line);
    this.#waitingCharacters += line.length;
    const isDue = performance.now() - this.#sentAt >= BATCH_MS || this.#waitingCharacters >= BATCH_CHARACTERS;
    if (isDue) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  /**
   * A message past the limit fails its own command, and no other.
   * @param {{id?: number, sessionId?: string, result?: any}} message
   * @param {string} line
   * @returns {void}
   */
  #sendAlone({ id, sessionId, result }, line) {
    this.flush();
    try {
      this.#call.emit(line);
    } catch {
      if (id === undefined) return this.add({ method: 'Tabwire.eventsDropped', params: { count: 1 } });
      const message = 'too_large: The result is over the limit of 64 MiB.';
      // Playwright takes any error of an evaluation for a navigation, but passes on what the code throws.
      const exception = { type: 'object', subtype: 'error', description: `Error: ${message}` };
      const thrown = {
        result: exception,
        exceptionDetails: { exceptionId: 0, text: message, lineNumber: 0, columnNumber: 0, exception },
      };
      this.add({
        id,
        sessionId,
        ...(result?.result?.type ? { result: thrown } : { error: { code: -32000, message } }),
      });
    }
  }

  flush() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#lines.length === 0) return;
    this.#waitingCharacters = 0;
    this.#sentAt = performance.now();
    this.#call.emit(this.#lines.splice(0).join('\n'));
  }
}
