// Finds the elements that listen for clicks, which no script in a page can ask.

import { ignore } from '../failure.js';
import { callInPage } from '../worlds/page-module.js';
import { ourWorld, pageWorld } from '../worlds/world.js';

/** @import { Context, Frame } from '../tabs/frames.js' */

const CLICK_EVENTS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
/** Each new element costs a CDP command. Those past the limit are taken up by the next look. */
const NEW_ELEMENT_LIMIT = 500;
const OBJECT_GROUP = 'tabwire-listeners';

/** @type {WeakMap<Context, Set<number>>} */
const marked = new WeakMap();

/** @param {Frame} frame */
export async function markListeners(frame) {
  const uniqueContextId = pageWorld(frame)?.description.uniqueId;
  if (!uniqueContextId) return;
  // It must be the page's own object: piercing from one of our world crashes the renderer.
  const { result } = await frame.send('Runtime.evaluate', { expression: 'document', uniqueContextId, silent: true });
  const { objectId } = result;
  if (!objectId) return;
  const { listeners } = await frame.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
  frame.send('Runtime.releaseObject', { objectId }).catch(ignore);

  const world = await ourWorld(frame);
  const known = marked.get(world) ?? new Set();
  marked.set(world, known);
  const nodes = listeners.flatMap(({ type, backendNodeId }) => (CLICK_EVENTS.has(type) && backendNodeId) || []);
  const fresh = [...new Set(nodes).difference(known)].slice(0, NEW_ELEMENT_LIMIT);
  if (fresh.length === 0) return;
  const resolving = fresh.map((backendNodeId) => {
    known.add(backendNodeId);
    const where = { backendNodeId, executionContextId: world.description.id, objectGroup: OBJECT_GROUP };
    return frame.send('DOM.resolveNode', where).catch(ignore);
  });
  const elements = (await Promise.all(resolving)).flatMap((node) =>
    node?.object.objectId ? { objectId: node.object.objectId } : [],
  );
  await callInPage(frame, 'collector', 'markListening', elements);
  frame.send('Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP }).catch(ignore);
}
