// Attaches the debugger, with the recipe that makes a background tab behave like one in front.

import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { attaching, guardingTarget, onCdp, tabDetached, targetAttached, workerStarting } from './events.js';
import { readFrameTree } from './frames.js';
import { enter } from './recovery/unattached.js';

/** @import { Tab } from './tab.js' */

export const NETWORK_BUFFERS = {
  maxTotalBufferSize: 20_000_000,
  maxResourceBufferSize: 10_000_000,
  maxPostDataSize: 65_536,
};

const SEND_WAIT_MS = 2000;

/** Chrome pauses a page's workers and worklets whatever the filter says, so they are taken too, to be resumed. */
const AUTO_ATTACH = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: [{ type: 'service_worker', exclude: true }, {}],
};

/** @param {Tab} tab */
export function attach(tab) {
  if (!tab.attachment) {
    const attachment = connect(tab).catch((error) => {
      if (tab.attachment === attachment) tab.attachment = undefined;
      throw error;
    });
    tab.attachment = attachment;
  }
  return tab.attachment;
}

/** @type {Map<number, Promise<unknown>>} */
const postponed = new Map();

/**
 * @param {number} chromeId
 * @param {Promise<unknown>} until It must settle soon.
 */
export function postponeAttaching(chromeId, until) {
  const ended = until.finally(() => postponed.get(chromeId) === ended && postponed.delete(chromeId));
  postponed.set(chromeId, ended);
}

/** @param {Tab} tab */
async function connect(tab) {
  await Promise.all([postponed.get(tab.chromeId), attaching.require(tab)]);
  await enter(tab);
  // A tab that was given back or paused meanwhile must not stay attached.
  const { attachment } = tab;
  if (!attachment) return detach(tab);
  const { promise: crashed, resolve } = Promise.withResolvers();
  const stop = tab.on('Inspector.targetCrashed', (_, sessionId) => sessionId || resolve(undefined));
  const prepared = Promise.race([prepare(tab, undefined), crashed]).finally(stop);
  await Promise.all([guardingTarget.require(tab, undefined), prepared]).catch(async (error) => {
    if (tab.attachment === attachment) await detach(tab);
    throw error;
  });
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
function prepare(tab, sessionId) {
  return Promise.all([
    tab.send('Inspector.enable', undefined, sessionId),
    tab.send('Page.enable', {}, sessionId),
    readFrameTree(tab, sessionId),
    sessionId || tab.send('Page.setWebLifecycleState', { state: 'active' }).catch(ignore),
    tab.send('Runtime.enable', undefined, sessionId),
    tab.send('Network.enable', NETWORK_BUFFERS, sessionId),
    tab.send('Emulation.setFocusEmulationEnabled', { enabled: true }, sessionId),
    tab.send('Page.setInterceptFileChooserDialog', { enabled: true }, sessionId),
    tab.send('Target.setAutoAttach', AUTO_ATTACH, sessionId),
    Promise.allSettled(targetAttached.emit(tab, sessionId)),
  ]);
}

/** @param {Tab} tab */
export async function detach(tab) {
  forgetAttachment(tab, 'by_us');
  await chrome.debugger.detach({ tabId: tab.chromeId }).catch(ignore);
}

/**
 * Enters a tab for one command, and reads nothing of it.
 * @param {number} tabId
 * @param {'Page.reload' | 'Page.setWebLifecycleState'} method
 * @param {Record<string, unknown>} [params]
 */
export function sendOnce(tabId, method, params) {
  const send = async () => {
    await chrome.debugger.attach({ tabId }, '1.3');
    const sent = chrome.debugger.sendCommand({ tabId }, method, params);
    await Promise.race([sent, sleep(SEND_WAIT_MS)]).finally(() => chrome.debugger.detach({ tabId }).catch(ignore));
  };
  const done = Promise.resolve(postponed.get(tabId)).then(send);
  postponeAttaching(tabId, done.catch(ignore));
  return done;
}

/**
 * @param {Tab} tab
 * @param {'canceled_by_user' | 'target_closed' | 'by_us'} reason
 */
export function forgetAttachment(tab, reason) {
  tab.attachment = undefined;
  tabDetached.emit(tab, reason);
  tab.dialog = undefined;
  tab.frames.clear();
  tab.contexts.clear();
  tab.childSessions.clear();
  tab.workers.clear();
}

export function prepareNewTargets() {
  onCdp('Target.attachedToTarget', async (tab, { sessionId, targetInfo }) => {
    if (targetInfo.type === 'iframe') {
      const [guarded] = await Promise.allSettled([guardingTarget.require(tab, sessionId), prepare(tab, sessionId)]);
      if (guarded.status === 'rejected') return;
    }
    if (targetInfo.type === 'worker') {
      // A worker's own workers log to the page's console too.
      tab.send('Target.setAutoAttach', AUTO_ATTACH, sessionId).catch(ignore);
      await Promise.allSettled(workerStarting.emit(tab, sessionId));
    }
    tab.send('Runtime.runIfWaitingForDebugger', undefined, sessionId).catch(ignore);
  });
}
