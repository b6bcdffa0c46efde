// Clicks an element.

import { Failure } from '../../base/failure.js';
import { askBeforeInput } from '../../gate/index.js';
import { findPoint } from './click-point.js';
import { deliver, missesOf, tryDelivery } from './deliver.js';
import { bitsOf } from './keyboard.js';
import { keyNamed } from './keys.js';
import { Mouse } from './mouse.js';
import { pageClickPoint } from './page-modules.js';
import { NotYet, whenReady } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { ClickPoint } from './click-point.js' */
/** @import { Button } from './mouse.js' */

/** @typedef {{button?: Button | null, count?: number | null, modifiers?: string[]}} ClickOptions */

/** The later ones count where a listener of the page hides the first from us. */
export const PRESS_EVENTS = ['pointerdown', 'mousedown', 'click'];
const PLAIN_CLICK = /** @type {const} */ ({ button: 'left', count: 1, modifiers: 0 });

/**
 * @param {Action} action
 * @param {{target: string} & ClickOptions} params
 * @returns {Promise<Outcome>}
 */
export async function click(action, { target, ...options }) {
  const manner = await mannerOf(action, options);
  return whenReady(action.call, target, async (found) => {
    const isList = found.role === 'combobox' && (await pageClickPoint(found.frame).isDropDown(found.id));
    await clickOn(action, found, manner);
    return { done: `${manner.verb} ${found.label}${isList ? ' (to choose an option, use `select`)' : ''}` };
  });
}

/**
 * One try at a click, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {{button: Button, count: number, modifiers: number}} manner
 */
export async function clickOn(action, found, manner = PLAIN_CLICK) {
  const [spot] = await Promise.all([
    findPoint(action.call, found, { mustBeEnabled: true }),
    action.watch(found.frame, found.id),
  ]);
  if (await askBeforeInput(action.call, { type: 'mousePressed', button: manner.button, ...spot.point })) {
    throw new NotYet(new Failure('not_actionable', `The ${found.label} changed while the user was asked.`));
  }
  await approach(action, spot);
  await deliver(action, found.label, {
    frame: (spot.inner ?? found).frame,
    expected: expectationOf(action, spot),
    send: () => new Mouse(action.call).click(spot.point, manner),
  });
}

/**
 * @param {Action} action
 * @param {ClickPoint} spot
 */
export function expectationOf(action, { found: { id, fingerprint }, words, avoidsControls, inner }) {
  if (inner) return { types: PRESS_EVENTS, id: inner.id };
  // A selector is matched again after a change in its row, but a row that never stops ticking must not bar it.
  const row = fingerprint || missesOf(action) > 0 ? undefined : words;
  return { types: PRESS_EVENTS, id, fingerprint, avoidsControls, words: row };
}

/**
 * Chrome routes input to frames by where they were last drawn. A harmless move shows whether that has caught up.
 * @param {Action} action
 * @param {ClickPoint} spot
 */
export async function approach(action, { found, point, inner }) {
  const { frame } = inner ?? found;
  if (!frame.parent) return;
  const wasSent = action.call.inputSent;
  const send = () => new Mouse(action.call).move(point);
  const { verdict } = await tryDelivery(action, { frame, expected: { types: ['pointermove'] }, send });
  if (!wasSent) action.takeBackInput();
  if (verdict !== 'arrived')
    throw new NotYet(new Failure('not_delivered', `The pointer does not reach the frame of ${found.label}.`));
}

/**
 * @param {Action} action
 * @param {ClickOptions} options
 */
export async function mannerOf(action, options) {
  const [button, count] = [options.button ?? 'left', options.count ?? 1];
  if (![1, 2, 3].includes(count)) throw new Failure('bad_usage', '--count takes 1, 2 or 3.');
  await askBeforeInput(action.call, { button });
  const verb = `${['', 'double-', 'triple-'][count - 1]}${button === 'left' ? '' : `${button}-`}clicked`;
  return { button, count, verb, modifiers: bitsOf((options.modifiers ?? []).map((name) => keyNamed(name).key)) };
}
