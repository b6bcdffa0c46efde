// Saves and loads cookies and local storage, for the sites that the user has approved.

import { Failure } from '../failure.js';
import { isUrlOpen, requireGrant } from '../gate/admit.js';
import { attach } from '../tabs/attach.js';
import { intercept, PRIORITY } from '../tabs/fetch.js';
import { closeTab, createTab, tabsOf } from '../tabs/ownership.js';
import { cookiesOf, portable, reaches, setCookie } from './cookies.js';
import { pageStorage, unlessRefused } from './storage.js';

/** @import { Call } from '../link/call.js' */
/** @import { Frame } from '../tabs/frames.js' */
/** @import { Cookie } from './cookies.js' */

/** @typedef {{origin: string, localStorage: {name: string, value: string}[]}} OriginState */
/** @typedef {{cookies: Cookie[], origins: OriginState[]}} State */

/**
 * The approved sites that the session's tabs show, each with a top frame that shows it.
 * @param {Call} call
 */
async function shownOrigins(call) {
  /** @type {Map<string, Frame>} */
  const shown = new Map();
  for (const tab of tabsOf(call.session).filter(({ crashed, dialog }) => !crashed && !dialog)) {
    const { url = '' } = await chrome.tabs.get(tab.chromeId);
    if (!/^https?:/.test(url) || !isUrlOpen(call.session, url)) continue;
    await call.race(attach(tab));
    const frame = tab.mainFrame;
    if (/^https?:/.test(frame.url) && isUrlOpen(call.session, frame.url)) shown.set(new URL(frame.url).origin, frame);
  }
  return shown;
}

/**
 * @param {Call} call
 * @returns {Promise<State>}
 */
export async function saveState(call) {
  const shown = await shownOrigins(call);
  if (shown.size === 0) throw new Failure('bad_usage', 'No tab of the session shows a site.', 'Open one first.');
  const origins = [];
  for (const [origin, frame] of shown) {
    await requireGrant(call, 'credentials', origin);
    const read = await pageStorage(frame).read('local');
    // The tab may have moved on while the user was asked.
    const localStorage = 'result' in read && URL.parse(frame.url)?.origin === origin ? read.result : [];
    if (localStorage.length > 0) origins.push({ origin, localStorage });
  }
  const hosts = [...shown.keys()].map((origin) => new URL(origin).hostname);
  return { cookies: (await cookiesOf(call.tab, hosts)).map(portable), origins };
}

/**
 * Storage can be written only from a document of its origin. A spare tab gets an empty one without asking the server.
 * @param {Call} call
 * @param {OriginState[]} origins
 */
async function writeInSpareTab(call, origins) {
  const tab = await createTab(call.session, { current: false });
  try {
    await call.race(attach(tab));
    const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
    const body = btoa('<link rel="icon" href="data:,">');
    /** @param {{requestId: string}} paused */
    const handle = ({ requestId }) =>
      tab.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body }).then(() => true);
    await intercept(tab, { priority: PRIORITY.route, patterns: [{ urlPattern: '*' }], handle }).ready;
    await tab.send('Network.setBypassServiceWorker', { bypass: true });
    for (const { origin, localStorage } of origins) {
      await call.race(tab.send('Page.navigate', { url: origin }));
      await tab.until(call, () => tab.mainFrame.url === `${origin}/`);
      unlessRefused(await call.race(pageStorage(tab.mainFrame).write('local', localStorage)));
    }
  } finally {
    await closeTab(tab);
  }
}

/**
 * @param {Call} call
 * @param {State} state
 */
export async function loadState(call, state) {
  const isOpen = (/** @type {string} */ origin) =>
    /^https?:/.test(origin) && URL.parse(origin)?.origin === origin && isUrlOpen(call.session, origin);
  const shown = await shownOrigins(call);
  const origins = state.origins.filter(({ origin }) => isOpen(origin));
  const known = [...shown.keys(), ...origins.map(({ origin }) => origin)];
  const skipped = new Set(state.origins.map(({ origin }) => origin).filter((origin) => !isOpen(origin)));
  const sites = new Set(origins.map(({ origin }) => origin));
  const cookies = state.cookies.filter(({ domain }) => {
    const own = ['https', 'http'].map((scheme) => `${scheme}://${domain.replace(/^\./, '')}`);
    const site = known.find((origin) => reaches(domain, new URL(origin).hostname)) ?? own.find(isOpen);
    if (site) sites.add(site);
    else skipped.add(domain);
    return site;
  });
  if (sites.size === 0 && skipped.size > 0) {
    const hint = 'Open the site first, so that the user is asked.';
    throw new Failure('approval_required', 'The user has approved none of the sites in this state.', hint);
  }
  for (const site of sites) await requireGrant(call, 'credentials', site);

  call.beginInput();
  /** @type {string[]} */
  const refused = [];
  for (const cookie of cookies) await setCookie(call.tab, cookie).catch(() => refused.push(cookie.name));
  const filled = origins.filter(({ localStorage }) => localStorage.length > 0);
  if (filled.length > 0) await writeInSpareTab(call, filled);
  return { cookies: cookies.length - refused.length, origins: filled.length, skipped: [...skipped], refused };
}
