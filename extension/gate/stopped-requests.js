// A network rule cannot hold a request, only stop it, and leaves the tab on an error page. Reloading that page sends the
// request as it was, with its body and its opener. So the user is asked all the same, and a sign-in popup still works.

import { ignore } from '../base/failure.js';
import { attach, sendOnce } from '../browser/attach.js';
import { ownedTab } from '../browser/ownership.js';
import { restored } from '../browser/sessions.js';
import { viaLink } from '../policy/wishes.js';
import { isUrlOpen, refusalOf } from './grants.js';
import { countAsUsers, endNavigation, rulesInPlace, wasTakenForPopup } from './network-rules.js';
import { isPaused } from './pause.js';
import { openerUrls, whenAdopted } from './popups.js';
import { askForGrant } from './questions.js';

/** @import { Tab } from '../browser/tab.js' */

const RELOAD_WAIT_MS = 10_000;
const COMMIT_WAIT_MS = 2000;

/** @type {WeakMap<Tab, Promise<unknown>>} */
const stopped = new WeakMap();

/**
 * Resolves once the tab's stopped request, if any, has been decided on and sent.
 * @param {Tab} tab
 */
export async function sentAgain(tab) {
  if (tab.mainFrame?.unreachableUrl) await stopped.get(tab);
}

/**
 * For a request of the user's. The tabs API would ask them whether to send again a form that has never left.
 * @param {number} chromeId
 */
function sendOn(chromeId) {
  return sendOnce(chromeId, 'Page.reload').catch(() => chrome.tabs.reload(chromeId));
}

/**
 * @param {Tab} tab
 * @param {string} url
 */
async function askAndSend(tab, url) {
  const { session } = tab;
  if (isPaused(session)) return sendOn(tab.chromeId);
  const refusal = refusalOf(session, url);
  if (refusal) return tab.note(`the page was kept from leaving: ${refusal.message}`);
  if (!isUrlOpen(session, url))
    await askForGrant(session, 'site', url, viaLink(openerUrls.get(tab) ?? '', url)).outcome;
  if (!isUrlOpen(session, url) || tab.released) return;
  await attach(tab);
  const frame = tab.mainFrame;
  const isStillStopped = () => frame.unreachableUrl?.split('#')[0] === url.split('#')[0];
  if (!(await tab.until(undefined, isStillStopped, COMMIT_WAIT_MS))) return;
  const { documentId } = frame;
  tab.mayResubmit = true;
  await tab.send('Page.reload', {});
  await tab.until(undefined, () => frame.documentId !== documentId && frame.parsed, RELOAD_WAIT_MS);
}

export function resendStoppedRequests() {
  chrome.webNavigation.onErrorOccurred.addListener(async ({ tabId, frameId, url, error }) => {
    if (frameId !== 0) return;
    await restored;
    if (!endNavigation(tabId) || error !== 'net::ERR_BLOCKED_BY_CLIENT') return;
    const tab = ownedTab(tabId) ?? (await whenAdopted(tabId));
    if (tab) return void stopped.set(tab, askAndSend(tab, url).catch(ignore));
    // The user opened it, from a site on which a session was acting at that moment.
    if (!wasTakenForPopup(tabId)) return;
    countAsUsers(tabId);
    await rulesInPlace();
    sendOn(tabId).catch(ignore);
  });
}
