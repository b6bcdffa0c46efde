// Asks `shim-hooks.js` what the page has done during an action. A page can tamper with the answers, so the worker
// caps each wait and passes each address through the gate.

import { askShim } from './unobserved.js';

const RECHECK_MS = 500;

/**
 * @param {number} maxTimerMs
 * @param {boolean} anyTimer Whether timers count that were set outside an event, as an observer's are.
 */
export function start(maxTimerMs, anyTimer) {
  askShim('hooks', 'start', maxTimerMs, anyTimer);
}

export function stop() {
  askShim('hooks', 'remove');
}

/** @param {number} [upToMs] */
export function hasTimers(upToMs = Number.MAX_SAFE_INTEGER) {
  return askShim('hooks', 'hasTimers', upToMs) === true;
}

/**
 * @param {number} [upToMs]
 * @returns {Promise<boolean>} Whether there were any to wait for.
 */
export async function timersDone(upToMs) {
  const hadAny = hasTimers(upToMs);
  while (hasTimers(upToMs)) {
    await new Promise((resolve) => {
      addEventListener('tabwire-timer', resolve, { once: true });
      setTimeout(resolve, RECHECK_MS);
    });
  }
  return hadAny;
}

/** Whether it has set a timer that is too long to wait for, but may still be the action's answer. */
export function hasLaterTimer() {
  return askShim('hooks', 'hasLaterTimer') === true;
}

/** The addresses whose answers it has begun to read. */
export function answersRead() {
  return String(askShim('hooks', 'answersRead')).split('\n');
}

export function hasOpened() {
  return askShim('hooks', 'hasOpened') === true;
}

/** The addresses that it wants opened in new tabs. */
export function takeOpened() {
  return String(askShim('hooks', 'takeOpened')).split('\n');
}
