// Chrome hands the worker every console event, one by one and ahead of other sessions' commands, and a page in a loop
// takes no CDP command that would stop it. So a flood is cut in the page, before it becomes events.

import { ignore } from '../../base/failure.js';
import { FLOOD_WARNING, runInWorkers, tabDetached, targetAttached, workerStarting } from '../../gate/index.js';
import { addStandIn, sourceOf } from './stand-ins.js';

/** @import { Tab } from '../../gate/index.js' */

const SETTINGS = {
  /** Messages at once, and then each second. Errors have a budget of their own. */
  burst: 500,
  perSecond: 100,
  /** How many of the last muted messages are still logged, a moment later. */
  tail: 20,
  tailDelayMs: 250,
  /** So many frames side by side each get a whole budget. */
  fullFrames: 4,
  flush: 'tabwire-flush-console',
  share: 'tabwire-share-console',
  notice: 'tabwire muted this many messages:',
  /** Nothing reaches a worker once the debugger has left, so there the limiter ends unless it is run again. */
  leaseMs: 45_000,
  /** After so many exceptions in so long, a worker warns, and stands still while Chrome's log is switched off. */
  throwing: { count: 1000, withinMs: 5000, warning: FLOOD_WARNING, stillMs: 250 },
};

/** @type {WeakMap<Tab, ReturnType<typeof setInterval>>} */
const renewals = new WeakMap();

/**
 * Runs in the page's own world, or in a worker. Where it is in place already, it lets go of what it holds back.
 * @param {string} undo
 * @param {typeof SETTINGS} settings
 */
