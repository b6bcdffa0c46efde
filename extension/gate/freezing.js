// A script that an agent has left in a page cannot be told from the page's own. So where it must stop, the page is frozen,
// as Chrome freezes a background tab to save power. Chrome thaws it when the user looks at it, and attaching does too.

import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { detach, sendOnce } from '../browser/attach.js';
import { tabLeaving, targetAttached } from '../browser/events.js';
import { tabsOf } from '../browser/ownership.js';
import { saveSessions } from '../browser/sessions.js';
import { markOn } from './documents.js';
import { pauseChanged } from './pause.js';
import { settings } from './settings.js';

/** @import { Tab } from '../browser/tab.js' */

const MAX_TRIES = 8;
const RETRY_MS = 250;

/** @param {Tab} tab */
function mustStop(tab) {
  const [site, { session }] = [markOn(tab, 'scripted'), tab];
  // Who has cancelled Chrome's bar wants no debugger, however briefly.
  if (site === undefined || settings.pauseAll === 'bar') return false;
  // A page of no site needs no grant for scripts, and nothing else holds it without the debugger.
  // A handoff often waits for its page to move on.
  return site === '' || !!settings.pauseAll || (!!session.pause && session.pause.cause !== 'handoff');
}

/**
 * @param {Tab} tab
 * @param {boolean} isFrozen
 */
function setFrozen(tab, isFrozen) {
  tab.record.isFrozen = isFrozen;
  saveSessions();
  return sendOnce(tab.chromeId, 'Page.setWebLifecycleState', { state: isFrozen ? 'frozen' : 'active' }).catch(ignore);
}

/**
 * Takes the debugger off a tab, whose session rests or is paused.
 * @param {Tab} tab
 */
export async function putToRest(tab) {
  await detach(tab);
  // A page misses the order while a picture of it is being taken, and Chrome repeats none before a thaw.
  for (let tries = 0; tries < MAX_TRIES && mustStop(tab); tries++) {
    const now = await chrome.tabs.get(tab.chromeId).catch(ignore);
    if (!now || now.active || (now.frozen && tab.record.isFrozen)) return;
    if (tab.attachment || tab.released || !mustStop(tab)) return;
    if (tries > 0) setFrozen(tab, false);
    await setFrozen(tab, true);
    await sleep(RETRY_MS);
  }
}

export function thawPages() {
  targetAttached.on((tab) => delete tab.record.isFrozen);
  pauseChanged.on((session) => {
    for (const tab of tabsOf(session)) if (tab.record.isFrozen && !mustStop(tab)) setFrozen(tab, false);
  });
  tabLeaving.on((tab) => tab.record.isFrozen && tab.record.lent && setFrozen(tab, false));
}
