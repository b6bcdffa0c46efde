// `page.route`: the script decides on its tab's requests for as long as it runs.

import { answerRequest, watchRequests } from './bridge.js';
import { badUsage, guarded } from './errors.js';
import { fetch } from './fetch.js';
import { toJson } from './format.js';
import { accepted } from './options.js';
import { URL } from './url.js';

/**
 * @typedef {object} Paused
 * @property {string} id
 * @property {string} url
 * @property {string} method
 * @property {Record<string, string>} headers
 * @property {string} [postData]
 * @property {string} resourceType
 */

/** @type {Record<string, string>} */
const GLOB_PARTS = { '/**/': '/(?:.*/)?', '**': '.*', '*': '[^/]*', '{': '(?:', '}': ')' };

/**
 * @param {UrlMatch} wanted
 * @returns {(url: string) => boolean}
 */
function matcherOf(wanted) {
  if (typeof wanted === 'function') return (url) => wanted(/** @type {Json} */ (new URL(url)));
  if (wanted instanceof RegExp) return (url) => url.search(wanted) >= 0;
  if (typeof wanted !== 'string') throw badUsage('A route takes a glob, a RegExp or a function.');
  const source = wanted
    .replace(/\/\*\*\/|\*\*|[\\^$.*+?()[\]{}|]/g, (part) => GLOB_PARTS[part] ?? `\\${part}`)
    .replace(/\(\?:[^)]*\)/g, (choices) => choices.replaceAll(',', '|'));
  const glob = new RegExp(`^${source}$`);
  return (url) => glob.test(url);
}

/**
 * @param {Paused} paused
 * @returns {RoutedRequest}
 */
function requestOf({ url, method, headers, postData, resourceType }) {
  return guarded('request', {
    url: () => url,
    method: () => method,
    headers: () => ({ ...headers }),
    postData: () => postData ?? null,
    postDataJSON: () => JSON.parse(postData ?? 'null'),
    resourceType: () => resourceType,
    isNavigationRequest: () => resourceType === 'document',
  });
}

/** @param {Fulfilment} [options] */
async function fulfilment(options) {
  const given = accepted(options, ['status', 'headers', 'contentType', 'body', 'json', 'response']);
  const { response, json, status = response?.status ?? 200 } = given;
  if (given.body !== undefined && typeof given.body !== 'string') throw badUsage('A body is a string.');
  const type = given.contentType ?? (json === undefined ? response?.headers.get('content-type') : 'application/json');
  const body = json === undefined ? (given.body ?? (await response?.text()) ?? '') : toJson(json);
  return { status, headers: { ...(type && { 'content-type': type }), ...textValues(given.headers) }, body };
}

/** @param {object} [headers] */
function textValues(headers) {
  const given = Object.entries(headers ?? {}).filter(([, value]) => value !== undefined);
  return headers && Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), String(value)]));
}

/**
 * @param {() => string} ownTab
 * @returns {Pick<Page, 'route' | 'unroute' | 'unrouteAll'>}
 */
export function routing(ownTab) {
  /**
   * The newest first.
   * @type {{url: UrlMatch, matches: (url: string) => boolean, handler: RouteHandler, left: number}[]}
   */
  let routes = [];
  /** @type {Promise<void> | undefined} */
  let watching;

  /** @param {Paused} paused @param {typeof routes} candidates */
  async function offer(paused, candidates) {
    const answer = (/** @type {unknown} */ verdict) => answerRequest({ id: paused.id, verdict });
    const index = candidates.findIndex(({ matches, left }) => left > 0 && matches(paused.url));
    if (index < 0) return answer({ continue: {} });
    const chosen = candidates[index];
    chosen.left -= 1;
    const request = requestOf(paused);
    /** @type {Route} */
    const route = {
      request: () => request,
      abort: async () => answer('abort'),
      fulfill: async (options) => answer({ fulfill: await fulfilment(options) }),
      async continue(options) {
        const { url, method, headers, postData } = accepted(options, ['url', 'method', 'headers', 'postData']);
        const body = typeof postData === 'object' ? toJson(postData) : postData;
        await answer({ continue: { url, method, headers: textValues(headers), body } });
      },
      async fallback(options) {
        accepted(options);
        await offer(paused, candidates.slice(index + 1));
      },
      fetch: () => fetch(paused.url, { method: paused.method }),
    };
    await chosen.handler(guarded('route', route), request);
  }

  return {
    async route(url, handler, options) {
      if (typeof handler !== 'function') throw badUsage('page.route takes an address and a function.');
      const { times = Number.POSITIVE_INFINITY } = accepted(options, ['times']);
      routes = [{ url, matches: matcherOf(url), handler, left: times }, ...routes];
      watching ??= watchRequests(ownTab(), (paused) => offer(paused, routes));
      await watching;
    },
    async unroute(url, handler) {
      routes = routes.filter((each) => String(each.url) !== String(url) || (handler && each.handler !== handler));
    },
    async unrouteAll() {
      routes = [];
    },
  };
}
