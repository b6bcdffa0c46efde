// One client's Fetch domain on one target. It can answer only the requests that were handed to it.

import { Failure, ignore } from '../../base/failure.js';
import { intercept, PRIORITY } from '../../browser/interception.js';
import { REDACTED, redactCredentials } from '../../policy/credentials.js';
import { hasCredentials } from '../credentials.js';
import { isAddressOpen, tellableUrl } from '../grants.js';
import { rawOf } from '../handles.js';
import { isSenderShown, knownRequest, release } from '../network-events.js';
import { isPaused } from '../pause.js';
import { notApproved } from './scope.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../../browser/tab.js' */
/** @import { TabHandle } from '../handles.js' */
/** @import { Command } from './scope.js' */

const MAX_PATTERNS = 100;
const MAX_PAUSED = 10_000;
const PATTERN_FIELDS = {
  urlPattern: /^.{0,2000}$/s,
  requestStage: /^(Request|Response)$/,
  resourceType: /^(Document|Stylesheet|Image|Media|Font|Script|XHR|Fetch|EventSource|CSPViolationReport|Ping|Other)$/,
};

/**
 * Chrome refuses a whole set of patterns for one bad one, and the gate's are in the same set.
 * @param {any} patterns
 * @returns {Protocol.Fetch.RequestPattern[]}
 */
function checkPatterns(patterns) {
  const fields = Object.entries(PATTERN_FIELDS);
  const isValid = (/** @type {any} */ pattern) =>
    pattern?.constructor === Object &&
    fields.every(([key, form]) => !(key in pattern) || (typeof pattern[key] === 'string' && form.test(pattern[key])));
  if (!Array.isArray(patterns) || patterns.length > MAX_PATTERNS || !patterns.every(isValid)) {
    throw new Failure('bad_usage', `Fetch.enable takes up to ${MAX_PATTERNS} valid patterns.`);
  }
  return patterns;
}

/**
 * A client that passes on the headers that it was shown means the real ones.
 * @param {any} headers
 * @param {[string, string][]} real
 */
function restore(headers, real) {
  if (!Array.isArray(headers)) return headers;
  return headers.flatMap((header) => {
    if (header?.value !== REDACTED) return [header];
    const index = real.findIndex(([name]) => name.toLowerCase() === String(header.name).toLowerCase());
    return index < 0 ? [] : [{ name: header.name, value: real.splice(index, 1)[0][1] }];
  });
}

/**
 * Whether a client may have a paused request.
 * @param {Tab} tab
 * @param {Protocol.Fetch.RequestPausedEvent} paused
 * @param {string | undefined} sessionId
 */
function admitPausedRequest(tab, paused, sessionId) {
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
  const known = knownRequest(tab, networkId);
  if (known?.url === request.url && !known.isHidden) release(tab, known);
  return true;
}

export class Interception {
  /** @type {Map<string, Protocol.Fetch.RequestPausedEvent & {authChallenge?: unknown}>} */
  #paused = new Map();
  /** @type {(() => unknown) | undefined} */
  #remove;

  /**
   * @param {TabHandle} tab
   * @param {string | undefined} sessionId
   * @param {(method: string, params: object) => boolean} deliver False where nobody listens.
   */
  constructor(tab, sessionId, deliver) {
    this.tab = rawOf(tab);
    this.sessionId = sessionId;
    this.deliver = deliver;
  }

  /** @param {{patterns?: unknown, handleAuthRequests?: boolean}} params */
  enable({ patterns = [{}], handleAuthRequests }) {
    const remove = intercept(this.tab, {
      priority: PRIORITY.client,
      patterns: checkPatterns(patterns),
      handle: (event, sessionId) => this.#offer('Fetch.requestPaused', event, sessionId),
      handleAuth: handleAuthRequests ? (event, id) => this.#offer('Fetch.authRequired', event, id) : undefined,
    });
    this.#remove?.();
    this.#remove = remove;
    return remove.ready;
  }

  /**
   * @param {string} method
   * @param {Protocol.Fetch.RequestPausedEvent} event
   * @param {string | undefined} sessionId
   */
  #offer(method, event, sessionId) {
    const { tab } = this;
    if (sessionId !== this.sessionId || this.#paused.size >= MAX_PAUSED || isPaused(tab.session)) return false;
    if (!admitPausedRequest(tab, event, sessionId)) return false;
    const isGranted = (/** @type {string} */ url) => hasCredentials(tab.session, url);
    if (!this.deliver(method, redactCredentials(isGranted, event, event.request.url))) return false;
    this.#paused.set(event.requestId, event);
    return true;
  }

  /**
   * Checks a command about a paused request, and puts back into it what was redacted.
   * @param {Command} command
   */
  admitAnswer({ method, params }) {
    const paused = this.#paused.get(params.requestId);
    if (!paused) throw new Failure('not_found', 'Invalid InterceptionId.');
    const { url, headers } = paused.request;
    const setsCookie = /set-cookie/i.test(JSON.stringify(params.responseHeaders ?? '')) || params.binaryResponseHeaders;
    const rewrites = ['method', 'postData', 'headers', 'interceptResponse'].some((key) => params[key]);
    if (!isAddressOpen(this.tab.session, url) && (setsCookie || rewrites)) {
      this.tab.note(`a CDP client could not change a request to ${tellableUrl(this.tab.session, url)}: not approved`);
      // Clients ignore this error and would wait for ever. A request that only lacks new headers can go as it was.
      if (params.headers && !params.url && !params.method && !params.postData) this.#letGo(params.requestId);
      else this.fail(params.requestId);
      throw notApproved('The request is to');
    }
    const staysOnSite = params.url === undefined || URL.parse(params.url)?.origin === URL.parse(url)?.origin;
    params.headers &&= restore(params.headers, staysOnSite ? Object.entries(headers) : []);
    const received = paused.responseHeaders ?? [];
    params.responseHeaders &&= restore(
      params.responseHeaders,
      received.map(({ name, value }) => [name, value]),
    );
    /** Call it once Chrome has taken the answer. */
    return () => {
      const isCurrent = this.#paused.get(params.requestId) === paused;
      if (isCurrent && method !== 'Fetch.getResponseBody') this.#paused.delete(params.requestId);
    };
  }

  /** @param {string} requestId */
  fail(requestId) {
    if (!this.#paused.delete(requestId)) return;
    this.tab.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }, this.sessionId).catch(ignore);
  }

  /** @param {string} requestId */
  #letGo(requestId) {
    const { tab, sessionId } = this;
    const authChallengeResponse = /** @type {const} */ ({ response: 'CancelAuth' });
    const sent = this.#paused.get(requestId)?.authChallenge
      ? tab.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }, sessionId)
      : tab.send('Fetch.continueRequest', { requestId }, sessionId);
    sent.catch(ignore);
    this.#paused.delete(requestId);
  }

  disable() {
    for (const requestId of [...this.#paused.keys()]) this.#letGo(requestId);
    this.#remove?.();
    this.#remove = undefined;
  }
}
