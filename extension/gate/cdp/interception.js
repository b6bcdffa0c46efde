// One client's Fetch domain on one target. It can answer only the requests that were handed to it.

import { asFailure, CdpFailure, Failure, ignore } from '../../base/failure.js';
import { matchesWildcard } from '../../base/glob.js';
import { intercept, PRIORITY } from '../../browser/interception.js';
import { REDACTED, redactCredentials } from '../../policy/credentials.js';
import { hasCredentials } from '../credentials.js';
import { isAddressOpen, refusalOf, tellableUrl } from '../grants.js';
import { rawOf } from '../handles.js';
import { isSenderShown, knownRequest, release, requestFor } from '../network-events.js';
import { isPaused } from '../pause.js';
import { answerPreflight, checkWithServer, isPreflight, SANDBOX } from './mocks.js';
import { notApproved } from './scope.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Done, Tab } from '../../browser/tab.js' */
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

/** @type {WeakMap<Tab, Map<Interception, Protocol.Fetch.RequestPattern[]>>} */
const pagePatterns = new WeakMap();

/**
 * Whether a client's routes would get the request for this page, although its site is not approved.
 * @param {Tab} tab
 * @param {string} url
 */
export function mayBeMocked(tab, url) {
  const patterns = [...(pagePatterns.get(tab)?.values() ?? [])].flat();
  const isOpen = isAddressOpen(tab.session, url);
  return (
    !isOpen && !refusalOf(tab.session, url) && patterns.some(({ urlPattern = '*' }) => matchesWildcard(urlPattern, url))
  );
}

export class Interception {
  /**
   * The pages of unapproved sites that the client may mock. Each is told whether it did, or left it to the gate.
   * @type {Map<string, (isAnswered: boolean) => void>}
   */
  #mockable = new Map();
  /** The one of those that it last left to the gate, which then hands it on. */
  #passed = '';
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

  /**
   * Carries out a command of the Fetch domain that has passed the gate.
   * @param {Command} command
   * @param {(done: Done) => void} send Sends it on to Chrome.
   * @param {Done} done
   */
  run(command, send, done) {
    const { method, params } = command;
    if (method === 'Fetch.enable') {
      return void this.#enable(params).then(
        () => done(undefined, {}),
        (error) => done(asFailure(error)),
      );
    }
    if (method === 'Fetch.disable') this.disable();
    const isPlain = method === 'Fetch.continueRequest' && !params.url && !params.method && !params.postData;
    if (method === 'Fetch.disable' || (isPlain && this.#takeOver(params.requestId))) return done(undefined, {});
    const answered = this.#admitAnswer(command);
    send((failure, result) => {
      if (!failure) answered();
      // A client would wait for ever for a request whose answer the gate refused.
      else if (method === 'Fetch.continueRequest' && !(failure instanceof CdpFailure)) this.fail(params.requestId);
      done(failure, result);
    });
  }

  /** @param {{patterns?: unknown, handleAuthRequests?: boolean}} params */
  #enable({ patterns = [{}], handleAuthRequests }) {
    const { tab } = this;
    const checked = checkPatterns(patterns);
    const ofPages = checked
      .filter(
        ({ resourceType = 'Document', requestStage = 'Request' }) =>
          resourceType === 'Document' && requestStage === 'Request',
      )
      .map((pattern) => ({ ...pattern, resourceType: /** @type {const} */ ('Document') }));
    if (!this.sessionId) pagePatterns.set(tab, (pagePatterns.get(tab) ?? new Map()).set(this, ofPages));
    const removers = [
      intercept(tab, {
        priority: PRIORITY.mocks,
        patterns: ofPages,
        handle: (...paused) => this.#offerPage(...paused),
      }),
      intercept(tab, {
        priority: PRIORITY.client,
        patterns: checked,
        handle: (event, sessionId) => this.#offer('Fetch.requestPaused', event, sessionId),
        handleAuth: handleAuthRequests ? (event, id) => !!this.#offer('Fetch.authRequired', event, id) : undefined,
      }),
    ];
    this.#remove?.();
    this.#remove = () => removers.map((remove) => remove());
    return Promise.all(removers.map(({ ready }) => ready));
  }

