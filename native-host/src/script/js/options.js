// Playwright's options and callbacks, in the terms of commands.

import { badUsage, unsupported } from './errors.js';
import { toJson } from './format.js';

const LONGEST_TIMEOUT_MS = 24 * 60 * 60 * 1000;
/** They set the pace of input, not what it does. */
const IGNORED = ['delay', 'noWaitAfter', 'steps'];
/** @type {Record<string, string>} */
const RENAMED = { clickCount: 'count', fullPage: 'full' };

export const CLICK_OPTIONS = ['button', 'clickCount', 'modifiers'];
export const SNAPSHOT_OPTIONS = ['interactive', 'urls', 'compact', 'depth', 'full', 'budget'];

/**
 * The options as a command's arguments. One that would be ignored to the script's harm is refused by name.
 * @param {object | undefined} options
 * @param {string[]} known Besides `timeout`.
 * @returns {Record<string, Json>}
 */
export function accepted(options, known = []) {
  if (typeof (options ?? {}) !== 'object') throw badUsage(`Options are an object, not ${toJson(options)}.`);
  const given = Object.entries(options ?? {}).filter(([name, value]) => value !== undefined && !IGNORED.includes(name));
  return Object.fromEntries(
    given.map(([name, value]) => {
      if (name === 'timeout') return [name, timeoutOf(value)];
      if (!known.includes(name))
        throw unsupported(`The option ${name}`, `Here there are ${[...known, 'timeout'].join(', ')}.`);
      return [RENAMED[name] ?? name, value];
    }),
  );
}

/** @param {number} ms Where Playwright has 0 for no limit. */
export const timeoutOf = (ms) => (ms === 0 ? LONGEST_TIMEOUT_MS : Math.ceil(ms));

/**
 * The source of a call of `code` in the page.
 * @param {unknown} code
 * @param {unknown} argument
 * @param {string[]} leading Source of the arguments before it.
 */
export function callSource(code, argument, leading = []) {
  if (typeof code !== 'function' && typeof code !== 'string')
    throw badUsage('The code must be a function or a string.');
  return `(${code}\n)(${[...leading, toJson(argument) ?? 'undefined'].join(', ')})`;
}
