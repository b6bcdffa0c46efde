// The session's tabs as one client sees them. A tab is there while it is attached and shows an approved site.

import { Failure, ignore } from '../../base/failure.js';
import {
  accessChanged,
  attach,
  learnUsersSecrets,
  popupHeld,
  tabDetached,
  tabJoined,
  tabLeaving,
  tabsOf,
  targetAttached,
  targetFrames,
} from '../../gate/index.js';
import { Attachment } from './attachment.js';
import { FrameAttachment } from './frame-attachment.js';
import { SiteWorkers } from './site-workers.js';
import { BROWSER_INFO, frameInfo, passes, tabInfo } from './targets.js';

/** @import { Frame, Tab } from '../../gate/index.js' */
/** @import { Connection } from './attachment.js' */

/** A tab that takes longer to attach is announced when it has. */
const ATTACH_WAIT_MS = 5000;
/** Lets a closing tab leave its session, and keeps one that Chrome detaches again and again from spinning. */
const REATTACH_AFTER_MS = 250;

/** @param {Frame} mainFrame */
const infosOf = (mainFrame) => [tabInfo(mainFrame), frameInfo(mainFrame)];

export class Pages {
  /**
   * Each with the frame that it was announced as.
   * @type {Map<Tab, Frame>}
   */
  shown = new Map();
  /** @type {Map<Tab, () => void>} */
  #followed = new Map();
  /** @type {WeakSet<Tab>} */
  #attached = new WeakSet();
  /** @type {WeakMap<Tab, Promise<void>[]>} The popups that were announced as waiting for the client. */
  #waiting = new WeakMap();
  /** @type {WeakMap<Tab, unknown>} */
  #lastLoss = new WeakMap();
  /** @type {Map<Attachment, unknown>} */
  #discoveryFilters = new Map();
  /** @type {Map<Attachment, unknown>} */
  attachFilters = new Map();
  workers = new SiteWorkers(this);

