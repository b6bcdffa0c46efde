// Finds the click listeners that the shims missed, as they do all of a page that was there before them.

import { ignore } from '../../base/failure.js';
import { callInPage } from '../../gate/index.js';

/** @import { Context, Frame } from '../../gate/index.js' */

const CLICK_EVENTS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
/** Each new element costs a CDP command, and other tabs get their turn after so many. */
const BATCH = 1000;

/** @type {WeakMap<Context, Set<number>>} */
const marked = new WeakMap();
let lastGroup = 0;

/** @param {Frame} frame */
export async function lookForListeners(frame) {
  const objectGroup = `tabwire-listeners-${++lastGroup}`;
  const family = [frame, ...frame.children.filter((child) => child.sessionId === frame.sessionId)];
  try {
    const [all, ...inner] = await Promise.all(family.map((each) => listeningIn(each).catch(() => [])));
    const world = await frame.ourWorld();
    const known = marked.get(world) ?? new Set();
    // Chrome lists those of a frame of the same site too. Such a node, once met from here, is no element in its own frame.
    const nodes = [...new Set(all).difference(new Set(inner.flat())).difference(known)];
    const where = { executionContextId: world.description.id, objectGroup };
    marked.set(world, known);
    do {
      const batch = nodes.splice(0, BATCH);
      const resolved = batch.map((backendNodeId) =>
        frame.send('DOM.resolveNode', { backendNodeId, ...where }).catch(ignore),
      );
      const elements = (await Promise.all(resolved)).flatMap((each) =>
        each?.object.objectId ? { objectId: each.object.objectId } : [],
      );
      await callInPage(frame, 'collector-listeners', 'markListening', elements);
      for (const node of batch) known.add(node);
    } while (nodes.length > 0);
  } finally {
    frame.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignore);
  }
}

/**
 * The debugger's numbers of the nodes that listen for clicks.
 * @param {Frame} frame
 */
async function listeningIn(frame) {
  // A handle of the page's own: piercing from an object of our world crashes the renderer.
  const uniqueContextId = frame.pageWorld?.description.uniqueId;
  const request = { expression: 'document', uniqueContextId, silent: true };
  const objectId = uniqueContextId && (await frame.send('Runtime.evaluate', request)).result.objectId;
  if (!objectId) return [];
  const { listeners } = await frame.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
  frame.send('Runtime.releaseObject', { objectId }).catch(ignore);
  return listeners.flatMap(({ type, backendNodeId }) => (backendNodeId && CLICK_EVENTS.has(type) ? backendNodeId : []));
}
