// The pointer at coordinates, which name no element.

import { ignore } from '../failure.js';
import { describe } from '../reading/locate.js';
import { deliver } from './deliver.js';
import { admitButton, mouseOf } from './mouse.js';
import { drop, mannerOf, PRESS_EVENTS, pullTo } from './pointing.js';
import { placeAt } from './reach.js';
import { nextFrame } from './waits.js';

/** @import { Point } from '../tabs/geometry.js' */
/** @import { Action } from './action.js' */
/** @import { Button } from './mouse.js' */

/** @param {Point} point */
function spell({ x, y }) {
  return `${Math.round(x)}, ${Math.round(y)}`;
}

/**
 * @param {Action} action
 * @param {Point} point
 */
async function frameAt(action, point) {
  // Chrome routes input to frames by where they were last drawn, which in a background tab may be long ago.
  if (action.tab.frames.size > 1) await nextFrame(action.call).then(() => nextFrame(action.call));
  return placeAt(action.tab, point);
}

/**
 * @param {Action} action
 * @param {Point} params
 */
export async function mouseMove(action, { x, y }) {
  const mouse = mouseOf(action.tab);
  const point = { x, y };
  const { frame } = await frameAt(action, point);
  const done = `moved the pointer to ${spell(point)}`;
  if (mouse.pressed.size === 0) {
    return deliver(action, 'the pointer', {
      frame,
      expected: { types: ['pointermove'] },
      send: () => mouse.move(point),
      done,
    });
  }
  await action.watch((await placeAt(action.tab, await mouse.position())).frame);
  await pullTo(action, point);
  action.done = done;
}

/**
 * @param {Action} action
 * @param {{button?: Button | null}} params
 */
export async function mouseDown(action, params) {
  const button = params.button ?? 'left';
  const mouse = mouseOf(action.tab);
  await admitButton(action, button);
  const point = await mouse.position();
  const { frame } = await frameAt(action, point);
  const [expected, done] = [{ types: PRESS_EVENTS }, `pressed the ${button} button at ${spell(point)}`];
  await deliver(action, 'the pointer', { frame, expected, send: () => mouse.grab(button), done });
}

/**
 * @param {Action} action
 * @param {{button?: Button | null}} params
 */
export async function mouseUp(action, params) {
  const button = params.button ?? 'left';
  await admitButton(action, button);
  await drop(action, `released the ${button} button at ${spell(await mouseOf(action.tab).position())}`, button);
}

/**
 * @param {Action} action
 * @param {{dy: number, dx?: number | null}} params
 */
export async function mouseWheel(action, { dy, dx }) {
  const mouse = mouseOf(action.tab);
  const point = await mouse.position();
  const { frame } = await frameAt(action, point);
  const send = async () => {
    // The compositor learns of a new wheel listener with the next frame.
    await nextFrame(action.call).then(() => nextFrame(action.call));
    await mouse.send('mouseWheel', { deltaX: dx ?? 0, deltaY: dy });
  };
  const done = `turned the wheel at ${spell(point)}`;
  if (dy || dx) await deliver(action, 'the wheel', { frame, expected: { types: ['wheel'] }, send, done });
  action.done = done;
}

/**
 * @param {Action} action
 * @param {Point & import('./pointing.js').ClickOptions} params
 */
export async function mouseClick(action, { x, y, ...options }) {
  const manner = await mannerOf(action, options);
  const point = { x, y };
  const seen = await frameAt(action, point);
  const found = await describe(action.call, seen.frame, seen.id).catch(ignore);
  await action.watch(seen.frame, seen.id);
  // Reading the page took time, in which another frame may have come under the point.
  const { frame } = action.tab.frames.size > 1 ? await placeAt(action.tab, point) : seen;
  const done = `${manner.verb} at ${spell(point)}${found?.name ? `, on ${found.label}` : ''}`;
  const send = () => mouseOf(action.tab).click(point, manner);
  await deliver(action, 'the pointer', { frame, expected: { types: PRESS_EVENTS }, send, done });
}
