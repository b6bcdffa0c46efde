// What features hold in place of the browser's tabs and frames. A handle checks again each time it is used.

import { Emitter } from '../base/emitter.js';
import { Tab } from '../browser/tab.js';
import { ourWorld } from '../browser/worlds.js';
import { originOf } from '../policy/hosts.js';
import { addressOf, isFrameOpen, requireOpen, sendChecked } from './frames.js';
import { tellableUrl } from './grants.js';
import { isPaused } from './pause.js';

/** @import { Commands, Events, Frame } from '../browser/tab.js' */

/**
 * All that a session may know of a frame that it may not use.
 * @typedef {{id: string, parent: FrameHandle, sessionId: string | undefined, origin: string, failed: boolean}} ClosedFrame
 */

/** @type {WeakMap<object, any>} */
const handles = new WeakMap();
/** @type {WeakMap<object, any>} */
const raws = new WeakMap();

/**
 * @template {Tab | Frame} Raw
 * @param {Raw} raw
 * @returns {Raw extends Tab ? TabHandle : FrameHandle}
 */
export function handleOf(raw) {
  const handle = handles.get(raw) ?? (raw instanceof Tab ? new TabHandle(raw) : new FrameHandle(raw));
  handles.set(raw, handle);
  raws.set(handle, raw);
  return handle;
}

/**
 * For the gate's own use.
 * @template {TabHandle | FrameHandle} Handle
 * @param {Handle} handle
 * @returns {Handle extends TabHandle ? Tab : Frame}
 */
export function rawOf(handle) {
  return raws.get(handle);
}

export class TabHandle {
  #tab;
  /**
   * The tab's CDP events, as far as the session may know of them.
   * @type {Emitter<[method: string, params: any, sessionId: string | undefined]>}
   */
  events = new Emitter();
  /** How many holds CDP clients have on it. They answer its alerts themselves. */
  cdpClients = 0;

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
    this.id = tab.id;
    this.session = tab.session;
    this.isLent = tab.record.lent;
    this.interrupted = tab.interrupted;
    this.until = tab.until.bind(tab);
    this.note = tab.note.bind(tab);
    /** What features keep with the tab beyond the worker's life. Call `saveSessions` after a change. */
    this.kept = tab.record.kept ?? {};
    tab.record.kept = this.kept;
  }

  get attachment() {
    return this.#tab.attachment;
  }

  get released() {
    return this.#tab.released;
  }

  get crashed() {
    return this.#tab.crashed;
  }

  get dialog() {
    return this.#tab.dialog;
  }

  /** When the user last lent or resumed it. */
  get usersUntil() {
    return this.#tab.record.usersUntil;
  }

  get isUnpainted() {
    return !!this.#tab.record.unpainted;
  }

  /** Whether it is a popup that waits for CDP clients to set it up. */
  get isHeld() {
    return this.#tab.heldFor !== undefined;
  }

  /** Whether it is such a popup, and blank only until then. */
  get awaitsFirstPage() {
    return !!this.#tab.heldFor;
  }

  get mainFrameId() {
    return this.#tab.mainFrameId;
  }

  /** There is one while the tab is attached. Where its page is closed, it tells only how loading goes, and its origin. */
  get mainFrame() {
    return this.#tab.mainFrame && handleOf(this.#tab.mainFrame);
  }

  /** The frames that the session may use now. */
  get frames() {
    return [...this.#tab.frames.values()].filter(isFrameOpen).map(handleOf);
  }

  /** Closed ones count too. */
  get hasChildFrames() {
    return this.#tab.frames.size > 1;
  }

  /** The CDP sessions of its cross-site frames, for settings that hold for the whole tab. */
  get childSessions() {
    return [...this.#tab.childSessions.keys()];
  }

  /** @param {string | undefined} id */
  frame(id) {
    const frame = this.#tab.frames.get(id ?? '');
    return frame && isFrameOpen(frame) ? handleOf(frame) : undefined;
  }

  /**
   * @template {keyof Commands} Method
   * @param {Method} method
   * @param {Commands[Method]['paramsType'][0]} [params]
   * @param {string} [sessionId] Of a cross-site frame.
   * @returns {Promise<Commands[Method]['returnType']>}
   */
  send(method, params, sessionId) {
    return sendChecked(this.#tab, this.#tab.rootOf(sessionId), method, params, sessionId);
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
}

export class FrameHandle {
  #frame;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
    this.id = frame.id;
    /** @type {TabHandle} */
    this.tab = handleOf(frame.tab);
  }

  /** For work that should be skipped, not failed, once the frame has gone to another site. */
  get isOpen() {
    return isFrameOpen(this.#frame) && !isPaused(this.tab.session);
  }

  /** @returns {FrameHandle | undefined} */
  get parent() {
    return this.#frame.parent && handleOf(this.#frame.parent);
  }

  /** @returns {FrameHandle[]} Those that the session may use now. */
  get children() {
    return this.#frame.children.filter(isFrameOpen).map(handleOf);
  }

  /** @returns {ClosedFrame[]} */
  get closedChildren() {
    return (this.isOpen ? this.#frame.children : []).flatMap((child) => {
      const { id, sessionId, unreachableUrl } = child;
      return isFrameOpen(child)
        ? []
        : { id, parent: this, sessionId, origin: originOf(addressOf(child)), failed: !!unreachableUrl };
    });
  }

  /** The address that it shows, or that it failed to load. */
  get url() {
    const { tab, documentId, url, unreachableUrl } = this.#frame;
    return tab.mocks.has(documentId) ? url : tellableUrl(tab.session, unreachableUrl ?? url);
  }

  /** Whether it shows Chrome's error page. */
  get failed() {
    return !!this.#frame.unreachableUrl;
  }

  get origin() {
    return this.#frame.origin;
  }

  get documentId() {
    return this.#frame.documentId;
  }

  get navigations() {
    return this.#frame.navigations;
  }

  get loading() {
    return this.#frame.loading;
  }

  get parsed() {
    return this.#frame.parsed;
  }

  get status() {
    return this.isOpen ? this.#frame.status : undefined;
  }

  get sessionId() {
    return this.#frame.sessionId;
  }

  get contexts() {
    return this.isOpen ? this.#frame.contexts : [];
  }

  get pageWorld() {
    return this.isOpen ? this.#frame.pageWorld : undefined;
  }

  /** Our own world, which the page cannot see. */
  async ourWorld() {
    requireOpen(this.#frame);
    const world = await ourWorld(this.#frame);
    requireOpen(this.#frame);
    return world;
  }

  /**
   * @template {keyof Commands} Method
   * @param {Method} method
   * @param {Commands[Method]['paramsType'][0]} [params]
   * @returns {Promise<Commands[Method]['returnType']>}
   */
  send(method, params) {
    return sendChecked(this.#frame.tab, this.#frame, method, params, this.#frame.sessionId);
  }
}
