// Holds CDP's cookie and storage methods to the site that the tab shows. In Chrome they reach the whole profile.

import { Failure } from '../failure.js';
import { requireGrant } from './admit.js';

/** @import { Tab } from '../tabs/tab.js' */
/** @import { Rule } from './cdp.js' */

/** @param {string} what */
export function otherSite(what) {
  return new Failure('out_of_scope', `${what} must be of the site that the tab shows.`, 'Open that site first.');
}

/** @param {unknown} url */
function webUrl(url) {
  return typeof url === 'string' && /^https?:/i.test(url) ? URL.parse(url) : null;
}

/**
 * Whether the tab's page could set this cookie itself: on its own host, or on a domain above it.
 * @param {Tab} tab
 * @param {any} cookie
 */
export function isOwnCookie(tab, cookie) {
  const host = webUrl(tab.mainFrame.url)?.hostname;
  const { url, domain } = cookie ?? {};
  if (!host || (!url && !domain)) return false;
  if (url && webUrl(url)?.hostname !== host) return false;
  if (!domain) return true;
  const name = String(domain).toLowerCase();
  // Without the dot, a domain names a cookie of that host alone.
  return name === host || (name.startsWith('.') && `.${host}`.endsWith(name));
}

/** @type {Rule} */
function checkCookie({ tab, params }) {
  if (!isOwnCookie(tab, params)) throw otherSite('The cookie');
}

/** @type {Rule} */
function checkOrigin({ tab, params }) {
  const own = webUrl(tab.mainFrame.url)?.origin;
  if (!own || webUrl(params.origin)?.origin !== own) throw otherSite('The origin');
  params.origin = own;
}

/** @type {Record<string, Rule>} */
export const cookieRules = {
  'Network.getCookies'({ call, tab, params }) {
    const own = webUrl(tab.mainFrame.url);
    // Chrome's default is the addresses of all frames.
    params.urls ??= own ? [own.href] : [];
    const isOwn = (/** @type {unknown} */ url) =>
      url === 'about:blank' || (own && webUrl(url)?.hostname === own.hostname);
    if (!Array.isArray(params.urls) || !params.urls.every(isOwn)) throw otherSite('Each address');
    return own ? requireGrant(call, 'credentials', own.href) : undefined;
  },
  'Network.setCookie': checkCookie,
  'Network.deleteCookies': checkCookie,
  'Network.setCookies'({ tab, params: { cookies } }) {
    if (!Array.isArray(cookies) || !cookies.every((cookie) => isOwnCookie(tab, cookie))) throw otherSite('Each cookie');
  },
  'Storage.clearDataForOrigin': checkOrigin,
  'Storage.getUsageAndQuota': checkOrigin,
};
