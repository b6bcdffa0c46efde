// Scrolls by script and not by wheel, so that it is exact and needs no more than the right to read.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { countMatches, describe, locate } from '../reading/locate.js';
import { inFrames, openFrames } from '../reading/read.js';
import { pageClickPoint, pageScrolling } from './page-modules.js';
import { settle } from './settle.js';
import { nextFrame } from './waits.js';
import { notYet, whenReady } from './when-ready.js';

/** @import { Frame } from '../../gate/index.js' */
/** @import { Axis } from '../../page/scrolling.js' */
/** @import { Action, Outcome } from './action.js' */

/** @typedef {{frame: Frame, id: number, isPage: boolean, needsWheel: boolean, weight: number}} Container */
/** @typedef {{axis: Axis, sign: 1 | -1, edge: string}} Heading */

/** @type {Record<string, Heading>} */
const HEADINGS = {
  up: { axis: 'y', sign: -1, edge: 'top' },
  down: { axis: 'y', sign: 1, edge: 'end' },
  left: { axis: 'x', sign: -1, edge: 'left edge' },
  right: { axis: 'x', sign: 1, edge: 'right edge' },
};
const SEARCH_MS = 30_000;
const MAX_SEARCHED_CONTAINERS = 6;
/** How long the end of a list gets to grow, where nothing shows that more is on its way. */
const GROWTH_WAIT_MS = 600;

/**
 * The likeliest first.
 * @param {Action} action
 * @param {Axis} axis
 * @param {string | null | undefined} target
 * @returns {Promise<Container[]>}
 */
async function containersFor({ call, tab }, axis, target) {
  const found = target ? await whenReady(call, target, async (each) => each) : undefined;
  const frames = found ? [found.frame] : openFrames(tab);
  const lists = await inFrames(call, frames, (frame) => pageScrolling(frame).containers(axis, found?.id));
  const all = lists.flatMap((list, index) => (list ?? []).map((each) => ({ ...each, frame: frames[index] })));
  return all.sort((first, second) => second.weight - first.weight);
}

/**
 * @param {Action} action
 * @param {Container} container
 */
async function nameOf({ call }, { frame, id, isPage }) {
  if (isPage) return frame.parent ? 'a frame' : 'the page';
  const { label, name, ref } = await describe(call, frame, id);
  return `${name && name.length < 40 ? label : 'the container'} [ref=${ref}]`;
}

/**
 * @param {Action} action
 * @param {Container} container
 * @param {Heading} heading
 * @param {number | null} pixels
 * @returns {Promise<{moved: number, room?: number, hasMoved: boolean, isTaken: boolean}>} Under the wheel, the room
 *   that is left is not known.
 */
async function step(action, { frame, id, needsWheel }, { axis, sign }, pixels) {
  const page = pageScrolling(frame);
  await action.watch(frame, id);
  action.follow();
  const scrolled = needsWheel ? 0 : await page.scroll(id, axis, sign, pixels);
  const isStuck = scrolled === 0 && pixels !== 0 && (needsWheel || (await page.roomLeft(id, axis, sign)) > 0);
  const turn = isStuck ? await page.wheel(id, axis, sign, pixels) : undefined;
  // Observers of intersection are told after the frame that follows.
  await nextFrame(action.call);
  await settle(action);
  const moved = turn?.moved ?? scrolled;
  const room = needsWheel ? undefined : await page.roomLeft(id, axis, sign);
  return { moved, room, hasMoved: moved > 0 || !!turn?.hasChanged, isTaken: !!turn?.isTaken };
}

/**
 * @param {Action} action
 * @param {{direction?: string | null, pixels?: number | null, target?: string | null, until?: string | null}} params
 * @returns {Promise<Outcome>}
 */