function limitConsole(undo, settings) {
  const { burst, perSecond, tail, tailDelayMs, fullFrames, flush, share, notice, leaseMs, throwing } = settings;
  if (!dispatchEvent(new Event(flush, { cancelable: true }))) return;
  const methods = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (console));
  // The page may replace these with fake timers.
  const [now, timer, apply] = [Date.now, globalThis.setTimeout, Reflect.apply];
  const { debug, error } = console;
  /** @type {(work: () => void, ms: number) => ReturnType<typeof setTimeout>} A worker that has not started has no timers. */
  const later = (work, ms) => (timer ?? setTimeout)(work, ms);
  const inWorker = !('document' in globalThis);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let lease;
  // Many frames together must not flood either. Those of one origin draw on one budget, and others on a small one each.
  const shared = { budgets: [0, 1].map(() => ({ left: burst, at: now() })), isOwn: !inWorker && parent !== window };
  try {
    if (shared.isOwn) parent.dispatchEvent(new CustomEvent(share, { detail: shared }));
  } catch {
    // The parent has another origin.
  }
  const { budgets } = shared;
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {[Function, unknown[]][]} */
  let held = [];
  let muted = 0;

  /** @param {boolean} isError */
  const refilled = (isError) => {
    if (inWorker) lease ??= later(restore, leaseMs);
    const budget = budgets[Number(isError)];
    const time = now();
    const part = shared.isOwn ? Math.min(1, fullFrames / (parent?.length ?? 1)) : 1;
    budget.left = Math.min(burst * part, budget.left + (Math.max(0, time - budget.at) * perSecond * part) / 1000);
    budget.at = time;
    return budget;
  };
  /**
   * @param {boolean} isError
   * @param {unknown[]} values
   */
  const admits = (isError, values) => {
    const budget = refilled(isError);
    if (budget.left < 1 && !signal.aborted) {
      if (muted++ === 0) later(release, tailDelayMs);
      return false;
    }
    // Long text takes longer to deliver.
    for (const value of values) if (typeof value === 'string') budget.left -= Math.min(burst / 4, value.length / 4000);
    budget.left -= 1;
    return true;
  };
  const release = () => {
    const [last, lost] = [held, muted - held.length];
    [held, muted] = [[], 0];
    if (lost > 0) debug(`${notice} ${lost}`);
    const brief = (/** @type {unknown} */ value) => (typeof value === 'string' ? value.slice(0, 4000) : value);
    for (const [method, values] of last) apply(method, console, values.map(brief));
  };

  const names = 'log info warn error debug trace dir dirxml table assert count countReset clear';
  const wrapped = `${names} group groupCollapsed groupEnd time timeLog timeEnd`.split(' ').map((name) => {
    const original = methods[name];
    if (typeof original !== 'function') return () => {};
    const isError = name === 'error' || name === 'assert';
    /** @type {ProxyHandler<Function>['apply']} */
    const trap = (method, self, values) => {
      if (name === 'assert' && values[0]) return;
      if (admits(isError, values)) return apply(method, self, values);
      if (held.push([method, values]) > tail) held.shift();
    };
    const proxy = new Proxy(original, {
      // Chrome tells only the top of a worker's stack, so while it is calm its calls pass with no frame of ours.
      get apply() {
        const isCalm = inWorker && name !== 'assert' && refilled(isError).left > burst * 0.8;
        return isCalm && admits(isError, []) ? undefined : trap;
      },
    });
    methods[name] = proxy;
    return () => methods[name] === proxy && Object.assign(methods, { [name]: original });
  });

  // Chrome does not report an error whose event was cancelled. But a worker's exception must reach its page.
  for (const type of inWorker ? ['unhandledrejection'] : ['error', 'unhandledrejection']) {
    addEventListener(type, (event) => event.isTrusted && !admits(true, []) && event.preventDefault(), { signal });
  }
  let thrown = { count: 0, since: 0 };
  /** @param {ErrorEvent} event */
  const onWorkerError = ({ message }) => {
    if (now() - thrown.since > throwing.withinMs) thrown = { count: 0, since: now() };
    if (++thrown.count !== throwing.count) return;
    error(`${throwing.warning} ${message}`);
    for (const until = now() + throwing.stillMs; now() < until; );
  };
  if (inWorker) addEventListener('error', onWorkerError, { signal });
  /** @param {Event} event */
  const onFlush = (event) => {
    event.preventDefault();
    release();
    if (lease) clearTimeout(lease);
    lease = undefined;
  };
  const restore = () => {
    listening.abort();
    for (const unwrap of wrapped) unwrap();
  };
  addEventListener(flush, onFlush, { signal });
  /** @param {Event} event */
  const onShare = (event) => Object.assign(/** @type {CustomEvent} */ (event).detail, { budgets, isOwn: false });
  addEventListener(share, onShare, { signal });
  addEventListener(undo, restore, { signal });
}

/**
 * How many messages a limiter says it muted, where the text is its notice.
 * @param {unknown} text
 */
export function mutedCount(text) {
  const { notice } = SETTINGS;
  const count = typeof text === 'string' && text.startsWith(notice) ? text.slice(notice.length) : '';
  return /^ \d{1,15}$/.test(count) ? Number(count) : undefined;
}

/**
 * Resolves once the messages that the tab's documents still hold back have arrived.
 * @param {Tab} tab
 */
export function flushConsole(tab) {
  const expression = `dispatchEvent(new Event('${SETTINGS.flush}'))`;
  return Promise.allSettled(tab.frames.map((frame) => frame.send('Runtime.evaluate', { expression, silent: false })));
}

export function limitConsoles() {
  targetAttached.on((tab, sessionId) => addStandIn(tab, sessionId, limitConsole, SETTINGS).catch(ignore));

  const source = sourceOf(limitConsole, SETTINGS);
  workerStarting.on((tab, sessionId) => {
    if (!renewals.has(tab)) renewals.set(tab, setInterval(runInWorkers, SETTINGS.leaseMs / 3, tab, source));
    return runInWorkers(tab, source, sessionId);
  });
  tabDetached.on((tab) => {
    clearInterval(renewals.get(tab));
    renewals.delete(tab);
  });
}
