// Which of a tab's happenings its session may learn of.

import { isFrameOpen, isPaused, isUrlOpen, pauseChanged } from '../gate/admit.js';
import { hostOf } from '../gate/hosts.js';
import { saveSessions } from '../sessions/store.js';
import { sleep } from '../sleep.js';
import { tabJoined } from '../tabs/events.js';

/** @import { Frame } from '../tabs/frames.js' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * Whether the session may see this frame now, and every frame around it.
 * @param {Frame | undefined} frame
 */
export function isWatchable(frame) {
  return !!frame && !isPaused(frame.tab.session) && isFrameOpen(frame) && isFrameOpen(frame.tab.mainFrame ?? frame);
}

/**
 * Whether what a frame logged may still be told. The user may have taken back its site, or its page's, since then.
 * @param {Tab} tab
 * @param {{page: string, frame?: string}} logged
 */
export function isStillOpen({ session }, { page, frame = '' }) {
  return isUrlOpen(session, page) && (!hostOf(frame) || isUrlOpen(session, frame));
}

/**
 * Whether a moment came after the user last had the tab. On attaching, Chrome replays messages from before that.
 * @param {Tab} tab
 * @param {number} time In milliseconds since the epoch.
 */
export function isSessionsTime(tab, time) {
  return time >= (tab.record.usersUntil ?? 0);
}

/**
 * Waits for what the tab's frames answer, but not for one that is stuck or behind a dialog.
 * @param {Tab} tab
 * @param {() => Promise<unknown>} ask
 */
export async function askBriefly(tab, ask) {
  if (!tab.dialog) await Promise.race([ask(), sleep(3000)]);
}

tabJoined.on(({ record }) => {
  if (!record.lent) return;
  record.usersUntil = Date.now();
  saveSessions();
});

pauseChanged.on((session) => {
  if (isPaused(session)) return;
  for (const record of session.tabs) record.usersUntil = Date.now();
  saveSessions();
});
