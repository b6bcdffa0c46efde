// For an action of several steps: clicking a part of a widget, and waiting for the page between them.

import { clickOn } from './click.js';
import { Cancelled } from './deliver.js';
import { settle } from './settle.js';
import { nextFrame } from './waits.js';
import { NotYet } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action } from './action.js' */

const PART_WAIT_MS = 3000;

/**
 * Another element of the same widget.
 * @param {Found} found
 * @param {number} id
 * @returns {Found}
 */
export function partOf(found, id, label = found.label) {
  return { ...found, id, label, fingerprint: '' };
}

/**
 * Waits out an obstacle here, since to start the whole action over would repeat its earlier steps.
 * @template T
 * @param {Action} action
 * @param {() => Promise<T>} attempt
 */
export async function insist(action, attempt) {
  let deadline;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof NotYet || error instanceof Cancelled) || !action.hasInput) throw error;
      deadline ??= performance.now() + action.spare(PART_WAIT_MS);
      if (performance.now() > deadline) throw error instanceof NotYet ? error.failure : error;
      await nextFrame(action.call);
    }
  }
}

/**
 * @param {Action} action
 * @param {Found} part
 */
export function clickPart(action, part, count = 1) {
  return insist(action, () => clickOn(action, part, { button: 'left', count, modifiers: 0 }));
}

/**
 * Waits for what the last step started.
 * @param {Action} action
 * @returns {Promise<boolean>} False where the page is no longer there to take another step.
 */
export async function rest(action) {
  await action.handled(settle(action));
  return !action.interruption && !action.effects?.hasLeft && !action.effects?.navigating.has(action.tab.mainFrameId);
}
