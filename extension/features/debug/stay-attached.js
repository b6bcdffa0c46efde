// Keeps the debugger on an idle tab while leaving would spoil something: a recording, a trace, a HAR or a mock.

import { needsDebugger } from '../../gate/index.js';

/** @import { Tab } from '../../gate/index.js' */

/** An agent may never come back to stop what it started, and Chrome's bar must go in the end. */
export const LONGEST_STAY_MS = 30 * 60_000;

/** @type {WeakMap<Tab, Map<string, {until: number, isNeeded: () => unknown}>>} */
const stays = new WeakMap();

/**
 * @param {Tab} tab
 * @param {string} purpose A later stay for the same purpose replaces this one.
 * @param {() => unknown} isNeeded
 */
export function stayAttached(tab, purpose, isNeeded) {
  stays.set(tab, (stays.get(tab) ?? new Map()).set(purpose, { until: Date.now() + LONGEST_STAY_MS, isNeeded }));
}

export function keepDebuggerWhereNeeded() {
  needsDebugger.on((tab) =>
    [...(stays.get(tab)?.values() ?? [])].some(({ until, isNeeded }) => Date.now() < until && isNeeded()),
  );
}
