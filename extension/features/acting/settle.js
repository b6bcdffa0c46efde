// Waits for what an action started, and for nothing else.

import { awaitsUser, popupJoined } from '../../gate/index.js';
import { whenRestored } from '../navigation/arrival.js';
import { openLinks } from './links.js';
import { pageEffects, pageHooks } from './page-modules.js';
import { REQUEST_WAIT_MS } from './traffic.js';
import { within } from './waits.js';

/** @import { Action } from './action.js' */
/** @import { Effects } from './effects.js' */

const CALM_WAIT_MS = 1000;
const SERVER_WAIT_MS = 15_000;
const FRAME_LOAD_WAIT_MS = 2000;
/** A navigation that was asked for and has not begun by now was cancelled. */
const START_WAIT_MS = 300;
const RECHECK_MS = 50;
const POPUP_WAIT_MS = 1000;
/** A timer starts a request, whose answer starts another: so many links of such a chain are followed. */
const MAX_ROUNDS = 4;

/**
 * @param {Action} action
 * @returns {Promise<string | undefined>} What was still under way at the cap.
 */
export async function settle(action) {
  const { call, tab, effects } = action;
  if (!effects) return undefined;
  call.waitingFor = 'the page to settle';
  const requestsDue = performance.now() + REQUEST_WAIT_MS;
  let isCalm = true;
  let followsTimers = true;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const endedBefore = effects.traffic.ended();
    // Another frame may be about to answer, and so may the page where it has had a timer or a request.
    const haste = round === 0 && !tab.hasChildFrames && action.haste;
    const found = effects.hasLeft ? undefined : await calm(action, haste);
    isCalm = found?.isCalm ?? isCalm;
    /** @type {[boolean | undefined, unknown]} */
    const [hadTimers] = effects.hasLeft
      ? [false, undefined]
      : await Promise.all([found?.hasTimers && followsTimers && timers(action), found?.hasLinks && openLinks(action)]);
    followsTimers &&= !hadTimers;
    const wasNavigating = effects.navigating.size > 0;
    const late = await navigations(action, effects);
    if (late) return late;
    // The page may not yet have got to an answer that came while it was being asked.
    const wasBusy = effects.traffic.isBusy() || effects.traffic.ended() > endedBefore;
    // A request may be given up with no event to say so.
    while (effects.traffic.isBusy() && action.spare(requestsDue - performance.now()) > 0) {
      await tab.until(
        call,
        () => !effects.traffic.isBusy(),
        action.spare(Math.min(RECHECK_MS, requestsDue - performance.now())),
      );
      if (effects.traffic.hasUnstoredAnswer()) await giveUpUnread(action, effects);
    }
    if (!isCalm || effects.traffic.isBusy() || !(hadTimers || wasBusy || wasNavigating)) break;
  }
  await popups(action, effects);
  return effects.traffic.leaveBehind() ?? (isCalm ? undefined : 'the page is still changing');
}

/**
 * @param {Action} action
 * @param {Effects} effects
 */
async function giveUpUnread(action, effects) {
  // The page gets to the answer a moment after we hear of it.
  await calm(action, false);
  const read = Promise.all([...action.watched].map((frame) => pageHooks(frame).answersRead()));
  const addresses = await action.unlessLeaving(read, CALM_WAIT_MS);
  if (addresses && !effects.hasLeft) effects.traffic.giveUpUnread(addresses.flat());
}

/**
 * @param {Action} action
 * @param {Action['haste']} haste
 */
async function calm(action, haste) {
  const calmed = [...action.watched].map((frame) =>
    pageEffects(frame)
      .calm(CALM_WAIT_MS, haste)
      .catch(() => ({ isCalm: true, hasTimers: false, hasLinks: false })),
  );
  const all = await action.unlessLeaving(Promise.all(calmed), CALM_WAIT_MS * 2);
  const isLeaving = !!action.effects?.navigating.size || !!action.effects?.hasLeft;
  return {
    isCalm: all?.every(({ isCalm }) => isCalm) ?? isLeaving,
    hasTimers: all?.some(({ hasTimers }) => hasTimers) ?? true,
    hasLinks: all?.some(({ hasLinks }) => hasLinks) ?? true,
  };
}

/** @param {Action} action */
async function timers(action) {
  const waits = [...action.watched].map((frame) =>
    pageHooks(frame)
      .timersDone()
      .catch(() => false),
  );
  return (await action.unlessLeaving(Promise.all(waits), action.maxTimerMs * 2))?.some(Boolean) ?? true;
}

/**
 * @param {Action} action
 * @param {Effects} effects
 */
async function navigations(action, { navigating }) {
  const { call, tab } = action;
  const loading = () => [...navigating].filter((id) => tab.frame(id)?.loading);
  await tab.until(call, () => loading().length === navigating.size, action.spare(START_WAIT_MS));
  const main = tab.mainFrame;
  if (navigating.has(main.id)) {
    const hasArrived = () => !main.loading || (action.effects?.hasLeft && main.parsed);
    // The gate may hold the request for as long as the user takes to answer.
    while (!(await tab.until(call, hasArrived, action.spare(SERVER_WAIT_MS) || (awaitsUser(tab) ? undefined : 0)))) {
      if (!awaitsUser(tab)) return 'the next page is still on its way';
    }
    if (!action.effects?.hasLeft) await whenRestored(call);
    navigating.delete(main.id);
  }
  const isDone = await tab.until(call, () => loading().length === 0, action.spare(FRAME_LOAD_WAIT_MS));
  navigating.clear();
  return isDone ? undefined : 'a frame is still loading';
}

/**
 * Chrome tells of a new tab a little after the page asked for it.
 * @param {Action} action
 * @param {Effects} effects
 */
async function popups(action, effects) {
  if (effects.windows === 0 || action.events.list.some((each) => each instanceof Promise)) return;
  const joined = new Promise((resolve) => action.call.defer(popupJoined.on(resolve)));
  await within(action.call, action.spare(POPUP_WAIT_MS), joined);
}
