// A request as an agent may see it: credentials redacted, named secrets masked, unapproved sites' answers withheld.

import { fromBase64 } from '../../base/base64.js';
import { ignore } from '../../base/failure.js';
import { holdsSecret, mayScript } from '../../gate/index.js';
import { isCredentialHeader, REDACTED } from '../../policy/credentials.js';
import { maskNamedFields } from '../../policy/secrets.js';
import { isAnswerOpen } from './requests.js';

/** @import { Tab } from '../../gate/index.js' */
/** @import { Headers, Request } from './requests.js' */

/** @typedef {{text: string, base64: boolean} | {missing: string}} Body */

const TEXTUAL = /^text\/|json|xml|javascript|ecmascript|urlencoded|graphql/i;

/**
 * @param {Headers} headers
 * @param {boolean} withCredentials
 */
function headerList(headers, withCredentials) {
  // CDP joins the values of a repeated header with newlines.
  return Object.entries(headers).flatMap(([name, values]) =>
    values.split('\n').map((value) => ({
      name,
      value: isCredentialHeader(name) && !withCredentials ? REDACTED : maskIfAddress(name, value),
    })),
  );
}

/**
 * @param {string} name
 * @param {string} value
 */
function maskIfAddress(name, value) {
  return /^(referer|location|:path)$/i.test(name) ? maskNamedFields(value) : value;
}

/**
 * @param {Request} request
 */
export function summaryOf({ id, method, url, type, response, failure, bytes, start, end, wallTime }) {
  return {
    requestId: id,
    method,
    url: maskNamedFields(url),
    resourceType: type,
    status: response?.status,
    mimeType: response?.mimeType,
    failure,
    bytes,
    durationMs: end === undefined ? undefined : Math.max(0, Math.round((end - start) * 1000)),
    timestamp: wallTime,
  };
}

/**
 * @param {Tab} tab
 * @param {Request} request
 * @param {boolean} withCredentials
 */
export function headersOf(tab, request, withCredentials) {
  const { wire, wireIndex, headers, response } = request;
  const answered = isAnswerOpen(tab, request) ? (wire.response[wireIndex] ?? response?.headers) : undefined;
  return {
    requestHeaders: headerList(wire.request[wireIndex] ?? headers, withCredentials),
    responseHeaders: headerList(answered ?? {}, withCredentials),
  };
}

export const WITHHELD = { missing: 'the user has not approved its site' };
const NEEDS_SCRIPTS = { missing: 'bodies need the grant for scripts: `request REASON --site SITE --scripts`' };
const GONE = { missing: 'Chrome no longer has it, or never kept it' };

/**
 * They hold tokens, as stored values do.
 * @param {Tab} tab
 * @param {Request} request
 */
function mayReadBodies({ session }, { page, frame, url, type }) {
  return mayScript(session, type === 'Document' ? url : frame?.startsWith('http') ? frame : page);
}

/**
 * @param {Tab} tab
 * @param {Request} request
 * @returns {Promise<Body | undefined>} Not yet masked.
 */
export async function requestBodyOf(tab, request) {
  const { hasBody, body, cdpId, sessionId } = request;
  if ((hasBody || body !== undefined) && !mayReadBodies(tab, request)) return NEEDS_SCRIPTS;
  if (body !== undefined) return { text: body, base64: false };
  if (!hasBody) return undefined;
  const sent = await tab.send('Network.getRequestPostData', { requestId: cdpId }, sessionId).catch(ignore);
  if (!sent) return GONE;
  // A form with a file in it has text fields too, which must be text to be masked.
  return { text: sent.base64Encoded ? decodeText(sent.postData) : sent.postData, base64: false };
}

/** @param {string} base64 */
function decodeText(base64) {
  return new TextDecoder().decode(fromBase64(base64));
}

/**
 * @param {Tab} tab
 * @param {Request} request
 * @returns {Promise<Body | undefined>} Not yet masked.
 */
export async function responseBodyOf(tab, request) {
  const { response, redirected, end, cdpId, sessionId, method } = request;
  if (!response || redirected || response.status === 204 || method === 'HEAD') return undefined;
  if (!isAnswerOpen(tab, request)) return WITHHELD;
  if (!mayReadBodies(tab, request)) return NEEDS_SCRIPTS;
  if (end === undefined) return { missing: 'it is still loading' };
  const got = await tab.send('Network.getResponseBody', { requestId: cdpId }, sessionId).catch(ignore);
  if (!got) return GONE;
  if (got.base64Encoded && TEXTUAL.test(response.mimeType)) return { text: decodeText(got.body), base64: false };
  return { text: got.body, base64: got.base64Encoded };
}

/**
 * @param {Tab} tab
 * @param {Body | undefined} body
 * @param {(text: string) => string} [mask]
 * @returns {Body | undefined}
 */
export function shownBody({ session }, body, mask = (text) => text) {
  if (!body || 'missing' in body) return body;
  if (!body.base64) return { text: mask(body.text).toWellFormed(), base64: false };
  return holdsSecret(session, atob(body.text)) ? { missing: 'it holds the value of a secret field' } : body;
}
