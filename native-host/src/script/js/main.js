// The script's globals, and the driver that `engine.rs` calls.

import { deliver, host, running } from './bridge.js';
import { commandNames, tabwire } from './commands.js';
import { context, page } from './context.js';
import { CommandError, lineOf, openCalls, traced } from './errors.js';
import { fetch } from './fetch.js';
import { logLine, show, toJson } from './format.js';
import { args, requireArgs, step, stepLabel } from './replay.js';
import { getState, setState, stateChanges } from './state.js';
import { clearTimeout, fireTimer, msToNextTimer, setInterval, setTimeout, sleep } from './timers.js';
import { URL, URLSearchParams } from './url.js';

const MAX_MESSAGE_CHARS = 2000;
const NOT_HERE = /^(require|process|Buffer|document|window|location|localStorage|navigator)$/;

const log = (/** @type {unknown[]} */ ...values) => host.print(`${logLine(values)}\n`.toWellFormed());

Object.assign(globalThis, {
  tabwire,
  page,
  context,
  args,
  requireArgs,
  step,
  fetch: (/** @type {Parameters<typeof fetch>} */ ...given) => traced(fetch(...given)),
  URL,
  URLSearchParams,
  console: { log, info: log, warn: log, error: log, debug: log, dir: log, table: log },
  help: (topic = '') => host.print(host.help(String(topic))),
  sleep: (/** @type {number} */ ms) => traced(sleep(ms)),
  setTimeout,
  setInterval,
  clearTimeout,
  clearInterval: clearTimeout,
});
Object.defineProperty(globalThis, 'state', { get: getState, set: setState });
Reflect.deleteProperty(globalThis, '__host');

/** @type {{value: unknown} | undefined} */
let returned;
/** @type {{thrown: unknown} | undefined} */
let failure;
/** @type {Map<Promise<unknown>, unknown>} */
const unhandled = new Map();

/** @param {unknown} thrown */
function fail(thrown) {
  failure ??= { thrown };
}

/** @param {unknown} thrown */
function describe(thrown) {
  if (thrown instanceof CommandError) return { code: thrown.code, message: String(thrown.message), hint: thrown.hint };
  const message = show(thrown).slice(0, MAX_MESSAGE_CHARS);
  // With no memory left for an error, QuickJS throws null.
  if (thrown === null || message === 'InternalError: out of memory') {
    return { code: 'too_large', message: `The script needs more than ${host.maxMemoryMiB} MiB of memory.` };
  }
  const missing = /^ReferenceError: (\S+) is not defined/.exec(message)?.[1] ?? '';
  let hint;
  if (NOT_HERE.test(missing)) hint = 'A script runs in neither Node nor a page: use page.evaluate, or see help().';
  else if (message.startsWith('SyntaxError')) hint = 'A script is the body of an async function, with no import.';
  else if (commandNames.some((name) => name.split(' ')[0] === missing)) hint = `Did you mean tabwire.${missing}?`;
  return { code: 'js_error', message: /[.!?]$/.test(message) ? message : `${message}.`, hint };
}

const driver = {
  deliver,
  fireTimer,
  fail,

  /** @param {() => Promise<unknown>} main */
  start(main) {
    main().then((value) => {
      returned = { value };
    }, fail);
  },

  /** @param {Promise<unknown>} promise @param {unknown} reason @param {boolean} isHandled */
  trackRejection(promise, reason, isHandled) {
    if (isHandled) unhandled.delete(promise);
    else unhandled.set(promise, reason);
  },

  /** How long to wait for a reply before a timer is due, or undefined once the script is over. */
  idleMs() {
    for (const reason of unhandled.values()) fail(reason);
    if (failure) return undefined;
    const ms = msToNextTimer() ?? (running.size > 0 ? Number.POSITIVE_INFINITY : undefined);
    if (ms === undefined && !returned) fail(new Error('the script awaits a promise that nothing can settle'));
    return ms;
  },

  /** @param {number} lineCount */
  report(lineCount) {
    const { changes, problem } = stateChanges();
    if (problem) fail(problem);
    let result;
    let text;
    try {
      if (!failure && returned?.value !== undefined) {
        result = JSON.parse(toJson(returned.value) ?? 'null');
        text = show(returned.value);
      }
    } catch (cause) {
      fail(new Error(`what the script returned is not JSON: ${cause}`));
    }
    const line = failure ? lineOf(failure.thrown) : [...openCalls].map(lineOf).find(Boolean);
    const error = failure && describe(failure.thrown);
    return toJson({
      result,
      text,
      error: error && { ...error, message: stepLabel() + error.message },
      // A brace that is never closed is met on the wrapper's last line.
      line: line && Math.min(line, lineCount),
      state: changes.length > 0 ? { changes } : undefined,
    });
  },
};
Object.defineProperty(globalThis, '__driver', { value: Object.freeze(driver) });
