// The requests that an action started: which of them to wait for, which were writes, and which failed.

import { clip } from '../../base/text.js';
import { onCdp, tell } from '../../gate/index.js';

/** @import { Call, Tab } from '../../gate/index.js' */

/**
 * @typedef {object} Request
 * @property {string} route Its method and address without the query, which may hold secrets.
 * @property {string} frameId
 * @property {number} startedAt
 * @property {boolean} [isOurs] Whether an action started it.
 * @property {boolean} [wasLate] Whether an account has said that it still runs.
 * @property {number} [status]
 * @property {boolean} [isWrite]
 * @property {boolean} [isSocket] A message on a WebSocket, which may get no answer.
 * @property {string} [unstoredUrl] Set once it has an answer that may not be stored. Chrome ends such a request only when the page
 *   has read it.
 * @property {number} [givenUpAt] From then on it is not waited for.
 */

export const REQUEST_WAIT_MS = 2000;
const MAX_REMEMBERED = 500;
const SOCKET_WAIT_MS = 1000;
const SHAPING = ['XHR', 'Fetch', 'Script', 'Stylesheet'];

/**
 * `slow` has the routes that took longer than an action waits the last time, as a long poll does.
 * @typedef {{running: Map<string, Request>, slow: Set<string>, started?: Set<Request>, ended: number}} Traffic
 */

/** @type {WeakMap<Tab, Traffic>} */
const traffic = new WeakMap();

/** @param {Tab} tab */
function trafficOf(tab) {
  /** @type {Traffic} */
  const state = traffic.get(tab) ?? { running: new Map(), slow: new Set(), ended: 0 };
  traffic.set(tab, state);
  return state;
}

/** @param {Map<string, unknown> | Set<string>} collection */
function trim(collection) {
  if (collection.size > MAX_REMEMBERED) collection.delete(collection.keys().next().value ?? '');
}

/** @param {Request} request */
function isOverdue({ startedAt }) {
  return performance.now() - startedAt >= REQUEST_WAIT_MS * 0.9;
}

/**
 * @param {Tab} tab
 * @param {string} requestId
 * @param {string} [error]
 */
function finish(tab, requestId, error) {
  const { running, slow, started } = trafficOf(tab);
  const request = running.get(requestId);
  if (!request) return;
  running.delete(requestId);
  if (started?.delete(request)) trafficOf(tab).ended++;
  if (isOverdue(request)) slow.add(request.route);
  else slow.delete(request.route);
  trim(slow);
  if (request.isOurs && error) tell(tab, { kind: 'request', text: `request failed: ${request.route} (${error})` });
  else if (request.wasLate && request.status && request.givenUpAt === undefined)
    tab.note(`${request.route} has finished (HTTP ${request.status})`);
}

/**
 * Counts the tab's requests as the action's, from now until the call ends.
 * @param {Call} call
 */
export function followTraffic(call) {
  const state = trafficOf(call.tab);
  /** @type {Set<Request>} */
  const started = new Set();
  state.started = started;
  call.defer(() => {
    if (state.started === started) state.started = undefined;
  });
  for (const request of state.running.values()) if (isOverdue(request)) state.slow.add(request.route);
  const awaited = () =>
    [...started].filter(({ givenUpAt = Number.POSITIVE_INFINITY }) => givenUpAt > performance.now());
  return {
    isBusy: () => awaited().some(({ route, frameId }) => !state.slow.has(route) && call.tab.frame(frameId)),
    /** It grows whenever one of the action's requests ends. */
    ended: () => state.ended,
    hasUnstoredAnswer: () => awaited().some(({ unstoredUrl }) => unstoredUrl),
    /** @param {string[]} read The addresses whose answers the page has begun to read. */
    giveUpUnread(read) {
      for (const request of started)
        if (request.unstoredUrl && !read.includes(request.unstoredUrl)) request.givenUpAt = 0;
    },
    hasUnansweredMessage: () => [...started].some(({ isSocket }) => isSocket),
    /** Names what still runs. Its end is told in a later reply. */
    leaveBehind() {
      for (const request of started) request.wasLate = true;
      for (const { isSocket, route } of started) if (isSocket) state.slow.add(route);
      const routes = [...new Set(awaited().flatMap(({ route, isSocket }) => (isSocket ? [] : route)))];
      const others = routes.length > 1 ? ` and ${routes.length - 1} more` : '';
      return routes.length > 0 ? `${routes[0]}${others} still running` : undefined;
    },
  };
}

