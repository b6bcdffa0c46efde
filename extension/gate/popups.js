// Tabs that a session's page opens join the session, which is told only what it may know of them.

import { ignore } from '../base/failure.js';
import { clip } from '../base/text.js';
import { MAX_TABS_PER_SESSION, ownedTab } from '../browser/ownership.js';
import { tell } from '../browser/page-events.js';
import { adoptPopup, arriving, whenLoaded } from '../browser/popups.js';
import { restored } from '../browser/sessions.js';
import { hostOf } from '../policy/hosts.js';
import { isFrameOpen } from './frames.js';
import { isUrlOpen } from './grants.js';
import { handleOf, rawOf } from './handles.js';
import { countAsUsers, updateRules } from './network-rules.js';
import { isPaused } from './pause.js';

/** @import { PageEvent } from '../browser/page-events.js' */
/** @import { Tab } from '../browser/tab.js' */
/** @import { TabHandle } from './handles.js' */

/** @type {Map<number, Promise<Tab | undefined>>} */
const adoptions = new Map();
/** @type {WeakMap<Tab, string>} */
export const openerUrls = new WeakMap();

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
  // A tab's `openerTabId` names the tab that was in front, not the one that opened it.
  chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId, url, timeStamp }) => {
    await restored;
    const opener = ownedTab(sourceTabId) ?? arriving.get(sourceTabId);
    if (!opener || ownedTab(tabId) || isPaused(opener.session)) return countAsUsers(tabId);
    arriving.set(tabId, opener);
    updateRules();
    const adopted = adoptPopup(opener, tabId, url, timeStamp);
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
    tell(opener, event);
    await event;
    arriving.delete(tabId);
    adoptions.delete(tabId);
  });
}
