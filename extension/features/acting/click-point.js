// Finds the point at which the pointer reaches an element, through every frame around it.

import { Failure } from '../../base/failure.js';
import { ownerOf, pageGeometry, pageHit, placeAt } from '../../gate/index.js';
import { pageClickPoint } from './page-modules.js';
import { nextFrame } from './waits.js';
import { NotYet, notYet } from './when-ready.js';

/** @import { Call, Frame } from '../../gate/index.js' */
/** @import { Point } from '../pictures/geometry.js' */
/** @import { Needs, Obstacle } from '../../page/click-point.js' */
/** @import { Found } from '../reading/locate.js' */

/**
 * `point` is in the tab's viewport, and `local` in the frame's.
 * `inner` is what gets the input where the point lies on a frame within the element.
 * @typedef {{found: Found, point: Point, local: Point, words: string, mayMove: boolean, avoidsControls: boolean,
 *   isOnCanvas: boolean, inner?: {frame: Frame, id: number}}} ClickPoint
 */

/** A sticky header or footer covers one alignment, but seldom all. */
const ALIGNMENTS = /** @type {const} */ (['center', 'end', 'start']);
/** What never comes to rest is aimed at as it moves. The check at the moment of the event still holds. */
const PATIENCE_MS = 1500;

/**
 * @param {Found} found
 * @param {Needs} needs
 * @returns {Promise<Obstacle | ClickPoint & {problem?: undefined}>}
 */
async function measure(found, needs) {
  const spot = await pageClickPoint(found.frame).measure(found.id, needs);
  if (spot.problem) return spot;
  const local = { x: spot.x, y: spot.y };
  let point = local;
  for (let frame = found.frame; frame.parent; frame = frame.parent) {
    const owner = await ownerOf(frame);
    const place = await pageGeometry(frame.parent).placeOfChildFrame(owner);
    if (!place) return { problem: 'gone' };
    const { x, y } = new DOMMatrix(place.matrix).transformPoint(point);
    point = { x, y };
    const obstacle = await pageHit(frame.parent).obstacleOverFrame(owner, point);
    if (obstacle && !(needs.throughCovers && obstacle.problem === 'covered')) return obstacle;
  }
  const { words, mayMove, avoidsControls, isOnCanvas, isOnFrame } = spot;
  const inner = isOnFrame && found.frame.tab.hasChildFrames ? await placeAt(found.frame.tab, point) : undefined;
  return { found, point, local, words, mayMove, avoidsControls, isOnCanvas, inner };
}

/** @type {WeakMap<Call, number>} */
const firstMotion = new WeakMap();

/**
 * Scrolls the element clear, sees that it holds still, and gives a point at which the pointer reaches it.
 * @param {Call} call
 * @param {Found} found
 * @param {Needs} needs
 * @returns {Promise<ClickPoint>}
 */
export async function findPoint(call, found, needs) {
  let first = await measure(found, needs);
  // To watch for a frame costs a third of a click. Where nothing hints at motion, the check at the event is enough.
  if (!first.problem && !first.mayMove && !found.frame.parent && !call.obstacle) return first;
  for (const alignment of ALIGNMENTS) {
    if (!['offscreen', 'covered', 'inert'].includes(first.problem ?? '')) break;
    await pageClickPoint(found.frame).scrollTo(found.id, alignment, needs.at);
    // The frames around a cross-site one follow its scrolling a moment later.
    if (found.frame.parent) await nextFrame(call).then(() => nextFrame(call));
    first = await measure(found, needs);
  }
  if (first.problem) throw notYet(found, first);
  await nextFrame(call);
  const second = await measure(found, needs);
  if (second.problem) throw notYet(found, second);
  if (Math.hypot(second.point.x - first.point.x, second.point.y - first.point.y) >= 1) {
    const since = firstMotion.get(call) ?? performance.now();
    firstMotion.set(call, since);
    if (performance.now() - since < PATIENCE_MS) {
      throw new NotYet(new Failure('not_actionable', `The ${found.label} keeps moving.`));
    }
  }
  return { ...second, words: first.words };
}
