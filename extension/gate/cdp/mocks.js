// Mocks of sites that are not approved. A mock needs no approval, since nothing leaves; but it must not speak for the site.

import { ignore } from '../../base/failure.js';
import { intercept, PRIORITY } from '../../browser/interception.js';
import { knownRequest } from '../network-events.js';
import { withRule } from '../network-rules.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../../browser/tab.js' */
/** @typedef {Protocol.Fetch.RequestPausedEvent} Paused */

/** A mocked page has an opaque origin, and so none of the site's cookies, storage or windows. */
export const SANDBOX = { name: 'Content-Security-Policy', value: 'sandbox allow-scripts allow-forms allow-modals' };
const IDENTITY_MS = 200;
const WATCH_MS = 60_000;

/**
 * By network id, the requests whose preflight we answered. Such a request may be mocked, but may leave only once the
 * server has had a preflight of its own.
 * @type {WeakMap<Tab, Map<string, 'unchecked' | 'checked'>>}
 */
const vouched = new WeakMap();

/** @param {Paused} paused @param {string} name */
function header({ request }, name) {
  return Object.entries(request.headers).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** @param {Paused} paused */
export function isPreflight(paused) {
  return paused.request.method === 'OPTIONS' && !!header(paused, 'access-control-request-method');
}

/**
 * @param {Paused} paused
 * @param {Record<string, string | undefined>} more
 */
function corsHeaders(paused, more) {
  const headers = {
    'access-control-allow-origin': header(paused, 'origin'),
    'access-control-allow-credentials': 'true',
    ...more,
  };
  return Object.entries(headers).flatMap(([name, value]) => (value ? { name, value } : []));
}

/**
 * Lets the request behind a preflight reach the client's routes.
 * @param {Tab} tab
 * @param {Paused} paused
 * @param {string | undefined} sessionId
 * @returns {Promise<boolean>} False where the server must answer it.
 */
export async function answerPreflight(tab, paused, sessionId) {
  const { requestId, networkId, request } = paused;
  const requestBehind = () => knownRequest(tab, networkId)?.preflightOf;
  await tab.until(undefined, requestBehind, IDENTITY_MS);
  const [id, states] = [requestBehind(), vouched.get(tab) ?? new Map()];
  if (!id || states.get(id) === 'checked') return false;
  vouched.set(tab, states.set(id, 'unchecked'));
  // For when the client is gone by then.
  const stop = intercept(tab, {
    priority: PRIORITY.client + 1,
    patterns: [{ urlPattern: request.url.replace(/[\\*?]/g, '\\$&') }],
    handle: (event, from) => checkWithServer(tab, event, from),
  });
  const stopWatching = tab.events.on(
    (method, params) => /^Network\.loading/.test(method) && params.requestId === id && end(),
  );
  const timer = setTimeout(stopWatching, WATCH_MS);
  const end = () => {
    clearTimeout(timer);
    stopWatching();
    states.delete(id);
    stop();
  };
  await stop.ready;
  const responseHeaders = corsHeaders(paused, {
    'access-control-allow-methods': header(paused, 'access-control-request-method'),
    'access-control-allow-headers': header(paused, 'access-control-request-headers'),
    'access-control-max-age': '0',
  });
  await tab.send('Fetch.fulfillRequest', { requestId, responseCode: 204, responseHeaders }, sessionId).catch(ignore);
  return true;
}

/**
 * Call this before a request leaves. Where we answered its preflight, it is sent round again by a redirect to its own
 * address, which makes Chrome ask the server.
 * @param {Tab} tab
 * @param {Paused} paused
 * @param {string | undefined} sessionId
 * @returns {boolean} Whether it was, and so must not be continued.
 */
export function checkWithServer(tab, paused, sessionId) {
  const { requestId, networkId = '', request } = paused;
  if (vouched.get(tab)?.get(networkId) !== 'unchecked') return false;
  vouched.get(tab)?.set(networkId, 'checked');
  const responseHeaders = corsHeaders(paused, { location: request.url });
  tab.send('Fetch.fulfillRequest', { requestId, responseCode: 307, responseHeaders }, sessionId).catch(ignore);
  return true;
}

/**
 * No page may go to a `data:` address, but a network rule may redirect to one.
 * @param {Tab} tab
 * @param {string} url
 */
export function goToData(tab, url) {
  const detour = `http://data.invalid/${crypto.randomUUID()}`;
  /** @type {Parameters<typeof withRule>[0]} */
  const rule = {
    priority: 3,
    action: { type: 'redirect', redirect: { url } },
    condition: { urlFilter: `|${detour}|`, tabIds: [tab.chromeId], resourceTypes: ['main_frame'] },
  };
  tab.detourUrl = detour;
  return withRule(rule, () => tab.send('Page.navigate', { url: detour }));
}
