// The door to frames: which of them a session may use, and the check on every command that a feature sends.

import { DocumentGone, Failure } from '../base/failure.js';
import { navigatePage } from '../browser/navigate.js';
import { isOurWorld } from '../browser/worlds.js';
import { hasOwnDoor, isTabWide } from '../policy/cdp-methods.js';
import { hostOf } from '../policy/hosts.js';
import { isBlank } from '../policy/sites.js';
import { bypassWith } from './bypass.js';
import { isAddressOpen, isUrlOpen } from './grants.js';
import { isPaused, pauseFailure } from './pause.js';
import { sendPinned } from './pinned-code.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Context, Frame, Tab } from '../browser/tab.js' */

/**
 * The address that decides who may see a frame. A blank page belongs to whoever made it.
 * @param {Frame} frame
 */
export function addressOf(frame) {
  const url = frame.unreachableUrl ?? frame.url.replace(/^:$/, '');
  // Such a page is the client's own work, and has an opaque origin.
  if (!frame.parentId && (url.startsWith('data:') || frame.tab.mocks.has(frame.documentId))) return 'about:blank';
  if (!isBlank(url)) return url;
  // A frame that has only just got a process of its own is about to show what it was heading for.
  if (!url && frame.parent && frame.sessionId !== frame.parent.sessionId) return frame.heading ?? 'unknown:';
  const maker = frame.pageWorld?.description.origin ?? '';
  return /^\w[\w-]*:/.test(maker) ? maker : url;
}

/**
 * Whether the session may see into a frame and give it input.
 * @param {Frame | undefined} frame
 * @returns {boolean}
 */
export function isFrameOpen(frame) {
  if (!frame) return false;
  const { parent, parentId, tab } = frame;
  if (!parentId) return isUrlOpen(tab.session, addressOf(frame));
  return isFrameOpen(parent) && isAddressOpen(tab.session, addressOf(frame));
}

/**
 * Like `isFrameOpen`, and also for Chrome's error page: a CDP client must not lose its page because a navigation failed.
 * @param {Frame | undefined} frame
 */
export function isShown(frame) {
  return isFrameOpen(frame) || (!!frame?.unreachableUrl && !frame.parentId);
}

/** @param {Tab} tab */
export function hiddenFrames(tab) {
  return [...tab.frames.values()].filter((frame) => !isShown(frame));
}

/**
 * Whether a CDP session also reaches a frame that is not shown. Chrome keeps the hosts of one site in one process.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
export function holdsHiddenFrame(tab, sessionId) {
  return [...tab.frames.values()].some((frame) => frame.sessionId === sessionId && !isShown(frame));
}

/**
 * A worker whose address names no site may be any frame's of its process. A worker's own workers are of its site.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
export function isWorkerShown(tab, sessionId) {
  const worker = tab.workers.get(sessionId ?? '');
  if (worker?.parent && tab.workers.has(worker.parent)) return isWorkerShown(tab, worker.parent);
  if (!worker || !isShown(tab.rootOf(worker.parent))) return false;
  const { url } = worker.info;
  return hostOf(url) ? isUrlOpen(tab.session, url) : !holdsHiddenFrame(tab, worker.parent);
}

/**
 * Whether a JavaScript context is the page's or ours, in a frame that is shown.
 * @param {Tab} tab
 * @param {Context | undefined} context
 */
export function isContextShown(tab, context) {
  if (!context) return false;
  const { origin, auxData } = context.description;
  if (origin.startsWith('chrome-extension:') && !isOurWorld(context.description)) return false;
  // A restored page's contexts come before the word that it has navigated.
  const isMocked = tab.mocks.has(tab.mainFrame?.documentId) && auxData?.frameId === tab.mainFrameId;
  if (hostOf(origin) && !isUrlOpen(tab.session, origin) && !isMocked) return false;
  return isShown(tab.frames.get(auxData?.frameId));
}

/**
 * A call that meets this starts over, if it safely can, and the user is then asked for the site.
 * @param {Frame | undefined} frame
 * @returns {asserts frame is Frame}
 */
export function requireOpen(frame) {
  if (!frame) throw new DocumentGone();
  if (isPaused(frame.tab.session)) throw pauseFailure(frame.tab.session);
  if (!isFrameOpen(frame)) throw new DocumentGone('The page went to a site that this session may not use.');
}

/**
 * @param {Tab} tab
 * @param {{accept?: boolean}} answer
 */
export function checkDialogAnswer({ dialog }, { accept }) {
  if (!accept || !dialog || dialog.isShown || dialog.type === 'alert') return;
  throw new Failure('out_of_scope', 'The dialog is of a frame that this session may not use.', 'Use `dialog dismiss`.');
}

/**
 * Sends a feature's command. One that reaches into a document is checked before it leaves and when its answer comes.
 * @param {Tab} tab
 * @param {Frame | undefined} frame
 * @param {string} method
 * @param {any} params
 * @param {string | undefined} sessionId
 * @returns {Promise<any>}
 */
export async function sendChecked(tab, frame, method, params, sessionId) {
  if (isPaused(tab.session)) throw pauseFailure(tab.session);
  if (!tab.attachment) throw new Failure('detached', `Tab ${tab.id} is no longer attached.`);
  if (hasOwnDoor(method)) throw new Failure('internal', `${method} must go through the gate's own function for it.`);
  const send = (sent = params) => tab.send(/** @type {any} */ (method), sent, sessionId);
  if (method === 'Page.handleJavaScriptDialog') {
    checkDialogAnswer(tab, params);
    if (tab.dialog?.answer) return tab.dialog.answer(params.accept);
  }
  if (method === 'Page.navigate') {
    if (!isUrlOpen(tab.session, params.url)) throw new Failure('out_of_scope', 'That site is not approved.');
    return navigatePage(tab, params);
  }
  if (method === 'Network.setBypassServiceWorker') return send(bypassWith(tab, sessionId, params));
  if (isTabWide(method)) return send();
  requireOpen(frame);
  const needsContext = method === 'Runtime.evaluate' && !params.uniqueContextId;
  const result = await (needsContext ? evaluateIn(frame, params) : send());
  requireOpen(frame);
  return result;
}

/**
 * @param {Frame} frame
 * @param {Protocol.Runtime.EvaluateRequest} params
 */
function evaluateIn(frame, params) {
  const pin = () => {
    requireOpen(frame);
    const uniqueContextId = frame.pageWorld?.description.uniqueId;
    return uniqueContextId && { ...params, uniqueContextId };
  };
  return new Promise((resolve, reject) => {
    const code = { method: 'Runtime.evaluate', sessionId: frame.sessionId, pin, gone: () => new DocumentGone() };
    sendPinned(frame.tab, code, (failure, result) => (failure ? reject(failure) : resolve(result)));
  });
}
