// Gives an element the keyboard's focus.

import { Failure } from '../../base/failure.js';
import { focusedPlace } from '../../gate/index.js';
import { requireUsable } from './controls.js';
import { pageFields } from './page-modules.js';
import { nextFrame } from './waits.js';
import { NotYet, whenReady } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

/**
 * One try, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {'keep' | 'end' | 'all'} selection
 */
export async function takeFocus(action, found, id, selection) {
  const { frame, label } = found;
  await Promise.all([requireUsable(found, id), action.watch(frame, id)]);
  const hasFocus = await pageFields(frame).focus(id, selection);
  // The frames around a cross-site one learn of its focus a moment later.
  const isThere = async () => !frame.parent || (await focusedPlace(action.tab).catch(() => undefined))?.frame === frame;
  if (!hasFocus || !((await isThere()) || (await nextFrame(action.call).then(isThere)))) {
    throw new NotYet(new Failure('not_actionable', `The ${label} does not take the focus.`, 'Try `click`.'));
  }
  return { frame, id, label };
}

/**
 * @param {Action} action
 * @param {{target: string}} params
 * @returns {Promise<Outcome>}
 */
export function focus(action, { target }) {
  return whenReady(action.call, target, async (found) => {
    await takeFocus(action, found, found.id, 'keep');
    action.beginInput();
    return { done: `focused ${found.label}` };
  });
}
