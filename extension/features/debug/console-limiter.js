// Chrome hands the worker every console event, one by one and ahead of other sessions' commands, and a page in a loop
// takes no CDP command that would stop it. So a flood is cut in the page, before it becomes events.

import { ignore } from '../../base/failure.js';
import { targetAttached } from '../../gate/index.js';
import { addStandIn, SCRIPT_URL } from './stand-ins.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../../gate/index.js' */

const SETTINGS = {
  /** Messages at once, and then each second. Errors have a budget of their own. */
  burst: 500,
  perSecond: 100,
  /** How many of the last muted messages are still logged, a moment later. */
  tail: 20,
  tailDelayMs: 250,
  flush: 'tabwire-flush-console',
  notice: 'tabwire muted this many messages:',
};

/**
 * Runs in the page's own world.
 * @param {string} undo
 * @param {typeof SETTINGS} settings
 */
function limitConsole(undo, { burst, perSecond, tail, tailDelayMs, flush, notice }) {
  if (!dispatchEvent(new Event(flush, { cancelable: true }))) return;
  const methods = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (console));
  // The page may replace these with fake timers.
  const [now, later, apply, debug] = [Date.now, setTimeout, Reflect.apply, console.debug];
  const budgets = [0, 1].map(() => ({ left: burst, at: now() }));
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {[Function, unknown[]][]} */
  let held = [];
  let muted = 0;

  /**
   * @param {boolean} isError
   * @param {unknown[]} values
   */
  const admits = (isError, values) => {
    const budget = budgets[Number(isError)];
    const time = now();
    budget.left = Math.min(burst, budget.left + (Math.max(0, time - budget.at) * perSecond) / 1000);
    budget.at = time;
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
    if (lost > 0) debug(notice, lost);
    const brief = (/** @type {unknown} */ value) => (typeof value === 'string' ? value.slice(0, 4000) : value);
    for (const [method, values] of last) apply(method, console, values.map(brief));
  };

  const names = 'log info warn error debug trace dir dirxml table assert count countReset clear';
  const wrapped = `${names} group groupCollapsed groupEnd time timeLog timeEnd`.split(' ').map((name) => {
    const original = methods[name];
    if (typeof original !== 'function') return () => {};
    const proxy = new Proxy(original, {
      apply(method, self, values) {
        if (name === 'assert' && values[0]) return;
        if (admits(name === 'error' || name === 'assert', values)) return apply(method, self, values);
        if (held.push([method, values]) > tail) held.shift();
      },
    });
    methods[name] = proxy;
    return () => methods[name] === proxy && Object.assign(methods, { [name]: original });
  });

  // Chrome does not report an error whose event was cancelled.
  for (const type of ['error', 'unhandledrejection']) {
    addEventListener(type, (event) => event.isTrusted && !admits(true, []) && event.preventDefault(), { signal });
  }
  /** @param {Event} event */
  const onFlush = (event) => {
    event.preventDefault();
    release();
  };
  const restore = () => {
    listening.abort();
    for (const unwrap of wrapped) unwrap();
  };
  addEventListener(flush, onFlush, { signal });
  addEventListener(undo, restore, { signal });
}

/**
 * Takes our own frames off a message's stack, for every later listener too.
 * @param {Protocol.Runtime.ConsoleAPICalledEvent} event
 */
export function hideLimiter({ stackTrace }) {
  if (stackTrace) stackTrace.callFrames = stackTrace.callFrames.filter(({ url }) => url !== SCRIPT_URL);
}

/**
 * How many messages the page's limiter says it muted, where the event is its notice.
 * @param {Protocol.Runtime.ConsoleAPICalledEvent} event
 */
export function mutedCount({ args }) {
  return args[0]?.value === SETTINGS.notice && Number.isSafeInteger(args[1]?.value) ? Math.max(0, args[1].value) : 0;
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
}
