// Scripts that stand in for parts of the page's own world, in every document, until the debugger leaves.

import { ignore } from '../../base/failure.js';
import { onCdp, signalFrames, tabDetached } from '../../gate/index.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../../gate/index.js' */

/** How stack traces name these scripts. */
export const SCRIPT_URL = 'tabwire://stand-in';
/** Makes DevTools name the caller, not us, as the place of a console message. */
const IGNORE_ME = { version: 3, sources: [SCRIPT_URL], mappings: 'AAAA', ignoreList: [0] };
const FOOTER = `\n//# sourceURL=${SCRIPT_URL}\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(IGNORE_ME))}`;

/** @type {WeakMap<Tab, Map<string | undefined, Map<string, string>>>} Chrome's identifiers, by CDP session and name. */
const installed = new WeakMap();

/** @param {string} name */
const undoEvent = (name) => `tabwire-undo-${name}`;

/**
 * @param {Tab} tab
 * @param {string} name
 * @param {string | undefined} sessionId
 */
async function forget(tab, name, sessionId) {
  const scripts = installed.get(tab)?.get(sessionId);
  const identifier = scripts?.get(name);
  scripts?.delete(name);
  if (identifier) await tab.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }, sessionId);
}

/**
 * @template Settings
 * @param {(undo: string, settings: Settings) => void} standIn
 * @param {Settings} settings
 */
export function sourceOf(standIn, settings) {
  return `(${standIn})('${undoEvent(standIn.name)}', ${JSON.stringify(settings)})${FOOTER}`;
}

/**
 * Runs `standIn` now and in each later document. It must restore the page on the event that its first argument names.
 * @template Settings
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 * @param {(undo: string, settings: Settings) => void} standIn Travels as text, so it can use nothing around it.
 * @param {Settings} settings
 */
export async function addStandIn(tab, sessionId, standIn, settings) {
  const { name } = standIn;
  forget(tab, name, sessionId).catch(ignore);
  const source = sourceOf(standIn, settings);
  const added = await tab.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }, sessionId);
  const bySession = installed.get(tab) ?? new Map();
  installed.set(tab, bySession.set(sessionId, (bySession.get(sessionId) ?? new Map()).set(name, added.identifier)));
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 * @param {Function} standIn
 */
export async function removeStandIn(tab, sessionId, { name }) {
  await forget(tab, name, sessionId);
  const expression = `dispatchEvent(new Event('${undoEvent(name)}'))`;
  const frames = tab.frames.filter((frame) => frame.sessionId === sessionId);
  await Promise.allSettled(frames.map((frame) => frame.send('Runtime.evaluate', { expression })));
  // The frames that are closed to the session have the stand-in too.
  if (!sessionId) signalFrames(tab, [undoEvent(name)]);
}

/**
 * Takes our own frames off an event's stack, for every later listener too.
 * @param {Protocol.Runtime.StackTrace | undefined} stack
 */
export function hideStandIns(stack) {
  if (stack) stack.callFrames = stack.callFrames.filter(({ url }) => url !== SCRIPT_URL);
}

export function undoStandInsOnDetach() {
  onCdp('Target.detachedFromTarget', (tab, { sessionId }) => installed.get(tab)?.delete(sessionId));

  tabDetached.on((tab) => {
    const names = [...(installed.get(tab)?.get(undefined)?.keys() ?? [])];
    installed.delete(tab);
    if (names.length > 0) signalFrames(tab, names.map(undoEvent));
  });
}
