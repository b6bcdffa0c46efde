// The one owner of the Fetch domain. Chrome keeps a single set of patterns per target, so all who intercept share it.

import { ignore } from '../base/failure.js';
import { matchesWildcard } from '../base/glob.js';
import { guardingTarget, onCdp } from './events.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from './tab.js' */

/**
 * @typedef {object} Interceptor
 * @property {number} priority One of `PRIORITY`; the lowest is asked first.
 * @property {Protocol.Fetch.RequestPattern[]} patterns
 * @property {(event: Protocol.Fetch.RequestPausedEvent, sessionId: string | undefined) => unknown} handle
 *   Gives true, or a promise of it, once it has dealt with the request. Otherwise the next one is asked.
 * @property {(event: Protocol.Fetch.AuthRequiredEvent, sessionId: string | undefined) => boolean} [handleAuth]
 */

export const PRIORITY = { mocks: -1, gate: 0, scripts: 1, route: 2, client: 3 };

/** @type {WeakMap<Tab, Interceptor[]>} */
const interceptors = new WeakMap();

/**
 * Intercepts the tab's requests, in its cross-site frames too and after each new attachment.
 * @param {Tab} tab
 * @param {Interceptor} interceptor
 * @returns {(() => Promise<void>) & {ready: Promise<void>}} Removes it. `ready` rejects where Chrome refuses the patterns.
 */
export function intercept(tab, interceptor) {
  const all = [...(interceptors.get(tab) ?? []), interceptor];
  interceptors.set(
    tab,
    all.sort((first, second) => first.priority - second.priority),
  );
  const remove = () => {
    interceptors.set(tab, interceptors.get(tab)?.filter((each) => each !== interceptor) ?? []);
    return applyEverywhere(tab).catch(ignore);
  };
  return Object.assign(remove, { ready: applyEverywhere(tab) });
}

/** @param {Tab} tab */
async function applyEverywhere(tab) {
  if (!tab.attachment) return;
  // A dedicated worker's requests pause in its frame's target.
  const workers = [...tab.workers].flatMap(([sessionId, { isSites }]) => (isSites ? sessionId : []));
  // A frame may be on its way out, and a stopped service worker answers only once it runs again.
  for (const sessionId of workers) applyPatterns(tab, sessionId).catch(ignore);
  const inFrames = [...tab.childSessions.keys()].map((sessionId) => applyPatterns(tab, sessionId).catch(ignore));
  await Promise.all([applyPatterns(tab, undefined), ...inFrames]);
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
export function applyPatterns(tab, sessionId) {
  const all = interceptors.get(tab) ?? [];
  const patterns = all.flatMap((each) => each.patterns);
  if (patterns.length === 0) return tab.send('Fetch.disable', undefined, sessionId);
  const handleAuthRequests = all.some((each) => each.handleAuth);
  return tab.send('Fetch.enable', { patterns, handleAuthRequests }, sessionId);
}

/**
 * @param {Protocol.Fetch.RequestPattern} pattern
 * @param {Protocol.Fetch.RequestPausedEvent} event
 */
function matches({ urlPattern = '*', resourceType, requestStage = 'Request' }, event) {
  const isResponse = event.responseStatusCode !== undefined || event.responseErrorReason !== undefined;
  // Where Chrome intercepts, it cannot tell these two apart.
  const kind = (/** @type {string} */ type) => (type === 'Fetch' ? 'XHR' : type);
  return (
    isResponse === (requestStage === 'Response') &&
    (!resourceType || kind(resourceType) === kind(event.resourceType)) &&
    matchesWildcard(urlPattern, event.request.url)
  );
}

export function interceptRequests() {
  // The gate sees to the tab's own target.
  guardingTarget.on((tab, sessionId) => sessionId && interceptors.get(tab)?.length && applyPatterns(tab, sessionId));

  onCdp('Fetch.requestPaused', async (tab, event, sessionId) => {
    const { requestId } = event;
    try {
      for (const { patterns, handle } of interceptors.get(tab) ?? []) {
        if (!patterns.some((pattern) => matches(pattern, event))) continue;
        const answer = handle(event, sessionId);
        // Awaiting only promises keeps a client's events in Chrome's order.
        if (answer instanceof Promise ? await answer : answer) return;
      }
      tab.send('Fetch.continueRequest', { requestId }, sessionId).catch(ignore);
    } catch {
      // The one that failed may have been the gate.
      tab.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }, sessionId).catch(ignore);
    }
  });

  onCdp('Fetch.authRequired', (tab, event, sessionId) => {
    if (interceptors.get(tab)?.some(({ handleAuth }) => handleAuth?.(event, sessionId))) return;
    const answer = {
      requestId: event.requestId,
      authChallengeResponse: /** @type {const} */ ({ response: 'Default' }),
    };
    tab.send('Fetch.continueWithAuth', answer, sessionId).catch(ignore);
  });
}
