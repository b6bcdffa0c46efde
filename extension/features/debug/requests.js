// Each tab's requests, put together from the Network domain's events.

import { Emitter } from '../../base/emitter.js';
import { floodCut, mayReadAnswer, onCdp, saveSessions, tabDetached } from '../../gate/index.js';
import { CappedList } from './capped-list.js';
import { cut, placeText } from './console-text.js';
import { hideStandIns } from './stand-ins.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../../gate/index.js' */

/** @typedef {Protocol.Network.Headers} Headers */
/** @typedef {{request: Headers[], response: Headers[]}} WireHeaders With cookies, for each hop that used the network. */

/**
 * One hop: a redirect starts another.
 * @typedef {object} Request
 * @property {string} id
 * @property {string} cdpId
 * @property {string | undefined} sessionId
 * @property {string} frameId
 * @property {string} page The top page's address at the time.
 * @property {string} frame Its own frame's address.
 * @property {string} url
 * @property {string} method
 * @property {string} type
 * @property {string} [initiator]
 * @property {Headers} headers
 * @property {boolean} hasBody
 * @property {string} [body]
 * @property {number} wallTime In milliseconds since the epoch.
 * @property {number} start In seconds of Chrome's own clock, like `end`.
 * @property {number} [end]
 * @property {Protocol.Network.Response} [response]
 * @property {boolean} [redirected]
 * @property {number} [bytes]
 * @property {string} [failure]
 * @property {WireHeaders} wire
 * @property {number} wireIndex
 */

const LIMITS = { count: 1000, size: 8_000_000 };
const MAX_URL = 8000;
/** Headers may come before their request does, or belong to one that is never kept. */
const MAX_EARLY_HEADERS = 200;
/** Ids are reserved in blocks, so that none is given twice after the worker restarts. */
const ID_BLOCK = 1000;

/** @type {Emitter<[Tab, Request]>} */
export const requestStarted = new Emitter();
/** @type {Emitter<[Tab, Request]>} */
export const requestEnded = new Emitter();

class RequestLog {
  /** @type {Map<string, Request>} The last hop of each. */
  byCdpId = new Map();
  /** @type {Map<string, WireHeaders>} */
  early = new Map();
  list = new CappedList(LIMITS, (/** @type {Request} */ request) => {
    if (this.byCdpId.get(request.cdpId) === request) this.byCdpId.delete(request.cdpId);
    this.dropped += 1;
  });
  dropped = 0;
  flooded = false;

  /** @param {number} lastId */
  constructor(lastId) {
    this.lastId = lastId;
    /** Requests up to this id were cleared from the listing. */
    this.clearedUntil = lastId;
  }

  get requests() {
    return this.list.items.filter(({ id }) => Number(id) > this.clearedUntil);
  }

  clear() {
    Object.assign(this, { clearedUntil: this.lastId, dropped: 0, flooded: false });
  }

  /** @param {string} cdpId */
  wireOf(cdpId) {
    const known = this.byCdpId.get(cdpId)?.wire ?? this.early.get(cdpId);
    if (known) return known;
    /** @type {WireHeaders} */
    const wire = { request: [], response: [] };
    if (this.early.set(cdpId, wire).size > MAX_EARLY_HEADERS) this.early.delete(this.early.keys().next().value ?? '');
    return wire;
  }
}

/** @type {WeakMap<Tab, RequestLog>} */
const logs = new WeakMap();

/** @param {Tab} tab */
export function requestsOf(tab) {
  const log = logs.get(tab) ?? new RequestLog(Number(tab.kept.reservedRequestIds ?? 0));
  logs.set(tab, log);
  return log;
}

/**
 * @param {Tab} tab
 * @param {string | undefined} cdpId
 */
export function requestByCdpId(tab, cdpId) {
  return logs.get(tab)?.byCdpId.get(cdpId ?? '');
}

/**
 * Whether the session may read the answer: its site is approved, or lets the page's scripts read it anyway.
 * @param {Tab} tab
 * @param {Request} request
 */
export function isAnswerOpen({ session }, { url, page, response, failure, wire, wireIndex }) {
  return mayReadAnswer(session, {
    url,
    page,
    sent: wire.request[wireIndex],
    received: failure ? {} : response?.headers,
  });
}

/** @param {Headers} headers */
export function sizeOfHeaders(headers) {
  return Object.entries(headers).reduce((sum, [name, value]) => sum + name.length + value.length, 0);
}

/**
 * @param {Tab} tab
 * @param {Omit<Request, 'id' | 'wire'>} facts
 */
function begin(tab, facts) {
  const log = requestsOf(tab);
  const request = { ...facts, id: String(++log.lastId), wire: log.wireOf(facts.cdpId) };
  if (log.lastId > Number(tab.kept.reservedRequestIds ?? 0)) {
    tab.kept.reservedRequestIds = log.lastId + ID_BLOCK - 1;
    saveSessions();
  }
  log.early.delete(facts.cdpId);
  log.byCdpId.set(facts.cdpId, request);
  log.list.add(request, request.url.length + sizeOfHeaders(request.headers) + (request.body?.length ?? 0));
  requestStarted.emit(tab, request);
}

