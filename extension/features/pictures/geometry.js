// Places in any frame, as CSS pixels of the tab's viewport: the coordinates of clicks and screenshots.

import { DocumentGone } from '../../base/failure.js';
import { ownerOf, pageGeometry } from '../../gate/index.js';

/** @import { Frame } from '../../gate/index.js' */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

/**
 * Where a frame's viewport starts in the tab's, and how it is scaled.
 * @param {Frame} frame
 * @returns {Promise<Point & {scaleX: number, scaleY: number}>}
 */
async function placeOf(frame) {
  const { parent } = frame;
  if (!parent) return { x: 0, y: 0, scaleX: 1, scaleY: 1 };
  const inParent = ownerOf(frame).then((owner) => pageGeometry(parent).placeOfChildFrame(owner));
  const [outer, inner] = await Promise.all([placeOf(parent), inParent]);
  if (!inner) throw new DocumentGone();
  return {
    x: outer.x + inner.x * outer.scaleX,
    y: outer.y + inner.y * outer.scaleY,
    scaleX: outer.scaleX * inner.scaleX,
    scaleY: outer.scaleY * inner.scaleY,
  };
}

/**
 * An element's box, or null once it has left its document.
 * @param {Frame} frame
 * @param {number} id
 * @returns {Promise<Box | null>}
 */
export async function boxOf(frame, id) {
  const [{ x, y, scaleX, scaleY }, box] = await Promise.all([placeOf(frame), pageGeometry(frame).boxOf(id)]);
  return (
    box && { x: x + box.x * scaleX, y: y + box.y * scaleY, width: box.width * scaleX, height: box.height * scaleY }
  );
}
