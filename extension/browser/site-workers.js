// Shared workers and service workers belong to a site, not to a tab, so the debugger enters each by itself. One that it
// has entered counts among the workers of a tab, with its target's id for a CDP session.

import { ignore } from '../base/failure.js';
import { hostOf } from '../policy/hosts.js';
import { publishCdp, tabDetached } from './events.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from './tab.js' */

/** @type {Map<string, Tab>} */
const entered = new Map();

/** Of the whole profile. Dedicated workers are among them. */
export async function runningWorkers() {
  return (await chrome.debugger.getTargets()).filter(({ type, url }) => type === 'worker' && hostOf(url));
}

/** @param {string} targetId */
export function isEntered(targetId) {
  return entered.has(targetId);
}

/**
 * @param {Tab} tab
 * @param {string} targetId
 */
export async function enterSiteWorker(tab, targetId) {
  entered.set(targetId, tab);
  try {
    await chrome.debugger.attach({ targetId }, '1.3');
    const answer = await chrome.debugger.sendCommand({ targetId }, 'Target.getTargetInfo');
    const info = /** @type {Protocol.Target.TargetInfo} */ (answer?.targetInfo);
    if (!tab.attachment || !entered.has(targetId) || info.type === 'worker') return leaveSiteWorker(targetId);
    tab.workers.set(targetId, { info, parent: undefined, isSites: true });
  } catch {
    // It has ended meanwhile.
    leaveSiteWorker(targetId);
  }
}

/** @param {string} targetId */
export function leaveSiteWorker(targetId) {
  const tab = entered.get(targetId);
  entered.delete(targetId);
  chrome.debugger.detach({ targetId }).catch(ignore);
  if (tab?.workers.has(targetId)) publishCdp(tab, 'Target.detachedFromTarget', { sessionId: targetId }, undefined);
}

export function followSiteWorkers() {
  chrome.debugger.onEvent.addListener(({ targetId = '' }, method, params) => {
    const tab = entered.get(targetId);
    if (!tab?.workers.has(targetId)) return;
    publishCdp(tab, method, params, targetId);
    // A service worker that starts again waits for its debuggers.
    if (method === 'Inspector.targetReloadedAfterCrash') {
      tab.send('Runtime.runIfWaitingForDebugger', undefined, targetId).catch(ignore);
    }
  });
  chrome.debugger.onDetach.addListener(
    ({ targetId = '' }) => void (entered.has(targetId) && leaveSiteWorker(targetId)),
  );
  tabDetached.on((tab) => {
    for (const [targetId, holder] of entered) if (holder === tab) leaveSiteWorker(targetId);
  });
  // Chrome keeps an attachment through our own restart, and would hold requests for a debugger that no longer listens.
  runningWorkers().then((all) => {
    for (const { id, attached } of all) if (attached && !entered.has(id)) leaveSiteWorker(id);
  }, ignore);
}
