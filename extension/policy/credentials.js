// Cookie values and sign-in headers, and the answers that were given because of them.

export const REDACTED = '[redacted]';
/** The schemes of `Authorization` that Chrome adds by itself. */
const BROWSERS_SIGN_IN = /^(basic|digest|negotiate|ntlm) /i;

/** @param {string} name */
export function isCredentialHeader(name) {
  return /cookie|authoriz|(?:^|-)auth(?:$|-)|authentication|token|secret|session|api-?key|[cx]srf|signature/i.test(
    name,
  );
}

/**
 * @param {string} name
 * @param {string} value
 */
function redacted(name, value) {
  return isCredentialHeader(name) ? REDACTED : value;
}

/**
 * @param {(url: string) => boolean} isGranted
 * @param {any} message A request, a response or an event that has their fields itself.
 * @param {string | undefined} url
 */
function redactMessage(isGranted, message, url) {
  if (url !== undefined && isGranted(url)) return message;
  const { headersText, requestHeadersText, deviceBoundSessionUsages, ...told } = message;
  for (const key of ['headers', 'requestHeaders']) {
    if (!told[key]) continue;
    told[key] = Object.fromEntries(Object.entries(told[key]).map(([name, value]) => [name, redacted(name, value)]));
  }
  for (const key of ['associatedCookies', 'blockedCookies', 'exemptedCookies']) if (told[key]) told[key] = [];
  told.responseHeaders &&= told.responseHeaders.map((/** @type {{name: string, value: string}} */ { name, value }) => ({
    name,
    value: redacted(name, value),
  }));
  return told;
}

/**
 * @param {(url: string) => boolean} isGranted
 * @param {any} params Of a Network or Fetch event. They are left as they are.
 * @param {string | undefined} peer The address for headers that have none beside them.
 */
export function redactCredentials(isGranted, params, peer) {
  const told = { ...redactMessage(isGranted, params, peer) };
  for (const key of ['request', 'response', 'redirectResponse']) {
    if (told[key]) told[key] = redactMessage(isGranted, told[key], told[key].url ?? peer);
  }
  // These include the cookies of related hosts, which were not sent.
  told.associatedCookies &&= told.associatedCookies.filter((/** @type {any} */ each) => !each.blockedReasons?.length);
  return told;
}

/**
 * Whether CORS lets a page's scripts read an answer of another site, so that showing it gives nothing more away.
 * @param {string} page
 * @param {Record<string, string> | undefined} sent The request's headers, as they left.
 * @param {Record<string, string> | undefined} received
 */
export function corsLetsPageRead(page, sent, received) {
  /** @type {(headers: typeof sent, wanted: string) => string} */
  const header = (headers, wanted) =>
    Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === wanted)?.[1] ?? '';
  const allowed = header(received, 'access-control-allow-origin');
  const isForPage = allowed === URL.parse(page)?.origin;
  if (isForPage && header(received, 'access-control-allow-credentials') === 'true') return true;
  // An image or a `no-cors` fetch carries the user's cookies past CORS. So may have an answer from the cache.
  const isAnonymous = !!sent && !header(sent, 'cookie') && !BROWSERS_SIGN_IN.test(header(sent, 'authorization'));
  return isAnonymous && (isForPage || allowed === '*');
}
