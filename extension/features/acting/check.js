// Turns a checkbox, radio button or switch on or off, and reads it back.

import { Failure } from '../../base/failure.js';
import { refreshInternalsOf } from '../reading/internals.js';
import { clickOn } from './click.js';
import { requireUsable } from './controls.js';
import { whenField } from './find-field.js';
import { pageFields } from './page-modules.js';
import { clickPart, partOf } from './steps.js';
import { notYet } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {string} target
 * @param {boolean} wanted
 * @returns {Promise<Outcome>}
 */
export function setChecked(action, target, wanted) {
  return whenField(action.call, target, (found) => checkIn(action, found, wanted));
}

/**
 * One try, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {boolean} wanted
 * @returns {Promise<Outcome>}
 */
export async function checkIn(action, found, wanted) {
  const { frame, label } = found;
  const page = pageFields(frame);
  const word = wanted ? 'checked' : 'unchecked';
  const id = await page.controlOf(found.id, 'toggle');
  if (id === null) {
    await requireUsable(found, found.id);
    throw new Failure('not_actionable', `The ${label} is no checkbox, radio button or switch.`, 'Use `click`.');
  }
  const before = await page.toggleState(id);
  if (!before) throw notYet(found, { problem: 'gone' });
  if (before.state === String(wanted)) return { done: `${label} was already ${word}` };
  if (before.isRadio && !wanted)
    throw new Failure('not_actionable', `The ${label} cannot be unchecked.`, 'Check another one of its group.');
  const control = id === found.id ? found : partOf(found, id);
  const read = () => action.unlessLeaving(refreshInternalsOf(frame, id).then(() => page.toggleState(id)));
  await clickOn(action, control);
  // From mixed, the first click may lead to either state.
  if (before.state === 'mixed' && (await read())?.state === String(!wanted)) await clickPart(action, partOf(found, id));
  const atOnce = await read();
  const verify = async () => {
    const now = (await read()) ?? atOnce;
    if (!now || now.state === String(wanted)) return undefined;
    // A list that drops the row once it is ticked may give the same box to the next item.
    const { fingerprint } = control;
    if (fingerprint && (await page.obstacleToUse(id, { id, fingerprint }))?.problem === 'gone') return undefined;
    throw new Failure('value_mismatch', `The ${label} was clicked, but is not ${word}.`, 'Take a snapshot to see why.');
  };
  return { done: `${word} ${label}`, verify };
}
