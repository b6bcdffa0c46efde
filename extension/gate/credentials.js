// Cookies and sign-in headers, which need a grant of their own, and logs, which outlast a grant.

import { Failure } from '../base/failure.js';
import { quote } from '../base/text.js';
import { corsLetsPageRead, REDACTED } from '../policy/credentials.js';
import { cookieReaches, hostOf } from '../policy/hosts.js';
import { admitAccess } from './admit.js';
import { requireLevelToAct } from './confirm.js';
import { hasGrant, isUrlOpen } from './grants.js';
import { rawOf } from './handles.js';
import { admitUrl, requireGrant } from './questions.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Session } from '../browser/sessions.js' */
/** @import { Commands } from '../browser/tab.js' */
/** @import { Call } from './calls.js' */

/**
 * @param {Call} call
 * @param {string} url
 */
export async function askForCredentials(call, url) {
  await requireGrant(call, 'credentials', url);
}

/**
 * @param {Session} session
 * @param {string} url
 */
export function hasCredentials(session, url) {
  return hasGrant(session, 'credentials', url);
}

/**
 * What these sites get as a top page, on any path. Asking Chrome by URL would give one path's only.
 * @param {Call} call
 * @param {string[]} urls
 * @param {boolean} [redact] Without their values they need no grant.
 */
export async function readCookies(call, urls, redact) {
  for (const url of urls) await requireGrant(call, redact ? 'site' : 'credentials', url);
  const hosts = urls.map((url) => new URL(url).hostname);
  const { cookies } = await rawOf(call.tab).send('Network.getAllCookies');
  /** @type {(cookie: Protocol.Network.Cookie, host: string) => boolean} */
  const isFor = ({ domain, partitionKey }, host) =>
    cookieReaches(domain, host) && (!partitionKey || cookieReaches(`.${hostOf(partitionKey.topLevelSite)}`, host));
  const own = cookies.filter((cookie) => hosts.some((host) => isFor(cookie, host)));
  return redact ? own.map((cookie) => ({ ...cookie, value: REDACTED })) : own;
}

/**
 * @template {'Network.setCookie' | 'Network.deleteCookies'} Method
 * @param {Call} call
 * @param {string} url Of a site that gets the cookie.
 * @param {Method} method
 * @param {Commands[Method]['paramsType'][0] & {domain: string, url?: undefined}} cookie
 */
export async function changeCookie(call, url, method, cookie) {
  const { hostname } = new URL(url);
  if (!cookieReaches(cookie.domain, hostname)) {
    const message = `A cookie for ${quote(cookie.domain)} would not go to ${hostname}.`;
    throw new Failure('out_of_scope', message, 'Name its site with --url.');
  }
  admitAccess(call, 'act');
  await admitUrl(call, url);
  requireLevelToAct(call.session, url);
  await requireGrant(call, 'credentials', url);
  return rawOf(call.tab).send(method, cookie);
}

/**
 * Whether the session may read an answer: its site is approved, or lets the page's scripts read it anyway.
 * @param {Session} session
 * @param {{url: string, page: string, sent?: Record<string, string>, received?: Record<string, string>}} exchange
 */
export function mayReadAnswer(session, { url, page, sent, received }) {
  return !hostOf(url) || isUrlOpen(session, url) || corsLetsPageRead(page, sent, received);
}

/**
 * What frames logged, less that of the sites which the user has taken back since.
 * @template {{page: string, frame?: string}} Item
 * @param {Session} session
 * @param {Item[]} logged
 */
export function stillOpen(session, logged) {
  return logged.filter(
    ({ page, frame = '' }) => isUrlOpen(session, page) && (!hostOf(frame) || isUrlOpen(session, frame)),
  );
}
