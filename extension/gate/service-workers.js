// A site's service worker fetches its pages where neither the debugger nor a network rule can hold the request. So a
// navigation that the gate may have to stop goes past it. The shims hold the page's own until that is settled.

import { ignore } from '../base/failure.js';
import { documentArrived, publishCdp, tabDetached } from '../browser/events.js';
import { navigating } from '../browser/navigate.js';
import { hostOf } from '../policy/hosts.js';
import { forgetBypass, setBypass } from './bypass.js';
import { documentMarked, markOn } from './documents.js';
import { isUrlOpen } from './grants.js';
import { handleOf } from './handles.js';
import { askFramesToLeave } from './leaving.js';
import { openerOfBlank } from './popups.js';
import { callShim, shimReported } from './shims.js';

/** @import { Frame, Tab } from '../browser/tab.js' */

const REQUEST_WAIT_MS = 10_000;

/**
 * The frame's next navigation goes straight to the network.
 * @param {Frame} frame
 */
export async function passServiceWorker({ tab, id, sessionId }) {
  const reason = Symbol();
  await setBypass(tab, sessionId, reason, true);
  let isSeen = false;
  const stop = tab.on(
    'Fetch.requestPaused',
    (event) => (isSeen ||= event.resourceType === 'Document' && event.frameId === id),
  );
  tab
    .until(undefined, () => isSeen, REQUEST_WAIT_MS)
    .then(() => {
      stop();
      setBypass(tab, sessionId, reason, false).catch(ignore);
    });
}

/**
 * Chrome tells no shim of the navigations of a page without an origin, or of a popup's first blank one.
 * @param {Tab} tab
 */
function mayLeaveUnheld(tab) {
  const { mainFrame, heldFor } = tab;
  if (!mainFrame || mainFrame.unreachableUrl) return false;
  if (hostOf(mainFrame.url)) return !hostOf(mainFrame.origin);
  if (heldFor) return !isUrlOpen(tab.session, heldFor);
  return markOn(tab, 'scripted') !== undefined || !!openerOfBlank(handleOf(tab));
}

/** @param {Tab} tab */
function passFromUnheld(tab) {
  setBypass(tab, undefined, 'unheld', mayLeaveUnheld(tab)).catch(ignore);
}

/** @param {(frame: Frame) => Promise<boolean>} mayAnswerForm */
export function passServiceWorkers(mayAnswerForm) {
  documentArrived.on(({ tab, parentId }) => parentId || passFromUnheld(tab));
  documentMarked.on(passFromUnheld);
  // An address that has passed the gate is its site's to serve.
  navigating.on((tab, ended) => {
    setBypass(tab, undefined, 'unheld', false).catch(ignore);
    ended.then((hasLeft) => hasLeft || passFromUnheld(tab));
  });
  tabDetached.on(forgetBypass);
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
