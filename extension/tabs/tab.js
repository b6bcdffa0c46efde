// A session's tab while the worker runs: its CDP channel, its lock and what it shows.

import { Emitter } from '../emitter.js';
import { CdpFailure } from '../failure.js';
import { emptyForeignFrames, isForeignFrameRefusal } from '../recovery/foreign-frames.js';
import { note } from '../sessions/notes.js';

/** @import { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js' */
/** @import { Failure } from '../failure.js' */
/** @import { Call } from '../link/call.js' */
/** @import { Session, TabRecord } from '../sessions/store.js' */
/** @import { Context, Frame } from './frames.js' */

/** @typedef {ProtocolMapping.Commands} Commands */
/** @typedef {ProtocolMapping.Events} Events */

const MAX_REFUSALS = 40;

export class Tab {
  /**
   * Every frame by id, whichever process it is in.
   * @type {Map<string, Frame>}
   */
  frames = new Map();
  /**
   * The live JavaScript contexts by unique id.
   * @type {Map<string, Context>}
   */
  contexts = new Map();
  /**
   * The CDP sessions of its cross-site frames, each with its frame's id.
   * @type {Map<string, string>}
   */
  childSessions = new Map();
  /**
   * Every CDP event of the tab, after the tab's own state has taken it in.
   * @type {Emitter<[method: string, params: any, sessionId: string | undefined]>}
   */
  events = new Emitter();
  /**
   * Ends the calls that run on the tab: it closed, crashed, was taken back or opened a dialog.
   * @type {Emitter<[Failure]>}
   */
  interrupted = new Emitter();
  /**
   * Set from the start of attaching until the debugger leaves.
   * @type {Promise<void> | undefined}
   */
  attachment;
  /** @type {import('./dialogs.js').Dialog | undefined} */
  dialog;
  /** @type {Failure | undefined} */
  crashed;
  released = false;
  /** How many holds CDP clients have on it. They answer its alerts themselves. */
  cdpClients = 0;
  mainFrameId = '';
  /** @type {Promise<unknown>} */
  #lastInLine = Promise.resolve();

  /**
   * @param {Session} session
   * @param {TabRecord} record
   */
  constructor(session, record) {
    this.session = session;
    this.record = record;
  }

  get id() {
    return this.record.id;
  }

  get chromeId() {
    return this.record.chromeId;
  }

  /** There is one while the tab is attached. */
  get mainFrame() {
    return /** @type {Frame} */ (this.frames.get(this.mainFrameId));
  }

  /**
   * @template {keyof Commands} Method
   * @param {Method} method
   * @param {Commands[Method]['paramsType'][0]} [params]
   * @param {string} [sessionId] Of a cross-site frame.
   * @returns {Promise<Commands[Method]['returnType']>}
   */
  async send(method, params, sessionId) {
    for (let refusals = 0; ; refusals++) {
      try {
        const target = { tabId: this.chromeId, sessionId };
        return /** @type {any} */ (await chrome.debugger.sendCommand(target, method, /** @type {any} */ (params)));
      } catch (caught) {
        const error = /** @type {Error} */ (caught);
        // Chrome refuses such a command before the page sees it, so sending it again repeats nothing.
        if (!isForeignFrameRefusal(error.message) || refusals === MAX_REFUSALS) throw new CdpFailure(method, error);
        await emptyForeignFrames(this);
      }
    }
  }

  /**
   * @template {keyof Events} Method
   * @param {Method} method
   * @param {(params: Events[Method][0], sessionId: string | undefined) => void} listener
   * @returns {() => void} Removes the listener.
   */
  on(method, listener) {
    return this.events.on((name, params, sessionId) => name === method && listener(params, sessionId));
  }

  /**
   * Waits until `isMet`, which is asked again after each of the tab's events.
   * @param {Call} call
   * @param {() => unknown} isMet
   * @param {number} [capMs]
   * @returns {Promise<boolean>} False where the cap came first.
   */
  until(call, isMet, capMs) {
    if (isMet()) return Promise.resolve(true);
    /** @type {PromiseWithResolvers<boolean>} */
    const { promise, resolve } = Promise.withResolvers();
    const stop = this.events.on(() => isMet() && resolve(true));
    const cap = capMs === undefined ? undefined : setTimeout(resolve, capMs, false);
    return call.race(promise).finally(() => {
      stop();
      clearTimeout(cap);
    });
  }

  /**
   * Waits for the calls before this one, and holds the tab until it ends.
   * @param {Call} call
   */
  async lock(call) {
    const turn = this.#lastInLine;
    const ended = new Promise((resolve) => call.defer(() => resolve(undefined)));
    this.#lastInLine = turn.then(() => ended);
    const { waitingFor } = call;
    call.waitingFor = `an earlier command on tab ${this.id}`;
    await call.race(turn);
    call.waitingFor = waitingFor;
  }

  /**
   * Tells the agent in the next reply.
   * @param {string} text
   */
  note(text) {
    note(this.session, this.session.current === this.id ? text : `${this.id}: ${text}`);
  }
}
