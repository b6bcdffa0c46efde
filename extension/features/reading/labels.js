// The controls that an annotated screenshot labels.

import { describeKeys, selectKeys } from './locate.js';
import { readPage } from './read.js';

/** @import { Call } from '../../gate/index.js' */

/**
 * The controls on the screen of their frame, or with `wholePage` all that are visible, with the refs of a snapshot.
 * @param {Call} call
 * @param {{wholePage?: boolean}} [options]
 */
export async function visibleRefs(call, { wholePage = false } = {}) {
  const reading = await readPage(call);
  const keys = await selectKeys(call, [{ engine: 'on-screen', wholePage }], reading.ask({ controls: {} }));
  return describeKeys(call, keys, reading);
}
