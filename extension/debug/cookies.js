// The cookies of one site at a time, in the shape of Playwright's storage state.

import { Failure } from '../failure.js';
import { quote } from '../text.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * @typedef {object} Cookie
 * @property {string} name
 * @property {string} value
 * @property {string} domain With a leading dot where subdomains get it too.
 * @property {string} path
 * @property {number} expires In seconds since the epoch; -1 for the browser's session.
 * @property {boolean} httpOnly
 * @property {boolean} secure
 * @property {Protocol.Network.CookieSameSite | null} [sameSite]
 * @property {string | null} [partitionKey]
 */

/**
 * Whether a cookie of this domain goes to the host.
 * @param {string} domain
 * @param {string} host
 */
export function reaches(domain, host) {
  return domain.startsWith('.') ? `.${host}`.endsWith(domain) : domain === host;
}

/**
 * What the host gets as a top page, on any path. Asking by URL would give one path's only.
 * @param {Tab} tab
 * @param {string[]} hosts
 */
export async function cookiesOf(tab, hosts) {
  const { cookies } = await tab.send('Network.getAllCookies');
  /** @type {(cookie: Protocol.Network.Cookie, host: string) => boolean} */
  const isFor = ({ domain, partitionKey }, host) =>
    reaches(domain, host) && (!partitionKey || reaches(`.${URL.parse(partitionKey.topLevelSite)?.hostname}`, host));
  return cookies
    .filter((cookie) => hosts.some((host) => isFor(cookie, host)))
    .sort((first, second) => first.name.localeCompare(second.name));
}

/**
 * @param {Protocol.Network.Cookie} cookie
 * @returns {Cookie}
 */
export function portable({ name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax', partitionKey }) {
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey: partitionKey?.topLevelSite };
}

/**
 * @param {Tab} tab
 * @param {Cookie} cookie
 */
export async function setCookie(tab, cookie) {
  const { name, value, domain, path, httpOnly, secure } = cookie;
  const request = {
    ...{ name, value, domain, path, httpOnly, secure },
    expires: cookie.expires > 0 ? cookie.expires : undefined,
    sameSite: cookie.sameSite ?? undefined,
    partitionKey: cookie.partitionKey ? { topLevelSite: cookie.partitionKey, hasCrossSiteAncestor: false } : undefined,
  };
  const { success } = await tab.send('Network.setCookie', request).catch((error) => {
    if (error.code !== 'browser_error') throw error;
    return { success: false };
  });
  if (success) return;
  const hint = 'Check its characters and size, and that SameSite=None and a __Secure- or __Host- name are secure.';
  throw new Failure('bad_usage', `Chrome does not accept the cookie ${quote(name)}.`, hint);
}

/**
 * @param {Tab} tab
 * @param {Protocol.Network.Cookie} cookie
 */
export function deleteCookie(tab, { name, domain, path, partitionKey }) {
  return tab.send('Network.deleteCookies', { name, domain, path, partitionKey });
}
