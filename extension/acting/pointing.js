// Clicks, hovers and drags that are aimed at elements.

import { Failure, ignore } from '../failure.js';
import { locate } from '../reading/locate.js';
import { deliver, missesOf, tryDelivery } from './deliver.js';
import { bitsOf } from './keyboard.js';
import { keyNamed } from './keys.js';
import { admitButton, mouseOf } from './mouse.js';
import { placeAt } from './reach.js';
import { aimAt, NotYet, whenReady } from './ready.js';
import { nextFrame, pageAim } from './waits.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Point } from '../tabs/geometry.js' */
/** @import { Action } from './action.js' */
/** @import { Button } from './mouse.js' */
/** @import { Aim } from './ready.js' */

/** @typedef {{button?: Button | null, count?: number | null, modifiers?: string[]}} ClickOptions */

/** The later ones count where a listener of the page hides the first from us. */
export const PRESS_EVENTS = ['pointerdown', 'mousedown', 'click'];
const DRAG_STEPS = 5;
/** Past the distance at which Chrome and the usual libraries take a press for a drag. */
const DRAG_THRESHOLD = 12;

/**
 * @param {Action} action
 * @param {ClickOptions} options
 */
export async function mannerOf(action, options) {
  const [button, count] = [options.button ?? 'left', options.count ?? 1];
  if (![1, 2, 3].includes(count)) throw new Failure('bad_usage', '--count takes 1, 2 or 3.');
  await admitButton(action, button);
  const verb = `${['', 'double-', 'triple-'][count - 1]}${button === 'left' ? '' : `${button}-`}clicked`;
  return { button, count, verb, modifiers: bitsOf((options.modifiers ?? []).map((name) => keyNamed(name).key)) };
}

/**
 * @param {Action} action
 * @param {Aim} aim
 */
function expectationOf(action, { found: { id, fingerprint }, words, avoidsControls, inner }) {
  if (inner) return { types: PRESS_EVENTS, id: inner.id };
  // A selector is matched again after a change in its row, but a row that never stops ticking must not bar it.
  const row = fingerprint || missesOf(action) > 0 ? undefined : words;
  return { types: PRESS_EVENTS, id, fingerprint, avoidsControls, words: row };
}

/**
 * Chrome routes input to frames by where they were last drawn. A harmless move shows whether that has caught up.
 * @param {Action} action
 * @param {Aim} aim
 */
async function approach(action, { found, point, inner }) {
  const [{ frame }, { label }] = [inner ?? found, found];
  if (!frame.parent) return;
  const wasSent = action.call.inputSent;
  const send = () => mouseOf(action.tab).move(point);
  const { verdict } = await tryDelivery(action, { frame, expected: { types: ['pointermove'] }, send });
  if (!wasSent) action.takeBackInput();
  if (verdict !== 'arrived')
    throw new NotYet(new Failure('not_delivered', `The pointer does not reach the frame of ${label}.`));
}

/**
 * One try at a click, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {{button: Button, count: number, modifiers: number}} manner
 * @param {string} [done]
 */
export async function clickOn(action, found, manner, done) {
  const [aim] = await Promise.all([
    aimAt(action.call, found, { mustBeEnabled: true }),
    action.watch(found.frame, found.id),
  ]);
  await approach(action, aim);
  const expected = expectationOf(action, aim);
  const send = () => mouseOf(action.tab).click(aim.point, manner);
  await deliver(action, found.label, { frame: (aim.inner ?? found).frame, expected, send, done });
  return aim;
}

export const PLAIN_CLICK = /** @type {const} */ ({ button: 'left', count: 1, modifiers: 0 });

/**
 * @param {Action} action
 * @param {{target: string} & ClickOptions} params
 */
export async function click(action, { target, ...options }) {
  const manner = await mannerOf(action, options);
  await whenReady(action.call, target, async (found) => {
    const isList = found.role === 'combobox' && (await pageAim(found.frame).isDropDown(found.id));
    await clickOn(
      action,
      found,
      manner,
      `${manner.verb} ${found.label}${isList ? ' (to choose an option, use `select`)' : ''}`,
    );
  });
}

