// Between CDP's nodes and the element numbers of `page/elements.js`.

import { DocumentGone, ignore } from '../failure.js';
import { callInPage, pageModule } from './page-module.js';
import { ourWorld, rethrowIfGone } from './world.js';

/** @import { Frame } from '../tabs/frames.js' */

pageModule('elements');

/** @type {WeakMap<Frame, number>} */
const owners = new WeakMap();

/**
 * @param {Frame} frame
 * @param {number} backendNodeId Of an element in that frame.
 * @returns {Promise<number>}
 */
async function idOfNode(frame, backendNodeId) {
  const executionContextId = (await ourWorld(frame)).description.id;
  const { object } = await frame.send('DOM.resolveNode', { backendNodeId, executionContextId }).catch(rethrowIfGone);
  const { value } = await callInPage(frame, 'elements', 'idOf', [{ objectId: object.objectId }]);
  frame.send('Runtime.releaseObject', { objectId: object.objectId ?? '' }).catch(ignore);
  return value;
}

/**
 * The element's `backendNodeId`, or undefined once it has left the document.
 * @param {Frame} frame
 * @param {number} id
 */
export async function nodeOfId(frame, id) {
  const { objectId } = await callInPage(frame, 'elements', 'elementById', [{ value: id }], { returnByValue: false });
  if (!objectId) return undefined;
  const { node } = await frame.send('DOM.describeNode', { objectId }).catch(rethrowIfGone);
  frame.send('Runtime.releaseObject', { objectId }).catch(ignore);
  return node.backendNodeId;
}

/**
 * The number, in the parent frame, of the element that holds a child frame.
 * @param {Frame} frame
 */
export async function ownerOf(frame) {
  let owner = owners.get(frame);
  if (owner === undefined) {
    const found = await frame.parent?.send('DOM.getFrameOwner', { frameId: frame.id }).catch(ignore);
    if (!found || !frame.parent) throw new DocumentGone();
    owner = await idOfNode(frame.parent, found.backendNodeId);
    owners.set(frame, owner);
  }
  return owner;
}
