// Clicks an element.

import { Failure, ignore } from '../../base/failure.js';
import { askBeforeInput } from '../../gate/index.js';
import { findPoint } from './click-point.js';
import { deliver, missesOf, tryDelivery } from './deliver.js';
import { takeFocus } from './focus.js';
import { bitsOf } from './keyboard.js';
import { keyNamed } from './keys.js';
import { openInNewTab } from './links.js';
import { Mouse } from './mouse.js';
import { pageClickPoint } from './page-modules.js';
import { nextFrame } from './waits.js';
import { NotYet, whenReady } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Point } from '../pictures/geometry.js' */
/** @import { Needs } from '../../page/click-point.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { ClickPoint } from './click-point.js' */
/** @import { Button } from './mouse.js' */

/** @typedef {{button?: Button | null, count?: number | null, modifiers?: string[]}} ClickOptions */

/** The later ones count where a listener of the page hides the first from us. */
export const PRESS_EVENTS = ['pointerdown', 'mousedown', 'click'];
const PLAIN_CLICK = /** @type {const} */ ({ button: 'left', count: 1, modifiers: 0 });

/**
 * @param {Action} action
 * @param {{target: string, at?: Point | null, newTab?: boolean} & ClickOptions} params
 * @returns {Promise<Outcome>}
 */
export async function click(action, { target, at, newTab, ...options }) {
  const manner = await mannerOf(action, options);
  return whenReady(action.call, target, async (found) => {
    if (newTab) return openInNewTab(action, found);
    const page = pageClickPoint(found.frame);
    const isList = found.role === 'combobox' && (await page.isDropDown(found.id));
    try {
      await clickOn(action, found, manner, at);
    } catch (error) {
      const isOutOfSight = error instanceof NotYet && ['hidden', 'offscreen', 'inert'].includes(error.problem ?? '');
      if (!isOutOfSight || !(await page.isForScreenReaders(found.id))) throw error;
      // The user is asked about it as about an Enter on it.
      await takeFocus(action, found, found.id, 'keep');
      await askBeforeInput(action.call, { type: 'keyDown', key: 'Enter', code: 'Enter' });
      action.beginInput();
      await action.handled(page.pressWithoutPointer(found.id));
    }
    return { done: `${manner.verb} ${found.label}${isList ? ' (to choose an option, use `select`)' : ''}` };
  });
}

/**
 * One try at a click, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {{button: Button, count: number, modifiers: number}} manner
 * @param {Point | null} [at]
 */
export async function clickOn(action, found, manner = PLAIN_CLICK, at = undefined) {
  const [spot] = await Promise.all([
    reveal(action, found, { mustBeEnabled: true, at }),
    action.watch(found.frame, found.id),
  ]);
  if (await askBeforeInput(action.call, { type: 'mousePressed', button: manner.button, ...spot.point })) {
    throw new NotYet(new Failure('not_actionable', `The ${found.label} changed while the user was asked.`));
  }
  await approach(action, spot);
  await deliver(action, found.label, {
    frame: (spot.inner ?? found).frame,
    expected: expectationOf(action, spot),
    send: () => new Mouse(action.call)[spot.isOnCanvas || at ? 'slowClick' : 'click'](spot.point, manner),
  });
}

/**
 * Finds the point on an element, hovering over its row first where only that shows it.
 * @param {Action} action
 * @param {Found} found
 * @param {Needs} needs
 * @returns {Promise<ClickPoint>}
 */
export async function reveal(action, found, needs) {
  try {
    return await findPoint(action.call, found, needs);
  } catch (error) {
    const isOutOfSight = error instanceof NotYet && ['hidden', 'offscreen', 'inert'].includes(error.problem ?? '');
    const id = isOutOfSight && (await pageClickPoint(found.frame).revealerOf(found.id));
    const row = id && (await findPoint(action.call, { ...found, id }, { mustBeEnabled: false }).catch(ignore));
    if (!row) throw error;
    await action.watch(found.frame, found.id);
    action.touch();
    await action.handled(new Mouse(action.call).move(row.point));
    await nextFrame(action.call);
    return findPoint(action.call, found, needs);
  }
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
  const wasSent = action.hasInput;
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
