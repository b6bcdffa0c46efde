// Requests to the process, and their replies.

import { CommandError, tooLarge } from './errors.js';
import { commandTexts, toJson } from './format.js';

const MAX_RUNNING = 1000;

export const host = __host;

/** @type {Map<number, (reply: string) => void>} */
export const running = new Map();
/**
 * For the replies that follow a stream's first. They keep no script from ending.
 * @type {Map<number, (reply: string) => void>}
 */
const listeners = new Map();
let lastId = 0;

/**
 * @param {string} reply
 * @returns {Json}
 */
function dataOf(reply) {
  const { data, text, error } = JSON.parse(reply);
  if (error) throw new CommandError({ ...error, data });
  if (typeof data === 'object' && data !== null && !Object.hasOwn(data, 'toString')) {
    const printed = text.replace(/\n$/, '');
    commandTexts.set(data, printed);
    Object.defineProperty(data, 'toString', { value: () => printed });
  }
  return data;
}

/**
 * Runs a command, and gives its data.
 * @param {string} name
 * @param {object} named
 */
export function command(name, named = {}) {
  return ask({ command: { name, arguments: named } });
}

/** @param {object} request One of `Request` in `mod.rs`. */
async function ask(request, id = ++lastId) {
  if (running.size >= MAX_RUNNING) throw tooLarge(`More than ${MAX_RUNNING} commands run at once.`, 'Await them.');
  host.ask(id, toJson(request) ?? '');
  return dataOf(await new Promise((resolve) => running.set(id, resolve)));
}

/**
 * Hands over each request of a tab, paused, until the script ends. Resolves once that has begun.
 * @param {string} tab
 * @param {(paused: Json) => unknown} listener
 */
export async function watchRequests(tab, listener) {
  const id = ++lastId;
  listeners.set(id, async (reply) => {
    try {
      const paused = dataOf(reply);
      if (paused) await listener(paused);
    } catch (error) {
      // The script may close the tab. Any other end must stop it, since requests would now go out unrouted.
      if (!(error instanceof CommandError && error.code === 'no_tab')) throw error;
    }
  });
  await ask({ watchRequests: { tab } }, id);
}

/** @param {object} answer */
export async function answerRequest(answer) {
  await ask({ answerRequest: answer });
}

/**
 * Holds up the whole script until the answer is there, for what Playwright gives without a promise.
 * @param {string} name
 * @param {object} named
 */
export function commandNow(name, named = {}) {
  return dataOf(host.askAndWait(toJson({ command: { name, arguments: named } }) ?? ''));
}

/** @returns {Record<string, string>} Each value as JSON. */
export function loadState() {
  return dataOf(host.askAndWait('"loadState"')).values;
}

/** @param {number} id @param {string} reply */
export function deliver(id, reply) {
  (running.get(id) ?? listeners.get(id))?.(reply);
  running.delete(id);
}
