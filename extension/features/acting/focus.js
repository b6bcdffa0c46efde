// Gives an element the keyboard's focus.

import { Failure, ignore } from '../../base/failure.js';
import { focusedPlace } from '../../gate/index.js';
import { requireUsable } from './controls.js';
import { pageEffects, pageFocus } from './page-modules.js';
import { nextFrame } from './waits.js';
import { NotYet, whenReady } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

/**
 * One try, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {import('../../page/focus.js').Caret} caret
 */
export async function takeFocus(action, found, id, caret) {
  const { frame, label } = found;
  await Promise.all([requireUsable(found, id), action.watch(frame, id)]);
  const page = pageFocus(frame);
  const focusing = action.unlessLeaving(page.focus(id, caret));
  // A handler may rewrite the field, or move the focus on, a moment later.
  const afterwards = action.unlessLeaving(pageEffects(frame).keepsFocus(id));
  afterwards.catch(ignore);
  const { hasFocus, isNew } = (await focusing) ?? { hasFocus: false, isNew: true };
  if (isNew) action.touch();
  const isKept = isNew && (await afterwards);
  if (isNew && !isKept) await action.pause({ forFrame: false });
  if (action.interruption) throw action.interruption;
  // The frames around a cross-site one learn of its focus a moment later.
  const isThere = async () => !frame.parent || (await focusedPlace(action.tab).catch(() => undefined))?.frame === frame;
  const keepsFocus = hasFocus && (!isNew || isKept || (await action.unlessLeaving(page.hasFocus(id))));
  if (!keepsFocus || !((await isThere()) || (await nextFrame(action.call).then(isThere)))) {
    if (!isNew && !action.hasInput)
      throw new NotYet(new Failure('not_actionable', `The ${label} does not take the focus.`, 'Try `click`.'));
    await requireUsable({ ...found, fingerprint: '' }, id).catch((error) => Promise.reject(error.failure ?? error));
    throw new Failure(
      'not_actionable',
      `The ${label} does not keep the focus.`,
      'It may have opened something to use instead.',
    );
  }
  if (caret === 'end' && isNew) await page.caretToEnd(id);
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
