// Ops that move a tab between pages.

import { Failure } from '../failure.js';
import { admitUrl } from '../gate/admit.js';
import { enterTab } from '../link/pipeline.js';
import { loadUnattached, Unattachable } from '../recovery/unattached.js';
import { attach, detach } from '../tabs/attach.js';
import { NOWHERE } from '../tabs/blank.js';
import { admitAddress, currentOrNewTab, load } from '../tabs/loading.js';
import { arrive, navigateBy } from '../tabs/navigation.js';
import { chooseTab, createTab } from '../tabs/ownership.js';
import { quote } from '../text.js';

/** @import { Call } from '../link/call.js' */
/** @import { Tab } from '../tabs/tab.js' */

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
      const blank = (/** @type {number} */ chromeId) => chrome.tabs.update(chromeId, { url: NOWHERE });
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
