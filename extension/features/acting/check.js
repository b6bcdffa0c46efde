// Turns a checkbox, radio button or switch on or off, and reads it back.

import { Failure } from '../../base/failure.js';
import { clickOn } from './click.js';
import { controlOf } from './controls.js';
import { pageFields } from './page-modules.js';
import { notYet, whenReady } from './when-ready.js';

/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {string} target
 * @param {boolean} wanted
 * @returns {Promise<Outcome>}
 */
export function setChecked(action, target, wanted) {
  const word = wanted ? 'checked' : 'unchecked';
  return whenReady(action.call, target, async (found) => {
    const { frame, label } = found;
    const id = await controlOf(found, 'toggle');
    const read = () => action.unlessLeaving(pageFields(frame).toggleState(id));
    const before = await read();
    if (!before) throw notYet(found, { problem: 'gone' });
    if (before.state === String(wanted)) return { done: `${label} was already ${word}` };
    if (before.isRadio && !wanted) {
      throw new Failure('not_actionable', `The ${label} cannot be unchecked.`, 'Check another one of its group.');
    }
    const control = id === found.id ? found : { ...found, id, fingerprint: '' };
    await clickOn(action, control);
    // From mixed, the first click may lead to either state.
    if (before.state === 'mixed' && (await read())?.state === String(!wanted)) {
      await clickOn(action, { ...control, fingerprint: '' });
    }
    const atOnce = await read();
    const done = `${word} ${label}`;
    const verify = async () => {
      const now = (await read()) ?? atOnce;
      if (!now || now.state === String(wanted)) return done;
      // A list that drops the row once it is ticked may give the same box to the next item.
      const isAnother =
        control.fingerprint &&
        (await pageFields(frame).obstacleToUse(id, { id, fingerprint: control.fingerprint }))?.problem === 'gone';
      if (isAnother) return done;
      throw new Failure(
        'value_mismatch',
        `The ${label} was clicked, but is not ${word}.`,
        'Take a snapshot to see why.',
      );
    };
    return { done, verify };
  });
}
