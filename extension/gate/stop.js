// Carries out a pause: running calls end, and the debugger leaves, so that the tabs are plain tabs again.

import { attaching, tabDetached, tabJoined } from '../browser/events.js';
import { showPause } from '../browser/group.js';
import { tabsOf } from '../browser/ownership.js';
import { auditUser } from './audit.js';
import { admittedCalls } from './calls.js';
import { putToRest } from './freezing.js';
import { dropHeldNavigation } from './held-requests.js';
import { isPaused, isStopped, pauseChanged, pauseFailure, setPauseAll } from './pause.js';
import { settings } from './settings.js';

export function carryOutPauses() {
  pauseChanged.on((session) => {
    showPause(session, isPaused(session));
    if (!isPaused(session)) return;
    const failure = pauseFailure(session);
    for (const call of admittedCalls) {
      if (call.session === session && call.access !== 'manage' && isStopped(call)) call.abort(failure);
    }
    for (const tab of tabsOf(session)) {
      dropHeldNavigation(tab);
      putToRest(tab);
    }
  });

  // Chrome has one bar for all tabs, and would let us attach again at once.
  tabDetached.on((_, reason) => {
    if (reason !== 'canceled_by_user' || settings.pauseAll) return;
    auditUser('cancel debugging');
    setPauseAll('bar').catch(console.error);
  });

  attaching.on(({ session }) => {
    if (isPaused(session)) throw pauseFailure(session);
  });

  tabJoined.on(({ session }) => isPaused(session) && showPause(session, true));
}
