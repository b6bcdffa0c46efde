// Requests to the process, and their replies.

import { CommandError, tooLarge } from './errors.js';
import { commandTexts, toJson } from './format.js';

const MAX_RUNNING = 1000;

export const host = __host;

/** @type {Map<number, (reply: string) => void>} */
export const running = new Map();
let lastId = 0;

/**
 * @param {string} reply
 * @returns {Json}
 */
function dataOf(reply) {
  const { data, text, error } = JSON.parse(reply);
  if (error) throw new CommandError(error);
  if (typeof data === 'object' && data !== null && !Object.hasOwn(data, 'toString')) {
    const printed = text.replace(/\n$/, '');
    commandTexts.set(data, printed);
    Object.defineProperty(data, 'toString', { value: () => printed });
  }
  return data;
}

/** @param {string} name @param {object} named */
const commandRequest = (name, named) => toJson({ command: { name, arguments: named } }) ?? '';

/**
 * Runs a command, and gives its data.
 * @param {string} name
 * @param {object} named
 */
export async function command(name, named = {}) {
  if (running.size >= MAX_RUNNING) throw tooLarge(`More than ${MAX_RUNNING} commands run at once.`, 'Await them.');
  const id = ++lastId;
  host.ask(id, commandRequest(name, named));
  return dataOf(await new Promise((resolve) => running.set(id, resolve)));
}

/**
 * Holds up the whole script until the answer is there, for what Playwright gives without a promise.
 * @param {string} name
 * @param {object} named
 */
export function commandNow(name, named = {}) {
  return dataOf(host.askAndWait(commandRequest(name, named)));
}

/** @returns {Record<string, string>} Each value as JSON. */
export function loadState() {
  return dataOf(host.askAndWait('"loadState"')).values;
}

/** @param {number} id @param {string} reply */
export function deliver(id, reply) {
  running.get(id)?.(reply);
  running.delete(id);
}
