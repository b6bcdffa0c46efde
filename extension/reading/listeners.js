// Finds the elements that listen for clicks, which no script in a page can ask.

import { ignore } from '../failure.js';
import { callInPage } from '../worlds/page-module.js';
import { ourWorld, pageWorld } from '../worlds/world.js';

/** @import { Context, Frame } from '../tabs/frames.js' */

const CLICK_EVENTS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
/** Each new element costs a CDP command. Those past the limit are taken up by the next look. */
const NEW_ELEMENT_LIMIT = 1000;
/** With more new elements than this, a handler is first judged by a sample of its elements. */
const MANY = 100;
const SAMPLE_SIZE = 6;
/** These have refs whether they listen or not. */
const NATIVE_CONTROL = /^(a|button|summary|input|select|textarea)($|[.#])/;

/** @type {WeakMap<Context, Set<number>>} */
const marked = new WeakMap();
/** @type {WeakMap<Context, string>} */
const documents = new WeakMap();
let lastGroup = 0;

/**
 * Tells the frame's collector about them.
 * @param {Frame} frame
 * @param {boolean} hurry Where a handler seems to serve only links and buttons, check the rest of its elements later.
 * @returns {Promise<boolean>} Whether any was new.
 */
export async function markListeners(frame, hurry) {
  const listeners = await clickListeners(frame);
  const world = await ourWorld(frame);
  const known = marked.get(world) ?? new Set();
  marked.set(world, known);
  const fresh = listeners.filter(({ node }) => !known.has(node));

  /** @param {number[]} nodes */
  const mark = (nodes) => {
    const unknown = [...new Set(nodes).difference(known)].slice(0, NEW_ELEMENT_LIMIT);
    for (const node of unknown) known.add(node);
    return markNodes(frame, world, unknown);
  };
  if (!hurry || fresh.length <= MANY) {
    await mark(fresh.map(({ node }) => node));
    return fresh.length > 0;
  }

  const byHandler = [...Map.groupBy(fresh, ({ handler }) => handler).values()].map((each) =>
    each.map(({ node }) => node),
  );
  const unusual = await mark(byHandler.flatMap(sampleOf));
  await mark(byHandler.filter((nodes) => nodes.some((node) => unusual.has(node))).flat());
  // The pause lets the collector's walk go first.
  setTimeout(() => frame.contexts.includes(world) && mark(byHandler.flat()).catch(ignore), 300);
  return true;
}

/** @param {number[]} nodes */
function sampleOf(nodes) {
  const step = Math.ceil(nodes.length / SAMPLE_SIZE);
  return nodes.filter((_, index) => index % step === 0);
}

/** @param {Frame} frame */
async function clickListeners(frame) {
  const world = pageWorld(frame);
  if (!world) return [];
  // It must be the page's own object: piercing from one of our world crashes the renderer.
  const request = { expression: 'document', uniqueContextId: world.description.uniqueId, silent: true };
  const objectId = documents.get(world) ?? (await frame.send('Runtime.evaluate', request)).result.objectId;
  if (!objectId) return [];
  // A handle that has failed is not used again.
  documents.delete(world);
  const { listeners } = await frame.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
  documents.set(world, objectId);
  return listeners.flatMap(({ type, backendNodeId: node, scriptId, lineNumber, columnNumber }) =>
    node && CLICK_EVENTS.has(type) ? { node, handler: `${scriptId}:${lineNumber}:${columnNumber}` } : [],
  );
}

/**
 * @param {Frame} frame
 * @param {Context} world
 * @param {number[]} nodes
 * @returns {Promise<Set<number>>} Those that are not native controls.
 */
async function markNodes(frame, world, nodes) {
  const where = { executionContextId: world.description.id, objectGroup: `tabwire-listeners-${++lastGroup}` };
  const resolve = (/** @type {number} */ backendNodeId) =>
    frame.send('DOM.resolveNode', { backendNodeId, ...where }).catch(ignore);
  const objects = (await Promise.all(nodes.map(resolve))).map((resolved) => resolved?.object);
  const elements = objects.flatMap((object) => (object?.objectId ? { objectId: object.objectId } : []));
  if (elements.length > 0) {
    await callInPage(frame, 'collector', 'markListening', elements);
    frame.send('Runtime.releaseObjectGroup', { objectGroup: where.objectGroup }).catch(ignore);
  }
  return new Set(nodes.filter((_, index) => !NATIVE_CONTROL.test(objects[index]?.description ?? '')));
}
