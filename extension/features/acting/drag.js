// Drags an element, and says where it ended up.

import { Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { askBeforeDrop, placeAt } from '../../gate/index.js';
import { approach, expectationOf, reveal } from './click.js';
import { findPoint } from './click-point.js';
import { deliver, tryDelivery } from './deliver.js';
import { Mouse } from './mouse.js';
import { pageDrop } from './page-modules.js';
import { insist, rest } from './steps.js';
import { whenReady } from './when-ready.js';

/** @import { Side } from '../../page/drop.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { ClickPoint } from './click-point.js' */
/** @import { Point } from '../pictures/geometry.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { Button } from './mouse.js' */

/**
 * @typedef {{from: string, to?: string | null, before?: boolean, after?: boolean, at?: Point | null, by?: Point | null}} Params
 * @typedef {NonNullable<ReturnType<typeof import('../../page/drop.js').whereabouts>>} Place
 */

const DRAG_STEPS = 8;
const MAX_CORRECTIONS = 3;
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
 * @param {Params} params
 * @returns {Promise<Outcome>}
 */
export async function drag(action, { from, to, before, after, at, by }) {
  const { call } = action;
  if (!to === !by || [before, after, at, by].filter(Boolean).length > 1)
    throw new Failure(
      'bad_usage',
      'A drag takes either a target, with one of --before, --after and --at at most, or --by.',
    );
  /** @type {Side} */
  const side = before ? 'before' : after ? 'after' : 'onto';
  const goal = to
    ? await whenReady(call, to, (found) => findPoint(call, found, { mustBeEnabled: false, at }))
    : undefined;
  if (goal) await askBeforeDrop(call, goal.found);
  const mouse = new Mouse(call);
  try {
    const { source, item, origin, planned } = await whenReady(call, from, (found) => pickUp(action, found, goal, side));
    const { frame, label } = source.found;
    const goalId = goal?.found.frame === frame ? goal.found.id : undefined;
    const placeNow = () => item && action.unlessLeaving(pageDrop(frame).whereabouts(item, goalId));
    const { x, y } = source.point;
    const end = by ? { x: x + by.x, y: y + by.y } : planned;
    await startMoving(action, source.point, end ?? goal?.point ?? source.point);
    if (by || !goal) await carryTo(action, end ?? source.point);
    else await carryTo(action, (!at && end) || (await dropPointOn(action, goal.found, source.found, side, at)));
    // A list that makes room as the item comes has moved the goal by now.
    for (let tries = 0; goal && side !== 'onto' && tries < MAX_CORRECTIONS; tries++) {
      const place = await placeNow();
      if (!place || isUnmoved(place, origin) || place.pastGoal === undefined || isBeside(place, side)) break;
      await carryTo(action, await dropPointOn(action, goal.found, source.found, side));
    }
    await drop(action);
    const done = `dragged ${label} ${goal ? `${side} ${goal.found.label}` : `by ${by?.x}, ${by?.y}`}`;
    return { done, verify: async () => tellPlace({ done, label, side }, origin, await placeNow()) };
  } finally {
    if (mouse.pointer.pressed.size > 0) mouse.letGo('left', 'dragCancel').catch(ignore);
  }
}

/**
 * One try, for `whenReady`. The way is planned first, since a list shifts once its item is held.
 * @param {Action} action
 * @param {Found} found
 * @param {ClickPoint | undefined} goal
 * @param {Side} side
 */
async function pickUp(action, found, goal, side) {
  const mouse = new Mouse(action.call);
  const page = pageDrop(found.frame);
  const source = await reveal(action, found, { mustBeEnabled: true });
  const item = await page.itemAt(found.id);
  const isNear = goal?.found.frame === found.frame;
  const origin = item && (await page.whereabouts(item, isNear ? goal.found.id : undefined));
  const local = isNear ? await page.placeInList(found.id, goal.found.id, side, source.local) : null;
  const planned = local && {
    x: source.point.x + local.x - source.local.x,
    y: source.point.y + local.y - source.local.y,
  };
  await approach(action, source);
  if (mouse.pointer.pressed.size > 0) await mouse.letGo('left', 'dragCancel');
  await deliver(action, found.label, {
    frame: (source.inner ?? found).frame,
    expected: expectationOf(action, source),
    send: () => Promise.all([mouse.move(source.point), mouse.grab('left')]),
  });
  // A page that wants the press held sets a timer for it.
  await rest(action);
  return { source, item, origin, planned };
}

/**
 * Takes the first small step, after which the page knows that this is a drag.
 * @param {Action} action
 * @param {Point} from
 * @param {Point} to
 */
async function startMoving(action, from, to) {
  const share = Math.min(1, DRAG_THRESHOLD / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  const step = (/** @type {number} */ start, /** @type {number} */ end) => Math.max(0, start + (end - start) * share);
  const near = { x: step(from.x, to.x), y: step(from.y, to.y) };
  if (await placeAt(action.tab, near).catch(ignore)) await new Mouse(action.call).pull(action, near);
  await action.pause();
}

/**
 * @param {Action} action
 * @param {Found} goal
 * @param {Found} source
 * @param {Side} side
 * @param {Point | null} [at]
 */
async function dropPointOn(action, goal, source, side, at) {
  const { point, local } = await insist(action, () =>
    findPoint(action.call, goal, { mustBeEnabled: false, throughCovers: true, at }),
  );
  if (at) return point;
  const wanted = await pageDrop(goal.frame).dropPoint(
    goal.frame === source.frame ? source.id : 0,
    goal.id,
    side,
    local,
  );
  return { x: point.x + wanted.x - local.x, y: point.y + wanted.y - local.y };
}

/**
 * @param {Action} action
 * @param {Point} point
 */
async function carryTo(action, point) {
  await placeAt(action.tab, point);
  await pullTo(action, point);
  // A list ignores the pointer while its items slide.
  await rest(action);
  await new Mouse(action.call).pull(action, point);
  await rest(action);
}

/**
 * @param {Place} place
 * @param {Place | null} origin
 */
function isUnmoved(place, origin) {
  return (
    place.index === origin?.index &&
    place.title === origin.title &&
    place.previous === origin.previous &&
    place.next === origin.next
  );
}

/**
 * @param {Place} place
 * @param {Side} side
 */
function isBeside({ pastGoal }, side) {
  return pastGoal === (side === 'before' ? -1 : 1);
}

/**
 * @param {{done: string, label: string, side: Side}} drag
 * @param {Place | null} origin
 * @param {Place | null | undefined} place
 */
function tellPlace({ done, label, side }, origin, place) {
  if (!origin || !place) return origin ? `${done}; it is no longer shown` : done;
  const [dx, dy] = [place.x - origin.x, place.y - origin.y];
  const neighbour = place.previous
    ? `after ${quote(place.previous, 40)}`
    : place.next && `before ${quote(place.next, 40)}`;
  const title = place.title && (place.title !== origin.title || !neighbour) ? `under ${quote(place.title, 60)}` : '';
  const where = [title, neighbour].filter(Boolean).join(', ') || 'in another list';
  const hasStayed = isUnmoved(place, origin) && place.list === origin.list;
  // An item that is listed beside its goal was meant to move. Any other may have been copied, or have set something off.
  const isListed = place.isListed && place.pastGoal !== undefined;
  if (side === 'onto' ? hasStayed && isListed : place.pastGoal !== undefined && !isBeside(place, side)) {
    const message = `The ${label} was dragged, but is ${hasStayed ? 'still' : 'now'} ${where}.`;
    throw new Failure('value_mismatch', message, 'It may have a handle to drag it by.');
  }
  if (place.isFree && (dx || dy)) return `${done}; it moved by ${dx}, ${dy}`;
  if (hasStayed) return `${done}; it ${dx || dy ? `moved by ${dx}, ${dy}` : 'is where it was'}`;
  return `${done}; ${place.isAtGoal === false ? 'but ' : ''}it is now ${where}`;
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
