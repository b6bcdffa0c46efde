// Whether a target is there, on a page that may redraw it at any moment or may not be read whole.

import { coreReady, readerOf } from './core.js';
import { matchTarget, selectKeys } from './locate.js';
import { readPage } from './read.js';
import { refNumber } from './target.js';

/** @import { Call } from '../../gate/index.js' */

/**
 * Where it is not found, `partial` says what was not looked at.
 * @param {Call} call
 * @param {string} target
 * @param {boolean} bySight Whether it must be visible too.
 * @returns {Promise<{isThere: boolean, partial?: string, stale?: unknown}>}
 */
export async function presenceOf(call, target, bySight) {
  try {
    const { keys, partial } = await matchTarget(call, bySight ? `${target} >> visible=true` : target);
    return { isThere: keys.length > 0, partial };
  } catch (error) {
    if (/** @type {{code?: string}} */ (error).code !== 'stale_ref') throw error;
    return { isThere: await hasOccupant(call, target, bySight), stale: error };
  }
}

/**
 * A progress message is still there when its number has changed.
 * @param {Call} call
 * @param {string} target
 * @param {boolean} bySight
 */
async function hasOccupant(call, target, bySight) {
  await coreReady;
  const number = refNumber(target);
  const watch = number === undefined ? null : JSON.parse(readerOf(call.session).watch(number));
  if (number === undefined || !watch) return false;
  const key = (await readPage(call, { include: [watch] })).ask({ occupant: number });
  if (!key || !bySight) return !!key;
  return (await selectKeys(call, [{ engine: 'visible', visible: true }], [key], true)).length > 0;
}
