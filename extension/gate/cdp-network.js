// Which requests raw CDP is told of, and which bodies it may read.

import { Emitter } from '../emitter.js';
import { Failure } from '../failure.js';
import { onCdp, tabDetached } from '../tabs/events.js';
import { admitUrl } from './admit.js';
import { EVENTS } from './cdp-methods.js';
import { holdsHiddenFrame, isAddressOpen, isShown, rootOf, tellableUrl } from './cdp-scope.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../tabs/tab.js' */
/** @import { Rule } from './cdp.js' */

/**
 * `peer` is the address that the event's bare headers were exchanged with, where that is certain.
 * @typedef {{method: string, params: any, sessionId: string | undefined, peer?: string}} NetworkEvent
 */

/**
 * @typedef {object} Request
 * @property {string} [url] Unknown at first: extra information can come before the request that it is about.
 * @property {string} [frameId]
 * @property {boolean} [isDocument]
 * @property {boolean} [isHidden]
 * @property {boolean} [wasTold]
 * @property {string} [peer]
 * @property {NetworkEvent[]} held Until it is known whose request it is, or until the user approves its site.
 */

const MAX_REQUESTS = 5000;
const MAX_HELD = 16;

/** @type {WeakMap<Tab, Map<string, Request>>} */
const requestsByTab = new WeakMap();

/**
 * The events that may be told. Their credentials are still in them.
 * @type {Emitter<[Tab, NetworkEvent]>}
 */
export const networkEvents = new Emitter();

/**
 * @param {Tab} tab
 * @param {string} requestId
 */
function requestFor(tab, requestId) {
  const requests = requestsByTab.get(tab) ?? new Map();
  requestsByTab.set(tab, requests);
  /** @type {Request} */
  const request = requests.get(requestId) ?? { held: [] };
  // A socket that is still talking stays among the newest.
  requests.delete(requestId);
  requests.set(requestId, request);
  if (requests.size > MAX_REQUESTS) requests.delete(requests.keys().next().value);
  return request;
}

/**
 * @param {Tab} tab
 * @param {string | undefined} frameId
 * @param {string | undefined} sessionId
 */
function isSenderShown(tab, frameId, sessionId) {
  if (!isShown(rootOf(tab, sessionId))) return false;
  return frameId ? isShown(tab.frames.get(frameId)) : !holdsHiddenFrame(tab, sessionId);
}

/**
 * @param {Tab} tab
 * @param {Request} request
 */
function release(tab, request) {
  request.wasTold = true;
  for (const event of request.held.splice(0)) networkEvents.emit(tab, event);
}

/**
 * @param {Tab} tab
 * @param {NetworkEvent} event
 */
function follow(tab, event) {
  const { method, params, sessionId } = event;
  const request = requestFor(tab, params.requestId);
  if (method === 'Network.requestWillBeSent' || method === 'Network.webSocketCreated') {
    const url = params.request?.url ?? params.url.replace(/^ws/, 'http');
    Object.assign(request, { url, frameId: params.frameId, isDocument: params.type === 'Document' });
    request.isHidden ||= url.startsWith('chrome-extension:') || !isSenderShown(tab, params.frameId, sessionId);
  } else if (method === 'Network.requestWillBeSentExtraInfo') {
    // After a redirect only the headers themselves tell which hop they belong to.
    const { ':authority': authority, ':scheme': scheme, Host: host = authority } = params.headers;
    request.peer = host && `${scheme ?? (request.url?.startsWith('https') ? 'https' : 'http')}://${host}/`;
  }
  event.peer = method.endsWith('ExtraInfo') ? request.peer : request.url;
  const ends = method === 'Network.loadingFailed' || method === 'Network.loadingFinished';
  const { url, frameId, isDocument, isHidden } = request;
  if (isHidden || (frameId && !isShown(tab.frames.get(frameId)))) {
    request.held = [];
    // A client that knows of a request waits for its end.
    if (ends && request.wasTold) networkEvents.emit(tab, event);
  } else if (url !== undefined && (!isDocument || isAddressOpen(tab.session, url))) {
    if (request.held.length === 0) request.wasTold = true;
    // The request's first event goes before the extra information that overtook it.
    request.held[request.wasTold || isDocument ? 'push' : 'unshift'](event);
    release(tab, request);
  } else if (url !== undefined && ends) {
    request.held = [...request.held.filter(isStart).map((start) => withoutAddress(tab, start)), event];
    release(tab, request);
  } else if (request.held.length < MAX_HELD) {
    request.held.push(event);
  }
}

/** @param {NetworkEvent} event */
function isStart({ method, params }) {
  return method === 'Network.requestWillBeSent' && !params.redirectResponse;
}

/**
 * What is left of a navigation that never reached an approved site.
 * @param {Tab} tab
 * @param {NetworkEvent} start
 */
function withoutAddress(tab, start) {
  const { url, method, initialPriority, referrerPolicy } = start.params.request;
  const request = { url: tellableUrl(tab.session, url), method, headers: {}, initialPriority, referrerPolicy };
  return { ...start, params: { ...start.params, documentURL: request.url, request } };
}

for (const method of EVENTS) {
  if (!method.startsWith('Network.')) continue;
  onCdp(/** @type {any} */ (method), (tab, params, sessionId) => follow(tab, { method, params, sessionId }));
}
tabDetached.on((tab) => requestsByTab.delete(tab));

/**
 * Whether a client may have a paused request.
 * @param {Tab} tab
 * @param {Protocol.Fetch.RequestPausedEvent} paused
 * @param {string | undefined} sessionId
 */
export function admitPausedRequest(tab, paused, sessionId) {
  const { frameId, request, resourceType, networkId, responseStatusCode } = paused;
  // A worker's request carries the worker's id.
  if (!isSenderShown(tab, tab.frames.has(frameId) ? frameId : undefined, sessionId)) return false;
  if (!isAddressOpen(tab.session, request.url)) {
    // Answering for that site would run code in it, lift its CORS rules or read its response.
    const speaksForSite =
      resourceType === 'Document' || request.method === 'OPTIONS' || responseStatusCode !== undefined;
    return !speaksForSite && /^https?:/.test(request.url);
  }
  // The user has approved the site meanwhile, and clients act on a request only once they have both its events.
  const known = requestsByTab.get(tab)?.get(networkId ?? '');
  if (known?.url === request.url && !known.isHidden) release(tab, known);
  return true;
}

/** @type {Rule} */
function checkBody({ call, tab, params }) {
  const { url, isHidden, wasTold } = requestsByTab.get(tab)?.get(params.requestId) ?? {};
  if (!url || isHidden || !wasTold) throw new Failure('not_found', 'No resource with given identifier found');
  // A page can make the browser fetch another site with the user's cookies, though it cannot read the answer.
  return isAddressOpen(tab.session, url) ? undefined : admitUrl(call, url);
}

/** @type {Record<string, Rule>} */
export const networkRules = {
  'Network.getRequestPostData': checkBody,
  'Network.getResponseBody': checkBody,
  'Network.searchInResponseBody': checkBody,
  'Network.setBypassServiceWorker'({ tab, params }) {
    // What a service worker fetches is not held to the allowed domains.
    if (tab.session.allowedDomains) params.bypass = true;
  },
  'Fetch.continueRequest': ({ call, params: { url } }) => (url === undefined ? undefined : admitUrl(call, String(url))),
};