export async function scroll(action, { direction, pixels = null, target, until }) {
  const way = direction ?? 'down';
  const heading = HEADINGS[way];
  if (until?.trim() === '') throw new Failure('bad_usage', '--until needs a text.');
  action.followsAnyTimer = true;
  const containers = await containersFor(action, heading.axis, target);
  if (until) return scrollUntil(action, containers.slice(0, MAX_SEARCHED_CONTAINERS), heading, { until, pixels });
  // A box that only cuts its content off ignores the wheel, and the next one is then meant.
  for (const container of containers.slice(0, MAX_SEARCHED_CONTAINERS)) {
    const { moved, room, hasMoved, isTaken } = await step(action, container, heading, pixels);
    if (room === undefined && !hasMoved && !isTaken) continue;
    const name = await nameOf(action, container);
    if (room === undefined) {
      const result = hasMoved
        ? `scrolled ${name} ${way}${moved ? ` ${moved} px` : ''} by the wheel; there may be more`
        : `the wheel moves ${name} no further ${way}`;
      return { done: result, extras: { atEnd: !hasMoved } };
    }
    const left = room === 0 ? `reached the ${heading.edge}` : `${room} px more`;
    const done =
      moved || room ? `scrolled ${name} ${way} ${moved} px; ${left}` : `${name} is already at the ${heading.edge}`;
    return { done, extras: { atEnd: room === 0 } };
  }
  return { done: `nothing scrolls ${way} here: it is all in view`, extras: { atEnd: true } };
}

/**
 * @param {Action} action
 * @param {Container[]} containers
 * @param {Heading} heading
 * @param {{until: string, pixels: number | null}} params
 * @returns {Promise<Outcome>}
 */
async function scrollUntil(action, containers, heading, { until, pixels }) {
  const { call } = action;
  const target = `text=${JSON.stringify(until)}i >> visible=true`;
  const isThere = async () => (await countMatches(call, target)) > 0;
  const deadline = performance.now() + (call.scope.timeout ?? SEARCH_MS);
  let distance = 0;
  /** @type {Container | undefined} */
  let stuck;
  let isFound = await isThere();
  for (const container of containers) {
    for (let isAtEnd = false; !isFound && !isAtEnd; ) {
      const { moved, room, hasMoved } = await step(action, container, heading, pixels || null);
      if (!hasMoved && room) stuck = container;
      distance += moved;
      isFound = await isThere();
      isAtEnd =
        !isFound &&
        (room === 0 || !hasMoved) &&
        !(room !== undefined && (await grows(action, container, heading, room)));
      isFound ||= isAtEnd && (await isThere());
      if (!isFound && (performance.now() > deadline || action.spare(1) === 0)) {
        throw new Failure(
          'timeout',
          `${quote(until)} did not turn up in ${distance} px, and the list goes on.`,
          'Scroll again to continue.',
        );
      }
    }
  }
  if (!isFound && stuck) {
    const message = `${await nameOf(action, stuck)} stopped moving after ${distance} px, short of its ${heading.edge}.`;
    throw new Failure('not_actionable', `${quote(until)} did not turn up: ${message}`, 'Try `press PageDown` in it.');
  }
  if (!isFound) {
    const where = containers.length > 0 ? await nameOf(action, containers[0]) : 'the page';
    throw new Failure(
      'not_found',
      `Reached the ${heading.edge} of ${where} after ${distance} px, and ${quote(until)} is not there.`,
    );
  }
  const found = await locate(call, `${target} >> nth=0`);
  await pageClickPoint(found.frame).scrollTo(found.id, 'center');
  await settle(action);
  // A list that reuses its rows has just dealt them out anew.
  const { label, ref } = await locate(call, `${target} >> nth=0`);
  // The whole way there would fill the account with rows that are not wanted.
  return { done: `scrolled to ${label} [ref=${ref}]`, omitsChanges: true };
}

/**
 * @param {Action} action
 * @param {Container} container
 * @param {Heading} heading
 * @param {number} room
 */
async function grows(action, { frame, id }, { axis, sign }, room) {
  const deadline = performance.now() + action.spare(GROWTH_WAIT_MS);
  while (performance.now() < deadline) {
    await nextFrame(action.call);
    if ((await pageScrolling(frame).roomLeft(id, axis, sign)) > room) return true;
  }
  return false;
}

/**
 * @param {Action} action
 * @param {{target: string}} params
 * @returns {Promise<Outcome>}
 */
export function scrollIntoView(action, { target }) {
  return whenReady(action.call, target, async (found) => {
    const obstacle = await pageClickPoint(found.frame).obstacleToSight(found.id);
    if (obstacle) throw notYet(found, obstacle);
    await action.watch(found.frame, found.id);
    action.follow();
    await pageClickPoint(found.frame).scrollTo(found.id, 'center');
    await nextFrame(action.call);
    return { done: `scrolled to ${found.label}` };
  });
}
