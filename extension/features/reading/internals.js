// Asks Chrome's accessibility tree about custom elements, whose `ElementInternals` no script can read.

import { ignore } from '../../base/failure.js';
import { callInPage, pageModule } from '../../gate/index.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Context, Frame, PageModule } from '../../gate/index.js' */

/** @type {PageModule<typeof import('../../page/internals.js')>} */
const pageInternals = pageModule('internals');

/** Each costs two CDP commands in every reading. */
const ELEMENT_LIMIT = 1000;
/** A tag that has no class yet, or whose elements have no role yet, is asked about again after this. */
const RECHECK_MS = 10_000;
const STATES = ['checked', 'pressed', 'selected', 'expanded', 'disabled', 'readonly', 'required', 'invalid', 'level'];
const NO_ROLE = /^(generic|none|)$|[A-Z]/;

/**
 * By tag, until when it is known to have no role; 0 where it has one.
 * @type {WeakMap<Context, Map<string, number>>}
 */
const verdicts = new WeakMap();
/** @type {WeakMap<Context, Set<number>>} */
const withRoles = new WeakMap();

/**
 * Runs in the page. Building the tree costs several walks, so it is asked only about classes that speak of internals.
 * @param {string[]} tags
 */
function usesInternals(tags) {
  return tags.map((tag) => {
    let type = customElements.get(tag);
    if (!type) return null;
    for (; type && type !== HTMLElement; type = Object.getPrototypeOf(type))
      if (/internals/i.test(String(type))) return true;
    return false;
  });
}

/**
 * Tells the frame what its custom elements state now.
 * @param {Frame} frame
 * @param {Record<string, number[]>} custom The elements that a walk met, by tag.
 * @returns {Promise<{isOutdated?: boolean, partial?: string}>} `isOutdated` is said of the walk.
 */
export async function refreshInternals(frame, custom) {
  const world = frame.pageWorld;
  if (!world || Object.keys(custom).length === 0) return {};
  const known = verdicts.get(world) ?? new Map();
  verdicts.set(world, known);
  const now = performance.now();
  const unknown = Object.keys(custom).filter((tag) => known.get(tag) !== 0 && (known.get(tag) ?? 0) < now);
  if (unknown.length > 0) {
    const expression = `(${usesInternals})(${JSON.stringify(unknown)})`;
    const request = { expression, uniqueContextId: world.description.uniqueId, returnByValue: true, silent: true };
    const { value } = (await frame.send('Runtime.evaluate', request)).result;
    for (const [at, tag] of unknown.entries()) {
      known.set(tag, value?.[at] ? 0 : value?.[at] === null ? now + RECHECK_MS / 10 : Number.POSITIVE_INFINITY);
    }
  }
  const tags = Object.keys(custom).filter((tag) => known.get(tag) === 0);
  // Every tag gets its turn, so that one whose elements have no role is found out and crowds out no other.
  const ids = tags.flatMap((tag) => custom[tag].map((id, place) => ({ id, place }))).sort((a, b) => a.place - b.place);
  const stated = await statedBy(
    frame,
    ids.slice(0, ELEMENT_LIMIT).map(({ id }) => id),
  );
  for (const tag of tags) if (!custom[tag].some((id) => stated.get(id)?.role)) known.set(tag, now + RECHECK_MS);
  withRoles.set(world, new Set([...stated].flatMap(([id, { role }]) => (role ? id : []))));
  const isCut = tags.some((tag) => known.get(tag) === 0 && !custom[tag].every((id) => stated.has(id)));
  return {
    isOutdated: stated.size > 0 && (await pageInternals(frame).setInternals([...stated])),
    partial: isCut ? 'over 1,000 custom elements with roles of their own' : undefined,
  };
}

/**
 * Before a read-back, which reads no page: tells the frame what this element states now, if it is such a one.
 * @param {Frame} frame
 * @param {number} id
 */
export async function refreshInternalsOf(frame, id) {
  const world = frame.pageWorld;
  if (world && withRoles.get(world)?.has(id))
    await pageInternals(frame).setInternals([...(await statedBy(frame, [id]))]);
}

/**
 * @param {Frame} frame
 * @param {number[]} ids
 * @returns {Promise<Map<number, Record<string, string>>>}
 */
async function statedBy(frame, ids) {
  if (ids.length === 0) return new Map();
  const objectGroup = 'tabwire-internals';
  // Without this, each question builds the tree anew. A CDP client may be using it.
  const keepsTree = ids.length > 2 && frame.tab.cdpClients === 0;
  if (keepsTree) await frame.send('Accessibility.enable');
  /** @param {number} id */
  const entry = async (id) => {
    const { objectId } = await callInPage(frame, 'elements', 'elementById', [{ value: id }], {
      returnByValue: false,
      objectGroup,
    });
    const tree = objectId && (await frame.send('Accessibility.getPartialAXTree', { objectId, fetchRelatives: false }));
    return /** @type {const} */ ([id, tree ? attributesOf(tree.nodes[0]) : {}]);
  };
  try {
    return new Map(await Promise.all(ids.map(entry)));
  } finally {
    if (keepsTree) frame.send('Accessibility.disable').catch(ignore);
    frame.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignore);
  }
}

/**
 * @param {Protocol.Accessibility.AXNode | undefined} node
 * @returns {Record<string, string>}
 */
function attributesOf(node) {
  if (!node || NO_ROLE.test(node.role?.value ?? '')) return {};
  const states = (node.properties ?? []).filter(({ name }) => STATES.includes(name));
  const source = node.name?.sources?.find(({ value, superseded }) => value?.value && !superseded);
  return {
    role: node.role?.value,
    ...Object.fromEntries(states.map(({ name, value }) => [`aria-${name}`, String(value.value)])),
    ...(source && source.type !== 'contents' && { 'aria-label': String(node.name?.value) }),
    ...(typeof node.value?.value === 'number' && { 'aria-valuenow': String(node.value.value) }),
  };
}