  /** @param {Connection} client */
  constructor(client) {
    this.client = client;
    const { call } = client;
    call.defer(tabJoined.on((tab) => tab.session === call.session && this.follow(tab).catch(ignore)));
    // A tab that Chrome kept us out of may be reached by a later command.
    call.defer(
      targetAttached.on((tab, child) => void (!child && this.#followed.has(tab) && this.follow(tab).catch(ignore))),
    );
    call.defer(popupHeld.on((tab) => tab.session === call.session && this.#untilSetUp(tab)));
    call.defer(accessChanged.on(() => this.#refreshAll()));
    call.defer(tabLeaving.on((tab) => this.#forget(tab)));
    call.defer(tabDetached.on((tab, reason) => this.#followed.has(tab) && this.#lose(tab, reason)));
    call.defer(() => {
      for (const tab of this.#followed.keys()) this.#forget(tab);
    });
  }

  async start() {
    const { call } = this.client;
    const all = Promise.allSettled(tabsOf(call.session).map((tab) => this.follow(tab)));
    await Promise.race([all, call.sleep(ATTACH_WAIT_MS)]);
    await this.workers.start();
  }

  /** @param {Tab} tab */
  async follow(tab) {
    if (tab.released || this.client.call.signal.aborted) return;
    if (!this.#followed.has(tab)) {
      const changes = /^Page\.(frameNavigated|navigatedWithinDocument|javascriptDialogClosed)$/;
      /** @param {string} method */
      const onEvent = (method) => {
        if (method === 'Target.detachedFromTarget') this.workers.refresh();
        if (changes.test(method)) this.#refreshTab(tab);
      };
      this.#followed.set(tab, tab.events.on(onEvent));
    }
    await attach(tab);
    await learnUsersSecrets(tab);
    this.#attached.add(tab);
    this.#refreshTab(tab);
  }

  /** @param {Tab} popup */
  async #untilSetUp(popup) {
    await this.follow(popup);
    await Promise.all(this.#waiting.get(popup) ?? []);
  }

  /**
   * @param {Tab} tab
   * @param {string} reason
   */
  #lose(tab, reason) {
    this.#attached.delete(tab);
    this.workers.refresh();
    if (reason === 'target_closed') for (const each of this.#holdsOn(tab)) each.sessionId ? each.end() : each.suspend();
    else this.#hide(tab);
    if (reason === 'canceled_by_user') return;
    // An attempt that another detachment cuts short is followed by the next.
    const giveUp = () => this.#lastLoss.get(tab) === timer && this.#hide(tab);
    const timer = setTimeout(() => this.follow(tab).catch(giveUp), REATTACH_AFTER_MS);
    this.#lastLoss.set(tab, timer);
  }

  /** @param {Tab} tab */
  #holdsOn(tab) {
    const all = [...this.client.attachments.values()];
    return all.filter((each) => each instanceof FrameAttachment).filter((each) => each.tab === tab);
  }

  /** @param {Tab} tab */
  #forget(tab) {
    this.#followed.get(tab)?.();
    this.#followed.delete(tab);
    this.workers.refresh();
    this.#hide(tab);
  }

  #refreshAll() {
    for (const tab of this.#followed.keys()) {
      this.#refreshTab(tab);
      for (const each of this.#holdsOn(tab)) each.refresh();
    }
  }

  /** @param {Tab} tab */
  #refreshTab(tab) {
    if (!this.#followed.has(tab) || !this.#attached.has(tab)) return;
    const frame = tab.mainFrame;
    const mayShow = frame?.isOpen || frame?.failed;
    if (this.shown.has(tab) && !mayShow && frame) {
      tab.note(`the CDP client lost this tab: ${frame.url} is not approved`);
    }
    if (!mayShow || this.shown.get(tab)?.id !== frame.id) this.#hide(tab);
    if (this.shown.has(tab)) {
      this.shown.set(tab, frame);
      for (const each of this.#holdsOn(tab)) each.resume();
      this.discover(infosOf(frame), 'Target.targetInfoChanged');
    } else if (mayShow && !tab.dialog && !tab.crashed) {
      // A page that cannot answer would hold up a client that waits for all of them.
      this.shown.set(tab, frame);
      this.discover(infosOf(frame), 'Target.targetCreated');
      for (const [browser, filter] of this.attachFilters) this.#autoAttach(browser, filter, frame);
    }
  }

  /** @param {Tab} tab */
  #hide(tab) {
    const frame = this.shown.get(tab);
    if (!frame) return;
    this.shown.delete(tab);
    const tabHolds = [...this.client.attachments.values()].filter(
      ({ info }) => info.targetId === tabInfo(frame).targetId,
    );
    for (const each of [...this.#holdsOn(tab), ...tabHolds]) each.end();
    this.discover(infosOf(frame), 'Target.targetDestroyed');
  }

  /**
   * @param {{targetId: string, type: string}[]} infos
   * @param {string} method
   * @param {Iterable<[Attachment, unknown]>} filters
   */
  discover(infos, method, filters = this.#discoveryFilters) {
    for (const [browser, filter] of filters) {
      for (const targetInfo of infos.filter(({ type }) => passes(filter, type))) {
        browser.emit(method, method === 'Target.targetDestroyed' ? { targetId: targetInfo.targetId } : { targetInfo });
      }
    }
  }

  /**
   * @param {Attachment} browser
   * @param {unknown} filter
   * @param {Frame} frame
   */
  #autoAttach(browser, filter, frame) {
    if (browser.hasEnded) return;
    const { tab } = frame;
    const waits = tab.isHeld && browser.waitsForDebugger;
    let attachment;
    if (passes(filter, 'tab')) attachment = new Attachment(this.client, browser, tabInfo(frame));
    else if (passes(filter, 'page')) attachment = new FrameAttachment(this.client, browser, frame);
    attachment?.announce(waits);
    if (attachment && waits) this.#waiting.set(tab, [...(this.#waiting.get(tab) ?? []), attachment.untilSetUp()]);
  }

  /**
   * @param {Attachment} browser
   * @param {{discover?: boolean, filter?: unknown}} params
   */
  setDiscovery(browser, { discover, filter }) {
    if (!discover) return void this.#discoveryFilters.delete(browser);
    if (this.#discoveryFilters.has(browser)) return;
    this.#discoveryFilters.set(browser, filter);
    if (passes(filter, 'browser')) browser.emit('Target.targetCreated', { targetInfo: BROWSER_INFO });
    const infos = [...[...this.shown.values()].flatMap(infosOf), ...this.workers.infos];
    this.discover(infos, 'Target.targetCreated', [[browser, filter]]);
  }

  /**
   * @param {Attachment} above The browser or a tab.
   * @param {{autoAttach?: boolean, waitForDebuggerOnStart?: boolean, filter?: unknown}} params
   */
  setAutoAttach(above, params) {
    const { autoAttach, filter } = params;
    const starts = autoAttach && !above.autoAttaches;
    above.setAutoAttach(params);
    if (!autoAttach) this.attachFilters.delete(above);
    if (!starts) return;
    if (above.info.type === 'tab') return void this.attachTo(above, this.find(above.info.targetId).id);
    this.attachFilters.set(above, filter);
    for (const frame of this.shown.values()) this.#autoAttach(above, filter, frame);
    this.workers.autoAttach(above, filter);
  }

  /**
   * The top frame of a tab, page or frame target.
   * @param {unknown} targetId
   */
  find(targetId) {
    const frames = [...this.shown.keys()].flatMap(targetFrames);
    const frame = frames.find((each) => each.id === targetId || (!each.parent && tabInfo(each).targetId === targetId));
    if (!frame) throw new Failure('not_found', 'No target with given id found');
    return frame;
  }

  /**
   * @param {Attachment} parent
   * @param {unknown} targetId
   */
  attachTo(parent, targetId) {
    if (targetId === BROWSER_INFO.targetId) return new Attachment(this.client, parent, BROWSER_INFO).announce();
    const worker = this.workers.attachTo(parent, targetId);
    if (worker) return worker;
    const frame = this.find(targetId);
    if (frame.id === targetId) return new FrameAttachment(this.client, parent, frame).announce();
    return new Attachment(this.client, parent, tabInfo(frame)).announce();
  }
}
