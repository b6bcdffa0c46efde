// The ops of `set`.

import { emulate, resetEmulation } from '../debug/emulation.js';
import { enterTab } from '../link/pipeline.js';
import { currentOrNewTab } from './go.js';

/** @import { Call } from '../link/call.js' */

/**
 * For a setting that is made before the first page loads, and so may need a new tab.
 * @param {Call} call
 */
export async function enterAnyTab(call) {
  await enterTab(call, await currentOrNewTab(call), {});
  return call.tab;
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const setOps = {
  emulate: {
    access: 'act',
    needs: 'session',
    run: async (call, changes) => emulate(await enterAnyTab(call), changes),
  },
  emulateNothing: { access: 'act', needs: 'tab', leavesPage: true, run: ({ tab }) => resetEmulation(tab) },
};
