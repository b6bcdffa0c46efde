// Chooses options of a `select` whose list Chrome draws.

import { Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { sendInput } from '../../gate/index.js';
import { listOptions, requireUsable } from './controls.js';
import { pageNativeSelect, pageRealChange } from './page-modules.js';
import { NotYet } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

const HOME = /** @type {const} */ ({ type: 'rawKeyDown', key: 'Home', code: 'Home', windowsVirtualKeyCode: 36 });

/**
 * @param {Found} found
 * @param {number} id
 * @param {string[]} values
 */
export async function optionsOfNative({ frame, label }, id, values) {
  const result = await pageNativeSelect(frame).findOptions(id, values);
  if (!('fault' in result)) return result;
  const [value, listed] = [quote(result.value, 60), listOptions(result.options, result.value)];
  if (result.fault === 'single') throw new Failure('bad_usage', `The ${label} takes only one option.`);
  if (result.fault === 'twice')
    throw new Failure('ambiguous', `Several options read ${value}.`, `Use a value: ${listed}.`);
  if (result.fault === 'disabled') throw new NotYet(new Failure('disabled', `The option ${value} is disabled.`));
  throw new NotYet(new Failure('not_found', `The ${label} has no option ${value}.`, `It has ${listed}.`));
}

/** @param {{label: string}[]} options */
function spell(options) {
  return (
    options
      .slice(0, 8)
      .map((option) => quote(option.label, 40))
      .join(', ') || 'nothing'
  );
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {string[]} values
 * @returns {Promise<Outcome>}
 */
export async function selectNative(action, found, id, values) {
  const { frame, label } = found;
  const page = pageNativeSelect(frame);
  await Promise.all([requireUsable(found, id), action.watch(frame, id)]);
  const { indexes, labels } = await optionsOfNative(found, id, values);
  action.beginInput();
  const chosen = await action.unlessLeaving(pageRealChange(frame).approachOptions(id, indexes));
  if (chosen === null) throw new Failure('stale_ref', `The ${label} has left the page.`, 'Take a snapshot.');
  if (chosen?.key) {
    const event = chosen.key === 'Home' ? HOME : { type: /** @type {const} */ ('char'), text: chosen.key };
    await action.handled(sendInput(action.call, 'Input.dispatchKeyEvent', event));
    await action.unlessLeaving(pageRealChange(frame).finish().catch(ignore));
  }
  const verify = async () => {
    const now = await action.unlessLeaving(page.chosenOptions(id));
    if (!now || !chosen || String(now.map(({ value }) => value)) === String(chosen.values)) return undefined;
    throw new Failure('value_mismatch', `The page set ${label} to ${spell(now)} instead.`);
  };
  return { done: `selected ${spell(labels.map((each) => ({ label: each })))} in ${label}`, verify };
}
