// The site rule for wherever a tab goes by itself: links, forms, redirects and scripts.

import { ignore } from '../failure.js';
import { documentArrived, onCdp, tabDetached, tabLeaving, targetAttached } from '../tabs/events.js';
import { intercept, PRIORITY } from '../tabs/fetch.js';
import { auditPlace } from './audit.js';
import { admittedCalls } from './calls.js';
import { dropHeldNavigation, holdNavigation } from './held.js';
import { askForGrant, unanswered, wishOf } from './questions.js';
import { accessChanged, addressOf, isFrameOpen, isUrlOpen, refusalOf } from './sites.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../tabs/tab.js' */

/** @type {WeakSet<Tab>} */
const guarded = new WeakSet();
/**
 * Tabs whose navigation under way was started by the page or by a command.
 * @type {WeakSet<Tab>}
 */
const driven = new WeakSet();

/**
 * Where the user goes by address bar or bookmark is their affair. The page that arrives stays closed to the agent.
 * @param {Tab} tab
 */
async function isUsersOwn(tab) {
  const { active, windowId } = await chrome.tabs.get(tab.chromeId);
  return active && (await chrome.windows.get(windowId)).focused && !driven.has(tab);
}

/**
 * @param {Tab} tab
 * @param {Protocol.Fetch.RequestPausedEvent} event
 */
async function decide(tab, { requestId, frameId, request }) {
  // A popup may be redirected before its frames are known. A main frame has its tab's id.
  const mainFrameId =
    tab.mainFrameId || (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === tab.chromeId)?.id;
  if (frameId !== mainFrameId) return false;
  if (tab.mainFrame?.url && !request.headers.Referer && (await isUsersOwn(tab))) return false;
  return holdNavigation(tab, requestId, request.url);
}

targetAttached.on((tab) => {
  if (guarded.has(tab)) return;
  guarded.add(tab);
  return intercept(tab, {
    priority: PRIORITY.gate,
    patterns: [{ resourceType: 'Document' }],
    handle: (event, sessionId) => !sessionId && !isUrlOpen(tab.session, event.request.url) && decide(tab, event),
  }).ready.catch(ignore);
});

onCdp('Page.frameRequestedNavigation', (tab, { frameId }) => frameId === tab.mainFrameId && driven.add(tab));
onCdp('Page.frameStartedNavigating', (tab, { frameId }) => {
  const isCommanded = admittedCalls().some(({ call, access }) => call.session === tab.session && access !== 'read');
  if (frameId === tab.mainFrameId && isCommanded) driven.add(tab);
});
onCdp('Page.frameStoppedLoading', (tab, { frameId }) => frameId === tab.mainFrameId && driven.delete(tab));

tabLeaving.on(dropHeldNavigation);
tabDetached.on(dropHeldNavigation);

/** A page can arrive with no request to hold, as from a cache, and the user can close a site at any time. */
function endCallsOnClosedPages() {
  for (const { call, access, onPage, streams } of admittedCalls()) {
    const frame = call.tab?.mainFrame;
    // A navigation checks where it ends.
    if (!onPage || streams || access === 'navigate' || !frame || isFrameOpen(frame)) continue;
    const url = addressOf(frame);
    auditPlace(call, url);
    call.abort(refusalOf(call.session, url) ?? unanswered(wishOf(askForGrant(call.session, 'site', url))));
  }
}

documentArrived.on((frame) => frame.parent || endCallsOnClosedPages());
accessChanged.on(endCallsOnClosedPages);
