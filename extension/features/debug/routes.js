// Mocks and blocks a tab's requests by pattern.

import { Failure, ignore } from '../../base/failure.js';
import { matchesGlob } from '../../base/glob.js';
import { quote } from '../../base/text.js';
import { intercept, PRIORITY, saveSessions, setHook, targetAttached } from '../../gate/index.js';
import { enterAnyTab } from '../navigation/load.js';
import { stayAttached } from './stay-attached.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Tab } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @typedef {Ops['route']['params']} Route One with no answer blocks the request. */

const MAX_ROUTES = 100;
/** Routes are stored with their session, which is written often. */
const MAX_STORED = 700_000;

/** @type {WeakMap<Tab, () => Promise<void>>} */
const removers = new WeakMap();

/** @param {Tab} tab */
function routesOf({ kept }) {
  return /** @type {Route[]} */ (kept.routes ?? []);
}

/**
 * Chrome's pattern for at least the URLs that a glob matches.
 * @param {string} url
 */
function wildcardOf(url) {
  const literal = url.replace(/[\\?]/g, '\\$&');
  return url.includes('*') ? literal : `*${literal}*`;
}

/**
 * @param {Tab} tab
 * @param {Protocol.Fetch.RequestPausedEvent} event
 * @param {string | undefined} sessionId
 */
function handle(tab, { requestId, request, resourceType }, sessionId) {
  // Where Chrome intercepts, it cannot tell these two apart.
  const kind = (/** @type {string} */ type) => type.toLowerCase().replace('fetch', 'xhr');
  const route = routesOf(tab).findLast(
    ({ url, types }) =>
      matchesGlob(url, request.url) && (!types?.length || types.map(kind).includes(kind(resourceType))),
  );
  if (!route) return false;
  const asked = new Headers(
    Object.entries(request.headers).filter(([name]) => /^(origin|access-control-)/i.test(name)),
  );
  const isPreflight = request.method === 'OPTIONS' && asked.has('access-control-request-method');
  if (!route.answer) {
    tab.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }, sessionId).catch(ignore);
    return true;
  }
  const headers = {
    'content-type': route.answer.contentType,
    'cache-control': 'no-store',
    'access-control-allow-origin': asked.get('origin'),
    'access-control-allow-credentials': asked.has('origin') && 'true',
    'access-control-allow-methods': asked.get('access-control-request-method'),
    'access-control-allow-headers': asked.get('access-control-request-headers'),
    // A cached preflight would let real requests through that the server never allowed.
    'access-control-max-age': isPreflight && '0',
  };
  const responseHeaders = Object.entries(headers).flatMap(([name, value]) => (value ? { name, value } : []));
  const [responseCode, body] = isPreflight ? [204, ''] : [route.answer.status, route.answer.base64];
  const responsePhrase = 'Mocked';
  const answer = { requestId, responseCode, responsePhrase, responseHeaders, body };
  tab.send('Fetch.fulfillRequest', answer, sessionId).catch(ignore);
  return true;
}

/** @param {Tab} tab */
async function install(tab) {
  const patterns = routesOf(tab).map(({ url }) => ({ urlPattern: wildcardOf(url) }));
  const removeOld = removers.get(tab);
  const remove = intercept(tab, { priority: PRIORITY.route, patterns, handle: (...paused) => handle(tab, ...paused) });
  removers.set(tab, remove);
  await Promise.all([remove.ready, removeOld?.()]);
}

/**
 * @param {Tab} tab
 * @param {Route[]} routes The last that matches wins.
 */
async function setRoutes(tab, routes) {
  if (routes.length > MAX_ROUTES || JSON.stringify(routes).length > MAX_STORED) {
    const message = `A tab takes up to ${MAX_ROUTES} routes, with 500 KB of bodies in all.`;
    throw new Failure('too_large', message, 'Remove some with `network unroute`.');
  }
  tab.kept.routes = routes;
  setHook(tab, 'routes', routes.length > 0);
  saveSessions();
  stayAttached(tab, 'routes', () => routes.length);
  await install(tab);
}

export function restoreRoutes() {
  // A restarted worker has the routes, but no interceptor.
  targetAttached.on((tab) => routesOf(tab).length && !removers.has(tab) && install(tab));
}

/**
 * @param {Call} call
 * @param {Ops['route']['params']} route
 */
export async function addRoute(call, route) {
  const tab = await enterAnyTab(call);
  await setRoutes(tab, [
    ...routesOf(tab).filter(({ url, types }) => url !== route.url || `${types}` !== `${route.types}`),
    route,
  ]);
}

/**
 * @param {Call} call
 * @param {Ops['unroute']['params']} params
 */
export async function removeRoutes({ tab }, { url }) {
  const routes = routesOf(tab);
  const kept = routes.filter((route) => typeof url === 'string' && route.url !== url);
  if (typeof url === 'string' && kept.length === routes.length) {
    const patterns = routes.map((route) => quote(route.url)).join(', ');
    throw new Failure('not_found', `No route has the pattern ${quote(url)}.`, `The tab has ${patterns || 'none'}.`);
  }
  await setRoutes(tab, kept);
  return routes.length - kept.length;
}