/**
 * @param {Tab} tab
 * @param {string} requestId
 * @param {number} status
 */
function answered(tab, requestId, status) {
  const request = traffic.get(tab)?.running.get(requestId);
  if (!request || request.status) return;
  request.status = status;
  const isNews = request.isOurs && request.isWrite && !request.wasLate && status < 400;
  if (isNews) tell(tab, { kind: 'sent', text: `sent ${request.route} (${status})` });
}

export function followActionTraffic() {
  onCdp('Network.requestWillBeSent', (tab, { requestId, request, type = 'Other', frameId = '', redirectResponse }) => {
    const { running, started } = trafficOf(tab);
    const frame = tab.frame(frameId);
    const isWrite = !['GET', 'HEAD', 'OPTIONS'].includes(request.method);
    // A form's answer is often a redirect to a page that says nothing of it.
    if (redirectResponse && type === 'Document') answered(tab, requestId, redirectResponse.status);
    const isFollowed = SHAPING.includes(type) || (type === 'Document' && isWrite);
    const url = isFollowed && !running.has(requestId) ? URL.parse(request.url) : null;
    if (!url?.host || !frame) return;
    const route = `${request.method} ${clip((url.origin === frame.origin ? '' : url.host) + url.pathname, 100)}`;
    const entry = { route, frameId, startedAt: performance.now(), isOurs: !!started, isWrite };
    running.set(requestId, entry);
    if (type !== 'Document') started?.add(entry);
    trim(running);
  });

  onCdp('Network.responseReceived', (tab, { requestId, type, response: { status, mimeType, headers, url } }) => {
    answered(tab, requestId, status);
    const request = traffic.get(tab)?.running.get(requestId);
    const isUnstored = Object.entries(headers).some((header) => /^cache-control,.*no-store/i.test(String(header)));
    if (request && type === 'Fetch' && isUnstored) request.unstoredUrl = url;
    if (status >= 400) finish(tab, requestId, `HTTP ${status}`);
    // A stream of events has no end to wait for.
    else if (status === 204 || mimeType === 'text/event-stream') finish(tab, requestId);
  });

  onCdp('Network.webSocketFrameSent', (tab, { requestId }) => {
    const { running, started } = trafficOf(tab);
    if (!started || started.has(/** @type {Request} */ (running.get(requestId)))) return;
    const startedAt = performance.now();
    const givenUpAt = startedAt + SOCKET_WAIT_MS;
    const entry = { route: `socket ${requestId}`, frameId: tab.mainFrameId, startedAt, givenUpAt, isSocket: true };
    running.set(requestId, entry);
    started.add(entry);
  });

  onCdp('Network.webSocketFrameReceived', (tab, { requestId }) => finish(tab, requestId));

  onCdp('Network.loadingFinished', (tab, { requestId }) => finish(tab, requestId));

  onCdp('Network.loadingFailed', (tab, { requestId, errorText, canceled, corsErrorStatus }) =>
    finish(tab, requestId, canceled ? undefined : corsErrorStatus ? 'refused by CORS' : errorText),
  );

  onCdp('Page.frameNavigated', (tab, { frame }) => {
    const { running, started } = trafficOf(tab);
    for (const [requestId, request] of running) {
      if (frame.parentId && request.frameId !== frame.id) continue;
      running.delete(requestId);
      started?.delete(request);
    }
  });
}
