// Collects a tab's requests with their bodies, and writes them as HAR 1.2 entries.
// http://www.softwareishard.com/blog/har-12-spec/

import { Failure } from '../../base/failure.js';
import { askForCredentials, hasCredentials, stillOpen } from '../../gate/index.js';
import { REDACTED } from '../../policy/credentials.js';
import { maskNamedFields } from '../../policy/secrets.js';
import { enterAnyTab } from '../navigation/load.js';
import { askBriefly } from './ask-briefly.js';
import { CappedList } from './capped-list.js';
import { headersOf, requestBodyOf, responseBodyOf, shownBody, summaryOf, WITHHELD } from './request-view.js';
import { isAnswerOpen, requestEnded, requestStarted, sizeOfHeaders } from './requests.js';
import { stayAttached } from './stay-attached.js';

/** @import { Call, Streaming, Tab } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */
/** @import { Body } from './request-view.js' */
/** @import { Request } from './requests.js' */

/** @typedef {{request: Request, sent?: Body, received?: Body}} Entry */

const LIMITS = { count: 5000, size: 20_000_000 };
const MAX_BODY = 2_000_000;
const MAX_ALL_BODIES = 40_000_000;

class Har {
  dropped = 0;
  entries = new CappedList(LIMITS, (/** @type {Entry} */ _) => this.dropped++);
  /** @type {WeakMap<Request, Entry>} */
  byRequest = new WeakMap();
  /** @type {Set<Promise<unknown>>} */
  reading = new Set();
  bodyBytes = 0;

  /**
   * @param {Body | undefined} body
   * @returns {Body | undefined}
   */
  keep(body) {
    if (!body || 'missing' in body) return body;
    const { length } = body.text;
    if (length > MAX_BODY || this.bodyBytes + length > MAX_ALL_BODIES) return { missing: 'it is over the size limit' };
    this.bodyBytes += length;
    return body;
  }
}

/** @type {WeakMap<Tab, Har>} */
const hars = new WeakMap();

/** @param {Request} request */
function timingsOf({ response, start, end = start }) {
  const total = Math.max(0, (end - start) * 1000);
  const timing = response?.timing;
  if (!timing) return { blocked: -1, dns: -1, connect: -1, ssl: -1, send: 0, wait: total, receive: 0 };
  const span = (/** @type {number} */ from, /** @type {number} */ to) => (from < 0 ? -1 : Math.max(0, to - from));
  const queued = Math.max(0, (timing.requestTime - start) * 1000);
  const firstStep = [timing.dnsStart, timing.connectStart, timing.sendStart].find((moment) => moment >= 0) ?? 0;
  return {
    blocked: queued + firstStep,
    dns: span(timing.dnsStart, timing.dnsEnd),
    connect: span(timing.connectStart, timing.connectEnd),
    ssl: span(timing.sslStart, timing.sslEnd),
    send: Math.max(0, timing.sendEnd - timing.sendStart),
    wait: Math.max(0, timing.receiveHeadersEnd - Math.max(0, timing.sendEnd)),
    receive: Math.max(0, total - queued - timing.receiveHeadersEnd),
  };
}

/**
 * @param {{name: string, value: string}[]} headers
 * @param {string} wanted
 */
function valuesOf(headers, wanted) {
  return headers.filter(({ name }) => name.toLowerCase() === wanted).map(({ value }) => value);
}

/** @param {string[]} pairs */
function cookiesOf(pairs) {
  return pairs
    .filter((pair) => pair !== REDACTED)
    .map((pair) => ({ name: pair.split('=')[0].trim(), value: pair.slice(pair.indexOf('=') + 1) }));
}

/**
 * Chrome leaves some characters in a URL that RFC 3986 does not allow.
 * @param {string} url
 */
