// Starts following the browser. The order counts: a tab's frames take in each event before anything else hears of it.

import { prepareNewTargets } from './attach.js';
import { startCovers } from './cover.js';
import { documentArrived, tabDetached, tabLeaving } from './events.js';
import { followFrames } from './frames.js';
import { cleanUpGroups } from './group-cleanup.js';
import { interceptRequests } from './interception.js';
import { followTabs } from './ownership.js';
import { noticeCrashes } from './recovery/crash.js';
import { preventDiscards } from './recovery/discard.js';
import { cutFloods } from './recovery/floods.js';
import { manageFramesOf } from './recovery/foreign-frames.js';
import { surviveWorkerStops } from './recovery/worker.js';
import { restoreSessions } from './sessions.js';
import { cancelSignInPrompts } from './sign-in-prompt.js';
import { followSiteWorkers } from './site-workers.js';
import { followUsersPlace } from './user-place.js';

/** @param {Promise<unknown>} ready What else must have loaded before any session is used. */
export function startBrowser(ready) {
  restoreSessions(ready);
  followTabs();
  followFrames();
  interceptRequests();
  prepareNewTargets();
  followSiteWorkers();
  followUsersPlace();
  startCovers();
  cleanUpGroups();
  cancelSignInPrompts();
  noticeCrashes();
  preventDiscards();
  surviveWorkerStops();
  cutFloods();
  documentArrived.on(({ parent, tab }) => parent || manageFramesOf(tab.chromeId, 'watch'));
  tabDetached.on(({ chromeId }, reason) => reason === 'target_closed' || manageFramesOf(chromeId, 'restore'));
  tabLeaving.on((tab) => tab.attachment || manageFramesOf(tab.chromeId, 'restore'));
}
