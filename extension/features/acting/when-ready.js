// Waits until a target is ready for input, and names the obstacle if it never is.

import { DocumentGone, Failure } from '../../base/failure.js';
import { clip, quote } from '../../base/text.js';
import { locate } from '../reading/locate.js';
import { refNumber } from '../reading/target.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Obstacle } from '../../page/click-point.js' */
/** @import { Found } from '../reading/locate.js' */

const RETRY_DELAYS_MS = [0, 20, 50, 100];
/** An obstacle that may pass. */
export class NotYet extends Error {
  /**
   * @param {Failure} failure Reported if it does not.
   * @param {Obstacle['problem']} [problem]
   */
  constructor(failure, problem) {
    super(failure.message);
    this.failure = failure;
    this.problem = problem;
  }
}

/**
 * @param {Found} found
 * @param {Obstacle} obstacle
 */
export function notYet({ label }, { problem, cover, size }) {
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
    beyond: ['bad_usage', `That point is outside the ${label}, which is ${size}.`],
  };
  const failure = new Failure(...failures[problem]);
  return problem === 'beyond' ? failure : new NotYet(failure, problem);
}

/**
 * Finds the target anew for each try of `attempt`, until that no longer throws `NotYet` or the call's time is up.
 * @template T
 * @param {Call} call
 * @param {string} target
 * @param {(found: Found) => Promise<T>} attempt
 * @returns {Promise<T>}
 */
export function whenReady(call, target, attempt) {
  return whenFound(call, () => locateOrWait(call, target), attempt);
}

/**
 * @param {Call} call
 * @param {string} target
 */
export function locateOrWait(call, target) {
  return locate(call, target).catch((error) => {
    // A ref that was never given out will not turn up.
    const mayTurnUp = error instanceof Failure && error.code === 'not_found' && refNumber(target) === undefined;
    throw mayTurnUp ? new NotYet(error) : error;
  });
}

/**
 * @template T
 * @param {Call} call
 * @param {() => Promise<Found>} find
 * @param {(found: Found) => Promise<T>} attempt
 * @returns {Promise<T>}
 */
export async function whenFound(call, find, attempt) {
  for (let tries = 0; ; tries++) {
    try {
      const result = await attempt(await find());
      call.obstacle = undefined;
      return result;
    } catch (error) {
      if (error instanceof NotYet) call.obstacle = error.failure;
      else if (call.inputSent || call.signal.aborted || !(error instanceof DocumentGone)) throw error;
    }
    await call.sleep(RETRY_DELAYS_MS[tries] ?? 100);
  }
}
