// A session's tab and its frames, while the worker runs. Nothing here asks who may: only the gate holds these.

import { Emitter } from '../base/emitter.js';
import { CdpFailure } from '../base/failure.js';
import { note } from './notes.js';
import { emptyForeignFrames, isForeignFrameRefusal } from './recovery/foreign-frames.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js' */
/** @import { BareCall } from '../base/call.js' */
/** @import { Failure } from '../base/failure.js' */
/** @import { Session, TabRecord } from './sessions.js' */

/**
 * @typedef {object} Dialog
 * @property {string} type
 * @property {string} message
 * @property {boolean} isShown
 * @property {string} [defaultPrompt]
 * @property {string} [sessionId]
 * @property {(accept: boolean) => Promise<void>} [answer] Set where the dialog is ours, and Chrome knows nothing of it.
 */
/** @typedef {ProtocolMapping.Commands} Commands */
/** @typedef {ProtocolMapping.Events} Events */

/** @typedef {(failure: Failure | undefined, result?: any) => void} Done */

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
   * Its workers by CDP session, each with the session of the frames or the worker that made it. For `isSites`, see
   * `site-workers.js`.
   * @type {Map<string, {info: Protocol.Target.TargetInfo, parent: string | undefined, isSites?: boolean}>}
   */
  workers = new Map();
  /**
   * The ids of the documents that a CDP client has mocked for sites that are not approved.
   * @type {Set<string>}
   */
  mocks = new Set();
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
  /** @type {Dialog | undefined} */
  dialog;
  /** @type {Failure | undefined} */
  crashed;
  released = false;
  /** Whether the reload that is under way may send a form. */
  mayResubmit = false;
  /** Set while it passes through a page of ours, of which nobody need know. */
  isOnDetour = false;
  /** An address of ours that a network rule redirects. */
  detourUrl = '';
  /**
   * Set while it is a popup that stays blank for CDP clients: where it is to go then, or '' for nowhere.
   * @type {string | undefined}
   */
  heldFor;
  navigationsAsked = 0;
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
   * The top frame of the process behind a CDP session.
   * @param {string | undefined} sessionId
   */
  rootOf(sessionId) {
    const frame = this.frames.get(sessionId ? (this.childSessions.get(sessionId) ?? '') : this.mainFrameId);
    return frame?.sessionId === sessionId ? frame : undefined;
  }

  /**
   * @param {string | undefined} sessionId
   * @param {unknown} id The number that is unique only within a process.
   */
  contextById(sessionId, id) {
    return [...this.contexts.values()].find((each) => each.sessionId === sessionId && each.description.id === id);
  }

  /**
   * @template {keyof Commands} Method
   * @param {Method} method
   * @param {Commands[Method]['paramsType'][0]} [params]
   * @param {string} [sessionId] Of a cross-site frame.
   * @returns {Promise<Commands[Method]['returnType']>}
   */
  send(method, params, sessionId) {
    return new Promise((resolve, reject) =>
      this.sendInOrder(method, params, sessionId, (failure, result) => (failure ? reject(failure) : resolve(result))),
    );
  }

  /**
   * `done` runs before the next event's listeners, as a promise's reactions may not.
   * @param {string} method
   * @param {any} params
   * @param {string | undefined} sessionId
   * @param {Done} done
   */
  sendInOrder(method, params, sessionId, done, refusals = 0) {
    const to = this.workers.get(sessionId ?? '')?.isSites
      ? { targetId: sessionId }
      : { tabId: this.chromeId, sessionId };
    chrome.debugger.sendCommand(to, method, params, (result) => {
      const refusal = chrome.runtime.lastError?.message;
      if (!refusal) return done(undefined, result ?? {});
      if (!isForeignFrameRefusal(refusal) || refusals === MAX_REFUSALS) return done(new CdpFailure(method, refusal));
      // Chrome refuses such a command before the page sees it, so sending it again repeats nothing.
      emptyForeignFrames(this.chromeId).then(() => this.sendInOrder(method, params, sessionId, done, refusals + 1));
    });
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
   * @param {BareCall | undefined} call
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
    return (call?.race(promise) ?? promise).finally(() => {
      stop();
      clearTimeout(cap);
    });
  }

  /**
   * Waits for the calls before this one, and holds the tab until it ends.
   * @param {BareCall} call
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

/**
 * @typedef {object} Context
 * @property {Protocol.Runtime.ExecutionContextDescription} description
 * @property {string | undefined} sessionId
 */

export class Frame {
  url = '';
  /** The origin that Chrome reports for the document; "://" where it is opaque. */
  origin = '';
  /** Differs for each document that the frame loads. */
  documentId = '';
  /** Counts its navigations, those within a document too. */
  navigations = 0;
  loading = false;
  /** Whether its document has been parsed to the end. */
  parsed = true;
  /**
   * The address that failed, while the frame shows Chrome's error page.
   * @type {string | undefined}
   */
  unreachableUrl;
  /**
   * The last HTTP answer to a navigation of this frame.
   * @type {{documentId: string, status: number} | undefined}
   */
  response;
  /**
   * The CDP session of its process; undefined for the tab's own.
   * @type {string | undefined}
   */
  sessionId;
  /**
   * Where it was last going. A frame gets its new process before it gets its address.
   * @type {string | undefined}
   */
  heading;
  /** @type {string | undefined} Known before `parent` is. */
  parentId;

  /**
   * @param {Tab} tab
   * @param {string} id
   * @param {Frame | undefined} parent
   */
  constructor(tab, id, parent) {
    this.tab = tab;
    this.id = id;
    this.parent = parent;
  }

  get children() {
    return [...this.tab.frames.values()].filter((frame) => frame.parent === this);
  }

  /** The HTTP status of its document, where that came from the network. */
  get status() {
    return this.response?.documentId === this.documentId ? this.response.status : undefined;
  }

  /** Its JavaScript contexts, oldest first. */
  get contexts() {
    return [...this.tab.contexts.values()].filter(
      ({ description, sessionId }) => description.auxData?.frameId === this.id && sessionId === this.sessionId,
    );
  }

  /** The page's own world. */
  get pageWorld() {
    return this.contexts.findLast(({ description }) => description.auxData?.isDefault);
  }
}
