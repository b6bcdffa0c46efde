// Tells when a page has finished with an action's input. The next frame is up to 17 ms away, so it is waited for
// only where the page may have a use for it.

import { nextFrame } from './paint.js';
import { askShim } from './unobserved.js';

const MAX_ANIMATION_MS = 600;
const REVEALING =
  /^(opacity|visibility|display|transform|translate|scale|(max)?(height|width)|left|right|top|bottom)$/i;
/** A page that always has a task waiting would never let ours run. */
const TASKS_WAIT_MS = 16;

/** Resolves once the tasks that the page has queued have run. */
export function otherTasks() {
  return new Promise((resolve) => {
    scheduler.postTask(() => resolve(undefined), { priority: 'background' });
    setTimeout(resolve, TASKS_WAIT_MS);
  });
}

export class Calm {
  /** Whether something has changed since the last look that had not changed before. What never rests counts once. */
  #stirred = false;
  /** @type {WeakSet<Node>} */
  #seen = new WeakSet();
  #animations = new WeakSet(document.getAnimations());
  /** @type {Animation[]} Those that may show text too late to be waited for, as a tooltip's delay does. */
  #longAnimations = [];
  /** How many events of the pointer or keys have had no frame after them yet. */
  #undrawn = 0;
  /** @type {'at once' | 'later' | undefined} When the page changed, since the last press or wait. */
  #answered;
  #work = this.#workNow();

  /** Differs once the page has begun something that we cannot follow. Unknown where the shims came too late. */
  #workNow() {
    const count = askShim('work');
    return count === undefined ? undefined : `${count} ${location.href}`;
  }

  /** @param {Event} event Of the pointer or a key. */
  noteInput({ type }) {
    if (type.endsWith('down')) this.#answered = undefined;
    this.#undrawn++;
    requestAnimationFrame(() => this.#undrawn--);
  }

  /** @param {Node} node */
  noteChange(node) {
    this.#stirred ||= !this.#seen.has(node);
    this.#seen.add(node);
    this.#answered = this.#undrawn > 0 ? (this.#answered ?? 'at once') : 'later';
  }

  noteScroll() {
    this.#stirred = true;
    this.#answered = 'later';
  }

  get isAnimating() {
    return this.#longAnimations.some(({ playState }) => playState === 'running');
  }

  /**
   * Waits for a frame in which nothing new changes.
   * @param {number} capMs
   * @param {Haste} haste
   * @returns {Promise<boolean>} False where the cap came first.
   */
  async wait(capMs, haste) {
    const deadline = performance.now() + capMs;
    this.#stirred = false;
    if (this.#isDone(haste)) await otherTasks();
    for (let needsFrame = !this.#isDone(haste); ; needsFrame = true) {
      if (needsFrame) {
        this.#stirred = false;
        await nextFrame();
      }
      const animations = this.#newAnimations();
      await Promise.allSettled(animations.map((animation) => animation.finished));
      const isCalm = !this.#stirred && animations.length === 0;
      if (!isCalm && performance.now() <= deadline) continue;
      [this.#answered, this.#work] = [undefined, this.#workNow()];
      return isCalm;
    }
  }

  /** @param {Haste} haste */
  #isDone(haste) {
    const isAsExpected = this.#answered ? this.#answered === 'at once' : haste === 'if unanswered';
    return !!haste && isAsExpected && this.#undrawn === 0 && !!this.#work && this.#work === this.#workNow();
  }

  /** The animations that began with the action, end soon, and may show or hide text. */
  #newAnimations() {
    return document.getAnimations().filter((animation) => {
      if (this.#animations.has(animation)) return false;
      this.#animations.add(animation);
      const { effect } = animation;
      if (!(effect instanceof KeyframeEffect) || animation.playState !== 'running') return false;
      const endsIn = Number(effect.getComputedTiming().endTime);
      if (effect.pseudoElement || !Number.isFinite(endsIn)) return false;
      const reveals = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => REVEALING.test(name)));
      // A control's own hover and press effects reveal nothing.
      if (!reveals || effect.target?.matches('a, button, label') || !effect.target?.textContent.trim()) return false;
      if (endsIn > MAX_ANIMATION_MS) this.#longAnimations.push(animation);
      return endsIn <= MAX_ANIMATION_MS;
    });
  }
}

/**
 * When no further frame is needed: never; if the page changed at once and has had a frame since; or also if it has not
 * changed at all, which is usual after text but leaves a click's answer still to come.
 * @typedef {false | 'if answered' | 'if unanswered'} Haste
 */
