// setTimeout and its kin.

import { tooLarge } from './errors.js';

const MAX_TIMERS = 10_000;

/** @typedef {{id: number, due: number, run: () => void, everyMs?: number}} Timer */

/**
 * In the order in which they fire.
 * @type {Timer[]}
 */
const timers = [];
let lastId = 0;

/** @param {Timer} timer */
function schedule(timer) {
  if (timers.length >= MAX_TIMERS) throw tooLarge(`More than ${MAX_TIMERS} timers are set.`);
  timers.splice(timers.findLastIndex(({ due }) => due <= timer.due) + 1, 0, timer);
  return timer.id;
}

/** @param {boolean} repeats */
const setter =
  (repeats) =>
  /** @param {(...given: unknown[]) => void} callback @param {unknown} [ms] @param {unknown[]} given */
  (callback, ms, ...given) => {
    if (typeof callback !== 'function') throw new TypeError('a timer needs a function');
    const delay = Math.max(1, Number(ms) || 0);
    const run = () => callback(...given);
    return schedule({ id: ++lastId, due: performance.now() + delay, run, everyMs: repeats ? delay : undefined });
  };

export const setTimeout = setter(false);
export const setInterval = setter(true);

/** @param {number} id */
export function clearTimeout(id) {
  const index = timers.findIndex((timer) => timer.id === id);
  if (index >= 0) timers.splice(index, 1);
}

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export const sleep = (ms) => new Promise((resolve) => setTimeout(() => resolve(), ms));

export function msToNextTimer() {
  return timers.length > 0 ? Math.max(0, timers[0].due - performance.now()) : undefined;
}

export function fireTimer() {
  if (msToNextTimer() !== 0) return;
  const [timer] = timers.splice(0, 1);
  if (timer.everyMs) schedule({ ...timer, due: performance.now() + timer.everyMs });
  timer.run();
}
