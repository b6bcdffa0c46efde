// Saves and loads cookies and local storage, for the sites that the user has approved.

import { Failure } from '../../base/failure.js';
import {
  askForCredentials,
  attach,
  closeTab,
  createTab,
  describeTab,
  intercept,
  isUrlOpen,
  PRIORITY,
  tabsOf,
} from '../../gate/index.js';
import { cookieReaches } from '../../policy/hosts.js';
import { enterAnyTab } from '../navigation/load.js';
import { cookiesOf, setCookie } from './cookies.js';
import { pageStorage, unlessRefused } from './storage.js';

/** @import { Call, Frame } from '../../gate/index.js' */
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
    const { url, isOpen } = await describeTab(tab);
    if (!isOpen || !/^https?:/.test(url)) continue;
    await call.race(attach(tab));
    const frame = tab.mainFrame;
    if (/^https?:/.test(frame.url) && frame.isOpen) shown.set(new URL(frame.url).origin, frame);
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
    await askForCredentials(call, origin);
    const read = await pageStorage(frame).read('local');
    // The tab may have moved on while the user was asked.
    const localStorage = 'result' in read && URL.parse(frame.url)?.origin === origin ? read.result : [];
    if (localStorage.length > 0) origins.push({ origin, localStorage });
  }
  return { cookies: await cookiesOf(call, [...shown.keys()]), origins };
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
 * @param {import('../../generated/contract.js').StorageState} saved
 */
export async function loadState(call, saved) {
  const state = { ...saved, origins: (saved.origins ?? []).map((each) => ({ localStorage: [], ...each })) };
  await enterAnyTab(call);
  const isOpen = (/** @type {string} */ origin) =>
    /^https?:/.test(origin) && URL.parse(origin)?.origin === origin && isUrlOpen(call.session, origin);
  const shown = await shownOrigins(call);
  const origins = state.origins.filter(({ origin }) => isOpen(origin));
  const known = [...shown.keys(), ...origins.map(({ origin }) => origin)];
  const skipped = new Set(state.origins.map(({ origin }) => origin).filter((origin) => !isOpen(origin)));
  const sites = new Set(origins.map(({ origin }) => origin));
  const cookies = state.cookies.flatMap((cookie) => {
    const { domain } = cookie;
    const own = ['https', 'http'].map((scheme) => `${scheme}://${domain.replace(/^\./, '')}`);
    const site = known.find((origin) => cookieReaches(domain, new URL(origin).hostname)) ?? own.find(isOpen);
    if (site) sites.add(site);
    else skipped.add(domain);
    return site ? { site, cookie } : [];
  });
  if (sites.size === 0 && skipped.size > 0) {
    const hint = 'Open the site first, so that the user is asked.';
    throw new Failure('approval_required', 'The user has approved none of the sites in this state.', hint);
  }
  for (const site of sites) await askForCredentials(call, site);

  call.beginInput();
  /** @type {string[]} */
  const refused = [];
  for (const { site, cookie } of cookies) await setCookie(call, site, cookie).catch(() => refused.push(cookie.name));
  const filled = origins.filter(({ localStorage }) => localStorage.length > 0);
  if (filled.length > 0) await writeInSpareTab(call, filled);
  return { cookies: cookies.length - refused.length, origins: filled.length, skipped: [...skipped], refused };
}
