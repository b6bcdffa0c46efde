// Which frames and JavaScript contexts of a tab exist, as far as raw CDP can tell.

import { onCdp } from '../tabs/events.js';
import { isOurWorld } from '../worlds/world.js';
import { isFrameOpen, isUrlOpen } from './admit.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Session } from '../sessions/store.js' */
/** @import { Context, Frame } from '../tabs/frames.js' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * Where each frame was last going. A frame gets its new process before it gets its address.
 * @type {WeakMap<Frame, string>}
 */
const headings = new WeakMap();

/**
 * @param {Frame | undefined} frame
 * @param {string} url
 */
function headFor(frame, url) {
  if (frame) headings.set(frame, url);
}

onCdp('Page.frameStartedNavigating', (tab, { frameId, url }) => headFor(tab.frames.get(frameId), url));
onCdp('Network.requestWillBeSent', (tab, { type, frameId = '', request }) => {
  if (type === 'Document') headFor(tab.frames.get(frameId), request.url);
});

/**
 * Like `isUrlOpen`, and also for what a page makes by itself.
 * @param {Session} session
 * @param {string} url
 */
export function isAddressOpen(session, url) {
  return /^(about:|data:|blob:null\/)/.test(url) || isUrlOpen(session, url);
}

/**
 * The address, or only its origin where the session may not use it.
 * @param {Session} session
 * @param {string} url
 */
export function tellableUrl(session, url) {
  if (isAddressOpen(session, url)) return url;
  const origin = URL.parse(url)?.origin;
  return origin?.startsWith('http') ? `${origin}/` : 'about:blank';
}

/**
 * @param {Frame | undefined} frame
 * @returns {boolean}
 */
export function isShown(frame) {
  if (!frame) return false;
  const { parent, tab } = frame;
  if (parent && !isShown(parent)) return false;
  // A client must not lose its page because one navigation failed.
  if (frame.unreachableUrl) return !parent || isAddressOpen(tab.session, frame.unreachableUrl);
  if (frame.url !== '' && frame.url !== ':') return isFrameOpen(frame);
  if (frame.sessionId === parent?.sessionId) return true;
  const heading = headings.get(frame);
  return heading !== undefined && isAddressOpen(tab.session, heading);
}

/**
 * The top frame of the process behind a CDP session.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
export function rootOf(tab, sessionId) {
  const frame = tab.frames.get(sessionId ? (tab.childSessions.get(sessionId) ?? '') : tab.mainFrameId);
  return frame?.sessionId === sessionId ? frame : undefined;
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
 * Not our world, nor another extension's, nor any of a frame that is not shown.
 * @param {Tab} tab
 * @param {Context | undefined} context
 */
export function isUsable(tab, context) {
  if (!context || isOurWorld(context.description)) return false;
  const { origin, auxData } = context.description;
  if (origin.startsWith('chrome-extension:')) return false;
  // A restored page's contexts come before the word that it has navigated.
  if (/^https?:/.test(origin) && !isUrlOpen(tab.session, origin)) return false;
  return isShown(tab.frames.get(auxData?.frameId));
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 * @param {unknown} id The number that is unique only within a process.
 */
export function contextById(tab, sessionId, id) {
  return [...tab.contexts.values()].find((each) => each.sessionId === sessionId && each.description.id === id);
}

/**
 * V8 spells an object's id as "isolate.context.object". Any other spelling has no context here, and so is refused.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 * @param {unknown} objectId
 */
export function contextOfObject(tab, sessionId, objectId) {
  const id = typeof objectId === 'string' ? /^-?\d+\.([1-9]\d{0,8})\.\d+$/.exec(objectId)?.[1] : undefined;
  return contextById(tab, sessionId, Number(id));
}

/**
 * Takes the documents of hidden frames out of a node, in place.
 * @param {Tab} tab
 * @param {Protocol.DOM.Node} node
 */
export function pruneNode(tab, node) {
  const pending = [node];
  for (const each of pending) {
    if (each.contentDocument && !isShown(tab.frames.get(each.frameId ?? ''))) delete each.contentDocument;
    for (const inner of [each.children, each.shadowRoots, each.contentDocument && [each.contentDocument]]) {
      for (const child of inner ?? []) pending.push(child);
    }
  }
}

/**
 * @param {Session} session
 * @param {Protocol.Page.Frame} frame
 */
export function tellableFrame(session, frame) {
  return frame.unreachableUrl ? { ...frame, unreachableUrl: tellableUrl(session, frame.unreachableUrl) } : frame;
}
