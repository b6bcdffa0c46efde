// One running request: its deadline, its cancellation and what it has to tell. The gate adds its session and tab.

import { Failure } from './failure.js';
import { sleep } from './sleep.js';

/** @import { Scope } from '../generated/contract.js' */

export class BareCall {
  #abort = new AbortController();
  /** @type {(() => unknown)[]} */
  #cleanups = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #limitMs = Number.POSITIVE_INFINITY;
  #deadline = Number.POSITIVE_INFINITY;
  #send;

  /** Whether input may have reached the page. */
  inputSent = false;
  /** Set by an op that reports a dialog itself. Otherwise a dialog ends the call. */
  handlesDialogs = false;
  /** Set by an op whose tab may close or detach as its result. Otherwise that ends the call. */
  handlesLoss = false;
  /** Completes "Timed out waiting for …". */
  waitingFor = 'the page to answer';
  /**
   * Reported at the deadline in place of a bare timeout.
   * @type {Failure | undefined}
   */
  obstacle;
  /**
   * Set by an op that takes more data while it runs.
   * @type {((data: unknown) => void) | undefined}
   */
  onFeed;
  /** Whether the client has had a part of the result. */
  emitted = false;

  /**
   * @param {Scope} scope
   * @param {(reply: {event?: unknown, progress?: string}) => void} send
   */
  constructor(scope, send) {
    this.scope = scope;
    this.#send = send;
  }

  get signal() {
    return this.#abort.signal;
  }

  get remainingMs() {
    return this.#deadline - performance.now();
  }

  /**
   * Sets the deadline `defaultMs` from now. A timeout that the agent chose covers the whole call and never moves.
   * @param {number} defaultMs May be infinite.
   */
  allow(defaultMs) {
    if (this.signal.aborted || (this.scope.timeout && this.#timer !== undefined)) return;
    clearTimeout(this.#timer);
    this.#limitMs = this.scope.timeout ?? defaultMs;
    this.#deadline = performance.now() + this.#limitMs;
    if (!Number.isFinite(this.#limitMs)) return;
    this.#timer = setTimeout(() => {
      const message = `Timed out after ${Math.round(this.#limitMs)} ms waiting for ${this.waitingFor}.`;
      this.abort(this.obstacle ?? new Failure('timeout', message));
    }, this.#limitMs);
  }

  /**
   * Ends the call now with this error.
   * @param {Failure} failure
   */
  abort(failure) {
    this.#abort.abort(failure);
  }

  /** Called just before input goes out, so that none follows the end of the call. */
  beginInput() {
    this.signal.throwIfAborted();
    this.inputSent = true;
  }

  /**
   * Waits for `work`, but not past the end of the call.
   * @template T
   * @param {Promise<T>} work
   * @returns {Promise<T>}
   */
  race(work) {
    return new Promise((resolve, reject) => {
      const stop = () => reject(this.signal.reason);
      if (this.signal.aborted) stop();
      this.signal.addEventListener('abort', stop);
      work.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', stop));
    });
  }

  /**
   * @param {number} ms
   * @returns {Promise<void>}
   */
  sleep(ms) {
    return this.race(sleep(ms));
  }

  /**
   * Runs `cleanup` when the call ends, however it ends.
   * @param {() => unknown} cleanup
   */
  defer(cleanup) {
    if (this.signal.aborted) cleanup();
    else this.#cleanups.push(cleanup);
  }

  /**
   * Tells the agent at once, on stderr.
   * @param {string} text
   */
  progress(text) {
    if (!this.signal.aborted) this.#send({ progress: text });
  }

  /**
   * Streams a part of the result to `Context::stream`. A call typed as `Streaming<'op'>` takes that op's events.
   * @param {never} event
   */
  emit(event) {
    this.emitted = true;
    if (!this.signal.aborted) this.#send({ event });
  }

  end() {
    clearTimeout(this.#timer);
    this.abort(ENDED);
    for (const cleanup of this.#cleanups.splice(0).reverse()) cleanup();
  }
}

const ENDED = new Failure('cancelled', 'The command has ended.');
