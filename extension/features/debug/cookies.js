// The cookies of one site at a time, in the shape of Playwright's storage state.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { changeCookie, readCookies } from '../../gate/index.js';
import { enterAnyTab } from '../navigation/load.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @typedef {import('../../generated/contract.js').Cookie} Cookie */

/**
 * @param {Protocol.Network.Cookie} cookie
 * @returns {Cookie}
 */
function portable({ name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax', partitionKey }) {
  const partition = {
    partitionKey: partitionKey?.topLevelSite,
    _crHasCrossSiteAncestor: partitionKey?.hasCrossSiteAncestor,
  };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

/**
 * @param {Call} call
 * @param {string} url Of a site that gets it.
 * @param {Cookie} cookie
 */
export async function setCookie(call, url, cookie) {
  const { name, value, domain, path = '/', httpOnly, secure } = cookie;
  const request = {
    ...{ name, value, domain, path, httpOnly, secure },
    expires: (cookie.expires ?? 0) > 0 ? cookie.expires : undefined,
    sameSite: cookie.sameSite ?? undefined,
    partitionKey: cookie.partitionKey
      ? { topLevelSite: cookie.partitionKey, hasCrossSiteAncestor: hasCrossSiteAncestor(cookie) }
      : undefined,
  };
  const { success } = await changeCookie(call, url, 'Network.setCookie', request).catch((error) => {
    if (error.code !== 'browser_error') throw error;
    return { success: false };
  });
  if (success) return;
  const hint = 'Check its characters and size, and that SameSite=None and a __Secure- or __Host- name are secure.';
  throw new Failure('bad_usage', `Chrome does not accept the cookie ${quote(name)}.`, hint);
}

/**
 * @param {Call} call
 * @param {string} [address] By default, the page's.
 */
function cookieSite({ tab }, address = tab.mainFrame.url) {
  const url = URL.parse(address);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Failure('bad_usage', `${quote(address)} is not a site, so it has no cookies.`, 'Open the site first.');
}

/**
 * @param {Call} call
 * @param {string[]} urls
 * @param {boolean} [redact]
 */
export async function cookiesOf(call, urls, redact) {
  const cookies = await readCookies(call, urls, redact);
  return cookies.map(portable).sort((first, second) => first.name.localeCompare(second.name));
}

/**
 * @param {Call} call
 * @param {Ops['cookies']['params']} params
 */
export async function listCookies(call, { redact }) {
  return { cookies: await cookiesOf(call, [cookieSite(call).href], redact) };
}

/**
 * @param {Call} call
 * @param {Ops['cookieSet']['params']} params
 */
export async function addCookie(call, { url, domain: wanted, ...cookie }) {
  await enterAnyTab(call);
  const { href, hostname } = cookieSite(call, url);
  const domain = wanted ? wanted.toLowerCase().replace(/^\.?/, wanted === hostname ? '' : '.') : hostname;
  await setCookie(call, href, { ...cookie, domain });
  return domain;
}

/**
 * @param {Call} call
 * @param {Ops['cookiesClear']['params']} params
 * @returns {Promise<Ops['cookiesClear']['result']>}
 */
export async function clearCookies(call, { name: wanted }) {
  const { href, hostname } = cookieSite(call);
  const cookies = (await readCookies(call, [href])).filter(({ name }) => wanted === undefined || name === wanted);
  for (const { name, domain, path, partitionKey } of cookies) {
    await changeCookie(call, href, 'Network.deleteCookies', { name, domain, path, partitionKey });
  }
  return [cookies.length, hostname];
}

/**
 * Where a file does not say, a cookie of another site than the top page's must have come from such a frame.
 * @param {Cookie} cookie
 */
function hasCrossSiteAncestor({ domain, partitionKey, _crHasCrossSiteAncestor }) {
  return _crHasCrossSiteAncestor ?? !`.${domain}`.endsWith(`.${URL.parse(partitionKey ?? '')?.hostname}`);
}