/**
 * @param {Action} action
 * @param {{target: string}} params
 */
export function hover(action, { target }) {
  return whenReady(action.call, target, async (found) => {
    const aim = await aimAt(action.call, found, { mustBeEnabled: false });
    const send = () => mouseOf(action.tab).move(aim.point);
    await approach(action, aim);
    // Hovering often puts something new under the pointer, which is no miss.
    await deliver(action, found.label, {
      frame: (aim.inner ?? found).frame,
      expected: { types: ['pointermove'] },
      send,
      done: `hovered over ${found.label}`,
    });
  });
}

/**
 * @param {Action} action
 * @param {Point} to
 */
export async function pullTo(action, to) {
  const mouse = mouseOf(action.tab);
  const from = await mouse.position();
  for (let step = 1; step <= DRAG_STEPS; step++) {
    const share = step / DRAG_STEPS;
    const point = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    // The way may lead over a frame that must get no input.
    const isOpen = action.tab.frames.size === 1 || (await placeAt(action.tab, point).catch(ignore));
    if (isOpen) await mouse.pull(action, point);
  }
}

/**
 * @param {Action} action
 * @param {{from: string, to: string}} params
 */
export async function drag(action, { from, to }) {
  const { call, tab } = action;
  const mouse = mouseOf(tab);
  const { found: goal } = await whenReady(call, to, (found) => aimAt(call, found, { mustBeEnabled: false }));
  try {
    const source = await whenReady(call, from, async (found) => {
      const aim = await aimAt(call, found, { mustBeEnabled: true });
      await approach(action, aim);
      if (mouse.pressed.size > 0) await mouse.letGo('left', 'dragCancel');
      const send = () => Promise.all([mouse.move(aim.point), mouse.grab('left')]);
      await deliver(action, found.label, {
        frame: (aim.inner ?? found).frame,
        expected: expectationOf(action, aim),
        send,
      });
      return aim;
    });
    const { x, y } = source.point;
    const near = { x: x + (x > DRAG_THRESHOLD ? -DRAG_THRESHOLD : DRAG_THRESHOLD), y };
    await placeAt(tab, near);
    await mouse.pull(action, near);
    // A ref is checked once more; a selector may by now match the dragged copy too.
    const place = goal.fingerprint ? await locate(call, to) : goal;
    const { point } = await aimAt(call, place, { mustBeEnabled: false, throughCovers: true }).catch((error) => {
      throw error instanceof NotYet ? error.failure : error;
    });
    await placeAt(tab, point);
    await pullTo(action, point);
    await nextFrame(call);
    await mouse.pull(action, point);
    await drop(action, `dragged ${source.found.label} onto ${goal.label}`);
  } finally {
    if (mouse.pressed.size > 0) mouse.letGo('left', 'dragCancel').catch(ignore);
  }
}

/**
 * Lets a button go where the pointer is.
 * @param {Action} action
 * @param {string} done
 * @param {Button} button
 */
export async function drop(action, done, button = 'left') {
  const mouse = mouseOf(action.tab);
  const { frame } = await placeAt(action.tab, await mouse.position());
  const isHtmlDrag = !!mouse.drag;
  const send = () => mouse.letGo(button);
  // The frame in which a press began keeps the pointer, wherever that goes.
  if (!isHtmlDrag && action.tab.frames.size > 1) {
    await action.watch(frame);
    action.beginInput();
    action.done = done;
    return void (await action.call.race(send()));
  }
  const expected = { types: isHtmlDrag ? ['drop'] : ['pointerup', 'mouseup'] };
  if (!isHtmlDrag) return deliver(action, 'the pointer', { frame, expected, send, done });
  if ((await tryDelivery(action, { frame, expected, send, done })).verdict !== 'arrived') {
    throw new Failure(
      'not_actionable',
      'The page takes no drop there, so the drag was cancelled.',
      'Aim at the drop zone itself.',
    );
  }
}
