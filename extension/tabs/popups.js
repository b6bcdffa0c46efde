// Tabs that a session's page opens. They join the session, behind whatever the user is doing.

import { Emitter } from '../emitter.js';
import { ignore } from '../failure.js';
import { isPaused } from '../gate/admit.js';
import { shownPage } from '../gate/tellable.js';
import { restored } from '../sessions/store.js';
import { clip } from '../text.js';
import { attach, postponeAttaching } from './attach.js';
import { windowFor } from './group.js';
import { tell } from './happenings.js';
import { adoptTab, MAX_TABS_PER_SESSION, ownedTab } from './ownership.js';
import { sendBack } from './user-place.js';

/** @import { Happening } from './happenings.js' */
/** @import { Tab } from './tab.js' */

/** How long an account waits for a new tab's title. */
const LOAD_WAIT_MS = 1500;
const ARRIVAL_WAIT_MS = 5000;
/** A page that opens a blank window mostly sends it somewhere at once. */
const BLANK_WAIT_MS = 300;

/** @type {Emitter<[opener: Tab, popup: Tab]>} */
export const popupJoined = new Emitter();
/** @type {Set<number>} */
const arriving = new Set();

/**
 * Chrome's view of the tab once `isMet` or after `capMs`. Nothing where the tab has closed.
 * @param {number} chromeId
 * @param {(now: chrome.tabs.Tab) => boolean} isMet
 * @param {number} capMs
 */
async function tabWhen(chromeId, isMet, capMs) {
  const look = () => chrome.tabs.get(chromeId).catch(() => undefined);
  const { promise: met, resolve } = Promise.withResolvers();
  /** @param {number} changed */
  const check = async (changed) => {
    if (changed !== chromeId) return;
    const now = await look();
    if (!now || isMet(now)) resolve(undefined);
  };
  const events = [chrome.tabs.onUpdated, chrome.tabs.onRemoved];
  for (const event of events) event.addListener(check);
  const timer = setTimeout(resolve, capMs);
  check(chromeId);
  await met;
  clearTimeout(timer);
  for (const event of events) event.removeListener(check);
  return look();
}

/** @param {string | undefined} url */
function isBlank(url) {
  return !url || url === 'about:blank';
}

/**
 * Says what a new tab shows, once it has loaded. Nothing where it has gone again, as a download's tab does.
 * @param {Tab} tab
 * @param {string} [goal] Where it is going, should it still be blank.
 * @returns {Promise<Happening | undefined>}
 */
export async function introduce(tab, goal) {
  const isLoaded = (/** @type {chrome.tabs.Tab} */ { status, url }) =>
    status === 'complete' && (!isBlank(url) || isBlank(goal));
  const now = await tabWhen(tab.chromeId, isLoaded, LOAD_WAIT_MS);
  if (!now) return undefined;
  const shown = now.pendingUrl || now.url || 'about:blank';
  const url = shown === 'about:blank' ? (goal ?? shown) : shown;
  const page = shownPage(tab, url === now.url ? (now.title ?? '') : '', url);
  const shows = page
    ? [clip(page.title, 80), clip(page.url, 160)].filter(Boolean).join(' · ')
    : `${URL.parse(url)?.host || 'a page'}, which is not approved`;
  return { kind: 'tab', tabId: tab.id, text: `opened tab ${tab.id}: ${shows}` };
}

/**
 * @param {Tab} opener
 * @param {number} chromeId
 * @param {string} goal
 * @param {number} since
 * @returns {Promise<Happening | undefined>}
 */
async function adopt(opener, chromeId, goal, since) {
  const { session } = opener;
  const opened = await chrome.tabs.get(chromeId);
  await sendBack(opened, since, (each) => arriving.has(each));
  if (opener.released || session.tabs.length >= MAX_TABS_PER_SESSION) {
    await chrome.tabs.remove(chromeId);
    return {
      kind: 'blocked',
      text: `closed a tab that the page opened: the session has ${MAX_TABS_PER_SESSION} already`,
    };
  }
  // Input to the front tab of any window takes the user's focus, so a popup cannot keep a window of its own.
  const windowId = await windowFor(session);
  if (windowId !== undefined && windowId !== opened.windowId) {
    const { state } = await chrome.windows.get(windowId);
    await chrome.tabs.move(chromeId, { windowId, index: -1 }).catch(ignore);
    // A tab that has changed windows is not drawn, and takes no input, until it has been in front once.
    await chrome.tabs.update(chromeId, { active: true });
    await sendBack(await chrome.tabs.get(chromeId), since, (each) => arriving.has(each));
    if (state === 'minimized') await chrome.windows.update(windowId, { state });
  }
  // To attach while a popup moves from its opener's process to its own can crash the opener.
  // Its status is no guide: it reads "complete" until the navigation has begun.
  const arrival = tabWhen(chromeId, ({ url }) => !isBlank(url), isBlank(goal) ? BLANK_WAIT_MS : ARRIVAL_WAIT_MS);
  postponeAttaching(chromeId, arrival);
  const { tab } = adoptTab(session, chromeId, { current: false });
  popupJoined.emit(opener, tab);
  // The gate holds its navigations, and its dialogs can be answered, only once the debugger is there.
  attach(tab).catch(ignore);
  return introduce(tab, goal);
}

// A tab's `openerTabId` names the tab that was in front, not the one that opened it.
chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId, url, timeStamp }) => {
  await restored;
  const opener = ownedTab(sourceTabId);
  if (!opener || ownedTab(tabId) || isPaused(opener.session)) return;
  arriving.add(tabId);
  const adopted = adopt(opener, tabId, url, timeStamp).catch(() => undefined);
  tell(
    opener,
    adopted.finally(() => arriving.delete(tabId)),
  );
});
