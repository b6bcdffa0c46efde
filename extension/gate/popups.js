// Tabs that a session's page opens join the session, which is told only what it may know of them.

import { Emitter } from '../base/emitter.js';
import { ignore } from '../base/failure.js';
import { clip } from '../base/text.js';
import { MAX_TABS_PER_SESSION, ownedTab } from '../browser/ownership.js';
import { tell } from '../browser/page-events.js';
import { adoptPopup, arriving, whenLoaded } from '../browser/popups.js';
import { restored } from '../browser/sessions.js';
import { hostOf } from '../policy/hosts.js';
import { isBlank } from '../policy/sites.js';
import { isFrameOpen } from './frames.js';
import { isUrlOpen } from './grants.js';
import { handleOf, rawOf } from './handles.js';
import { countAsUsers, updateRules } from './network-rules.js';
import { isPaused } from './pause.js';

/** @import { PageEvent } from '../browser/page-events.js' */
/** @import { Tab } from '../browser/tab.js' */
/** @import { TabHandle } from './handles.js' */

/** Chrome may tell of a tab's closing before it tells why. */
const LAST_WORD_MS = 1000;

/** @type {Map<number, Promise<Tab | undefined>>} */
const adoptions = new Map();
/** @type {WeakMap<Tab, string>} */
export const openerUrls = new WeakMap();

/** @typedef {Promise<PageEvent | undefined>} News */

/** @type {WeakMap<Tab, {goal: string, held?: Promise<boolean>, told: (event: News, adopted?: Promise<Tab | undefined>) => void}>} */
const expected = new WeakMap();
/**
 * Popups that have had no page yet, each with its opener.
 * @type {Map<number, Tab>}
 */
const uncommitted = new Map();
/**
 * A popup's load has ended without a page, as a download does. Chrome then closes the popup.
 * @type {Emitter<[opener: TabHandle, url: string]>}
 */
export const popupLoadEnded = new Emitter();

/**
 * The tab is about to open a popup, of which the running action's account is to tell.
 * @param {Tab} tab
 * @param {string} goal Where it is going, should it open blank.
 * @param {Promise<boolean>} [held] Whether it stays blank until it is released.
 */
export function awaitPopup(tab, goal, held) {
  /** @type {PromiseWithResolvers<PageEvent | undefined>} */
  const news = Promise.withResolvers();
  /** @type {PromiseWithResolvers<Tab | undefined>} */
  const placing = Promise.withResolvers();
  /** @type {(event?: News, adopted?: Promise<Tab | undefined>) => void} */
  const told = (event, adopted) => {
    news.resolve(event);
    placing.resolve(adopted?.catch(() => undefined));
  };
  expected.get(tab)?.told(Promise.resolve(undefined));
  expected.set(tab, { goal, held, told });
  tell(tab, news.promise);
  const isAwaited = () => expected.get(tab)?.told === told;
  /** `placed` settles once it is among the session's tabs, behind the user's. */
  return { isAwaited, placed: placing.promise, giveUp: () => isAwaited() && expected.delete(tab) && told() };
}

/**
 * The opener of a popup that has had no page yet.
 * @param {TabHandle} handle
 */
export function openerOfBlank(handle) {
  const opener = uncommitted.get(rawOf(handle).chromeId);
  return opener && handleOf(opener);
}

/** @param {number} chromeId */
export function whenAdopted(chromeId) {
  return adoptions.get(chromeId);
}

/**
 * Chrome's title and address for a tab, or undefined where its page is closed to the session.
 * @param {Tab} tab
 * @param {string} title
 * @param {string} url
 */
export function shownPage({ session, mainFrame }, title, url) {
  if (!isUrlOpen(session, url)) return undefined;
  // Any site may have written a blank page, and only the debugger can tell which.
  const isKnown = hostOf(url) || (mainFrame?.contexts.length && isFrameOpen(mainFrame));
  return { title: isKnown ? title : 'about:blank', url };
}

/**
 * Says what a new tab shows, once it has loaded. Nothing where it has gone again, as a download's tab does.
 * @param {TabHandle} handle
 * @param {string} [goal] Where it is going, should it still be blank.
 * @returns {Promise<PageEvent | undefined>}
 */
export async function introduce(handle, goal) {
  const tab = rawOf(handle);
  const now = await whenLoaded(tab, goal);
  if (!now) return undefined;
  const shown = now.pendingUrl || now.url || 'about:blank';
  const url = shown === 'about:blank' ? (goal ?? shown) : shown;
  const page = shownPage(tab, url === now.url ? (now.title ?? '') : '', url);
  const shows = page
    ? [clip(page.title, 80), clip(page.url, 160)].filter(Boolean).join(' · ')
    : `${URL.parse(url)?.host || 'a page'}, which is not approved`;
  return { kind: 'tab', tabId: tab.id, text: `opened tab ${tab.id}: ${shows}` };
}

export function adoptPopups() {
  chrome.webNavigation.onCommitted.addListener(({ tabId, url }) => void (isBlank(url) || uncommitted.delete(tabId)));
  chrome.webNavigation.onErrorOccurred.addListener(async ({ tabId, url, error }) => {
    await restored;
    const opener = uncommitted.get(tabId);
    if (opener && error === 'net::ERR_ABORTED') popupLoadEnded.emit(handleOf(opener), url);
  });
  chrome.tabs.onRemoved.addListener((tabId) => void setTimeout(() => uncommitted.delete(tabId), LAST_WORD_MS));
  // A tab's `openerTabId` names the tab that was in front, not the one that opened it.
  chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId, url: first, timeStamp }) => {
    await restored;
    const opener = ownedTab(sourceTabId) ?? arriving.get(sourceTabId);
    if (!opener || ownedTab(tabId) || isPaused(opener.session)) return countAsUsers(tabId);
    const { goal, held, told = (/** @type {News} */ event) => tell(opener, event) } = expected.get(opener) ?? {};
    expected.delete(opener);
    const url = (isBlank(first) && goal) || first;
    uncommitted.set(tabId, opener);
    arriving.set(tabId, opener);
    updateRules();
    const adopted = adoptPopup(opener, tabId, url, timeStamp, held);
    adopted.then((tab) => tab && openerUrls.set(tab, opener.mainFrame?.url ?? ''), ignore);
    adoptions.set(
      tabId,
      adopted.catch(() => undefined),
    );
    /** @type {PageEvent} */
    const full = {
      kind: 'blocked',
      text: `closed a tab that the page opened: the session has ${MAX_TABS_PER_SESSION} already`,
    };
    const event = adopted.then((tab) => (tab ? introduce(handleOf(tab), url) : full)).catch(() => undefined);
    told(event, adopted);
    await event;
    arriving.delete(tabId);
    adoptions.delete(tabId);
  });
}
