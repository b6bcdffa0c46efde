// Where input would land. It must be in a frame that the session may use.

import { Failure, ignore } from '../base/failure.js';
import { FrameHandle } from './handles.js';
import { ownerOf } from './nodes.js';
import { pageModule } from './page-module.js';

/** @import { TabHandle } from './handles.js' */
/** @import { PageModule } from './page-module.js' */

/** @type {PageModule<typeof import('../page/hit-test.js')>} */
export const pageHit = pageModule('hit-test');

/** @type {PageModule<typeof import('../page/geometry.js')>} */
export const pageGeometry = pageModule('geometry');

export class ClosedFrameFailure extends Failure {
  /**
   * @param {string} what
   * @param {string} origin
   */
  constructor(what, origin) {
    const site = URL.parse(origin)?.host;
    const message = `${what} is in a frame${site ? ` of ${site}` : ''} that this session may not use.`;
    super('out_of_scope', message, 'Ask for its site with `request`, or ask the user to do this step with `handoff`.');
    this.origin = origin;
  }
}

/**
 * Throws where an element holds a closed frame, so that the user is asked for its site.
 * @param {FrameHandle} frame
 * @param {number} id
 */
export async function openFrameIn(frame, id) {
  for (const child of frame.closedChildren) {
    if (!child.failed && (await ownerOf(child).catch(ignore)) === id)
      throw new ClosedFrameFailure('That', child.origin);
  }
}

/**
 * The frame in an element. Throws where that is closed, or is one that Chrome does not name.
 * @param {FrameHandle} frame
 * @param {number} id
 * @param {string} what
 */
async function childIn(frame, id, what) {
  const children = [...frame.children, ...frame.closedChildren];
  const owners = await Promise.all(children.map((child) => ownerOf(child).catch(ignore)));
  const child = children.find((_, index) => owners[index] === id);
  if (child instanceof FrameHandle) return child;
  throw new ClosedFrameFailure(what, child?.origin ?? '');
}

/**
 * The frame that keys go to, and its focused element if there is one.
 * @param {TabHandle} tab
 * @returns {Promise<{frame: FrameHandle, id?: number}>}
 */
export async function focusedPlace(tab) {
  let frame = tab.mainFrame;
  for (;;) {
    const holder = await pageHit(frame).focusHolder();
    if (!holder?.holdsFrame) return { frame, id: holder && !holder.isBody ? holder.id : undefined };
    frame = await childIn(frame, holder.id, 'The focus');
  }
}

/**
 * The frame under a point of the tab's viewport, and the element there.
 * @param {TabHandle} tab
 * @param {{x: number, y: number}} point
 * @returns {Promise<{frame: FrameHandle, id: number, hit: number}>} `hit` may be a part of the control `id`.
 */
export async function placeAt(tab, point) {
  let frame = tab.mainFrame;
  const outermost = await pageHit(frame).holderOf(point);
  if (!outermost) {
    const { width, height } = await pageGeometry(frame).viewport();
    const message = `The point ${point.x}, ${point.y} is outside the viewport of ${width} by ${height}.`;
    throw new Failure('bad_usage', message, 'Scroll first, then take the coordinates from a new screenshot.');
  }
  let [holder, local] = [outermost, point];
  while (holder.holdsFrame) {
    const child = await childIn(frame, holder.hit, 'That point');
    const place = await pageGeometry(frame).placeOfChildFrame(holder.hit);
    const { x, y } = new DOMMatrix(place?.matrix).inverse().transformPoint(local);
    local = { x, y };
    /** @type {typeof outermost | null} */
    const inner = place && (await pageHit(child).holderOf(local));
    // The point is on the frame's border.
    if (!inner) break;
    [frame, holder] = [child, inner];
  }
  return { frame, id: holder.id, hit: holder.hit };
}
