// Moves a slider with its arrow keys, since many apps take the value only when a key or a drag ends.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { listOptions } from './controls.js';
import { takeFocus } from './focus.js';
import { holdKey } from './keyboard.js';
import { pageFields, pageFocus, pageSliders } from './page-modules.js';
import { rest } from './steps.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { Receiver } from './keyboard.js' */

const MAX_STEPS = 2000;
const MAX_NAMED_STEPS = 100;
const MAX_ROUNDS = 12;

/**
 * @param {number} first
 * @param {number} second
 */
function isSame(first, second) {
  return Math.abs(first - second) < 1e-9 * Math.max(1, Math.abs(first));
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
export async function fillSlider(action, found, id, text) {
  const { frame, label } = found;
  const read = () => action.unlessLeaving(pageSliders(frame).sliderState(id));
  const [old, wanted] = [await pageSliders(frame).sliderState(id), text.trim() ? Number(text) : Number.NaN];
  if (old?.text && Number.isNaN(wanted) && text.trim()) return slideToText(action, found, id, { text, old });
  if (!old || !(wanted >= old.min && wanted <= old.max))
    throw new Failure('value_mismatch', `The ${label} takes a number from ${old?.min} to ${old?.max}.`);
  const thumb = await takeFocus(action, found, id, 'keep');
  await moveTo(action, thumb, wanted);
  await action.unlessLeaving(pageFocus(frame).leave(id));
  const done = `filled ${label}: ${wanted}`;
  const verify = async () => {
    const now = await read();
    if (!now || isSame(now.now, wanted))
      return now?.text && Number(now.text) !== wanted ? `${done} (${quote(now.text, 40)})` : done;
    if (isSame(now.now, old.now)) {
      const hint = 'It may not stop at that value, or may take only the pointer: `drag TARGET --by DX,DY`.';
      throw new Failure('value_mismatch', `The ${label} stays at ${old.now}.`, hint);
    }
    await moveTo(action, await takeFocus(action, { ...found, fingerprint: '' }, id, 'keep'), old.now);
    await rest(action);
    throw new Failure(
      'value_mismatch',
      `The ${label} stops at ${now.now}, not at ${wanted}. It is now at ${(await read())?.now}.`,
    );
  };
  return { done, verify };
}

/**
 * For a slider whose steps have names, which it tells only as it gets to them.
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {{text: string, old: {now: number, min: number}}} values
 * @returns {Promise<Outcome>}
 */
async function slideToText(action, found, id, { text, old }) {
  const thumb = await takeFocus(action, found, id, 'keep');
  await moveTo(action, thumb, old.min);
  /** @type {string[]} */
  const names = [];
  while (names.length < MAX_NAMED_STEPS && (await rest(action))) {
    const state = await pageSliders(found.frame).sliderState(id);
    if (state?.text.toLowerCase() === text.toLowerCase())
      return { done: `filled ${found.label}: ${quote(state.text, 60)}` };
    if (!state || names.at(-1) === state.text) break;
    names.push(state.text);
    await holdKey(action, thumb, state.isInput || state.isUpright ? 'ArrowUp' : 'ArrowRight', 1);
  }
  await moveTo(action, thumb, old.now);
  throw new Failure(
    'value_mismatch',
    `The ${found.label} has no step ${quote(text, 60)}.`,
    `It has ${listOptions(names, text)}.`,
  );
}

/**
 * @param {Action} action
 * @param {Receiver & {id: number}} thumb
 * @param {number} wanted
 */
async function moveTo(action, thumb, wanted) {
  const { frame, id } = thumb;
  const read = () => action.unlessLeaving(pageSliders(frame).sliderState(id));
  let state = await read();
  if (!state || isSame(state.now, wanted)) return;
  const { isInput, isUpright, step: stated, min, max } = state;
  if (isInput) {
    action.beginInput();
    if (!stated) return void (await action.unlessLeaving(pageFields(frame).assign(id, String(wanted))));
    // One real key takes the last step.
    const beside = wanted - stated >= min ? wanted - stated : wanted + stated;
    await action.unlessLeaving(pageSliders(frame).slideTo(id, Number(beside.toFixed(10))));
    await action.pause();
    state = await read();
  }
  let [more, less] = isUpright || isInput ? ['ArrowUp', 'ArrowDown'] : ['ArrowRight', 'ArrowLeft'];
  /** How far an arrow key and a page key go, once that is known. */
  let [step, leap] = [isInput ? stated : undefined, /** @type {number | undefined} */ (undefined)];
  for (let round = 0; state && !isSame(state.now, wanted) && round < MAX_ROUNDS; round++) {
    const [from, distance] = [state.now, Math.abs(wanted - state.now)];
    const leaps = !!step && distance / step > 30 && leap !== 0 && distance >= (leap ?? 0);
    const size = leaps ? leap : step;
    const times = size ? Math.min(MAX_STEPS, leaps ? Math.floor(distance / size) : Math.round(distance / size)) : 1;
    if (times === 0) return;
    const edge = !isInput && round === 0 && (wanted === min ? 'Home' : wanted === max && 'End');
    const key = edge || (leaps ? (wanted > from ? 'PageUp' : 'PageDown') : wanted > from ? more : less);
    await holdKey(action, thumb, key, times);
    await action.pause();
    state = await read();
    const moved = Math.abs((state?.now ?? from) - from) / times;
    if (edge) continue;
    if (leaps) leap = moved;
    else if (moved === 0) return;
    else step = moved;
    // Right to left, or upside down.
    if (!leaps && state && state.now > from !== wanted > from) [more, less] = [less, more];
  }
}
