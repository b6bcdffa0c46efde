// Tabs that a session's page opens. They join the session, behind whatever the user is doing.

import { Emitter } from '../emitter.js';
import { ignore } from '../failure.js';
import { isPaused, isUrlOpen } from '../gate/admit.js';
import { restored } from '../sessions/store.js';
import { clip } from '../text.js';
import { attach } from './attach.js';
import { windowFor } from './group.js';
import { tell } from './happenings.js';
import { adoptTab, MAX_TABS_PER_SESSION, ownedTab } from './ownership.js';
import { sendBack } from './user-place.js';

/** @import { Happening } from './happenings.js' */
/** @import { Tab } from './tab.js' */

/** How long an account waits for a new tab's title. */
const LOAD_WAIT_MS = 1500;

/** @type {Emitter<[opener: Tab, popup: Tab]>} */
export const popupJoined = new Emitter();
/** @type {Set<number>} */
const arriving = new Set();

/**
 * Says what a new tab shows, once it has loaded. Nothing where it has gone again, as a download's tab does.
 * @param {Tab} tab
 * @param {string} [goal] Where it is going, should it still be blank.
 * @returns {Promise<Happening | undefined>}
 */
export async function introduce(tab, goal) {
  const look = () => chrome.tabs.get(tab.chromeId).catch(() => undefined);
  const { promise: loaded, resolve } = Promise.withResolvers();
  /** @param {number} chromeId */
  const check = async (chromeId) => {
    const now = chromeId === tab.chromeId && (await look());
    if (now === undefined || (now && now.status === 'complete' && !now.pendingUrl)) resolve(undefined);
  };
  const events = [chrome.tabs.onUpdated, chrome.tabs.onRemoved];
  for (const event of events) event.addListener(check);
  const timer = setTimeout(resolve, LOAD_WAIT_MS);
  check(tab.chromeId);
  await loaded;
  clearTimeout(timer);
  for (const event of events) event.removeListener(check);
  const now = await look();
  if (!now) return undefined;
  const shown = now.pendingUrl || now.url || 'about:blank';
  const url = shown === 'about:blank' ? (goal ?? shown) : shown;
  const shows = isUrlOpen(tab.session, url)
    ? [clip(url === now.url ? (now.title ?? '') : '', 80), clip(url, 160)].filter(Boolean).join(' · ')
    : `${URL.parse(url)?.host || 'a page'}, which is not approved`;
  return { kind: 'tab', tabId: tab.id, text: `opened tab ${tab.id}: ${shows}` };
}

/**
 * @param {Tab} opener
 * @param {number} chromeId
 * @param {number} since
 * @returns {Promise<Happening | undefined>}
 */
async function adopt(opener, chromeId, since) {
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
  const { tab } = adoptTab(session, chromeId, { current: false });
  popupJoined.emit(opener, tab);
  // The gate holds its navigations, and its dialogs can be answered, only once the debugger is there.
  attach(tab).catch(ignore);
  return introduce(tab);
}

// A tab's `openerTabId` names the tab that was in front, not the one that opened it.
chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId, timeStamp }) => {
  await restored;
  const opener = ownedTab(sourceTabId);
  if (!opener || ownedTab(tabId) || isPaused(opener.session)) return;
  arriving.add(tabId);
  const adopted = adopt(opener, tabId, timeStamp).catch(() => undefined);
  tell(
    opener,
    adopted.finally(() => arriving.delete(tabId)),
  );
});
