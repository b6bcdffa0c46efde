// What an action changed in the page.

import { lastReading, readPage } from './read.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Facts } from './core.js' */

/**
 * The page as it is now. Until input is sent, the read that the call has just made will do.
 * @param {Call} call
 * @returns {Promise<Facts>}
 */
export async function remember(call) {
  return ((!call.inputSent && lastReading(call)) || (await readPage(call))).facts;
}

/**
 * Lines that start with `+ ` or `- `, new ones with their refs, and how many more did not fit.
 * @param {Call} call
 * @param {Facts} state
 * @param {number} maxBytes
 * @returns {Promise<{lines: string[], more: number}>}
 */
export async function changesSince(call, state, maxBytes) {
  const reading = await readPage(call);
  if (reading.facts === state) return { lines: [], more: 0 };
  const { lines, more } = reading.ask({ diff: { style: {}, limit: maxBytes } }, state);
  return { lines, more };
}
