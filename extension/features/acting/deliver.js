// Sends input with a guard waiting for it in the page, so that we know whether it arrived, and where.

import { Failure, ignore } from '../../base/failure.js';
import { pageGuard } from './page-modules.js';
import { nextFrame, within } from './waits.js';
import { NotYet } from './when-ready.js';

/** @import { Frame } from '../../gate/index.js' */
/** @import { Expectation, Verdict } from '../../page/input-guard.js' */
/** @import { Action } from './action.js' */

/** Chrome may report input as handled a little before the page's word of it comes. */
const LATE_VERDICT_MS = 500;
const MAX_MISSES = 3;

/** The guard stopped the input, so the page has not had it. */
export class Cancelled extends Failure {}

/**
 * @typedef {object} Delivery
 * @property {Frame} frame
 * @property {Expectation} expected
 * @property {() => Promise<unknown>} [prepare] Runs while the guard is put up. Where it fails, nothing is sent.
 * @property {() => Promise<unknown>} send
 */

/**
 * @param {Action} action
 * @param {Delivery} delivery
 * @returns {Promise<{verdict: Verdict, lost?: 'moved' | 'changed'}>}
 */
export async function tryDelivery(action, { frame, expected, prepare, send }) {
  const { call } = action;
  const around = expected.id === undefined ? [] : ancestorsOf(frame);
  const frames = [frame, ...around];
  const ready = () => Promise.all(frames.map((each) => pageGuard(each).ready()));
  const release = () => Promise.all(frames.map((each) => pageGuard(each).release().catch(ignore)));
  await action.watch(frame, expected.id);
  const verdicts = [
    pageGuard(frame).expect(expected),
    ...around.map((each) => pageGuard(each).expect({ types: expected.types, elsewhere: true })),
  ];
  /** @type {PromiseWithResolvers<Verdict>} */
  const { promise: decided, resolve } = Promise.withResolvers();
  /** @param {Verdict} verdict */
  const decide = (verdict) => verdict !== 'absent' && resolve(verdict);
  for (const verdict of verdicts) verdict.then(decide, ignore);
  let released;
  try {
    // Calls into a frame keep their order, so the guards stand once this is answered.
    await Promise.all([ready(), prepare?.()]);
    action.beginInput();
    await action.handled(send());
    if (action.interruption) {
      // The guard's word of the input came first, but has a few more promises to pass through.
      if ((await within(call, 0, decided)) !== 'arrived') throw action.interruption;
      return { verdict: 'arrived' };
    }
    let verdict = await within(call, LATE_VERDICT_MS, decided);
    released = release();
    // Only a press can still lose its click.
    if (verdict === 'arrived' && !expected.types.includes('pointerdown')) return { verdict };
    const [report] = (await action.unlessLeaving(released)) ?? [];
    verdict ??= await within(call, LATE_VERDICT_MS, verdicts[0]);
    return { verdict: verdict ?? 'absent', lost: report?.lost };
  } finally {
    if (!released) release();
  }
}

/** @type {WeakMap<Action, number>} */
const misses = new WeakMap();

/** @param {Action} action */
export function missesOf(action) {
  return misses.get(action) ?? 0;
}

/**
 * Throws `NotYet` where the guard cancelled the input, since the page then has not had it.
 * @param {Action} action
 * @param {string} label Of the element that the input is for.
 * @param {Delivery} delivery
 */
export async function deliver(action, label, delivery) {
  const { call } = action;
  const wasSent = action.hasInput;
  const { verdict, lost } = await tryDelivery(action, delivery);
  if (lost) {
    const hint = 'Take a snapshot, then click it again.';
    if (lost === 'moved')
      throw new Failure('not_delivered', `The ${label} moved away when pressed, so it got no click.`, hint);
    throw new Failure(
      'stale_ref',
      `The row of ${label} changed when it was pressed, so the click was cancelled.`,
      hint,
    );
  }
  if (verdict === 'arrived') return;
  if (verdict === 'absent') {
    const hint = "One of Chrome's own prompts may be open over the tab: ask the user with `handoff`.";
    throw new Failure('not_delivered', `The input for ${label} never reached the page.`, hint);
  }
  const cause = verdict === 'missed' ? 'something else took its place' : 'it changed';
  const failure = new Cancelled(
    'not_actionable',
    `The input for ${label} was cancelled: ${cause} at the last moment.`,
    'Take a snapshot.',
  );
  misses.set(action, missesOf(action) + 1);
  if (!wasSent) action.takeBackInput();
  if (wasSent || missesOf(action) >= MAX_MISSES) throw failure;
  await nextFrame(call);
  throw new NotYet(failure);
}

/**
 * The frames from `frame`'s parent up to the tab's own.
 * @param {Frame} frame
 * @returns {Frame[]}
 */
function ancestorsOf({ parent }) {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}
