// Takes cookie values and auth headers out of network events, unless the user has granted them on that site.

import { hasGrant } from './sites.js';

/** @import { Session } from '../sessions/store.js' */

export const REDACTED = '[redacted]';

/** @param {string} name */
export function isCredentialHeader(name) {
  return /cookie|authoriz|(?:^|-)auth(?:$|-)|authentication|token|secret|session|api-?key|[cx]srf|signature/i.test(
    name,
  );
}

/**
 * @param {Session} session
 * @param {string | undefined} url
 */
function isGranted(session, url) {
  return url !== undefined && hasGrant(session, 'credentials', url);
}

/**
 * @param {string} name
 * @param {string} value
 */
function tellable(name, value) {
  return isCredentialHeader(name) ? REDACTED : value;
}

/**
 * @param {Session} session
 * @param {any} message A request, a response or an event that has their fields itself.
 * @param {string | undefined} url
 */
function redactMessage(session, message, url) {
  if (isGranted(session, url)) return message;
  const { headersText, requestHeadersText, deviceBoundSessionUsages, ...told } = message;
  for (const key of ['headers', 'requestHeaders']) {
    if (!told[key]) continue;
    told[key] = Object.fromEntries(Object.entries(told[key]).map(([name, value]) => [name, tellable(name, value)]));
  }
  for (const key of ['associatedCookies', 'blockedCookies', 'exemptedCookies']) if (told[key]) told[key] = [];
  told.responseHeaders &&= told.responseHeaders.map((/** @type {{name: string, value: string}} */ { name, value }) => ({
    name,
    value: tellable(name, value),
  }));
  return told;
}

/**
 * @param {Session} session
 * @param {any} params Of a Network or Fetch event. They are left as they are.
 * @param {string | undefined} peer The address for headers that have none beside them.
 */
export function redactCredentials(session, params, peer) {
  const told = { ...redactMessage(session, params, peer) };
  for (const key of ['request', 'response', 'redirectResponse']) {
    if (told[key]) told[key] = redactMessage(session, told[key], told[key].url ?? peer);
  }
  // These include the cookies of related hosts, which were not sent.
  told.associatedCookies &&= told.associatedCookies.filter((/** @type {any} */ each) => !each.blockedReasons?.length);
  return told;
}
