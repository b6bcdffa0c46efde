// One field of a `form` command: found by its label, and set in the way that its kind wants.

import { Failure, ignore } from '../../base/failure.js';
import { tellLocated } from '../reading/locate.js';
import { checkIn } from './check.js';
import { invalidNote } from './controls.js';
import { fillIn } from './fill.js';
import { fieldLabelled } from './find-field.js';
import { checkInsertable } from './keyboard.js';
import { pageFields, pageForm } from './page-modules.js';
import { selectIn } from './select.js';
import { whenFound } from './when-ready.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Tab } from '../../gate/index.js' */
/** @import { Action, Outcome } from './action.js' */

/**
 * What each field of a tab's last form held once it was set.
 * @type {WeakMap<Tab, Map<string, {found: Found, held: string | null | undefined}>>}
 */
const lastSet = new WeakMap();

const WORDS = new Map([
  ...['true', 'yes', 'on'].map((word) => /** @type {const} */ ([word, true])),
  ...['false', 'no', 'off'].map((word) => /** @type {const} */ ([word, false])),
]);

/**
 * @param {Action} action
 * @param {{field: string, values: string[], isFirst: boolean}} params
 * @returns {Promise<Outcome>}
 */
export function setField(action, { field, values, isFirst }) {
  values.forEach(checkInsertable);
  const { call, tab } = action;
  if (isFirst) lastSet.set(tab, new Map());
  return whenFound(
    call,
    async () => tellLocated(call, field, await fieldLabelled(call, field)),
    async (found) => {
      const outcome = await setValue(action, found, values);
      const verify = async () => {
        const done = await outcome.verify?.();
        lastSet
          .get(tab)
          ?.set(field, { found, held: await action.unlessLeaving(pageForm(found.frame).heldNow(found.id)) });
        return done;
      };
      return { ...outcome, verify };
    },
  );
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {string[]} values
 */
async function setValue(action, found, values) {
  const kind = await pageForm(found.frame).kindOf(found.id);
  if (kind === 'list' || (kind === 'suggesting' && values.length > 1)) return selectIn(action, found, values);
  if (values.length !== 1) throw new Failure('bad_usage', `The ${found.label} takes one value.`);
  if (kind === 'text') return fillIn(action, found, values[0]);
  if (kind === 'suggesting') {
    // Its list may offer the value, or only suggest: then any text will do.
    return selectIn(action, found, values).catch((error) =>
      ['not_found', 'not_actionable'].includes(error.code)
        ? fillFreely(action, found, values[0], error)
        : Promise.reject(error),
    );
  }
  const wanted = WORDS.get(values[0].toLowerCase());
  if (wanted === undefined) throw new Failure('bad_usage', `The ${found.label} takes true or false.`);
  return checkIn(action, found, wanted);
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {string} text
 * @param {Failure} notListed Reported should the field not keep the text when it is left.
 * @returns {Promise<Outcome>}
 */
async function fillFreely(action, found, text, notListed) {
  const { done, verify } = await fillIn(action, { ...found, fingerprint: '' }, text, { mustCommit: true });
  return { done, verify: async () => verify?.().catch(() => Promise.reject(notListed)) };
}

/**
 * The fields of the last form that a later one has reset, or that the page marks as invalid.
 * @param {Call} call
 */
export async function changedFields({ tab }) {
  const changed = [];
  for (const [field, { found, held }] of lastSet.get(tab) ?? []) {
    const now = await pageForm(found.frame).heldNow(found.id).catch(ignore);
    const objection = await pageFields(found.frame).objectionTo(found.id).catch(ignore);
    if (held && now && now !== held)
      changed.push({ field, problem: 'The page changed it when a later field was set. Give it after that one.' });
    else if (typeof objection === 'string') changed.push({ field, problem: `It was set${invalidNote(objection)}.` });
  }
  lastSet.delete(tab);
  return changed;
}
