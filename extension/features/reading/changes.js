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

/**
 * The page after an action, with the listeners of what is new in it.
 * @param {Call} call
 * @param {Facts} before
 */
export function readAfter(call, before) {
  return readPage(call, { shows: true }, before);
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
  return reading.ask({ account: { limit, ...told } }, withListenersOf(reading.facts, before));
}

/**
 * @param {Call} call
 * @param {Facts} before
 * @param {number} limit
 */
export async function changesSince(call, before, limit) {
  return changesIn(await readAfter(call, before), before, limit);
}

/**
 * A listener that was found only after the action is no change: it was most likely there before.
 * @param {Facts} after
 * @param {Facts} before
 * @returns {Facts}
 */
function withListenersOf(after, before) {
  const found = (before.parts ?? []).map((part) => {
    const later = part && after.parts?.find((each) => each?.doc === part.doc)?.listeners;
    if (!later || later === part.listeners) return '';
    const had = new Set(part.listeners.split('\x7fL').map((record) => Number.parseInt(record, 10)));
    const isNews = (/** @type {number} */ id) => id <= part.lastId && !had.has(id);
    const news = later.split('\x7fL').filter((record) => isNews(Number.parseInt(record, 10)));
    return news.map((record) => `\x7fL${record}`).join('');
  });
  if (!found.some(Boolean)) return before;
  const records = before.records.split('\x7fF\x7f').map((own, index) => found[index] + own);
  return { ...before, records: records.join('\x7fF\x7f') };
}
