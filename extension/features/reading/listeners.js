// Finds the elements that listen for clicks, which no script in a page can ask.

import { ignore } from '../../base/failure.js';
import { callInPage } from '../../gate/index.js';

/** @import { Context, Frame } from '../../gate/index.js' */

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
 * Asks for the frame's listeners and, while that answer travels, has the page run `walk`.
 * @template T
 * @param {Frame} frame
 * @param {boolean} hurry Where a handler seems to serve only links and buttons, check the rest of its elements later.
 * @param {() => Promise<T>} walk
 * @returns {Promise<[walked: T, listenerRecords: string | void]>} The records only if any listener was new.
 */
export async function lookAndWalk(frame, hurry, walk) {
  const family = [frame, ...frame.children.filter((child) => child.sessionId === frame.sessionId)];
  const documents = await Promise.all(family.map((each) => documentOf(each).catch(ignore)));
  const asked = family.map((each, index) => clickListeners(each, documents[index]).catch(() => []));
  // Chrome lists those of a frame of the same site too. Such a node, once met from here, is no element in its own frame.
  const listeners = Promise.all(asked).then(([all, ...inner]) => {
    const foreign = new Set(inner.flat().map(({ node }) => node));
    return all.filter(({ node }) => !foreign.has(node));
  });
  return Promise.all([walk(), listeners.then((found) => markListeners(frame, found, hurry)).catch(ignore)]);
}

/**
 * @param {Frame} frame
 * @param {{node: number, handler: string}[]} listeners
 * @param {boolean} hurry
 */
async function markListeners(frame, listeners, hurry) {
  const world = await frame.ourWorld();
  const known = marked.get(world) ?? new Set();
  marked.set(world, known);
  const fresh = listeners.filter(({ node }) => !known.has(node));
  const nodes = fresh.map(({ node }) => node);
  const batch = new Batch(frame, world, known);
  if (fresh.length <= (hurry ? MANY : NEW_ELEMENT_LIMIT)) {
    await batch.add(nodes);
    return batch.mark();
  }

  const byHandler = [...Map.groupBy(fresh, ({ handler }) => handler).values()].map((each) =>
    each.map(({ node }) => node),
  );
  const unusual = await batch.add(byHandler.flatMap(sampleOf));
  await batch.add(byHandler.filter((nodes) => nodes.some((node) => unusual.has(node))).flat());
  const markTheRest = async () => {
    const rest = new Batch(frame, world, known);
    await rest.add(nodes);
    await rest.mark();
  };
  // The pause lets the answer go first.
  setTimeout(() => frame.contexts.includes(world) && markTheRest().catch(ignore), 300);
  return batch.mark();
}

/** @param {number[]} nodes */
function sampleOf(nodes) {
  const step = Math.ceil(nodes.length / SAMPLE_SIZE);
  return nodes.filter((_, index) => index % step === 0);
}

/**
 * A handle of the page's own: piercing from an object of our world crashes the renderer.
 * @param {Frame} frame
 */
async function documentOf(frame) {
  const world = frame.pageWorld;
  if (!world) return;
  const request = { expression: 'document', uniqueContextId: world.description.uniqueId, silent: true };
  const objectId = documents.get(world) ?? (await frame.send('Runtime.evaluate', request)).result.objectId;
  return objectId ? { world, objectId } : undefined;
}

/**
 * @param {Frame} frame
 * @param {{world: Context, objectId: string} | void} document
 */
async function clickListeners(frame, document) {
  if (!document) return [];
  const { world, objectId } = document;
  // A handle that has failed is not used again.
  documents.delete(world);
  const { listeners } = await frame.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
  documents.set(world, objectId);
  return listeners.flatMap(({ type, backendNodeId: node, scriptId, lineNumber, columnNumber }) =>
    node && CLICK_EVENTS.has(type) ? { node, handler: `${scriptId}:${lineNumber}:${columnNumber}` } : [],
  );
}

/** Nodes on their way from the debugger's numbers to the collector. */
class Batch {
  /** @type {{objectId: string}[]} */
  #elements = [];
  #objectGroup = `tabwire-listeners-${++lastGroup}`;

  /**
   * @param {Frame} frame
   * @param {Context} world
   * @param {Set<number>} known The nodes of earlier batches. It adds to them.
   */
  constructor(frame, world, known) {
    this.frame = frame;
    this.world = world;
    this.known = known;
  }

  /**
   * @param {number[]} nodes
   * @returns {Promise<Set<number>>} Those that are new, and not native controls.
   */
  async add(nodes) {
    const unknown = [...new Set(nodes).difference(this.known)].slice(0, NEW_ELEMENT_LIMIT - this.#elements.length);
    const where = { executionContextId: this.world.description.id, objectGroup: this.#objectGroup };
    const resolve = (/** @type {number} */ backendNodeId) => {
      this.known.add(backendNodeId);
      return this.frame.send('DOM.resolveNode', { backendNodeId, ...where }).catch(ignore);
    };
    const objects = (await Promise.all(unknown.map(resolve))).map((resolved) => resolved?.object);
    this.#elements.push(...objects.flatMap((object) => (object?.objectId ? { objectId: object.objectId } : [])));
    return new Set(unknown.filter((_, index) => !NATIVE_CONTROL.test(objects[index]?.description ?? '')));
  }

  /** @returns {Promise<string | undefined>} The records of all that listen, unless it is empty. */
  async mark() {
    if (this.#elements.length === 0) return;
    const { value } = await callInPage(this.frame, 'collector-listeners', 'markListening', this.#elements);
    this.frame.send('Runtime.releaseObjectGroup', { objectGroup: this.#objectGroup }).catch(ignore);
    return value;
  }
}
