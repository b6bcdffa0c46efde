// Drags one element onto another.

import { Failure, ignore } from '../../base/failure.js';
import { askBeforeDrop, placeAt } from '../../gate/index.js';
import { locate } from '../reading/locate.js';
import { approach, expectationOf } from './click.js';
import { findPoint } from './click-point.js';
import { deliver, tryDelivery } from './deliver.js';
import { Mouse } from './mouse.js';
import { nextFrame } from './waits.js';
import { NotYet, whenReady } from './when-ready.js';

/** @import { Point } from '../pictures/geometry.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { Button } from './mouse.js' */

const DRAG_STEPS = 5;
/** Past the distance at which Chrome and the usual libraries take a press for a drag. */
const DRAG_THRESHOLD = 12;

/**
 * @param {Action} action
 * @param {Point} to
 */
export async function pullTo(action, to) {
  const mouse = new Mouse(action.call);
  const from = await mouse.position();
  for (let step = 1; step <= DRAG_STEPS; step++) {
    const share = step / DRAG_STEPS;
    const point = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    // The way may lead over a frame that must get no input.
    const isOpen = !action.tab.hasChildFrames || (await placeAt(action.tab, point).catch(ignore));
    if (isOpen) await mouse.pull(action, point);
  }
}

/**
 * @param {Action} action
 * @param {{from: string, to: string}} params
 * @returns {Promise<Outcome>}
 */
export async function drag(action, { from, to }) {
  const { call, tab } = action;
  const mouse = new Mouse(call);
  const { found: goal } = await whenReady(call, to, (found) => findPoint(call, found, { mustBeEnabled: false }));
  await askBeforeDrop(call, goal);
  try {
    const source = await whenReady(call, from, async (found) => {
      const spot = await findPoint(call, found, { mustBeEnabled: true });
      await approach(action, spot);
      if (mouse.pointer.pressed.size > 0) await mouse.letGo('left', 'dragCancel');
      const send = () => Promise.all([mouse.move(spot.point), mouse.grab('left')]);
      await deliver(action, found.label, {
        frame: (spot.inner ?? found).frame,
        expected: expectationOf(action, spot),
        send,
      });
      return spot;
    });
    const { x, y } = source.point;
    const near = { x: x + (x > DRAG_THRESHOLD ? -DRAG_THRESHOLD : DRAG_THRESHOLD), y };
    await placeAt(tab, near);
    await mouse.pull(action, near);
    // A ref is checked once more; a selector may by now match the dragged copy too.
    const place = goal.fingerprint ? await locate(call, to) : goal;
    const { point } = await findPoint(call, place, { mustBeEnabled: false, throughCovers: true }).catch((error) => {
      throw error instanceof NotYet ? error.failure : error;
    });
    await placeAt(tab, point);
    await pullTo(action, point);
    await nextFrame(call);
    await mouse.pull(action, point);
    await drop(action);
    return { done: `dragged ${source.found.label} onto ${goal.label}` };
  } finally {
    if (mouse.pointer.pressed.size > 0) mouse.letGo('left', 'dragCancel').catch(ignore);
  }
}

/**
 * Lets a button go where the pointer is.
 * @param {Action} action
 * @param {Button} button
 */
export async function drop(action, button = 'left') {
  const mouse = new Mouse(action.call);
  const { frame } = await placeAt(action.tab, await mouse.position());
  const isHtmlDrag = !!mouse.pointer.drag;
  const send = () => mouse.letGo(button);
  // The frame in which a press began keeps the pointer, wherever that goes.
  if (!isHtmlDrag && action.tab.hasChildFrames) {
    await action.watch(frame);
    action.beginInput();
    return action.handled(send());
  }
  const expected = { types: isHtmlDrag ? ['drop'] : ['pointerup', 'mouseup'] };
  if (!isHtmlDrag) return deliver(action, 'the pointer', { frame, expected, send });
  if ((await tryDelivery(action, { frame, expected, send })).verdict !== 'arrived') {
    throw new Failure(
      'not_actionable',
      'The page takes no drop there, so the drag was cancelled.',
      'ClickPoint at the drop zone itself.',
    );
  }
}
