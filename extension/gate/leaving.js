// "Leave site?" as a dialog that only the agent sees. Chrome's own takes the user's window, and their keys answer it.

import { ignore } from '../base/failure.js';
import { documentArrived, onCdp } from '../browser/events.js';
import { dialogFailure } from './dialogs.js';
import { isFrameOpen } from './frames.js';
import { handleOf, rawOf } from './handles.js';
import { isPaused } from './pause.js';
import { askShims, callShim, shimReported } from './shims.js';

/** @import { Context, Dialog, Frame, Tab } from '../browser/tab.js' */
/** @import { TabHandle } from './handles.js' */

const CONSENT_MS = 5000;
/** A dialog that comes later than this has another cause, such as the user's closing the tab. */
const CAUSE_MS = 2000;

/**
 * How to start the tab's latest navigation again, where that can be done.
 * @type {WeakMap<Tab, {leave?: () => Promise<unknown>, at: number}>}
 */
const repeats = new WeakMap();
/** @type {WeakMap<Tab, number>} */
const consentUntil = new WeakMap();
/** @type {WeakSet<Context>} The pages in which another site's frame has had input. */
const touched = new WeakSet();

/**
 * CDP clients hear of it as they would of Chrome's.
 * @param {Tab} tab
 * @param {() => Promise<unknown>} leave
 * @param {boolean} isShown
 * @param {() => void} [stay]
 */
function openDialog(tab, leave, isShown, stay) {
  const { events } = handleOf(tab);
  const { id: frameId, url, isOpen } = handleOf(tab).mainFrame;
  /** @param {boolean} accept */
  const answer = async (accept) => {
    tab.dialog = undefined;
    events.emit('Page.javascriptDialogClosed', { frameId, result: accept, userInput: '' }, undefined);
    if (!accept) return stay?.();
    consentUntil.set(tab, Date.now() + CONSENT_MS);
    await askShims(tab, 'consent');
    leave().catch(ignore);
  };
  tab.dialog?.answer?.(false);
  const [type, message] = ['beforeunload', ''];
  tab.dialog = { type, message, isShown, answer };
  const opening = { frameId, url: isOpen ? url : '', type, message, hasBrowserHandler: true, defaultPrompt: '' };
  events.emit('Page.javascriptDialogOpening', opening, undefined);
  const failure = dialogFailure(tab.dialog);
  tab.interrupted.emit(failure);
  return failure;
}

/**
 * @param {Tab} tab
 * @param {number} [step]
 */
async function objects(tab, step = 0) {
  return tab.mainFrame.url !== 'about:blank' && askShims(tab, 'objects', step);
}

/**
 * For a CDP client's navigation, which waits for the answer as it does in Chrome.
 * @param {Tab} tab
 * @param {number} step
 * @returns {Promise<boolean>} Whether it may go on.
 */
export async function mayClientLeave(tab, step) {
  // One of Chrome's dialogs stops the page, which could not be asked.
  if ((tab.dialog && !tab.dialog.answer) || !(await objects(tab, step))) return true;
  return new Promise((resolve) =>
    openDialog(
      tab,
      async () => resolve(true),
      true,
      () => resolve(false),
    ),
  );
}

/**
 * Runs `leave`, unless the page objects. Then it waits for `dialog accept`.
 * @template T
 * @param {TabHandle} handle
 * @param {() => Promise<T>} leave
 * @param {number} [step] Where it goes in the history.
 */
export async function askPageToLeave(handle, leave, step = 0) {
  const tab = rawOf(handle);
  if (await objects(tab, step)) throw openDialog(tab, leave, true);
  repeats.set(tab, { leave, at: Date.now() });
  return leave();
}

/**
 * Runs `leave` for a navigation that the page's shim holds, unless a frame that the shim cannot ask objects.
 * @param {Frame} frame
 * @param {Context} context
 * @param {() => Promise<unknown>} leave
 */
export async function askFramesToLeave({ tab }, context, leave) {
  return touched.has(context) ? askAllFrames(tab, context, leave) : leave();
}

/**
 * @param {Tab} tab
 * @param {Context} context Whose shim holds the navigation.
 * @param {() => Promise<unknown>} leave
 * @param {typeof leave} [leaveLater] After the agent's answer.
 */
async function askAllFrames(tab, context, leave, leaveLater = leave) {
  if (!(await objects(tab))) return leave();
  await callShim(tab, context, 'awaitAnswer');
  if (!tab.dialog) openDialog(tab, leaveLater, true);
}

/**
 * @param {Tab} tab
 * @param {Context | undefined} context
 * @param {string} expression
 */
function runIn(tab, context, expression) {
  const uniqueContextId = context?.description.uniqueId ?? 'gone';
  return tab.send('Runtime.evaluate', { expression, uniqueContextId, userGesture: true }, context?.sessionId);
}

/**
 * Nothing can hold a script that sets the address of another site's page around it. Chrome's dialog then stays for as
 * short a time as can be.
 * @param {Tab} tab
 * @param {Dialog} dialog
 */
function replaceChromesDialog(tab, { sessionId, isShown }) {
  const { leave, at = 0 } = repeats.get(tab) ?? {};
  repeats.delete(tab);
  if (!leave || Date.now() - at > CAUSE_MS || isPaused(tab.session)) return;
  const accept = Date.now() < (consentUntil.get(tab) ?? 0);
  if (!accept) openDialog(tab, leave, isShown);
  tab.send('Page.handleJavaScriptDialog', { accept }, sessionId).catch(ignore);
}

export function holdLeaving() {
  shimReported.on((tab, { kind }, context) => {
    const top = kind === 'touched' && tab.mainFrame?.pageWorld;
    if (top && !touched.has(top)) {
      touched.add(top);
      callShim(tab, top, 'noteTouchedFrame').catch(ignore);
    }
    if (kind === 'ask') {
      // The gesture lapses while the agent decides, and a sandboxed frame needs one.
      const withGesture = () => runIn(tab, context, `window[Symbol.for('tabwire')].proceed(true)`);
      askAllFrames(tab, context, () => callShim(tab, context, 'proceed', true), withGesture).catch(ignore);
    }
    if (kind !== 'leave') return;
    const resume = () => runIn(tab, context, `window[Symbol.for('tabwire')].resume()`);
    if (!tab.dialog) openDialog(tab, resume, isFrameOpen(tab.frames.get(context.description.auxData?.frameId)));
  });
  onCdp('Page.frameRequestedNavigation', (tab, { frameId, url, reason, disposition }) => {
    const isPlain = disposition === 'currentTab' && reason !== 'formSubmissionPost' && reason !== 'reload';
    const assign = () => runIn(tab, tab.frames.get(frameId)?.pageWorld, `location.assign(${JSON.stringify(url)})`);
    repeats.set(tab, { leave: isPlain ? assign : undefined, at: Date.now() });
  });
  onCdp('Page.javascriptDialogOpening', (tab, { type }) => {
    if (type === 'beforeunload' && tab.dialog) replaceChromesDialog(tab, tab.dialog);
  });
  documentArrived.on(({ tab, parentId }) => {
    if (parentId) return;
    repeats.delete(tab);
    consentUntil.delete(tab);
    tab.dialog?.answer?.(false);
  });
}