/**
 * @param {Tab} tab
 * @param {Request} request
 * @param {Protocol.Network.Response} response
 */
function answer(tab, request, response) {
  request.response = { ...response, url: '', securityDetails: undefined };
  requestsOf(tab).list.grow(request, sizeOfHeaders(response.headers));
}

/**
 * @param {Tab} tab
 * @param {Request | undefined} request
 * @param {Partial<Request>} outcome
 */
function finish(tab, request, outcome) {
  if (request && request.end === undefined) requestEnded.emit(tab, Object.assign(request, outcome));
}

/** @param {Protocol.Network.Request} request */
function bodyOf({ postData, postDataEntries }) {
  // A file among the parts is not sent along, so the body must be asked for.
  return postDataEntries?.some(({ bytes }) => bytes === undefined) ? undefined : postData;
}

/**
 * @param {Tab} tab
 * @param {keyof WireHeaders} side
 * @param {{requestId: string, headers: Headers}} event
 */
function takeWireHeaders(tab, side, { requestId, headers }) {
  const log = requestsOf(tab);
  log.wireOf(requestId)[side].push(headers);
  const request = log.byCdpId.get(requestId);
  if (request) log.list.grow(request, sizeOfHeaders(headers));
}

/**
 * @param {Tab} tab
 * @param {string} failure
 */
function abandon(tab, failure) {
  for (const request of logs.get(tab)?.byCdpId.values() ?? []) finish(tab, request, { end: request.start, failure });
}

export function keepRequests() {
  onCdp('Network.requestWillBeSent', (tab, event, sessionId) => {
    const { requestId: cdpId, request, redirectResponse, timestamp, initiator } = event;
    const before = redirectResponse && requestByCdpId(tab, cdpId);
    if (redirectResponse && !before && event.type !== 'Document') return;
    const wireIndex = before
      ? before.wireIndex + Number(event.redirectHasExtraInfo)
      : redirectResponse
        ? Number.NaN
        : 0;
    if (before) {
      answer(tab, before, redirectResponse);
      if (!event.redirectHasExtraInfo) before.wireIndex = Number.NaN;
      finish(tab, before, { end: timestamp, redirected: true, bytes: redirectResponse.encodedDataLength });
      requestsOf(tab).byCdpId.delete(cdpId);
      // Where an unapproved site sends the browser is part of its answer.
      if (!isAnswerOpen(tab, before)) return;
    }
    // A preflight names no frame, only the request that it is for.
    const frameId = event.frameId ?? requestByCdpId(tab, initiator.requestId)?.frameId;
    const frame = frameId === tab.mainFrameId ? tab.mainFrame : tab.frame(frameId);
    if (!frame || !/^(https?|blob):/.test(request.url)) return;
    const isDocument = event.type === 'Document';
    hideStandIns(initiator.stack);
    const caller = initiator.stack?.callFrames[0] ?? (initiator.url ? initiator : undefined);
    const url = cut(request.url.replace(/^(\w+:\/\/)[^/]*@/, '$1'), MAX_URL);
    begin(tab, {
      cdpId,
      sessionId,
      frameId: frame.id,
      page: isDocument && !frame.parent ? url : cut(tab.mainFrame.url, MAX_URL),
      frame: isDocument ? url : cut(frame.url, MAX_URL),
      url,
      method: request.method,
      type: (event.type ?? 'Other').toLowerCase(),
      initiator: caller ? placeText(caller) : undefined,
      headers: request.headers,
      hasBody: !!request.hasPostData,
      body: bodyOf(request),
      wallTime: event.wallTime * 1000,
      start: timestamp,
      wireIndex,
    });
  });

  onCdp('Network.requestWillBeSentExtraInfo', (tab, event) => takeWireHeaders(tab, 'request', event));

  onCdp('Network.responseReceivedExtraInfo', (tab, event) => takeWireHeaders(tab, 'response', event));

  onCdp('Network.responseReceived', (tab, { requestId, response, type }) => {
    const request = requestByCdpId(tab, requestId);
    if (request) answer(tab, Object.assign(request, { type: type.toLowerCase() }), response);
  });

  // A cross-site frame's document starts in its parent's session and ends in its own, which has the body.
  onCdp('Network.loadingFinished', (tab, { requestId, timestamp, encodedDataLength }, sessionId) =>
    finish(tab, requestByCdpId(tab, requestId), { end: timestamp, bytes: encodedDataLength, sessionId }),
  );

  onCdp('Network.loadingFailed', (tab, { requestId, timestamp, errorText, blockedReason, corsErrorStatus }) => {
    const request = requestByCdpId(tab, requestId);
    const reason = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason;
    // Chrome calls an answer with no body aborted.
    const isEmpty = errorText === 'net::ERR_ABORTED' && request?.response?.status === 204;
    const failure = isEmpty ? undefined : [errorText, reason && `(${reason})`].filter(Boolean).join(' ');
    finish(tab, request, { end: timestamp, failure });
  });

  tabDetached.on((tab) => abandon(tab, 'not followed to its end'));

  floodCut.on((tab, domain) => {
    if (domain === 'Network') requestsOf(tab).flooded = true;
  });
}
