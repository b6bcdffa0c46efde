// A GET with the user's cookies, in which every address passes the site rule before it is requested.

import { Failure } from '../base/failure.js';
import { clip } from '../base/text.js';
import { isCredentialHeader } from '../policy/credentials.js';
import { rawOf } from './handles.js';
import { admitUrl } from './questions.js';

/** @import { Call } from './calls.js' */
/** @import { TabHandle } from './handles.js' */

const MAX_REDIRECTS = 20;
const ANSWER_MS = 30_000;

/**
 * `fetch` hides where a redirect leads, and only `webRequest` tells.
 * @type {Set<{url: string, resolve: (next: string) => void}>}
 */
const hops = new Set();

/**
 * By tab, whether its last request for a page was a POST. The debugger is not there for every one.
 * @type {Map<number, boolean>}
 */
const posts = new Map();

/** @param {TabHandle} handle */
export function answersForm(handle) {
  const { chromeId, record } = rawOf(handle);
  return posts.get(chromeId) ?? !!record.lastLoad?.isPost;
}

export function watchRequests() {
  chrome.webRequest.onBeforeRequest.addListener(({ tabId, method }) => void posts.set(tabId, method === 'POST'), {
    urls: ['http://*/*', 'https://*/*'],
    types: ['main_frame'],
  });
  chrome.tabs.onRemoved.addListener((tabId) => void posts.delete(tabId));
  /** @type {chrome.webRequest.RequestFilter} */
  const outsideTabs = { urls: ['http://*/*', 'https://*/*'], tabId: -1, types: ['xmlhttprequest'] };
  chrome.webRequest.onBeforeRedirect.addListener(({ url, redirectUrl, initiator }) => {
    const hop = [...hops].find((each) => each.url === url && initiator === location.origin);
    if (hop && hops.delete(hop)) hop.resolve(redirectUrl);
  }, outsideTabs);
}

/**
 * @param {Call} call
 * @param {string} first
 * @param {string | undefined} accept
 */
export async function fetchAsUser(call, first, accept) {
  let next = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const url = next.replace(/#.*/s, '');
    if (!/^https?:/.test(url)) throw new Failure('out_of_scope', 'Only http and https addresses can be fetched.');
    await admitUrl(call, url);
    call.allow(ANSWER_MS);
    call.waitingFor = 'the server to answer';
    /** @type {PromiseWithResolvers<string>} */
    const { promise: redirected, resolve } = Promise.withResolvers();
    const hop = { url, resolve };
    hops.add(hop);
    call.defer(() => hops.delete(hop));
    const headers = accept ? { accept } : undefined;
    const sent = fetch(url, { credentials: 'include', redirect: 'manual', headers, signal: call.signal });
    const response = await sent.catch(() => {
      call.signal.throwIfAborted();
      throw new Failure('navigation_failed', `${clip(url)} could not be reached.`, 'See whether `open` loads it.');
    });
    if (response.type !== 'opaqueredirect') {
      hops.delete(hop);
      const told = [...response.headers].filter(([name]) => !isCredentialHeader(name));
      return { response, url, redirected: redirects > 0, headers: Object.fromEntries(told) };
    }
    next = await call.race(redirected);
  }
  throw new Failure('navigation_failed', `${clip(first)} redirects more than ${MAX_REDIRECTS} times.`);
}
