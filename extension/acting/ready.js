// Waits until a target is ready for input, and names the obstacle if it never is.

import { DocumentGone, Failure } from '../failure.js';
import { locate } from '../reading/locate.js';
import { pageGeometry } from '../tabs/geometry.js';
import { clip, quote } from '../text.js';
import { ownerOf } from '../worlds/nodes.js';
import { pageHit, placeAt } from './reach.js';
import { nextFrame, pageAim } from './waits.js';

/** @import { Call } from '../link/call.js' */
/** @import { Obstacle } from '../page/aim.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Frame } from '../tabs/frames.js' */
/** @import { Point } from '../tabs/geometry.js' */

/**
 * `point` is in the tab's viewport, and `local` in the frame's.
 * `inner` is what gets the input where the point lies on a frame within the element.
 * @typedef {{found: Found, point: Point, local: Point, words: string, mayMove: boolean, avoidsControls: boolean,
 *   inner?: {frame: Frame, id: number}}} Aim
 * @typedef {{mustBeEnabled: boolean, throughCovers?: boolean}} Needs
 */

const RETRY_DELAYS_MS = [0, 20, 50, 100];
/** A sticky header or footer covers one alignment, but seldom all. */
const ALIGNMENTS = /** @type {const} */ (['center', 'end', 'start']);
/** What never comes to rest is aimed at as it moves. The check at the moment of the event still holds. */
const PATIENCE_MS = 1500;

/** An obstacle that may pass. */
export class NotYet extends Error {
  /** @param {Failure} failure Reported if it does not. */
  constructor(failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/**
 * @param {Found} found
 * @param {Obstacle} obstacle
 */
export function notYet({ label }, { problem, cover }) {
  const coverName = cover && `<${clip(cover.tag, 40)}>${cover.text.trim() && ` ${quote(cover.text, 100)}`}`;
  /** @type {Record<Obstacle['problem'], ConstructorParameters<typeof Failure>>} */
  const failures = {
    gone: ['not_actionable', `The page keeps replacing ${label}.`, 'Wait for it to rest, then try again.'],
    hidden: ['not_visible', `The ${label} is not visible.`, 'Open whatever holds it first.'],
    option: ['not_visible', `The ${label} is in a closed list.`, 'Use `select` on the list.'],
    disabled: ['disabled', `The ${label} is disabled.`, 'Look for what the page wants first.'],
    inert: ['not_actionable', `The ${label} takes no input: it is inert, cut off, or ignores the pointer.`],
    offscreen: ['not_visible', `The ${label} is outside the viewport, and scrolling does not bring it in.`],
    covered: ['covered', `The ${label} is covered by ${coverName}.`, 'Close or answer that first.'],
  };
  return new NotYet(new Failure(...failures[problem]));
}

/**
 * Finds the target anew for each try of `attempt`, until that no longer throws `NotYet` or the call's time is up.
 * @template T
 * @param {Call} call
 * @param {string} target
 * @param {(found: Found) => Promise<T>} attempt
 * @returns {Promise<T>}
 */
export async function whenReady(call, target, attempt) {
  for (let tries = 0; ; tries++) {
    try {
      const result = await attempt(await locate(call, target));
      call.obstacle = undefined;
      return result;
    } catch (error) {
      if (error instanceof NotYet) call.obstacle = error.failure;
      else if (call.inputSent || call.signal.aborted) throw error;
      // A ref that was never given out will not turn up.
      else if (error instanceof Failure && error.code === 'not_found' && !/^@?e\d+$/.test(target))
        call.obstacle = error;
      else if (!(error instanceof DocumentGone)) throw error;
    }
    await call.sleep(RETRY_DELAYS_MS[tries] ?? 100);
  }
}

/**
 * @param {Found} found
 * @param {Needs} needs
 * @returns {Promise<Obstacle | Aim & {problem?: undefined}>}
 */
async function measure(found, needs) {
  const spot = await pageAim(found.frame).measure(found.id, needs);
  if (spot.problem) return spot;
  const local = { x: spot.x, y: spot.y };
  let point = local;
  for (let frame = found.frame; frame.parent; frame = frame.parent) {
    const owner = await ownerOf(frame);
    const place = await pageGeometry(frame.parent).placeOfChildFrame(owner);
    if (!place) return { problem: 'gone' };
    point = { x: place.x + point.x * place.scaleX, y: place.y + point.y * place.scaleY };
    const obstacle = await pageHit(frame.parent).obstacleOverFrame(owner, point);
    if (obstacle && !(needs.throughCovers && obstacle.problem === 'covered')) return obstacle;
  }
  const { words, mayMove, avoidsControls, isOnFrame } = spot;
  const inner = isOnFrame && found.frame.children.length > 0 ? await placeAt(found.frame.tab, point) : undefined;
  return { found, point, local, words, mayMove, avoidsControls, inner };
}

/** @type {WeakMap<Call, number>} */
const firstMotion = new WeakMap();

/**
 * Scrolls the element clear, sees that it holds still, and gives a point at which the pointer reaches it.
 * @param {Call} call
 * @param {Found} found
 * @param {Needs} needs
 * @returns {Promise<Aim>}
 */
export async function aimAt(call, found, needs) {
  let first = await measure(found, needs);
  // To watch for a frame costs a third of a click. Where nothing hints at motion, the check at the event is enough.
  if (!first.problem && !first.mayMove && !found.frame.parent && !call.obstacle) return first;
  for (const alignment of ALIGNMENTS) {
    if (!['offscreen', 'covered', 'inert'].includes(first.problem ?? '')) break;
    await pageAim(found.frame).scrollTo(found.id, alignment);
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

/**
 * The frames from `frame`'s parent up to the tab's own.
 * @param {Frame} frame
 * @returns {Frame[]}
 */
export function ancestorsOf({ parent }) {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}
