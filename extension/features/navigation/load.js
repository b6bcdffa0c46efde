// Gets a call a tab, and a page into it.

import { Failure, ignore } from '../../base/failure.js';
import { clip, quote } from '../../base/text.js';
import { admitUrl, askPageToLeave, chosenTab, createTab, enterTab, enterToLeave } from '../../gate/index.js';
import { hostOf, isLoopback } from '../../policy/hosts.js';
import { prepareToRead } from '../reading/read.js';
import { navigateBy } from './arrival.js';
import { holdsDraft, isUnseenLoan } from './leave.js';

/** @import { Call, Session, Tab } from '../../gate/index.js' */

const ERROR_PAGE_WAIT_MS = 10_000;

/**
 * Reads an address as a person would type it, and checks it at the gate.
 * @param {Call} call
 * @param {string} typed
 */
export async function admitAddress(call, typed) {
  const address = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(address);
  const scheme = isLoopback(hostOf(`http://${address}`) ?? '') ? 'http' : 'https';
  const url = URL.parse(hasScheme ? address : `${scheme}://${address}`);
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
  const wasBlank = tab.mainFrame.url === 'about:blank' && !tab.isLent;
  const arrival = await navigateBy(call, async () => {
    const frame = tab.mainFrame;
    const before = frame.navigations;
    const { errorText, isDownload } = await startNavigation(call, url);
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
  prepareToRead(tab);
  return arrival;
}

/** @type {WeakMap<Session, Promise<Tab>>} */
const firstTabs = new WeakMap();

/**
 * The tab that the call names, the current one or a new one. Calls that start together share that new tab.
 * @param {Call} call
 */
export function currentOrNewTab(call) {
  const { session, scope } = call;
  if (scope.tab || session.current) return chosenTab(call);
  const tab = firstTabs.get(session) ?? createTab(session).finally(() => firstTabs.delete(session));
  firstTabs.set(session, tab);
  return tab;
}

/**
 * Enters the tab for a new page. One with a page that the user may still want is left as it is.
 * @param {Call} call
 */
export async function enterToLoad(call) {
  const tab = await currentOrNewTab(call);
  if (!isUnseenLoan(tab)) {
    await enterToLeave(call, tab, 'away');
    const isUsers = tab.isLent && !tab.mainFrame.isOpen && !tab.mainFrame.failed;
    if (!isUsers && !(await holdsDraft(tab))) return;
  }
  await enterTab(call, await createTab(call.session), { leavesPage: true });
  call.tab.note(`${tab.id} has a page of the user's, so this one is in the new tab ${call.tab.id}`);
}

/**
 * For a setting that is made before the first page loads, and so may need a new tab.
 * @param {Call} call
 */
export async function enterAnyTab(call) {
  await enterTab(call, await currentOrNewTab(call), {});
  return call.tab;
}

/**
 * Chrome drops a navigation that repeats one under way, such as that of a command which was cut short.
 * @param {Call} call
 * @param {string} url
 */
async function startNavigation(call, url) {
  const { tab } = call;
  let requested = false;
  call.defer(tab.on('Network.requestWillBeSent', ({ type }) => (requested ||= type === 'Document')));
  const start = () => tab.send('Page.navigate', { url });
  const staysInDocument = url.includes('#') && url.split('#')[0] === tab.mainFrame.url.split('#')[0];
  const started = await (staysInDocument ? start() : askPageToLeave(tab, start));
  if (started.errorText !== 'net::ERR_ABORTED' || started.isDownload || requested) return started;
  call.signal.throwIfAborted();
  await tab.send('Page.stopLoading');
  return start();
}
