// Ops about a page as a whole.

import { Failure } from '../failure.js';
import { shownAddress } from '../gate/tellable.js';
import { locate, locateAll } from '../reading/locate.js';
import { pageDocument } from '../tabs/navigation.js';
import { evaluate, evaluateOn } from '../worlds/evaluate.js';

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
    run: ({ tab }) => ({ url: shownAddress(tab.mainFrame) }),
  },
  eval: {
    access: 'act',
    needs: 'tab',
    async run(call, { js, target, all }) {
      const found = target ? (all ? await locateAll(call, target) : [await locate(call, target)]) : undefined;
      const frame = found?.[0]?.frame ?? call.tab.mainFrame;
      if (found?.some((match) => match.frame !== frame)) {
        throw new Failure('ambiguous', 'The matches are in several frames.', 'Narrow the target to one of them.');
      }
      call.waitingFor = 'the script to finish';
      call.beginInput();
      if (!found) return { result: await evaluate(call.tab.mainFrame, js) };
      return {
        result: await evaluateOn(
          frame,
          js,
          found.map(({ id }) => id),
          all,
        ),
      };
    },
  },
};