  /**
   * Before the gate would hold it. A redirect's address is not the client's to know.
   * @param {Protocol.Fetch.RequestPausedEvent} event
   * @param {string | undefined} sessionId
   */
  #offerPage(event, sessionId) {
    const { tab } = this;
    const { requestId, networkId = '', frameId, request, redirectedRequestId } = event;
    const isOwn =
      !sessionId && !this.sessionId && frameId === tab.mainFrameId && isSenderShown(tab, frameId, undefined);
    if (!isOwn || redirectedRequestId || request.url === tab.detourUrl || !mayBeMocked(tab, request.url)) return false;
    const known = Object.assign(requestFor(tab, networkId), { mockable: request.url });
    if (known.url === request.url && !known.isHidden) release(tab, known);
    if (isPaused(tab.session) || !this.#deliver('Fetch.requestPaused', event)) return false;
    return new Promise((resolve) => this.#mockable.set(requestId, resolve));
  }

  /**
   * Hands such a page on to the gate, which asks the user.
   * @param {string} requestId
   * @returns {boolean} False for any other request.
   */
  #leaveToGate(requestId) {
    const settle = this.#mockable.get(requestId);
    if (!settle) return false;
    // What becomes of it now is told only as for any unapproved site.
    requestFor(this.tab, this.#paused.get(requestId)?.networkId ?? '').mockable = undefined;
    this.#passed = requestId;
    this.#mockable.delete(requestId);
    this.#paused.delete(requestId);
    settle(false);
    return true;
  }

  /**
   * Takes a request that is to leave, where the gate has more to do for it than to continue it.
   * @param {string} requestId
   */
  #takeOver(requestId) {
    const paused = this.#paused.get(requestId);
    const isSentRound = !!paused && checkWithServer(this.tab, paused, this.sessionId);
    return isSentRound ? this.#paused.delete(requestId) : this.#leaveToGate(requestId);
  }

  /**
   * @param {string} method
   * @param {Protocol.Fetch.RequestPausedEvent} event
   */
  #deliver(method, event) {
    const isGranted = (/** @type {string} */ url) => hasCredentials(this.tab.session, url);
    if (!this.deliver(method, redactCredentials(isGranted, event, event.request.url))) return false;
    this.#paused.set(event.requestId, event);
    return true;
  }

  /**
   * @param {string} method
   * @param {Protocol.Fetch.RequestPausedEvent} event
   * @param {string | undefined} sessionId
   */
  #offer(method, event, sessionId) {
    const { tab } = this;
    if (sessionId !== this.sessionId || this.#paused.size >= MAX_PAUSED || isPaused(tab.session)) return false;
    const isRequest = method === 'Fetch.requestPaused' && event.responseStatusCode === undefined;
    if (isRequest && event.requestId === this.#passed) return false;
    if (isRequest && isPreflight(event) && !isAddressOpen(tab.session, event.request.url)) {
      return isSenderShown(tab, undefined, sessionId) || isSenderShown(tab, event.frameId, sessionId)
        ? answerPreflight(tab, event, sessionId)
        : false;
    }
    return admitPausedRequest(tab, event, sessionId) && this.#deliver(method, event);
  }

  /**
   * Checks a command about a paused request, and puts back into it what was redacted.
   * @param {Command} command
   */
  #admitAnswer({ method, params }) {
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
    const settle = this.#mockable.get(params.requestId);
    if (settle && method === 'Fetch.fulfillRequest') {
      // Other headers would speak for the site; a redirect would keep this document's id for a real page.
      params.responseHeaders = [
        ...(params.responseHeaders ?? []).filter((/** @type {any} */ each) =>
          /^content-(type|language)$/i.test(each?.name),
        ),
        SANDBOX,
      ];
      this.tab.mocks.add(paused.networkId ?? '');
    }
    /** Call it once Chrome has taken the answer. */
    return () => {
      if (this.#mockable.delete(params.requestId)) settle?.(true);
      const isCurrent = this.#paused.get(params.requestId) === paused;
      if (isCurrent && method !== 'Fetch.getResponseBody') this.#paused.delete(params.requestId);
    };
  }

  /** @param {string} requestId */
  fail(requestId) {
    if (!this.#paused.delete(requestId)) return;
    this.#mockable.get(requestId)?.(true);
    this.#mockable.delete(requestId);
    this.tab.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }, this.sessionId).catch(ignore);
  }

  /** @param {string} requestId */
  #letGo(requestId) {
    if (this.#takeOver(requestId)) return;
    const { tab, sessionId } = this;
    const authChallengeResponse = /** @type {const} */ ({ response: 'CancelAuth' });
    const sent = this.#paused.get(requestId)?.authChallenge
      ? tab.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }, sessionId)
      : tab.send('Fetch.continueRequest', { requestId }, sessionId);
    sent.catch(ignore);
    this.#paused.delete(requestId);
  }

  disable() {
    pagePatterns.get(this.tab)?.delete(this);
    for (const requestId of [...this.#paused.keys()]) this.#letGo(requestId);
    this.#remove?.();
    this.#remove = undefined;
  }
}
