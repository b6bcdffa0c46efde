// Runs code of ours in a tab's workers, whichever site they are of. Nothing that it returns is told.

import { ignore } from '../base/failure.js';
import { rawOf } from './handles.js';

/** @import { TabHandle } from './handles.js' */

/**
 * @param {TabHandle} handle
 * @param {string} expression Never an agent's.
 * @param {string} [only] One worker's CDP session.
 */
export function runInWorkers(handle, expression, only) {
  const tab = rawOf(handle);
  const workers = [...tab.workers.keys()].filter((sessionId) => !only || sessionId === only);
  const run = (/** @type {string} */ sessionId) =>
    tab.send('Runtime.evaluate', { expression, silent: true }, sessionId);
  return Promise.allSettled(workers.map(run)).then(ignore);
}
