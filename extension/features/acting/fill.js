// Sets the value of whatever takes one, in the way that this kind of widget wants.

import { Failure } from '../../base/failure.js';
import { describe } from '../reading/locate.js';
import { requireUsable } from './controls.js';
import { fillCell } from './fill-cell.js';
import { fillEditor } from './fill-editor.js';
import { fillAssigned, fillField } from './fill-field.js';
import { fillBoxes, fillSections } from './fill-sections.js';
import { fillSlider } from './fill-slider.js';
import { whenField } from './find-field.js';
import { checkInsertable } from './keyboard.js';
import { pageFields } from './page-modules.js';
import { selectIn } from './select.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {{target: string, text: string}} params
 * @returns {Promise<Outcome>}
 */
export function fill(action, { target, text }) {
  checkInsertable(text);
  return whenField(action.call, target, (found) => fillIn(action, found, text));
}

/**
 * One try, for `whenReady`.
 * @param {Action} action
 * @param {Found} target
 * @param {string} text
 * @param {{mustCommit?: boolean}} [options] Whether to leave a field although it offers suggestions.
 * @returns {Promise<Outcome>}
 */
export async function fillIn(action, target, text, { mustCommit = false } = {}) {
  const { frame } = target;
  const plan = await pageFields(frame).planFor(target.id, text);
  if (plan?.kind === 'list') return selectIn(action, target, [text]);
  // A field that can be typed into is checked as it gets the focus.
  if (plan?.kind !== 'field' || plan.isReadOnly) await requireUsable(target, plan?.id ?? target.id);
  // A wrapper has no name of its own worth telling.
  const isWrapper = plan && plan.id !== target.id && ['generic', 'clickable', 'scrollable'].includes(target.role);
  const found = isWrapper ? { ...target, label: (await describe(action.call, frame, plan.id)).label } : target;
  const { label } = found;
  switch (plan?.kind) {
    case 'field':
      return fillField(action, found, plan, text, mustCommit);
    case 'assigned':
      return fillAssigned(action, found, plan.id, text);
    case 'editor':
      return fillEditor(action, found, plan, text);
    case 'sections':
      return fillSections(action, found, plan.id, text);
    case 'boxes':
      return fillBoxes(action, found, plan.boxes, text);
    case 'slider':
      return fillSlider(action, found, plan.id, text);
    case 'cell':
      return fillCell(action, found, plan.id, text);
    case 'refused':
      throw new Failure('value_mismatch', `The ${label} takes ${plan.format}.`);
    case 'terminal':
      throw new Failure('not_actionable', `The ${label} takes keys, but holds no text to replace.`, 'Use `type`.');
    default: {
      const hint = 'Use `select`, `check` or `upload` for those controls, or `click` and `keyboard type`.';
      throw new Failure('not_actionable', `The ${label} takes no text.`, hint);
    }
  }
}
