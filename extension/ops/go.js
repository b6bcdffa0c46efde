// Ops that move a tab between pages.

import { Failure, ignore } from '../failure.js';
import { admitUrl } from '../gate/admit.js';
import { enterTab } from '../link/pipeline.js';
import { prepareToRead } from '../reading/read.js';
import { loadUnattached, Unattachable } from '../recovery/unattached.js';
import { attach, detach } from '../tabs/attach.js';
import { arrive, navigateBy } from '../tabs/navigation.js';
import { chooseTab, createTab } from '../tabs/ownership.js';
import { clip, quote } from '../text.js';

/** @import { Call } from '../link/call.js' */
/** @import { Session } from '../sessions/store.js' */
/** @import { Tab } from '../tabs/tab.js' */

const ERROR_PAGE_WAIT_MS = 10_000;

/**
 * Reads an address as a person would type it, and checks it at the gate.
 * @param {Call} call
 * @param {string} typed
 */
export async function admitAddress(call, typed) {
  const address = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(address);
  const isLoopback = /^(?:(?:[^/]+\.)?localhost|127\.0\.0\.1|\[::1\])(?:[:/?#]|$)/i.test(address);
  const url = URL.parse(hasScheme ? address : `${isLoopback ? 'http' : 'https'}://${address}`);
  if (!url || /^[./]/.test(address) || url.host.includes('%'))
    throw new Failure('bad_usage', `${quote(typed)} is not a URL.`);
  await admitUrl(call, url.href);
  return url.href;
}

/**
 * An address typed with no scheme is tried over HTTPS, which a server for development seldom speaks.
 * @param {string} url
 * @param {string} errorText
 */
function adviceOn(url, errorText) {
  const mayBePlain = url.startsWith('https:') && /SSL_PROTOCOL_ERROR|CONNECTION_REFUSED/.test(errorText);
  return mayBePlain ? 'If the server has no HTTPS, start the address with http://.' : undefined;
}

/**
 * @param {Call} call
 * @param {string} url
 */
export async function load(call, url) {
  const { tab } = call;
  const wasBlank = tab.mainFrame.url === 'about:blank' && !tab.record.lent;
  const arrival = await navigateBy(call, async () => {
    const frame = tab.mainFrame;
    const before = frame.navigations;
    const { errorText, isDownload } = await tab.send('Page.navigate', { url });
    if (isDownload) throw new Failure('navigation_failed', `${clip(url)} is a download, not a page.`);
    // Until its error page is there, the tab refuses the next command.
    if (errorText && errorText !== 'net::ERR_ABORTED') {
      await tab.until(call, () => frame.navigations > before && !frame.loading, ERROR_PAGE_WAIT_MS);
    }
    if (errorText === 'net::ERR_BLOCKED_BY_CLIENT' && call.session.allowedDomains) {
      throw new Failure('out_of_scope', `${clip(url)} leads outside this session's allowed domains.`);
    }
    if (errorText && errorText !== 'net::ERR_HTTP_RESPONSE_CODE_FAILURE') {
      throw new Failure(
        'navigation_failed',
        `${clip(url)} could not be loaded: ${errorText}.`,
        adviceOn(url, errorText),
      );
    }
  });
  // The blank page that a tab starts on is no place to go back to.
  if (wasBlank) await tab.send('Page.resetNavigationHistory').catch(ignore);
  prepareToRead(tab.mainFrame);
  return arrival;
}

/** @type {WeakMap<Session, Promise<Tab>>} */
const firstTabs = new WeakMap();

/**
 * The tab that the call names, the current one or a new one. Calls that start together share that new tab.
 * @param {Call} call
 */
export function currentOrNewTab({ session, scope }) {
  if (scope.tab || session.current) return chooseTab(session, scope.tab);
  const tab = firstTabs.get(session) ?? createTab(session).finally(() => firstTabs.delete(session));
  firstTabs.set(session, tab);
  return tab;
}

/**
 * Enters a tab in order to leave its page. Where CDP cannot move the tab, `move` does it through the tabs API.
 * @param {Call} call
 * @param {Tab} tab
 * @param {(chromeId: number) => Promise<unknown>} move
 * @returns {Promise<boolean>} Whether `move` was used.
 */
async function enterToLeave(call, tab, move) {
  try {
    await enterTab(call, tab, { leavesPage: true });
    if (!tab.crashed) return false;
  } catch (error) {
    if (!(error instanceof Unattachable)) throw error;
  }
  await detach(tab);
  await call.race(loadUnattached(tab, move));
  await call.race(attach(tab));
  return true;
}

/**
 * @param {Call} call
 * @param {-1 | 1} step
 */
async function traverse(call, step) {
  const noEntry = new Failure('navigation_failed', `The tab has no ${step < 0 ? 'earlier' : 'later'} page.`);
  const move = (/** @type {number} */ chromeId) =>
    (step < 0 ? chrome.tabs.goBack(chromeId) : chrome.tabs.goForward(chromeId)).catch(() => Promise.reject(noEntry));
  if (await enterToLeave(call, chooseTab(call.session, call.scope.tab), move)) return arrive(call);
  const { currentIndex, entries } = await call.tab.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + step];
  // A tab that a link opened starts on a blank page too.
  const isBlankStart = entry === entries[0] && entry?.url === 'about:blank' && !call.tab.record.lent;
  if (!entry || isBlankStart) throw noEntry;
  await admitUrl(call, entry.url);
  return navigateBy(call, () => call.tab.send('Page.navigateToHistoryEntry', { entryId: entry.id }));
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const goOps = {
  open: {
    access: 'navigate',
    needs: 'session',
    async run(call, { url: typed }) {
      const url = await admitAddress(call, typed);
      const blank = (/** @type {number} */ chromeId) => chrome.tabs.update(chromeId, { url: 'about:blank' });
      await enterToLeave(call, await currentOrNewTab(call), blank);
      return load(call, url);
    },
  },
  tabNew: {
    access: 'navigate',
    needs: 'session',
    async run(call, { url: typed, label }) {
      if (typeof label === 'string' && (!/^[\p{L}\p{N}_.-]{1,40}$/u.test(label) || /^t\d+$/.test(label))) {
        const hint = "Use up to 40 letters, digits, '-', '_' and '.', and nothing that looks like an id.";
        throw new Failure('bad_usage', `${quote(label)} cannot be a label.`, hint);
      }
      if (label && call.session.tabs.some((tab) => tab.label === label)) {
        throw new Failure('bad_usage', `Another tab has the label ${quote(label)}.`);
      }
      const url = typed && (await admitAddress(call, typed));
      const tab = await createTab(call.session, { label: label ?? undefined });
      // Starting over must not make a second tab.
      call.resume = async (next) => {
        await enterTab(next, tab, { leavesPage: true });
        return url ? load(next, url) : arrive(next);
      };
      return call.resume(call);
    },
  },
  back: { access: 'navigate', needs: 'none', run: (call) => traverse(call, -1) },
  forward: { access: 'navigate', needs: 'none', run: (call) => traverse(call, 1) },
  reload: {
    access: 'navigate',
    needs: 'none',
    async run(call) {
      const tab = chooseTab(call.session, call.scope.tab);
      if (await enterToLeave(call, tab, (chromeId) => chrome.tabs.reload(chromeId))) return arrive(call);
      return navigateBy(call, () => tab.send('Page.reload', {}));
    },
  },
};
