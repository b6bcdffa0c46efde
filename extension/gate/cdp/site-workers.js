// Which shared workers and service workers CDP clients get. Such a worker serves every tab of its origin, so it is a
// session's only while no other tab has a frame of that origin: what it does for the user's tabs is the user's.

import { Emitter } from '../../base/emitter.js';
import { ignore } from '../../base/failure.js';
import { tabJoined, tabLeaving } from '../../browser/events.js';
import { ownedTab, tabsOf } from '../../browser/ownership.js';
import { enterSiteWorker, isEntered, leaveSiteWorker, runningWorkers } from '../../browser/site-workers.js';
import { originOf } from '../../policy/hosts.js';
import { addressOf, isFrameOpen, isWorkerShown } from '../frames.js';
import { handleOf } from '../handles.js';

/** @import { Session } from '../../browser/sessions.js' */
/** @import { Call } from '../calls.js' */

/** Chrome tells an extension nothing of a new one. */
const LOOK_MS = 250;

/** @type {Map<Session, Watch>} */
const watches = new Map();

/** @param {Session} session */
function enteredBy(session) {
  return tabsOf(session).flatMap((tab) =>
    [...tab.workers.values()].flatMap(({ info, isSites }) => (isSites ? { tab, info } : [])),
  );
}

class Watch {
  /** @type {Emitter<[]>} */
  looked = new Emitter();
  clients = 0;
  /** @type {Promise<Set<string>> | undefined} */
  #othersOrigins;
  #stops;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const forget = () => {
      this.#othersOrigins = undefined;
    };
    /** @param {{tabId: number, url: string}} navigation */
    const giveWay = ({ tabId, url }) => {
      if (ownedTab(tabId)?.session === session) return;
      forget();
      for (const { info } of enteredBy(session))
        if (originOf(info.url) === originOf(url)) leaveSiteWorker(info.targetId);
    };
    const { onBeforeNavigate, onCommitted } = chrome.webNavigation;
    onBeforeNavigate.addListener(giveWay);
    onCommitted.addListener(giveWay);
    chrome.tabs.onRemoved.addListener(forget);
    const timer = setInterval(() => this.look().catch(ignore), LOOK_MS);
    this.#stops = [
      tabJoined.on(forget),
      tabLeaving.on(forget),
      () => onBeforeNavigate.removeListener(giveWay),
      () => onCommitted.removeListener(giveWay),
      () => chrome.tabs.onRemoved.removeListener(forget),
      () => clearInterval(timer),
    ];
  }

  async #readOthersOrigins() {
    const others = (await chrome.tabs.query({})).filter(({ id }) => ownedTab(id)?.session !== this.session);
    const frames = await Promise.all(others.map(({ id = -1 }) => chrome.webNavigation.getAllFrames({ tabId: id })));
    const urls = [...others.map(({ pendingUrl }) => pendingUrl), ...frames.flat().map((frame) => frame?.url)];
    return new Set(urls.map((url) => originOf(url ?? '')));
  }

  /** @param {string} url */
  #tabAt(url) {
    return tabsOf(this.session).find((tab) =>
      [...tab.frames.values()].some((frame) => isFrameOpen(frame) && originOf(addressOf(frame)) === originOf(url)),
    );
  }

  async look() {
    const dedicated = tabsOf(this.session).flatMap(({ workers }) =>
      [...workers.values()].filter(({ isSites }) => !isSites),
    );
    const wanted = (await runningWorkers()).filter(
      ({ id, url }) => (isEntered(id) || this.#tabAt(url)) && !dedicated.some(({ info }) => info.targetId === id),
    );
    if (wanted.length > 0) this.#othersOrigins ??= this.#readOthersOrigins();
    const asked = this.#othersOrigins;
    const origins = await asked;
    if (!origins || asked !== this.#othersOrigins || this.clients === 0) return;
    for (const { tab, info } of enteredBy(this.session)) {
      if (origins.has(originOf(info.url)) || !isWorkerShown(tab, info.targetId)) leaveSiteWorker(info.targetId);
    }
    const entering = wanted.map(({ id, url }) => {
      const tab = !isEntered(id) && !origins.has(originOf(url)) && this.#tabAt(url);
      return tab && enterSiteWorker(tab, id);
    });
    await Promise.all(entering);
    if (this.clients === 0) this.#leaveAll();
    this.looked.emit();
  }

  #leaveAll() {
    for (const { info } of enteredBy(this.session)) leaveSiteWorker(info.targetId);
  }

  end() {
    for (const stop of this.#stops) stop();
    this.#leaveAll();
  }
}

/** @param {Session} session */
export function siteWorkersOf(session) {
  const shown = enteredBy(session).filter(({ tab, info }) => isWorkerShown(tab, info.targetId));
  return shown.map(({ tab, info }) => ({ tab: handleOf(tab), info }));
}

/**
 * Keeps `siteWorkersOf` up to date while the call lasts.
 * @param {Call} call
 * @param {() => void} onChange
 */
export async function watchSiteWorkers(call, onChange) {
  const { session } = call;
  // What such a worker fetches cannot always be held to the allowed domains.
  if (session.allowedDomains) return;
  const watch = watches.get(session) ?? new Watch(session);
  watches.set(session, watch);
  watch.clients += 1;
  call.defer(watch.looked.on(onChange));
  call.defer(() => {
    if (--watch.clients === 0 && watches.delete(session)) watch.end();
  });
  await watch.look();
}
