// "Leave site?" as a dialog that only the agent sees. Chrome's own takes the user's window, and their keys answer it.

import { ignore } from '../base/failure.js';
import { attaching, documentArrived, onCdp } from '../browser/events.js';
import { intercept, PRIORITY } from '../browser/interception.js';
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
 * @type {WeakMap<Tab, {leave?: () => Promise<unknown>, frameId: string, at: number}>}
 */
const repeats = new WeakMap();
/** @type {WeakMap<Tab, number>} */
const consentUntil = new WeakMap();
/** @type {WeakMap<Tab, number>} When the page's shim last dropped an objection that the gate is to uphold. */
const objectedAt = new WeakMap();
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
  repeats.set(tab, { leave, frameId: tab.mainFrameId, at: Date.now() });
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
 * How to start again the navigation that has just begun, unless it is the user's.
 * @param {Tab} tab
 */
function takeRepeat(tab) {
  const { leave, at = 0 } = repeats.get(tab) ?? {};
  repeats.delete(tab);
  return Date.now() - at > CAUSE_MS || isPaused(tab.session) ? undefined : leave;
}

/**
 * @param {Tab} tab
 * @param {{requestId: string, frameId: string}} event
 * @param {string | undefined} sessionId
 * @returns {boolean} Whether the request was stopped.
 */
function upholdObjection(tab, { requestId, frameId }, sessionId) {
  if (frameId !== repeats.get(tab)?.frameId) return false;
  const leave = Date.now() - (objectedAt.get(tab) ?? 0) < CAUSE_MS && takeRepeat(tab);
  objectedAt.set(tab, 0);
  if (!leave) return false;
  tab.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, sessionId).catch(ignore);
  openDialog(tab, leave, isFrameOpen(tab.frames.get(frameId)));
  return true;
}

/**
 * Where the shims have missed an objection, Chrome's dialog stays for as short a time as can be.
 * @param {Tab} tab
 * @param {Dialog} dialog
 */
function replaceChromesDialog(tab, { sessionId, isShown }) {
  const leave = takeRepeat(tab);
  if (!leave) return;
  const accept = Date.now() < (consentUntil.get(tab) ?? 0);
  if (!accept) openDialog(tab, leave, isShown);
  tab.send('Page.handleJavaScriptDialog', { accept }, sessionId).catch(ignore);
}

export function holdLeaving() {
  attaching.on((tab) => {
    if (objectedAt.has(tab)) return;
    objectedAt.set(tab, 0);
    intercept(tab, {
      // Before the user is asked about the site, which may take minutes.
      priority: PRIORITY.gate - 1,
      patterns: [{ resourceType: 'Document' }],
      handle: (event, sessionId) => upholdObjection(tab, event, sessionId),
    }).ready.catch(ignore);
  });
  shimReported.on((tab, { kind }, context) => {
    const top = kind === 'touched' && tab.mainFrame?.pageWorld;
    if (top && !touched.has(top)) {
      touched.add(top);
      callShim(tab, top, 'noteTouchedFrame').catch(ignore);
    }
    if (kind === 'objection') objectedAt.set(tab, Date.now());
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
    repeats.set(tab, { leave: isPlain ? assign : undefined, frameId, at: Date.now() });
  });
  onCdp('Page.javascriptDialogOpening', (tab, { type }) => {
    if (type === 'beforeunload' && tab.dialog) replaceChromesDialog(tab, tab.dialog);
  });
  documentArrived.on(({ tab, parentId, origin }) => {
    const top = parentId && origin !== tab.mainFrame?.origin && tab.mainFrame?.pageWorld;
    if (top) callShim(tab, top, 'expectForeignLeaving', tab.record.usersUntil ?? 0).catch(ignore);
    if (parentId) return;
    repeats.delete(tab);
    consentUntil.delete(tab);
    tab.dialog?.answer?.(false);
  });
}
