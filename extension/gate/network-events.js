// Which of a tab's requests its session is told of.

import { Emitter } from '../base/emitter.js';
import { EVENTS } from '../policy/cdp-methods.js';
import { holdsHiddenFrame, isShown, isWorkerShown } from './frames.js';
import { isAddressOpen, tellableUrl } from './grants.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../browser/tab.js' */

/** @typedef {{method: string, params: any, sessionId: string | undefined}} NetworkEvent */

/**
 * @typedef {object} KnownRequest
 * @property {string} [url] Unknown at first: extra information can come before the request that it is about.
 * @property {string} [frameId]
 * @property {boolean} [isDocument]
 * @property {boolean} [isHidden]
 * @property {boolean} [wasTold]
 * @property {string} [peer]
 * @property {string} [preflightOf] The request that it asks leave for.
 * @property {string} [mockable] The address at which it was offered to a client, though that is not approved.
 * @property {NetworkEvent[]} held Until it is known whose request it is, or until the user approves its site.
 */

const MAX_REQUESTS = 5000;
const MAX_HELD = 16;

/** @type {WeakMap<Tab, Map<string, KnownRequest>>} */
const requestsByTab = new WeakMap();

/**
 * By an event's parameters, the address that its bare headers were exchanged with, where that is certain.
 * @type {WeakMap<object, string | undefined>}
 */
export const peers = new WeakMap();

/**
 * The events that may be told. Their credentials are still in them.
 * @type {Emitter<[Tab, NetworkEvent]>}
 */
export const networkEvents = new Emitter();

/**
 * @param {Tab} tab
 * @param {string} requestId
 */
export function requestFor(tab, requestId) {
  const requests = requestsByTab.get(tab) ?? new Map();
  requestsByTab.set(tab, requests);
  /** @type {KnownRequest} */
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
export function isSenderShown(tab, frameId, sessionId) {
  if (tab.workers.has(sessionId ?? '')) return isWorkerShown(tab, sessionId);
  if (!isShown(tab.rootOf(sessionId))) return false;
  return frameId ? isShown(tab.frames.get(frameId)) : !holdsHiddenFrame(tab, sessionId);
}

/**
 * @param {Tab} tab
 * @param {KnownRequest} request
 */
export function release(tab, request) {
  request.wasTold = true;
  for (const event of request.held.splice(0)) networkEvents.emit(tab, event);
}

/**
 * @param {Tab} tab
 * @param {NetworkEvent} event
 */
export function followRequest(tab, event) {
  const { method, params, sessionId } = event;
  if (!EVENTS.has(method)) return;
  const request = requestFor(tab, params.requestId);
  if (method === 'Network.requestWillBeSent' || method === 'Network.webSocketCreated') {
    const url = params.request?.url ?? params.url.replace(/^ws/, 'http');
    // A worker's request may carry the worker's id.
    const isWorkers = [...tab.workers.values()].some(({ info }) => info.targetId === params.frameId);
    const frameId = isWorkers ? undefined : params.frameId;
    const preflightOf = params.initiator?.type === 'preflight' ? params.initiator.requestId : undefined;
    Object.assign(request, { url, frameId, isDocument: params.type === 'Document', preflightOf });
    const isOurs = url.startsWith('chrome-extension:') || url === tab.detourUrl;
    request.isHidden ||= isOurs || !isSenderShown(tab, frameId, sessionId);
  } else if (method === 'Network.requestWillBeSentExtraInfo') {
    // After a redirect only the headers themselves tell which hop they belong to.
    const { ':authority': authority, ':scheme': scheme, Host: host = authority } = params.headers;
    request.peer = host && `${scheme ?? (request.url?.startsWith('https') ? 'https' : 'http')}://${host}/`;
  }
  peers.set(params, method.endsWith('ExtraInfo') ? request.peer : request.url);
  const ends = method === 'Network.loadingFailed' || method === 'Network.loadingFinished';
  const { url, frameId, isDocument, isHidden } = request;
  if (isHidden || (frameId && !isShown(tab.frames.get(frameId)))) {
    request.held = [];
    // A client that knows of a request waits for its end.
    if (ends && request.wasTold) networkEvents.emit(tab, event);
  } else if (url !== undefined && (!isDocument || isAddressOpen(tab.session, url) || url === request.mockable)) {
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

/** @param {Tab} tab */
export function forgetRequests(tab) {
  requestsByTab.delete(tab);
}

/**
 * @param {Tab} tab
 * @param {string | undefined} requestId
 */
export function knownRequest(tab, requestId) {
  return requestsByTab.get(tab)?.get(requestId ?? '');
}
