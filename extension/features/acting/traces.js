// What an account says beside the lines that changed, so that "no change" is said only when nothing did.

import { ignore } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { pageEffects, pageHooks } from './page-modules.js';

/** @import { PageEvent } from '../../gate/index.js' */
/** @import { Action } from './action.js' */

/** @typedef {NonNullable<ReturnType<typeof import('../../page/effects.js').traces>>} Traces */

/**
 * Those of the frame that got input last.
 * @param {Action} action
 * @returns {Promise<Traces | void>}
 */
export async function tracesOf({ watched, effects }) {
  const frame = [...watched].at(-1);
  return frame && !effects?.hasLeft ? pageEffects(frame).traces().catch(ignore) : undefined;
}

/**
 * @param {Traces} traces
 * @param {{hasChanged: boolean, targetChanged: boolean}} lines
 * @returns {PageEvent[]}
 */
export function lookEvents({ look, hasChanged, isCanvas }, lines) {
  const say = (/** @type {string} */ text) => [{ kind: /** @type {const} */ ('look'), text: clip(text, 160) }];
  if (look.length > 0 && !lines.targetChanged) return say(`its look changed: ${look.join(', ')}`);
  if (lines.hasChanged) return [];
  if (isCanvas) return say('a snapshot cannot tell whether the canvas changed');
  return hasChanged ? say('the page changed in a way that a snapshot does not show') : [];
}

/**
 * What may yet answer an action that has changed nothing so far.
 * @param {Action} action
 * @param {Traces | void} traces
 */
export async function stillToCome({ watched, effects }, traces) {
  if (effects?.traffic.hasUnansweredMessage()) return 'a message on a WebSocket has had no answer yet';
  if (traces?.isAnimating) return 'an animation is still running';
  const timers = await Promise.all([...watched].map((frame) => pageHooks(frame).hasLaterTimer().catch(ignore)));
  return timers.some(Boolean) ? 'the page has set a timer that is still to fire' : undefined;
}
