// Ops about a page as a whole.

import { pageDocument } from '../tabs/navigation.js';
import { evaluate } from '../worlds/evaluate.js';

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const pageOps = {
  title: {
    access: 'read',
    needs: 'tab',
    run: async ({ tab }) => ({ title: await pageDocument(tab.mainFrame).title() }),
  },
  url: {
    access: 'read',
    needs: 'tab',
    run: ({ tab }) => ({ url: tab.mainFrame.unreachableUrl ?? tab.mainFrame.url }),
  },
  eval: {
    access: 'act',
    needs: 'tab',
    async run(call, { js }) {
      call.waitingFor = 'the script to finish';
      call.beginInput();
      return { result: await evaluate(call.tab.mainFrame, js) };
    },
  },
};
