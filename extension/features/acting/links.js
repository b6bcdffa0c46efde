// Opens, in the background, the tabs that the page's links and `window.open` would have put in front.

import { Failure, ignore } from '../../base/failure.js';
import { admitUrl, attach, closeTab, createTab, introduce, tell } from '../../gate/index.js';
import { siteOf } from '../../policy/hosts.js';
import { downloadBegan, newsFromList } from './chrome-downloads.js';
import { pageClickPoint, pageEffects, pageHooks } from './page-modules.js';
import { webAddresses } from './page-world.js';
import { within } from './waits.js';

/** @import { Call, PageEvent, Tab } from '../../gate/index.js' */
/** @import { Action } from './action.js' */
/** @import { Download } from './download-list.js' */

/** @typedef {{url: string, referrer: string, isSameSite: boolean}} Link */

const ANSWER_WAIT_MS = 1000;
const PAGE_WAIT_MS = 5000;

/**
 * The links that were held back since the last call.
 * @param {Action} action
 * @returns {Promise<Link[]>}
 */
export async function takeLinks(action) {
  const taken = [...action.watched].map(async (frame) => {
    const [links, urls] = await Promise.all([
      pageEffects(frame)
        .takeLinks()
        .catch(() => []),
      pageHooks(frame)
        .takeOpened()
        .then(webAddresses, () => []),
    ]);
    const all = [...links, ...urls.map((url) => ({ url, referrer: '' }))];
    return all.map((link) => ({ ...link, isSameSite: siteOf(link.url) === siteOf(frame.url) }));
  });
  return (await action.unlessLeaving(Promise.all(taken), PAGE_WAIT_MS))?.flat() ?? [];
}

/**
 * `Page.navigate` counts as the user's own typing, and carries strict cookies that a link from another site must not.
 * @param {Tab} tab
 * @param {Link} link
 */
export function follow(tab, { url, referrer, isSameSite }) {
  const sent = isSameSite
    ? tab.send('Page.navigate', { url, referrer, transitionType: 'link' })
    : tab.send('Runtime.evaluate', { expression: `location.assign(${JSON.stringify(url)})`, silent: true });
  sent.catch(ignore);
}

/**
 * @param {Call} call
 * @param {Tab} tab A blank one.
 * @param {Link} link
 * @returns {Promise<PageEvent | undefined>}
 */
async function load(call, tab, link) {
  /** @type {Promise<Download | undefined>} */
  const answered = new Promise((resolve) => {
    call.defer(tab.on('Page.frameNavigated', () => resolve(undefined)));
    call.defer(downloadBegan.on((from, download) => from === tab && resolve(download)));
  });
  follow(tab, link);
  const download = await within(call, ANSWER_WAIT_MS, answered).catch(ignore);
  if (!download) return introduce(tab, link.url);
  await closeTab(tab);
  return newsFromList(call.tab, download);
}

/** @param {Action} action */
export async function openLinks(action) {
  const { call } = action;
  for (const link of await takeLinks(action)) {
    try {
      await admitUrl(call, link.url);
      const tab = await createTab(call.session, { current: false });
      await attach(tab);
      tell(action.tab, load(call, tab, link));
    } catch (error) {
      if (!(error instanceof Failure) || call.signal.aborted) throw error;
      tell(action.tab, {
        kind: 'blocked',
        text: `the link's tab was not opened: ${error.message} ${error.hint ?? ''}`,
      });
    }
  }
}

/**
 * @param {Action} action
 * @param {import('../reading/locate.js').Found} found
 * @returns {Promise<import('./action.js').Outcome>}
 */
export async function openInNewTab(action, { frame, id, label }) {
  const { call } = action;
  const link = await pageClickPoint(frame).linkOf(id);
  if (!link) throw new Failure('not_actionable', `The ${label} is no link to a page.`, 'Click it without --new-tab.');
  await admitUrl(call, link.url);
  action.beginInput();
  const tab = await createTab(call.session, { current: true });
  await attach(tab);
  tell(action.tab, load(call, tab, { ...link, isSameSite: siteOf(link.url) === siteOf(frame.url) }));
  return { done: `opened ${label} in a new tab, which is now the current one` };
}
