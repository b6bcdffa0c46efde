// The ops of `set`.

import { emulate, resetEmulation } from '../debug/emulation.js';
import { enterAnyTab } from '../tabs/loading.js';

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const setOps = {
  emulate: {
    access: 'act',
    needs: 'session',
    run: async (call, changes) => emulate(await enterAnyTab(call), changes),
  },
  emulateNothing: { access: 'act', needs: 'tab', leavesPage: true, run: ({ tab }) => resetEmulation(tab) },
};
