// How long each tab's network has been quiet.

import { documentArrived, onCdp } from '../../gate/index.js';

/** @import { Tab } from '../../gate/index.js' */

const MAX_TRACKED = 1000;

/** @type {WeakMap<Tab, {open: Set<string>, lastAt: number}>} */
const activity = new WeakMap();

/** @param {Tab} tab */
export function msSinceNetworkActivity(tab) {
  const { open, lastAt } = activity.get(tab) ?? { lastAt: 0 };
  return open?.size ? 0 : performance.now() - lastAt;
}

/**
 * @param {Tab} tab
 * @param {{requestId: string}} request
 */
function ended(tab, { requestId }) {
  const state = activity.get(tab);
  if (state?.open.delete(requestId)) state.lastAt = performance.now();
}

export function followNetworkActivity() {
  documentArrived.on(
    (tab, isMainFrame) => isMainFrame && activity.set(tab, { open: new Set(), lastAt: performance.now() }),
  );

  onCdp('Network.requestWillBeSent', (tab, { requestId, type, loaderId }) => {
    const open = activity.get(tab)?.open;
    // A stream never ends, and the end of a worker's script is told only to the worker.
    if (open && open.size < MAX_TRACKED && loaderId && type !== 'EventSource') open.add(requestId);
  });

  onCdp('Network.loadingFinished', ended);

  onCdp('Network.loadingFailed', ended);
}
