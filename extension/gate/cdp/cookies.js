// Holds CDP's cookie and storage methods to the site that the tab shows. In Chrome they reach the whole profile.

import { Failure } from '../../base/failure.js';
import { cookieReaches } from '../../policy/hosts.js';
import { requireGrant } from '../questions.js';

/** @import { Tab } from '../../browser/tab.js' */
/** @import { TabHandle } from '../handles.js' */
/** @import { Rule } from './scope.js' */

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
 * @param {Tab | TabHandle} tab
 * @param {any} cookie
 */
export function isOwnCookie(tab, cookie) {
  const host = webUrl(tab.mainFrame.url)?.hostname;
  const { url, domain } = cookie ?? {};
  if (!host || (!url && !domain)) return false;
  if (url && webUrl(url)?.hostname !== host) return false;
  if (!domain) return true;
  return cookieReaches(String(domain).toLowerCase(), host);
}

/** @type {Rule} */
function checkCookie({ call, tab, params }) {
  if (!isOwnCookie(tab, params)) throw otherSite('The cookie');
  return requireGrant(call, 'credentials', tab.mainFrame.url);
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
  'Network.setCookies'({ call, tab, params: { cookies } }) {
    if (!Array.isArray(cookies) || !cookies.every((cookie) => isOwnCookie(tab, cookie))) throw otherSite('Each cookie');
    return requireGrant(call, 'credentials', tab.mainFrame.url);
  },
  'Storage.clearDataForOrigin'(command) {
    checkOrigin(command);
    return requireGrant(command.call, 'credentials', command.params.origin);
  },
  'Storage.getUsageAndQuota': checkOrigin,
};
