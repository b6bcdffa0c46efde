// Chrome discards idle tabs to save memory, and paints nothing in one that it loads again until it has been in front.

import { Failure, ignore } from '../failure.js';
import { allSessions, restored, saveSessions } from '../sessions/store.js';
import { tabJoined, tabLeaving } from '../tabs/events.js';

/** @import { Tab } from '../tabs/tab.js' */

/**
 * Gives such a tab the size of its window, so that it can at least be read.
 * @param {Tab} tab
 * @param {number} windowId
 */
export async function markUnpainted(tab, windowId) {
  tab.record.unpainted = true;
  saveSessions();
  const [{ width, height }] = await chrome.tabs.query({ windowId, active: true });
  if (width && height) await tab.send('Emulation.setVisibleSize', { width, height });
}

/** @param {Tab} tab */
export function refuseIfUnpainted(tab) {
  if (!tab.record.unpainted) return;
  throw new Failure(
    'not_actionable',
    `Chrome had discarded tab ${tab.id}, which can be read but takes no input or picture until it has been in front.`,
    'Open its address with `tab new URL`, or ask the user to look at it.',
  );
}

chrome.tabs.onActivated.addListener(async ({ tabId }) => {
  await restored;
  const record = allSessions()
    .flatMap(({ tabs }) => tabs)
    .find(({ chromeId }) => chromeId === tabId);
  if (!record?.unpainted) return;
  record.unpainted = false;
  saveSessions();
});

tabJoined.on(({ chromeId }) => chrome.tabs.update(chromeId, { autoDiscardable: false }).catch(ignore));
tabLeaving.on(({ chromeId }) => chrome.tabs.update(chromeId, { autoDiscardable: true }).catch(ignore));
