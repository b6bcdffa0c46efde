// What can be done for a tab that the debugger is not in, or cannot get into.

import { Failure, ignore } from '../../base/failure.js';
import { NOWHERE } from '../blank.js';
import { markUnpainted } from './discard.js';
import { emptyForeignFrames, isForeignFrameRefusal } from './foreign-frames.js';

/** @import { Tab } from '../tab.js' */

const LEAVE = 'Leave it with `back`, `open` or `tab close`.';
const LOAD_WAIT_MS = 10_000;
const FOREIGN_FRAME_WAIT_MS = 3000;

/** The tab shows something that Chrome keeps every extension out of. */
export class Unattachable extends Failure {}

/** @param {'earlier' | 'later'} which */
export function noEntry(which) {
  return new Failure('navigation_failed', `The tab has no ${which} page.`);
}

/** @satisfies {Record<string, (chromeId: number) => Promise<unknown>>} */
const MOVES = {
  away: (chromeId) => chrome.tabs.update(chromeId, { url: NOWHERE }),
  back: (chromeId) => chrome.tabs.goBack(chromeId).catch(() => Promise.reject(noEntry('earlier'))),
  forward: (chromeId) => chrome.tabs.goForward(chromeId).catch(() => Promise.reject(noEntry('later'))),
  reload: (chromeId) => chrome.tabs.reload(chromeId),
};
/** @typedef {keyof typeof MOVES} Move */

/**
 * Moves a tab through the tabs API, and waits until it has loaded.
 * @param {Tab} tab
 * @param {Move} move
 */
export async function loadUnattached(tab, move) {
  const { promise: loaded, resolve } = Promise.withResolvers();
  /** @type {Parameters<typeof chrome.tabs.onUpdated.addListener>[0]} */
  const listener = (chromeId, { status }) => chromeId === tab.chromeId && status === 'complete' && resolve(undefined);
  chrome.tabs.onUpdated.addListener(listener);
  const timer = setTimeout(resolve, LOAD_WAIT_MS);
  try {
    await MOVES[move](tab.chromeId);
    await loaded;
  } finally {
    clearTimeout(timer);
    chrome.tabs.onUpdated.removeListener(listener);
  }
}

/**
 * Gets the debugger into the tab, past a discard, an old attachment and other extensions' frames.
 * @param {Tab} tab
 */
export async function enter(tab) {
  const { active, discarded, width, windowId } = await chrome.tabs.get(tab.chromeId).catch(() => {
    throw new Failure('no_tab', `Tab ${tab.id} was closed.`);
  });
  if (discarded) {
    await loadUnattached(tab, 'reload');
    tab.note('Chrome had discarded the page to save memory; it was loaded again');
  }
  const giveUpAt = performance.now() + FOREIGN_FRAME_WAIT_MS;
  for (;;) {
    const target = { tabId: tab.chromeId };
    const refusal = await chrome.debugger.attach(target, '1.3').then(
      () => undefined,
      (/** @type {Error} */ error) => error.message,
    );
    if (refusal === undefined) return width || active ? undefined : markUnpainted(tab, windowId).catch(ignore);
    if (performance.now() > giveUpAt) throw await explain(tab, refusal);
    if (/already attached/.test(refusal)) {
      // An attachment outlives the worker that made it, but what that worker knew of the tab does not.
      await chrome.debugger.detach(target).catch(ignore);
    } else if (isForeignFrameRefusal(refusal) && !(await showsPdf(tab))) {
      await emptyForeignFrames(tab.chromeId);
    } else {
      throw await explain(tab, refusal);
    }
  }
}

/** @param {{id: string}} tab */
export function pdfFailure(tab) {
  return new Unattachable(
    'unsupported',
    `Tab ${tab.id} shows a PDF, which Chrome's viewer keeps from extensions.`,
    `\`read\` gives its text. ${LEAVE}`,
  );
}

/** @param {Tab} tab */
async function showsPdf(tab) {
  const script = { target: { tabId: tab.chromeId }, injectImmediately: true, func: () => document.contentType };
  const [answer] = await chrome.scripting.executeScript(script).catch(() => []);
  return answer?.result === 'application/pdf';
}

/**
 * @param {Tab} tab
 * @param {string} refusal
 */
async function explain(tab, refusal) {
  if (await showsPdf(tab)) return pdfFailure(tab);
  if (/policy/i.test(refusal)) {
    return new Failure(
      'out_of_scope',
      `A policy of this browser forbids debugging: ${refusal}`,
      'Run `tabwire doctor`.',
    );
  }
  // Chrome's reason may quote an address that the session has no right to see.
  const reason = refusal.replace(/"[^"]*"/g, '…').replace(/\.?$/, '.');
  return new Unattachable('out_of_scope', `Chrome keeps extensions out of what tab ${tab.id} shows: ${reason}`, LEAVE);
}
