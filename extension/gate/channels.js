// Under `--allowed-domains`, takes from pages what no network rule can hold: WebRTC, workers that may serve the user's
// tabs too, and sockets that were open already. A header could do some of this, but would outlast a loan.

import { ignore } from '../base/failure.js';
import { guardingTarget, tabLeaving } from '../browser/events.js';
import { ownedTab } from '../browser/ownership.js';
import { saveSessions } from '../browser/sessions.js';
import { setBypass } from './bypass.js';

/** @import { Tab } from '../browser/tab.js' */

/**
 * Runs in the page's own world, and takes the place of any earlier run.
 * @param {string} undo
 * @param {string[]} patterns
 */
function withhold(undo, patterns) {
  dispatchEvent(new Event(undo));
  /** @type {[object, string, PropertyDescriptor][]} */
  const taken = [];
  /** @type {(owner: object, name: string, value?: unknown) => void} */
  const take = (owner, name, value) => {
    const original = Object.getOwnPropertyDescriptor(owner, name);
    if (!original || !Reflect.deleteProperty(owner, name)) return;
    taken.push([owner, name, original]);
    if (value) Object.defineProperty(owner, name, { ...original, value });
  };
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'SharedWorker']) take(window, name);
  take(Navigator.prototype, 'serviceWorker');
  // No rule can name what the blank popup of such a page requests.
  if (origin === 'null') take(window, 'open', () => null);
  const { send } = WebSocket.prototype;
  /** @type {(this: WebSocket, data: string) => void} */
  function sendWithin(data) {
    const host = new URL(this.url).hostname;
    if (!patterns.some((each) => each === host || (each.startsWith('*.') && `.${host}`.endsWith(each.slice(1)))))
      throw new DOMException(`${host} is outside tabwire's --allowed-domains.`, 'SecurityError');
    send.call(this, data);
  }
  take(WebSocket.prototype, 'send', sendWithin);
  const restore = () => taken.map((each) => Object.defineProperty(...each));
  addEventListener(undo, restore, { once: true });
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
function closeChannels(tab, sessionId) {
  // A page that knew the name could fire it.
  tab.record.undoLimits ??= crypto.randomUUID();
  saveSessions();
  const source = `(${withhold})(...${JSON.stringify([tab.record.undoLimits, tab.session.allowedDomains])})`;
  return Promise.all([
    // A site's service worker belongs to no tab, so what it fetches for the page would pass the rules.
    setBypass(tab, sessionId, 'domains', true),
    tab.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }, sessionId),
  ]);
}

/** @param {Tab} tab */
export async function closeChannelsOf(tab) {
  if (!tab.attachment) return;
  await tab.attachment;
  const inFrames = [...tab.childSessions.keys()].map((id) => closeChannels(tab, id).catch(ignore));
  await Promise.all([closeChannels(tab, undefined), ...inFrames]);
}

/** @type {Map<number, string>} The tabs that went to the user, whose earlier pages may return from the cache. */
const returned = new Map();

/** @param {number} tabId */
function reopenChannels(tabId) {
  const undo = returned.get(tabId);
  if (!undo || ownedTab(tabId)) return;
  const func = (/** @type {string} */ type) => void dispatchEvent(new Event(type));
  const target = { tabId, allFrames: true };
  chrome.scripting.executeScript({ target, injectImmediately: true, func, args: [undo] }).catch(ignore);
}

export function guardChannels() {
  guardingTarget.on((tab, sessionId) => tab.session.allowedDomains && closeChannels(tab, sessionId));
  tabLeaving.on(({ chromeId, record }) => {
    if (record.undoLimits) returned.set(chromeId, record.undoLimits);
    reopenChannels(chromeId);
  });
  chrome.webNavigation.onCommitted.addListener(({ tabId, transitionQualifiers }) => {
    if (transitionQualifiers.includes('forward_back')) reopenChannels(tabId);
  });
}
