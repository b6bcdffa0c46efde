// Which frame gets input that names no element. It must be one that the session may use.

import { Failure, ignore } from '../failure.js';
import { isFrameOpen } from '../gate/admit.js';
import { pageGeometry } from '../tabs/geometry.js';
import { ownerOf } from '../worlds/nodes.js';
import { pageModule } from '../worlds/page-module.js';

/** @import { Frame } from '../tabs/frames.js' */
/** @import { Point } from '../tabs/geometry.js' */
/** @import { Tab } from '../tabs/tab.js' */

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/hit-test.js')>} */
export const pageHit = pageModule('hit-test');

/**
 * @param {Frame | undefined} frame
 * @param {string} what
 * @returns {asserts frame is Frame}
 */
function requireOpen(frame, what) {
  if (frame && isFrameOpen(frame)) return;
  const site = URL.parse(frame?.url ?? '')?.host;
  const message = `${what} is in a frame${site ? ` of ${site}` : ''} that this session may not use.`;
  throw new Failure('out_of_scope', message, 'Ask the user to do this step, with `handoff`.');
}

/**
 * @param {Frame} frame
 * @param {number} id
 */
async function childIn(frame, id) {
  const { children } = frame;
  const owners = await Promise.all(children.map((child) => ownerOf(child).catch(ignore)));
  return children.find((_, index) => owners[index] === id);
}

/**
 * The frame that keys go to, and its focused element if there is one.
 * @param {Tab} tab
 * @returns {Promise<{frame: Frame, id?: number}>}
 */
export async function focusedPlace(tab) {
  /** @type {Frame | undefined} */
  let frame = tab.mainFrame;
  for (;;) {
    requireOpen(frame, 'The focus');
    const holder = await pageHit(frame).focusHolder();
    if (!holder?.holdsFrame) return { frame, id: holder && !holder.isBody ? holder.id : undefined };
    frame = await childIn(frame, holder.id);
  }
}

/**
 * The frame under a point of the tab's viewport, and the element there.
 * @param {Tab} tab
 * @param {Point} point
 * @returns {Promise<{frame: Frame, id: number}>}
 */
export async function placeAt(tab, point) {
  let frame = tab.mainFrame;
  requireOpen(frame, 'That point');
  const outermost = await pageHit(frame).holderOf(point);
  if (!outermost) {
    const { width, height } = await pageGeometry(frame).viewport();
    const message = `The point ${point.x}, ${point.y} is outside the viewport of ${width} by ${height}.`;
    throw new Failure('bad_usage', message, 'Scroll first, then take the coordinates from a new screenshot.');
  }
  let [holder, local] = [outermost, point];
  while (holder.holdsFrame) {
    const child = await childIn(frame, holder.hit);
    requireOpen(child, 'That point');
    const place = await pageGeometry(frame).placeOfChildFrame(holder.hit);
    if (place) local = { x: (local.x - place.x) / place.scaleX, y: (local.y - place.y) / place.scaleY };
    /** @type {typeof outermost | null} */
    const inner = place && (await pageHit(child).holderOf(local));
    // The point is on the frame's border.
    if (!inner) break;
    [frame, holder] = [child, inner];
  }
  return { frame, id: holder.id };
}
