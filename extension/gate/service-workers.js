// A site's service worker fetches its pages where the debugger cannot hold the request. So a navigation that the gate
// may have to stop goes past it. The shims hold the page's own until that is settled.

import { ignore } from '../base/failure.js';
import { publishCdp } from '../browser/events.js';
import { isUrlOpen } from './grants.js';
import { askFramesToLeave } from './leaving.js';
import { callShim, shimReported } from './shims.js';

/** @import { Frame, Tab } from '../browser/tab.js' */

const REQUEST_WAIT_MS = 10_000;

/**
 * The frame's next navigation goes straight to the network.
 * @param {Frame} frame
 */
export async function passServiceWorker({ tab, id, sessionId }) {
  // All requests of such a session do.
  if (tab.session.allowedDomains) return;
  await tab.send('Network.setBypassServiceWorker', { bypass: true }, sessionId);
  let isSeen = false;
  const stop = tab.on(
    'Fetch.requestPaused',
    (event) => (isSeen ||= event.resourceType === 'Document' && event.frameId === id),
  );
  tab
    .until(undefined, () => isSeen, REQUEST_WAIT_MS)
    .then(() => {
      stop();
      tab.send('Network.setBypassServiceWorker', { bypass: false }, sessionId).catch(ignore);
    });
}

/** @param {(frame: Frame) => Promise<boolean>} mayAnswerForm */
export function passServiceWorkers(mayAnswerForm) {
  shimReported.on((tab, { kind, text }, context) => {
    const frame = tab.frames.get(context.description.auxData?.frameId);
    if (kind === 'objection' || (kind === 'ask' && text && !isUrlOpen(tab.session, String(text))))
      passServiceWorker(tab.mainFrame).catch(ignore);
    if (!frame || (kind !== 'reload' && kind !== 'away')) return;
    const url = String(text);
    // Chrome says this only once the shim has let go, and by then an action may have stopped waiting.
    const reason = kind === 'reload' ? 'reload' : 'scriptInitiated';
    const request = { frameId: frame.id, reason, url, disposition: 'currentTab' };
    publishCdp(tab, 'Page.frameRequestedNavigation', request, frame.sessionId);
    const proceed = async () => {
      if (kind === 'reload' ? await mayAnswerForm(frame) : !isUrlOpen(tab.session, url)) await passServiceWorker(frame);
      await callShim(tab, context, 'proceed', true);
    };
    // Where the debugger has left, the shim goes on by itself.
    askFramesToLeave(frame, context, proceed).catch(ignore);
  });
}
