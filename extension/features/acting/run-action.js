// The course of every action: perform it, wait for what that started, read it back, and give an account.

import { Failure } from '../../base/failure.js';
import { tabLeaving } from '../../gate/index.js';
import { keepPainting } from '../pictures/painting.js';
import { changesSince } from '../reading/changes.js';
import { coreReady } from '../reading/core.js';
import { accountOf, briefAccount } from './account.js';
import { Action, isLoss } from './action.js';
import { settle } from './settle.js';
import { firstPaint, within } from './waits.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Outcome } from './action.js' */

const READY_MS = 5000;
/** An action whose last input has arrived asks the page nothing more, so it returns within this. */
const RETURN_MS = 100;
const CLOSING_MS = 500;
const CHANGES_WAIT_MS = 1000;
const CHANGES_BYTES = 400;

/**
 * @template Params
 * @param {Call} call
 * @param {Params & {quiet?: boolean}} params
 * @param {(action: Action, params: Params) => Promise<Outcome>} perform Gets its target ready and sends the input.
 */
export async function runAction(call, params, perform) {
  const action = new Action(call, !!params.quiet);
  call.allow(READY_MS);
  call.handlesDialogs = true;
  call.handlesLoss = true;
  const performing = Promise.all([untilDrawn(call), coreReady]).then(() => perform(action, params));
  try {
    const outcome = await action.uninterrupted(performing);
    const unsettled = await action.uninterrupted(settle(action));
    const verified = outcome.verify && !action.effects?.hasLeft && (await action.uninterrupted(outcome.verify()));
    return await action.uninterrupted(accountOf(action, { ...outcome, done: verified || outcome.done }, unsettled));
  } catch (error) {
    return await cutShort(action, error, performing);
  } finally {
    action.events.stop();
  }
}

/** @param {Call} call */
async function untilDrawn(call) {
  const painting = keepPainting(call);
  // During a dialog the page cannot answer.
  if (!call.tab.dialog) await painting.then(() => firstPaint(call));
}

/**
 * Input that has arrived may end in a dialog, in the tab's closing or in Chrome's detaching. That is then its result.
 * @param {Action} action
 * @param {unknown} error
 * @param {Promise<Outcome>} performing
 */
async function cutShort(action, error, performing) {
  const { call, tab } = action;
  const isDialog = error instanceof Failure && error.code === 'dialog_open';
  const outcome = call.inputSent && (isDialog || isLoss(error)) && (await within(call, RETURN_MS, performing));
  if (!outcome) throw await withChanges(action, error);
  if (isDialog) return briefAccount(action, outcome);
  // A tab that closes loses its debugger first.
  if (!tab.released) {
    const left = new Promise((resolve) => call.defer(tabLeaving.on((each) => each === tab && resolve(undefined))));
    await within(call, action.spare(CLOSING_MS), left);
  }
  return {
    ...briefAccount(action, outcome),
    unsettled: tab.released ? undefined : 'the page went out of reach before the result could be read',
  };
}

/**
 * An action that failed may still have changed the page, and its error then says how.
 * @param {Action} action
 * @param {unknown} error
 */
async function withChanges({ call, before, interruption }, error) {
  if (!(error instanceof Failure) || !call.inputSent || !before || interruption || call.signal.aborted) return error;
  const waitMs = Math.min(CHANGES_WAIT_MS, call.remainingMs / 2);
  const { lines = [] } = (await within(call, waitMs, changesSince(call, before, CHANGES_BYTES))) ?? {};
  if (lines.length === 0) return error;
  return new Failure(
    error.code,
    error.message,
    `${error.hint ?? ''} The page changed: ${lines.map((line) => line.replace(/\s+/g, ' ')).join('; ')}`.trim(),
  );
}
