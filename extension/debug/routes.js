// Mocks and blocks a tab's requests by pattern.

import { Failure, ignore } from '../failure.js';
import { isUrlOpen } from '../gate/admit.js';
import { matchesGlob } from '../glob.js';
import { saveSessions } from '../sessions/store.js';
import { targetAttached } from '../tabs/events.js';
import { intercept, PRIORITY } from '../tabs/fetch.js';
import { stayAttached } from './stay-attached.js';
import { isWatchable } from './visibility.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * @typedef {object} Route
 * @property {string} url
 * @property {{status: number, contentType: string, base64: string} | null} answer Null blocks the request.
 */

const MAX_ROUTES = 100;
/** Routes are stored with their session, which is written often. */
const MAX_STORED = 700_000;

/** @type {WeakMap<Tab, () => Promise<void>>} */
const removers = new WeakMap();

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
function handle(tab, { requestId, request, frameId, resourceType }, sessionId) {
  // A mock in an unapproved site's page would be the agent's code running there.
  const isOpen =
    resourceType === 'Document' ? isUrlOpen(tab.session, request.url) : isWatchable(tab.frames.get(frameId));
  const route = tab.record.routes?.findLast(({ url }) => matchesGlob(url, request.url));
  if (!route || !isOpen) return false;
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
  const patterns = (tab.record.routes ?? []).map(({ url }) => ({ urlPattern: wildcardOf(url) }));
  const removeOld = removers.get(tab);
  const remove = intercept(tab, { priority: PRIORITY.route, patterns, handle: (...paused) => handle(tab, ...paused) });
  removers.set(tab, remove);
  await Promise.all([remove.ready, removeOld?.()]);
}

/**
 * @param {Tab} tab
 * @param {Route[]} routes The last that matches wins.
 */
export async function setRoutes(tab, routes) {
  if (routes.length > MAX_ROUTES || JSON.stringify(routes).length > MAX_STORED) {
    const message = `A tab takes up to ${MAX_ROUTES} routes, with 500 KB of bodies in all.`;
    throw new Failure('too_large', message, 'Remove some with `network unroute`.');
  }
  tab.record.routes = routes;
  saveSessions();
  stayAttached(tab, 'routes', () => routes.length);
  await install(tab);
}

// A restarted worker has the routes, but no interceptor.
targetAttached.on((tab) => tab.record.routes?.length && !removers.has(tab) && install(tab));
