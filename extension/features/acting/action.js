// One running action: the frames that it watches, whether its input has begun, and what may cut it short.

import { Failure, ignore } from '../../base/failure.js';
import { aimAt, dialogFailure, gather } from '../../gate/index.js';
import { remember } from '../reading/changes.js';
import { Effects } from './effects.js';
import { pageEffects, pageHooks, pagePaint } from './page-modules.js';
import { within } from './waits.js';

/** @import { Call, Dialog, Frame } from '../../gate/index.js' */

/**
 * What an action returns once its input has arrived.
 * @typedef {object} Outcome
 * @property {string} done What the account says was done.
 * @property {Partial<import('../../generated/contract.js').Account>} [extras] More fields for the account.
 * @property {() => Promise<string | undefined>} [verify] Reads the result back once the page has settled, unless it has
 *   gone elsewhere. It throws where the result is wrong, and may give a better `done`.
 * @property {boolean} [omitsChanges] The account leaves out the lines that changed.
 * @property {boolean} [hasSavedDownload] Chrome tells of a download even when we took it first, and may do so late.
 */

/** Covers the usual debounce, and leaves out the timers that hide a toast or end a session. */
const MAX_TIMER_MS = 500;
const AFTER_INPUT_MS = 30_000;
/** Kept back from every wait, so that a timeout which the agent chose still leaves time for the account. */
const RESERVE_MS = 250;
/** A timer that is longer than this would not hold up a person's next key. */
const PAUSE_MS = 100;

/**
 * The page as it was before the action that raised a dialog.
 * @type {WeakMap<Dialog, Action['before']>}
 */
export const stateAtDialog = new WeakMap();

/**
 * Whether the error says that the tab closed, or that Chrome let go of it.
 * @param {unknown} error
 * @returns {error is Failure}
 */
export function isLoss(error) {
  return error instanceof Failure && ['detached', 'no_tab', 'browser_error'].includes(error.code);
}

export class Action {
  /** Whether timers that no event handler set are waited for too. */
  followsAnyTimer = false;
  /** @type {import('../../page/calm.js').Haste} */
  haste = 'if answered';
  /** @type {Set<Frame>} */
  watched = new Set();
  /** @type {Awaited<ReturnType<typeof remember>> | undefined} */
  before;
  /** @type {Effects | undefined} */
  effects;
  /**
   * The dialog or the loss of the tab after which the page answers no more.
   * @type {Failure | undefined}
   */
  interruption;
  /** @type {PromiseWithResolvers<undefined>} */
  #interrupted = Promise.withResolvers();
  /** Whether input has gone out that must not be sent twice. */
  hasInput = false;
  #isTouched = false;
  #readyMs = 0;

  /**
   * @param {Call} call
   * @param {boolean} quiet
   */
  constructor(call, quiet) {
    this.call = call;
    this.tab = call.tab;
    this.quiet = quiet;
    /** A tooltip waits longer than a debounce does. */
    this.maxTimerMs = call.op === 'hover' ? 2 * MAX_TIMER_MS : MAX_TIMER_MS;
    this.events = gather(call.tab);
    call.defer(this.events.stop);
    call.defer(call.tab.interrupted.on((failure) => this.#interrupt(failure)));
  }

  /** @param {Failure} failure */
  #interrupt(failure) {
    if (this.tab.dialog) stateAtDialog.set(this.tab.dialog, this.before);
    this.interruption ??= failure;
    this.#interrupted.resolve(undefined);
  }

  /**
   * The result of `work`. Throws the interruption, should that come first.
   * @template T
   * @param {Promise<T>} work
   * @returns {Promise<T>}
   */
  async uninterrupted(work) {
    const result = await this.call.race(Promise.race([work, this.#interrupted.promise]));
    if (this.interruption) throw this.interruption;
    return /** @type {T} */ (result);
  }

  /**
   * Waits until the page has handled input that was sent, or has answered it with a dialog or by closing.
   * @param {Promise<unknown>} sent
   */
  async handled(sent) {
    const noted = sent.catch((error) => (isLoss(error) ? this.#interrupt(error) : Promise.reject(error)));
    await this.call.race(Promise.race([noted, this.#interrupted.promise]));
  }

  /**
   * Notes how the page is, and starts to follow a frame that is about to get input.
   * @param {Frame} frame
   * @param {number} [id]
   */
  async watch(frame, id) {
    aimAt(this.call, frame, id);
    const starts = [];
    if (!this.watched.has(frame)) {
      const [effects, hooks] = [pageEffects(frame), pageHooks(frame)];
      this.watched.add(frame);
      this.call.defer(() => this.tab.attachment && Promise.allSettled([effects.end(), hooks.stop()]));
      starts.push(hooks.start(this.maxTimerMs, this.followsAnyTimer), effects.begin(id));
    }
    if (!this.quiet && !this.effects) starts.push(remember(this.call).then((state) => (this.before = state)));
    await this.call.race(Promise.all(starts));
  }

  /** Called just before each piece of input goes out. */
  beginInput() {
    if (this.tab.dialog) throw dialogFailure(this.tab.dialog);
    if (this.interruption) throw this.interruption;
    if (!this.hasInput) this.#readyMs = this.call.remainingMs;
    this.call.beginInput();
    this.hasInput = true;
    this.follow();
  }

  /** The page was given the focus or the pointer. That may be done again, but an error must tell of it. */
  touch() {
    this.#isTouched = true;
    this.call.beginInput();
    this.effects ??= new Effects(this.call);
  }

  /** Lets the page finish with a key or a focus, as it can between a person's keys: its short timers, and a frame. */
  async pause({ forFrame = true } = {}) {
    const timers = [...this.watched].map((frame) => pageHooks(frame).timersDone(PAUSE_MS).catch(ignore));
    const frames = forFrame ? [pagePaint(this.tab.mainFrame).nextFrame()] : [];
    await this.unlessLeaving(Promise.all([...timers, ...frames]), PAUSE_MS * 4);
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
    this.hasInput = false;
    this.call.inputSent = this.#isTouched;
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
   * The answer of a call into the page, or undefined where the action is interrupted or the tab sets off for another
   * page: Chrome holds such calls back until the server has answered.
   * @template T
   * @param {Promise<T>} work
   * @returns {Promise<T | undefined>}
   */
  unlessLeaving(work, ms = AFTER_INPUT_MS) {
    const leaving = this.effects ? [this.effects.leaving.then(() => undefined)] : [];
    return within(this.call, this.spare(ms), Promise.race([work, this.#interrupted.promise, ...leaving]));
  }
}
