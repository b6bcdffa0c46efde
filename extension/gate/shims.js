// Keeps `page/shims.js` in every frame of an attached tab, so that the page cannot reach the user's clipboard or open
// one of Chrome's blocking prompts. They go idle when the debugger leaves.

import { Emitter } from '../base/emitter.js';
import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { onCdp, tabDetached, targetAttached } from '../browser/events.js';
import { scriptFor } from './page-sources.js';

/** @import { Context, Tab } from '../browser/tab.js' */
/** @import { Report } from '../page/shim-kit.js' */
/** @import { Controls } from '../page/shims.js' */

export const SHIM_BINDING = 'tabwireShim';
const LEASE_MS = 45_000;
/** A frame may be stuck. */
const ANSWER_WAIT_MS = 1000;

/**
 * The page can forge a report.
 * @type {Emitter<[tab: Tab, report: Report, context: Context]>}
 */
export const shimReported = new Emitter();
/** @type {WeakMap<Tab, ReturnType<typeof setInterval>>} */
const renewals = new WeakMap();

/**
 * Calls a control of the shims in each of the tab's frames. It needs no debugger.
 * @template {keyof Controls} Name
 * @param {Tab} tab
 * @param {Name} name
 * @param {Parameters<Controls[Name]>} values
 * @returns {Promise<boolean>} Whether any frame said yes.
 */
export async function askShims({ chromeId }, name, ...values) {
  /** @type {(name: string, values: unknown[]) => boolean} */
  const func = (name, values) => Reflect.get(window, Symbol.for('tabwire'))?.[name](...values) === true;
  const target = { tabId: chromeId, allFrames: true };
  const asked = chrome.scripting.executeScript({
    target,
    world: 'MAIN',
    injectImmediately: true,
    func,
    args: [name, values],
  });
  const answers = await Promise.race([asked.catch(ignore), sleep(ANSWER_WAIT_MS)]);
  return !!answers?.some(({ result }) => result);
}

/**
 * Calls a control of the shims in the frame that has reported.
 * @template {keyof Controls} Name
 * @param {Tab} tab
 * @param {Context} context
 * @param {Name} name
 * @param {Parameters<Controls[Name]>} values
 */
export function callShim(tab, { description, sessionId }, name, ...values) {
  const expression = `window[Symbol.for('tabwire')].${name}(...${JSON.stringify(values)})`;
  return tab.send('Runtime.evaluate', { expression, uniqueContextId: description.uniqueId, silent: true }, sessionId);
}

/**
 * @param {Tab} tab
 * @param {number} ms
 */
function lease(tab, ms) {
  const from = Date.now();
  return askShims(tab, 'renew', { from, until: ms && from + ms });
}

/** @param {Tab} tab */
async function renew(tab) {
  // Cutting a flood of console messages takes the binding away.
  const sessions = [undefined, ...tab.childSessions.keys()];
  await Promise.allSettled(sessions.map((id) => tab.send('Runtime.addBinding', { name: SHIM_BINDING }, id)));
  if (tab.attachment) lease(tab, LEASE_MS);
}

export function keepShims() {
  const modules = scriptFor('shims', new Set());
  targetAttached.on(async (tab, sessionId) => {
    if (!renewals.has(tab)) renewals.set(tab, setInterval(renew, LEASE_MS / 3, tab));
    const source = `{const tabwire = {};${await modules}tabwire.shims.install(${LEASE_MS});}`;
    await Promise.all([
      tab.send('Runtime.addBinding', { name: SHIM_BINDING }, sessionId),
      tab.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }, sessionId),
    ]);
  });
  onCdp('Page.frameNavigated', (tab, { type }) => type === 'BackForwardCacheRestore' && renew(tab));
  tabDetached.on((tab) => {
    clearInterval(renewals.get(tab));
    if (renewals.delete(tab)) lease(tab, 0);
  });
  onCdp('Runtime.bindingCalled', (tab, { name, payload, executionContextId }, sessionId) => {
    const context = name === SHIM_BINDING && tab.contextById(sessionId, executionContextId);
    if (context) shimReported.emit(tab, JSON.parse(payload), context);
  });
}
