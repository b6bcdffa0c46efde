// Between CDP's nodes and the element numbers of `page/elements.js`.

import { DocumentGone, ignore, rethrowIfGone } from '../base/failure.js';
import { rawOf } from './handles.js';
import { callInPage } from './page-module.js';

/** @import { Frame } from '../browser/tab.js' */
/** @import { ClosedFrame, FrameHandle } from './handles.js' */

/** @type {WeakMap<Frame, number>} */
const owners = new WeakMap();

/**
 * @param {FrameHandle} frame
 * @param {number} backendNodeId Of an element in that frame.
 * @returns {Promise<number>}
 */
async function idOfNode(frame, backendNodeId) {
  const executionContextId = (await frame.ourWorld()).description.id;
  const { object } = await frame.send('DOM.resolveNode', { backendNodeId, executionContextId }).catch(rethrowIfGone);
  const { value } = await callInPage(frame, 'elements', 'idOf', [{ objectId: object.objectId }]);
  frame.send('Runtime.releaseObject', { objectId: object.objectId ?? '' }).catch(ignore);
  return value;
}

/**
 * The element's `backendNodeId`, or undefined once it has left the document.
 * @param {FrameHandle} frame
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
 * @param {FrameHandle | ClosedFrame} child
 */
export async function ownerOf({ id: frameId, parent }) {
  const frame = parent && rawOf(parent.tab).frames.get(frameId);
  if (!frame) throw new DocumentGone();
  let owner = owners.get(frame);
  if (owner === undefined) {
    const found = await parent.send('DOM.getFrameOwner', { frameId }).catch(ignore);
    if (!found) throw new DocumentGone();
    owner = await idOfNode(parent, found.backendNodeId);
    owners.set(frame, owner);
  }
  return owner;
}
