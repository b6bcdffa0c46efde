// A tab may never answer.

import { sleep } from '../../base/sleep.js';

/** @import { Tab } from '../../gate/index.js' */

const WAIT_MS = 3000;

/**
 * Waits for what the tab's frames answer, but not for one that is stuck or behind a dialog.
 * @param {Tab} tab
 * @param {() => Promise<unknown>} ask
 */
export async function askBriefly(tab, ask) {
  if (!tab.dialog) await Promise.race([ask(), sleep(WAIT_MS)]);
}
