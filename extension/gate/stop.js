// Carries out a pause: running calls end, and the debugger leaves, so that the tabs are plain tabs again.

import { detach } from '../tabs/attach.js';
import { tabDetached } from '../tabs/events.js';
import { tabsOf } from '../tabs/ownership.js';
import { auditUser } from './audit.js';
import { admittedCalls } from './calls.js';
import { dropHeldNavigation } from './held.js';
import { isPaused, isStopped, pauseChanged, pauseFailure, setPauseAll } from './pause.js';
import { settings } from './settings.js';

pauseChanged.on((session) => {
  if (!isPaused(session)) return;
  const failure = pauseFailure(session);
  for (const { call, access } of admittedCalls()) {
    if (call.session === session && access !== 'manage' && isStopped(call)) call.abort(failure);
  }
  for (const tab of tabsOf(session)) {
    dropHeldNavigation(tab);
    detach(tab);
  }
});

// Chrome has one bar for all tabs, and would let us attach again at once.
tabDetached.on((_, reason) => {
  if (reason !== 'canceled_by_user' || settings.pauseAll) return;
  auditUser('cancel debugging');
  setPauseAll('bar').catch(console.error);
});
