// Chrome discards idle tabs to save memory, and paints nothing in one that it loads again until it has been in front.

import { ignore } from '../../base/failure.js';
import { tabJoined, tabLeaving } from '../events.js';
import { allSessions, restored, saveSessions } from '../sessions.js';

/** @import { Tab } from '../tab.js' */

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

export function preventDiscards() {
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
}
