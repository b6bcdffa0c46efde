// A crash does not detach the debugger: it only makes every command to that process hang.

import { Failure } from '../../base/failure.js';
import { onCdp, tabDetached } from '../events.js';
import { forgetSessionFrames } from '../frames.js';

export function noticeCrashes() {
  onCdp('Inspector.targetCrashed', (tab, _, sessionId) => {
    // Chrome says this of a worker that has merely stopped.
    if (tab.workers.has(sessionId ?? '')) return;
    if (sessionId) {
      forgetSessionFrames(tab, sessionId);
      tab.note('a frame of the page crashed');
      return;
    }
    tab.dialog = undefined;
    tab.contexts.clear();
    tab.crashed = new Failure('tab_crashed', `Tab ${tab.id} crashed.`, 'Load it again with `reload`.');
    tab.interrupted.emit(tab.crashed);
  });

  onCdp('Inspector.targetReloadedAfterCrash', (tab, _, sessionId) => {
    if (!sessionId) tab.crashed = undefined;
  });

  // Attaching tells again whether it still is crashed.
  tabDetached.on((tab) => {
    tab.crashed = undefined;
  });
}
