// The `mouse` commands: the pointer at coordinates, which name no element.

import { ignore } from '../../base/failure.js';
import { askBeforeInput, placeAt } from '../../gate/index.js';
import { describe } from '../reading/locate.js';
import { mannerOf, PRESS_EVENTS } from './click.js';
import { deliver } from './deliver.js';
import { drop, pullTo } from './drag.js';
import { Mouse } from './mouse.js';
import { nextFrame } from './waits.js';

/** @import { Point } from '../pictures/geometry.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { ClickOptions } from './click.js' */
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
  if (action.tab.hasChildFrames) await nextFrame(action.call).then(() => nextFrame(action.call));
  return placeAt(action.tab, point);
}

/**
 * @param {Action} action
 * @param {Point} params
 * @returns {Promise<Outcome>}
 */
export async function mouseMove(action, { x, y }) {
  const mouse = new Mouse(action.call);
  const point = { x, y };
  const { frame } = await frameAt(action, point);
  const done = `moved the pointer to ${spell(point)}`;
  if (mouse.pointer.pressed.size === 0) {
    await deliver(action, 'the pointer', {
      frame,
      expected: { types: ['pointermove'] },
      send: () => mouse.move(point),
    });
    return { done };
  }
  await action.watch((await placeAt(action.tab, await mouse.position())).frame);
  await pullTo(action, point);
  return { done };
}

/**
 * @param {Action} action
 * @param {{button?: Button | null}} params
 * @returns {Promise<Outcome>}
 */
export async function mouseDown(action, params) {
  const button = params.button ?? 'left';
  const mouse = new Mouse(action.call);
  const point = await mouse.position();
  await askBeforeInput(action.call, { type: 'mousePressed', button, ...point });
  const { frame } = await frameAt(action, point);
  await deliver(action, 'the pointer', { frame, expected: { types: PRESS_EVENTS }, send: () => mouse.grab(button) });
  return { done: `pressed the ${button} button at ${spell(point)}` };
}

/**
 * @param {Action} action
 * @param {{button?: Button | null}} params
 * @returns {Promise<Outcome>}
 */
export async function mouseUp(action, params) {
  const button = params.button ?? 'left';
  const point = await new Mouse(action.call).position();
  await askBeforeInput(action.call, { type: 'mouseReleased', button, ...point });
  await drop(action, button);
  return { done: `released the ${button} button at ${spell(point)}` };
}

/**
 * @param {Action} action
 * @param {{dy: number, dx?: number | null}} params
 * @returns {Promise<Outcome>}
 */
export async function mouseWheel(action, { dy, dx }) {
  const mouse = new Mouse(action.call);
  const point = await mouse.position();
  const { frame } = await frameAt(action, point);
  const send = async () => {
    // The compositor learns of a new wheel listener with the next frame.
    await nextFrame(action.call).then(() => nextFrame(action.call));
    await mouse.send('mouseWheel', { deltaX: dx ?? 0, deltaY: dy });
  };
  const done = `turned the wheel at ${spell(point)}`;
  if (dy || dx) await deliver(action, 'the wheel', { frame, expected: { types: ['wheel'] }, send });
  return { done };
}

/**
 * @param {Action} action
 * @param {Point & ClickOptions} params
 * @returns {Promise<Outcome>}
 */
export async function mouseClick(action, { x, y, ...options }) {
  const manner = await mannerOf(action, options);
  const point = { x, y };
  await askBeforeInput(action.call, { type: 'mousePressed', button: manner.button, ...point });
  const seen = await frameAt(action, point);
  const found = await describe(action.call, seen.frame, seen.id).catch(ignore);
  await action.watch(seen.frame, seen.id);
  // Reading the page took time, in which another frame may have come under the point.
  const { frame } = action.tab.hasChildFrames ? await placeAt(action.tab, point) : seen;
  const done = `${manner.verb} at ${spell(point)}${found?.name ? `, on ${found.label}` : ''}`;
  const send = () => new Mouse(action.call).slowClick(point, manner);
  await deliver(action, 'the pointer', { frame, expected: { types: PRESS_EVENTS }, send });
  return { done };
}
