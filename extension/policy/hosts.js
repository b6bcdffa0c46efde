// Sites and domain patterns. A site is one host name, whatever the scheme and port, with or without `www.`.

/** The gate asks for one address several times around each message. */
let last = { url: '', host: /** @type {string | undefined} */ (undefined) };

/**
 * The host of a web address, or of the page that made a `blob:` address. Other addresses have none.
 * @param {string} url
 */
export function hostOf(url) {
  if (url === last.url) return last.host;
  const parsed = URL.parse(url.replace(/^blob:/, ''));
  const host = parsed && /^(https?|wss?):$/.test(parsed.protocol) ? parsed.hostname.replace(/\.$/, '') : undefined;
  last = { url, host };
  return host;
}

/** @param {string} host */
export function siteOfHost(host) {
  return host.replace(/^www\.(?=.+\.)/, '');
}

/** @param {string} url */
export function siteOf(url) {
  const host = hostOf(url);
  return host && siteOfHost(host);
}

export const LOOPBACK = ['*.localhost', '127.0.0.1', '[::1]'];

/** @param {string} host */
export function isLoopback(host) {
  return LOOPBACK.some((pattern) => covers(pattern, host));
}

/**
 * As much of an address as anybody may know: no path, query or password.
 * @param {string} url
 */
export function originOf(url) {
  const parsed = URL.parse(url);
  if (!parsed) return '';
  return hostOf(url) ? parsed.origin : parsed.protocol;
}

/**
 * `example.com` or `*.example.com` in canonical form, or undefined where the text is neither.
 * @param {string} text
 */
export function parsePattern(text) {
  const [, star = '', name] = /^(\*\.)?([^\s/\\:@?#*%]{1,253}|\[[\da-f:]+\])$/i.exec(text.trim()) ?? [];
  const host = name && hostOf(`http://${name}`);
  return host && /^([\w-]+(\.[\w-]+)*|\[.+\])$/.test(host) ? star + host : undefined;
}

/**
 * Whether a pattern includes a host, or all that another pattern includes. `*.example.com` includes `example.com`.
 * @param {string} pattern
 * @param {string} host
 */
export function covers(pattern, host) {
  return pattern === host || (pattern.startsWith('*.') && `.${host}`.endsWith(pattern.slice(1)));
}

/**
 * Whether a cookie of this domain goes to the host.
 * @param {string} domain
 * @param {string} host
 */
export function cookieReaches(domain, host) {
  return domain.startsWith('.') ? `.${host}`.endsWith(domain) : domain === host;
}

/**
 * Whether the name alone says that a host is on this machine or its local network.
 * @param {string} host
 */
export function isPrivateHost(host) {
  return (
    isLoopback(host) ||
    /^((10|127)\.\d+|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+$|\.local$|^\[f[cd]/.test(host)
  );
}

/**
 * Where a response leads, if it is a redirect.
 * @param {{request: {url: string}, responseStatusCode?: number, responseHeaders?: {name: string, value: string}[]}} event
 */
export function redirectOf({ request, responseStatusCode = 0, responseHeaders }) {
  const location = responseHeaders?.find(({ name }) => name.toLowerCase() === 'location')?.value;
  return (Math.floor(responseStatusCode / 100) === 3 && location && URL.parse(location, request.url)) || undefined;
}
