// Chooses options of a list, and reads them back.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { controlOf, requireUsable } from './controls.js';
import { pageFields } from './page-modules.js';
import { NotYet, whenReady } from './when-ready.js';

/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {{target: string, values: string[]}} params
 * @returns {Promise<Outcome>}
 */
export function select(action, { target, values }) {
  if (values.length === 0) throw new Failure('bad_usage', 'There is no option to select.');
  return whenReady(action.call, target, async (found) => {
    const { frame, label } = found;
    const page = pageFields(frame);
    const id = await controlOf(found, 'select');
    await Promise.all([requireUsable(found, id), action.watch(frame, id)]);
    const result = await page.findOptions(id, values);
    if ('fault' in result) {
      const value = quote(result.value, 60);
      const listed =
        result.options.map((option) => quote(option, 40)).join(', ') + (result.more ? ` and ${result.more} more` : '');
      if (result.fault === 'single') throw new Failure('bad_usage', `The ${label} takes only one option.`);
      if (result.fault === 'twice')
        throw new Failure('ambiguous', `Several options read ${value}.`, `Use a value: ${listed}.`);
      if (result.fault === 'disabled') throw new NotYet(new Failure('disabled', `The option ${value} is disabled.`));
      throw new NotYet(new Failure('not_found', `The ${label} has no option ${value}.`, `It has ${listed || 'none'}.`));
    }
    /** @param {{label: string}[]} options */
    const spell = (options) =>
      options
        .slice(0, 8)
        .map((option) => quote(option.label, 40))
        .join(', ') || 'nothing';
    action.beginInput();
    const chosen = await action.unlessLeaving(page.choose(id, result.indexes));
    if (chosen === null) throw new Failure('stale_ref', `The ${label} has left the page.`, 'Take a snapshot.');
    const done = chosen ? `selected ${spell(chosen)} in ${label}` : `selected in ${label}`;
    const verify = async () => {
      const now = await action.unlessLeaving(page.chosenOptions(id));
      if (!now || !chosen || String(now.map(({ value }) => value)) === String(chosen.map(({ value }) => value)))
        return done;
      throw new Failure('value_mismatch', `The page set ${label} to ${spell(now)} instead.`);
    };
    return { done, verify };
  });
}
