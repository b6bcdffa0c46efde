// What an action changed in the page.

import { lastReading, readPage } from './read.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Facts } from './core.js' */
/** @import { Key, Reading } from './read.js' */

/**
 * @typedef {object} Told What the rest of a reply says.
 * @property {Key} [target] The element that got the input.
 * @property {boolean} [valueIsTold] What that holds now.
 * @property {boolean} [hasNavigated]
 */

/**
 * The page as it is now. Until input is sent, the read that the call has just made will do.
 * @param {Call} call
 * @returns {Promise<Facts>}
 */
export async function remember(call) {
  return ((!call.inputSent && lastReading(call)) || (await readPage(call))).facts;
}

/** @param {Call} call */
export function readAfter(call) {
  return readPage(call, { shows: true });
}

/**
 * Lines that start with `+ ` or `- `, new ones with their refs, under lines that say where.
 * @param {Reading} reading
 * @param {Facts} before
 * @param {number} limit In bytes.
 * @param {Told} [told]
 * @returns {{lines: string[], more: number, hasChanged: boolean, targetChanged: boolean}}
 */
export function changesIn(reading, before, limit, told) {
  if (reading.facts === before) return { lines: [], more: 0, hasChanged: false, targetChanged: false };
  return reading.ask({ account: { limit, ...told } }, before);
}

/**
 * @param {Call} call
 * @param {Facts} before
 * @param {number} limit
 */
export async function changesSince(call, before, limit) {
  return changesIn(await readAfter(call), before, limit);
}
