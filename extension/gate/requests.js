// The door to requests: the site rule for wherever a tab goes, by link, form, redirect or script. While the debugger is
// in a tab it holds each request for a page; `network-rules.js` covers all other times.

import { attaching, guardingTarget, onCdp, tabDetached, tabLeaving } from '../browser/events.js';
import { applyPatterns, intercept, PRIORITY } from '../browser/interception.js';
import { targetIdOf } from '../browser/ownership.js';
import { hostOf, redirectOf } from '../policy/hosts.js';
import { admittedCalls } from './calls.js';
import { isUrlOpen } from './grants.js';
import { handleOf, rawOf } from './handles.js';
import { dropHeldNavigation, holdNavigation } from './held-requests.js';
import { isSenderShown } from './network-events.js';
import { keepNetworkRules, leaveToDebugger, leaveToRules } from './network-rules.js';
import { resendStoppedRequests } from './stopped-requests.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Interceptor } from '../browser/interception.js' */
/** @import { Tab } from '../browser/tab.js' */
/** @import { TabHandle } from './handles.js' */

/** @type {WeakSet<Tab>} */
const guarded = new WeakSet();
/**
 * Tabs whose navigation under way was started by the page or by a command.
 * @type {WeakSet<Tab>}
 */
const driven = new WeakSet();
/** @type {WeakMap<Tab, string>} */
const lastRequested = new WeakMap();

/**
 * Where the user goes by address bar or bookmark is their affair. The page that arrives stays closed to the agent.
 * @param {Tab} tab
 */
export async function isUsersOwn(tab) {
  const { active, windowId } = await chrome.tabs.get(tab.chromeId);
  return active && (await chrome.windows.get(windowId)).focused && !driven.has(tab);
}

/**
 * @param {Tab} tab
 * @param {Protocol.Fetch.RequestPausedEvent} event
 */
async function decide(tab, { requestId, frameId, request, redirectedRequestId }) {
  if (request.url === tab.detourUrl) return false;
  const from = (redirectedRequestId ? lastRequested.get(tab) : tab.mainFrame?.url) ?? '';
  // A popup may be redirected before its frames are known.
  if (frameId !== (tab.mainFrameId || (await targetIdOf(tab)))) return false;
  if (tab.mainFrame?.url && !request.headers.Referer && (await isUsersOwn(tab))) return false;
  return holdNavigation(tab, requestId, request.url, from);
}

/**
 * The service worker of the site that it leads to would fetch the next request unseen.
 * @param {Tab} tab
 * @param {Protocol.Fetch.RequestPausedEvent} event
 */
function decideOnRedirect(tab, event) {
  const url = redirectOf(event)?.href;
  // A CDP client may have a mock for it.
  if (!url || !hostOf(url) || isUrlOpen(tab.session, url) || handleOf(tab).cdpClients > 0) return false;
  return decide(tab, { ...event, request: { ...event.request, url }, redirectedRequestId: event.requestId });
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
async function holdRequests(tab, sessionId) {
  if (sessionId) return;
  const isNew = !guarded.has(tab);
  guarded.add(tab);
  /** @type {Interceptor} */
  const guard = {
    priority: PRIORITY.gate,
    patterns: [{ resourceType: 'Document' }, { resourceType: 'Document', requestStage: 'Response' }],
    handle(event, from) {
      if (event.responseStatusCode || event.responseErrorReason) return !from && decideOnRedirect(tab, event);
      const decision = !from && !isUrlOpen(tab.session, event.request.url) && decide(tab, event);
      if (event.frameId === tab.mainFrameId) lastRequested.set(tab, event.request.url);
      return decision;
    },
  };
  await (isNew ? intercept(tab, guard).ready : applyPatterns(tab, undefined));
  await leaveToDebugger(tab);
}

/**
 * Lets a feature intercept the requests of open frames. An answer to any other would be its code running in that site.
 * @param {TabHandle} handle
 * @param {Interceptor} interceptor
 */
export function interceptOpen(handle, interceptor) {
  const tab = rawOf(handle);
  /** @type {Interceptor['handle']} */
  const offer = (event, sessionId) => {
    const { resourceType, request, frameId } = event;
    // A worker's request carries the worker's id.
    const sender = tab.frames.has(frameId) ? frameId : undefined;
    const isOpen =
      resourceType === 'Document' ? isUrlOpen(tab.session, request.url) : isSenderShown(tab, sender, sessionId);
    return isOpen && interceptor.handle(event, sessionId);
  };
  return intercept(tab, { ...interceptor, priority: Math.max(PRIORITY.route, interceptor.priority), handle: offer });
}

export function guardRequests() {
  keepNetworkRules();
  resendStoppedRequests();
  attaching.on(leaveToRules);
  guardingTarget.on(holdRequests);
  tabLeaving.on(dropHeldNavigation);
  tabDetached.on(dropHeldNavigation);
  onCdp('Page.frameRequestedNavigation', (tab, { frameId }) => frameId === tab.mainFrameId && driven.add(tab));
  onCdp('Page.frameStartedNavigating', (tab, { frameId }) => {
    const isCommanded = [...admittedCalls].some(({ session, access }) => session === tab.session && access !== 'read');
    if (frameId === tab.mainFrameId && isCommanded) driven.add(tab);
  });
  onCdp('Page.frameStoppedLoading', (tab, { frameId }) => frameId === tab.mainFrameId && driven.delete(tab));
}