function strictUrl(url) {
  const escapeFrom = url.indexOf('/', url.indexOf('//') + 2);
  const illegal = /[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/giu;
  return url.slice(0, escapeFrom) + url.slice(escapeFrom).replace(illegal, encodeURIComponent);
}

/**
 * @param {Tab} tab
 * @param {Entry} entry
 * @param {boolean} withCredentials
 */
function harEntry(tab, { request, sent, received }, withCredentials) {
  const { url, method, resourceType, failure } = summaryOf(request);
  const { requestHeaders, responseHeaders } = headersOf(tab, request, withCredentials);
  const { response } = request;
  const httpVersion = response?.protocol?.toUpperCase() ?? '';
  const posted = shownBody(tab, sent, maskNamedFields);
  const content = received && !isAnswerOpen(tab, request) ? WITHHELD : shownBody(tab, received);
  const timings = timingsOf(request);
  const { ssl: _, ...steps } = timings;
  /** @param {Body} body */
  const textOf = (body) => ('text' in body ? { text: body.text } : { text: '', comment: `No body: ${body.missing}.` });
  /** @param {Body | undefined} body */
  const sizeOf = (body) =>
    body && 'text' in body ? (body.base64 ? atob(body.text).length : new Blob([body.text]).size) : 0;
  return {
    startedDateTime: new Date(request.wallTime).toISOString(),
    time: Object.values(steps).reduce((sum, step) => sum + Math.max(0, step), 0),
    request: {
      method,
      url: strictUrl(url),
      httpVersion,
      cookies: cookiesOf(valuesOf(requestHeaders, 'cookie').flatMap((line) => line.split('; '))),
      headers: requestHeaders,
      queryString: [...(URL.parse(url)?.searchParams ?? [])].map(([name, value]) => ({ name, value })),
      postData: posted && { mimeType: valuesOf(requestHeaders, 'content-type')[0] ?? '', ...textOf(posted) },
      headersSize: -1,
      bodySize: sizeOf(sent),
    },
    response: {
      status: response?.status ?? 0,
      statusText: response?.statusText ?? '',
      httpVersion,
      cookies: cookiesOf(valuesOf(responseHeaders, 'set-cookie').map((line) => line.split(';')[0])),
      headers: responseHeaders,
      content: {
        size: sizeOf(received),
        mimeType: response?.mimeType || 'x-unknown',
        ...(content && textOf(content)),
        encoding: content && 'base64' in content && content.base64 ? 'base64' : undefined,
      },
      redirectURL: valuesOf(responseHeaders, 'location')[0] ?? '',
      headersSize: -1,
      bodySize: -1,
      _transferSize: request.bytes,
      _error: failure,
    },
    cache: {},
    timings,
    _resourceType: resourceType,
  };
}

export function collectHars() {
  requestStarted.on((tab, request) => {
    const har = hars.get(tab);
    if (!har) return;
    const entry = { request };
    har.byRequest.set(request, entry);
    har.entries.add(entry, request.url.length + sizeOfHeaders(request.headers) + (request.body?.length ?? 0));
  });

  // Chrome forgets bodies when the page navigates, so they are read at once.
  requestEnded.on((tab, request) => {
    const har = hars.get(tab);
    const entry = har?.byRequest.get(request);
    if (!har || !entry) return;
    har.entries.grow(entry, sizeOfHeaders(request.response?.headers ?? {}));
    const read = Promise.all([requestBodyOf(tab, request), responseBodyOf(tab, request)]).then(([sent, received]) => {
      Object.assign(entry, { sent: har.keep(sent), received: har.keep(received) });
      har.reading.delete(read);
    });
    har.reading.add(read);
  });
}

/** @param {Tab} tab */
function runningHar(tab) {
  const har = hars.get(tab);
  if (har) return har;
  throw new Failure('bad_usage', 'This tab is not collecting a HAR.', 'Start with `network har start`.');
}

/** @param {Call} call */
export async function startHar(call) {
  const tab = await enterAnyTab(call);
  if (hars.has(tab)) {
    throw new Failure('bad_usage', 'This tab is already collecting a HAR.', 'Save it with `network har stop`.');
  }
  hars.set(tab, new Har());
  stayAttached(tab, 'har', () => hars.has(tab));
}

/**
 * @param {Streaming<'harRead'>} call
 * @param {Ops['harRead']['params']} params
 */
export async function readHar(call, { credentials }) {
  const { tab } = call;
  const har = runningHar(tab);
  if (credentials) await askForCredentials(call, tab.mainFrame.url);
  await askBriefly(tab, () => Promise.allSettled(har.reading));
  for (const entry of har.entries.items.filter(({ request }) => stillOpen(tab.session, [request]).length > 0)) {
    call.emit(harEntry(tab, entry, !!credentials && hasCredentials(tab.session, entry.request.url)));
  }
  return { dropped: har.dropped };
}

/** @param {Call} call */
export function discardHar({ tab }) {
  hars.delete(tab);
}
