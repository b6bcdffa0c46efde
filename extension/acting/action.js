// The course of every action: get ready, send input, wait for what that started, and give an account.

import { Failure, ignore } from '../failure.js';
import { remember } from '../reading/changes.js';
import { dialogFailure } from '../tabs/dialogs.js';
import { tabLeaving } from '../tabs/events.js';
import { gather } from '../tabs/happenings.js';
import { keepPainting } from '../tabs/painting.js';
import { pageModule } from '../worlds/page-module.js';
import { accountOf, briefAccount } from './account.js';
import { Effects } from './effects.js';
import { hookPage } from './page-hooks.js';
import { settle } from './settle.js';
import { firstPaint, within } from './waits.js';

/** @import { Call } from '../link/call.js' */
/** @import { Frame } from '../tabs/frames.js' */

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/aftermath.js')>} */
export const pageAftermath = pageModule('aftermath');

const READY_MS = 5000;
const AFTER_INPUT_MS = 30_000;
/** Kept back from every wait, so that a timeout which the agent chose still leaves time for the account. */
const RESERVE_MS = 250;
const CLOSING_MS = 500;

/**
 * The page as it was before the action that raised a dialog.
 * @type {WeakMap<import('../tabs/dialogs.js').Dialog, Action['before']>}
 */
export const stateAtDialog = new WeakMap();

export class Action {
  /** What the account says was done. It is set as soon as that is certain, since a dialog may end the action. */
  done = '';
  /** More fields for the account. */
  extras = {};
  /** Chrome tells of a download even when we took it first, and may do so late. */
  hasSavedDownload = false;
  /**
   * Reads the result back once the page has settled, unless it has gone elsewhere.
   * @type {(() => Promise<void>) | undefined}
   */
  verify;
  /** Whether timers that no event handler set are waited for too. */
  followsAnyTimer = false;
  /**
   * The frames that are being watched, each with its hooks.
   * @type {Map<Frame, ReturnType<typeof hookPage>>}
   */
  watched = new Map();
  /** @type {Awaited<ReturnType<typeof remember>> | undefined} */
  before;
  /** @type {Effects | undefined} */
  effects;
  #readyMs = 0;

  /**
   * @param {Call} call
   * @param {boolean} quiet
   */
  constructor(call, quiet) {
    this.call = call;
    this.tab = call.tab;
    this.quiet = quiet;
    this.happenings = gather(call.tab);
    call.defer(this.happenings.stop);
  }

  /**
   * Notes how the page is, and starts to follow a frame that is about to get input.
   * @param {Frame} frame
   * @param {number} [id]
   */
  async watch(frame, id) {
    const starts = [];
    if (!this.watched.has(frame)) {
      const hooks = hookPage(frame, this.followsAnyTimer);
      this.watched.set(frame, hooks);
      this.call.defer(() => {
        hooks.then(({ remove }) => remove());
        if (this.tab.attachment) pageAftermath(frame).end().catch(ignore);
      });
      starts.push(hooks, pageAftermath(frame).begin(id));
    }
    if (!this.quiet && !this.effects) starts.push(remember(this.call).then((state) => (this.before = state)));
    await this.call.race(Promise.all(starts));
  }

  /** Called just before each piece of input goes out. */
  beginInput() {
    if (this.tab.dialog) throw dialogFailure(this.tab.dialog);
    if (!this.call.inputSent) this.#readyMs = this.call.remainingMs;
    this.call.beginInput();
    this.follow();
  }

  /** From here on, what happens in the tab counts as the action's doing. */
  follow() {
    this.call.obstacle = undefined;
    this.call.waitingFor = 'the page to handle the input';
    this.call.allow(AFTER_INPUT_MS);
    this.effects ??= new Effects(this.call);
    return this.effects;
  }

  /** The guard cancelled the input, so the action is back to getting ready. */
  takeBackInput() {
    this.call.inputSent = false;
    this.call.allow(Math.max(1, this.#readyMs));
  }

  /**
   * As much of `ms` as the deadline leaves.
   * @param {number} ms
   */
  spare(ms) {
    return Math.max(0, Math.min(ms, this.call.remainingMs - RESERVE_MS));
  }

  /**
   * The answer of a call into the page, or undefined where the tab sets off for another: Chrome holds such calls back
   * until the server has answered.
   * @template T
   * @param {Promise<T>} work
   * @returns {Promise<T | undefined>}
   */
  unlessLeaving(work, ms = AFTER_INPUT_MS) {
    const leaving = this.effects?.leaving.then(() => undefined);
    return within(this.call, this.spare(ms), leaving ? Promise.race([work, leaving]) : work);
  }
}

/**
 * Makes an op of `perform`, which gets its target ready, sends the input and sets `action.done`.
 * @template Params
 * @param {(action: Action, params: Params) => Promise<unknown>} perform
 * @param {'act' | 'navigate'} access
 * @returns {import('../link/pipeline.js').Op}
 */
export function actionOp(perform, access = 'act') {
  return { access, needs: 'tab', run: (call, params) => run(call, params, perform) };
}

/**
 * @param {Call} call
 * @param {any} params
 * @param {(action: Action, params: any) => Promise<unknown>} perform
 */
async function run(call, params, perform) {
  const action = new Action(call, !!params.quiet);
  call.allow(READY_MS);
  call.handlesDialogs = true;
  call.handlesLoss = true;
  /** @type {PromiseWithResolvers<Failure>} */
  const { promise: interrupted, resolve: interrupt } = Promise.withResolvers();
  call.defer(
    call.tab.interrupted.on((failure) => {
      if (call.tab.dialog) stateAtDialog.set(call.tab.dialog, action.before);
      interrupt(failure);
    }),
  );
  const course = async () => {
    // During a dialog the page cannot answer.
    const painting = keepPainting(call);
    if (!call.tab.dialog) await painting.then(() => firstPaint(call));
    await perform(action, params);
    const unsettled = await settle(action);
    if (!action.effects?.hasLeft) await action.verify?.();
    return accountOf(action, unsettled);
  };
  try {
    const outcome = await call.race(Promise.race([course(), interrupted]));
    if (outcome instanceof Failure) throw outcome;
    return outcome;
  } catch (error) {
    return await cutShort(action, error);
  } finally {
    action.happenings.stop();
  }
}

/**
 * Input that has arrived may end in a dialog, in the tab's closing or in Chrome's detaching. That is then its result.
 * @param {Action} action
 * @param {unknown} error
 */
async function cutShort(action, error) {
  const { call, tab } = action;
  const isLoss = error instanceof Failure && ['detached', 'no_tab', 'browser_error'].includes(error.code);
  const isDialog = error instanceof Failure && error.code === 'dialog_open';
  if (!call.inputSent || !(isLoss || isDialog)) throw error;
  // The guard's word of the input came first, but has a few more promises to pass through.
  await call.sleep(0);
  if (!action.done) throw error;
  if (isDialog) return briefAccount(action);
  // A tab that closes loses its debugger first.
  if (!tab.released)
    await within(
      call,
      action.spare(CLOSING_MS),
      new Promise((resolve) => call.defer(tabLeaving.on((each) => each === tab && resolve(undefined)))),
    );
  return {
    ...briefAccount(action),
    unsettled: tab.released ? undefined : 'the page went out of reach before the result could be read',
  };
}
