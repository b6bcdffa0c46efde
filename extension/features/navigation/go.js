// `open`, `tab new`, `back`, `forward` and `reload`.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import {
  admitPage,
  admitUrl,
  askPageToLeave,
  chosenTab,
  createTab,
  enterTab,
  enterToLeave,
  noEntry,
} from '../../gate/index.js';
import { arrive, navigateBy } from './arrival.js';
import { refuseToLoseDraft, reloadPage } from './leave.js';
import { admitAddress, enterToLoad, load } from './load.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/**
 * @param {Call} call
 * @param {-1 | 1} step
 * @param {Ops['back']['params']} params
 */
export async function traverse(call, step, { discard }) {
  if (await enterToLeave(call, chosenTab(call), step < 0 ? 'back' : 'forward')) return arrive(call);
  const { currentIndex, entries } = await call.tab.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + step];
  // A tab that a link opened starts on a blank page too.
  const isBlankStart = entry === entries[0] && entry?.url === 'about:blank' && !call.tab.isLent;
  if (!entry || isBlankStart) throw noEntry(step < 0 ? 'earlier' : 'later');
  await admitUrl(call, entry.url);
  const { tab } = call;
  if (!discard) await refuseToLoseDraft(tab);
  const start = () => tab.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  return navigateBy(call, () => askPageToLeave(tab, start, step));
}

/**
 * @param {Call} call
 * @param {Ops['open']['params']} params
 */
export async function openUrl(call, { url: typed }) {
  const url = await admitAddress(call, typed);
  await enterToLoad(call);
  return load(call, url);
}

/**
 * @param {Call} call
 * @param {Ops['tabNew']['params']} params
 */
export async function openTab(call, { url: typed, label }) {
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
  const resume = async (/** @type {Call} */ next) => {
    await enterTab(next, tab, { leavesPage: true });
    return url ? load(next, url) : arrive(next);
  };
  call.resume = resume;
  return resume(call);
}

/**
 * @param {Call} call
 * @param {Ops['reload']['params']} params
 */
export async function reload(call, { discard }, resubmit = false) {
  if (await enterToLeave(call, chosenTab(call), 'reload')) return arrive(call);
  // To send a form is to act on the page.
  if (resubmit) await admitPage(call);
  return reloadPage(call, { discard, resubmit });
}
