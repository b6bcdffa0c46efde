// Keeps each tab's frame tree and JavaScript contexts in step with CDP's events.

import { documentArrived, onCdp } from './events.js';
import { Frame } from './tab.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from './tab.js' */

/**
 * @param {Tab} tab
 * @param {string} id
 * @param {string | undefined} parentId
 */
function frameFor(tab, id, parentId) {
  let frame = tab.frames.get(id);
  if (!frame) {
    frame = new Frame(tab, id, undefined);
    // On attaching, a cross-site frame's process may answer before its parent's.
    for (const other of tab.frames.values()) if (other.parentId === id) other.parent ??= frame;
    tab.frames.set(id, frame);
  }
  frame.parentId ??= parentId;
  frame.parent ??= parentId ? tab.frames.get(parentId) : undefined;
  return frame;
}

/** @param {Frame} frame */
function removeChildren(frame) {
  for (const child of frame.children) {
    removeChildren(child);
    frame.tab.frames.delete(child.id);
  }
}

/**
 * @param {Tab} tab
 * @param {Protocol.Page.Frame} reported
 * @param {string | undefined} sessionId
 */
function takeDocument(tab, reported, sessionId) {
  const frame = frameFor(tab, reported.id, reported.parentId);
  if (!reported.parentId && !sessionId) tab.mainFrameId = frame.id;
  const isNew = frame.documentId !== reported.loaderId;
  Object.assign(frame, {
    sessionId,
    url: reported.url + (reported.urlFragment ?? ''),
    origin: reported.securityOrigin,
    documentId: reported.loaderId,
    unreachableUrl: reported.unreachableUrl,
  });
  if (isNew) documentArrived.emit(frame);
  return frame;
}

/**
 * Learns the frames that a process already has.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
export async function readFrameTree(tab, sessionId) {
  /** @param {Protocol.Page.FrameTree} tree */
  const take = (tree) => {
    takeDocument(tab, tree.frame, sessionId);
    tree.childFrames?.forEach(take);
  };
  take((await tab.send('Page.getFrameTree', undefined, sessionId)).frameTree);
}

/**
 * @param {Tab} tab
 * @param {string} sessionId
 */
export function forgetSessionFrames(tab, sessionId) {
  forgetContexts(tab, sessionId);
  for (const frame of [...tab.frames.values()].filter((each) => each.sessionId === sessionId)) {
    removeChildren(frame);
    tab.frames.delete(frame.id);
  }
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
function forgetContexts(tab, sessionId) {
  for (const [id, context] of tab.contexts) if (context.sessionId === sessionId) tab.contexts.delete(id);
}

export function followFrames() {
  onCdp('Page.frameAttached', (tab, { frameId, parentFrameId }, sessionId) => {
    frameFor(tab, frameId, parentFrameId).sessionId = sessionId;
  });

  onCdp('Page.frameNavigated', (tab, { frame: reported, type }, sessionId) => {
    const restored = type === 'BackForwardCacheRestore';
    const known = tab.frames.get(reported.id);
    if (known && known.documentId !== reported.loaderId) {
      // Cross-site children leave with their own sessions, and those of a restored page may already be back.
      for (const child of known.children.filter((frame) => !restored || frame.sessionId === sessionId)) {
        removeChildren(child);
        tab.frames.delete(child.id);
      }
    }
    const frame = takeDocument(tab, reported, sessionId);
    frame.navigations += 1;
    frame.parsed = restored;
    if (restored) readFrameTree(tab, sessionId).catch(() => {});
  });

  onCdp('Page.frameStartedNavigating', (tab, { frameId, url }) => {
    const frame = tab.frames.get(frameId);
    if (frame) frame.heading = url;
  });

  onCdp('Network.requestWillBeSent', (tab, { type, frameId = '', request }) => {
    const frame = type === 'Document' && tab.frames.get(frameId);
    if (frame) frame.heading = request.url;
  });

  onCdp('Page.navigatedWithinDocument', (tab, { frameId, url }) => {
    const frame = tab.frames.get(frameId);
    if (frame) Object.assign(frame, { url, navigations: frame.navigations + 1 });
  });

  onCdp('Page.frameDetached', (tab, { frameId, reason }) => {
    const frame = tab.frames.get(frameId);
    // A swapped frame lives on in another process.
    if (!frame || reason === 'swap') return;
    removeChildren(frame);
    tab.frames.delete(frameId);
  });

  onCdp('Page.frameStartedLoading', (tab, { frameId }) => {
    const frame = tab.frames.get(frameId);
    if (frame) frame.loading = true;
  });

  onCdp('Page.frameStoppedLoading', (tab, { frameId }) => {
    const frame = tab.frames.get(frameId);
    if (frame) Object.assign(frame, { loading: false, parsed: true });
  });

  onCdp('Page.domContentEventFired', (tab, _, sessionId) => {
    const frame = sessionId ? tab.frames.get(tab.childSessions.get(sessionId) ?? '') : tab.mainFrame;
    if (frame) frame.parsed = true;
  });

  onCdp('Network.responseReceived', (tab, { type, frameId, loaderId, response }) => {
    const frame = type === 'Document' ? tab.frames.get(frameId ?? '') : undefined;
    if (frame) frame.response = { documentId: loaderId, status: response.status };
  });

  onCdp('Target.attachedToTarget', (tab, { sessionId, targetInfo }, parent) => {
    if (targetInfo.type === 'worker') tab.workers.set(sessionId, { info: targetInfo, parent });
    if (targetInfo.type !== 'iframe') return;
    tab.childSessions.set(sessionId, targetInfo.targetId);
    const frame = frameFor(tab, targetInfo.targetId, targetInfo.parentFrameId);
    removeChildren(frame);
    Object.assign(frame, { sessionId, url: targetInfo.url });
  });

  onCdp('Target.detachedFromTarget', (tab, { sessionId }) => {
    tab.childSessions.delete(sessionId);
    tab.workers.delete(sessionId);
    forgetSessionFrames(tab, sessionId);
  });

  onCdp('Runtime.executionContextCreated', (tab, { context }, sessionId) => {
    if (!tab.contexts.has(context.uniqueId) && !tab.workers.has(sessionId ?? ''))
      tab.contexts.set(context.uniqueId, { description: context, sessionId });
  });

  onCdp('Runtime.executionContextDestroyed', (tab, gone) => tab.contexts.delete(gone.executionContextUniqueId));

  onCdp('Runtime.executionContextsCleared', (tab, _, sessionId) => forgetContexts(tab, sessionId));
}
