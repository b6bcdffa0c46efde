// Ops that read a page.

import { Failure, ignore } from '../failure.js';
import { coreReady, readerOf } from '../reading/core.js';
import { countMatches, locate } from '../reading/locate.js';
import { getProperty, getTexts } from '../reading/properties.js';
import { lastReading, readPage } from '../reading/read.js';
import { refNumber } from '../reading/target.js';

/** @import { Call } from '../link/call.js' */
/** @import { Op } from '../link/pipeline.js' */
/** @import { Key, Reading } from '../reading/read.js' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * What each tab's last snapshot was made from, and how.
 * @type {WeakMap<Tab, {page: Reading, style: {interactive?: boolean, urls?: boolean, compact?: boolean}, scope?: Key}>}
 */
const lastSnapshots = new WeakMap();

/**
 * @param {Op['run']} run
 * @returns {Op}
 */
const reading = (run) => ({ access: 'read', needs: 'tab', run });

/**
 * @param {Call} call
 * @param {string | undefined} target
 * @returns {Promise<Key | undefined>}
 */
async function scopeOf(call, target) {
  if (typeof target !== 'string') return undefined;
  const { doc, id } = await locate(call, target);
  return { doc, id };
}

/** @type {Record<string, Op>} */
export const seeOps = {
  snapshot: reading(async (call, { target, interactive, urls, compact, depth, budget, listRefs }) => {
    await coreReady;
    const number = refNumber(target ?? '');
    const fold = number !== undefined && readerOf(call.session).isFold(number) ? number : undefined;
    const scope = fold ? undefined : await scopeOf(call, target);
    const screen = Boolean(budget) && !scope && !fold;
    const skim = screen && !interactive && typeof depth !== 'number' ? budget : 0;
    const wanted = { screen, urls, listeners: true, include: scope && [scope] };
    const style = { interactive, urls, compact };
    const request = { snapshot: { ...style, scope, fold, depth, budget, listRefs } };
    let page = await readPage(call, { ...wanted, skim });
    const skimmed = page.facts;
    let snapshot = page.ask(request) ?? (await call.race(page.complete()).then(() => page.ask(request, skimmed)));
    // The page has meanwhile replaced blocks that were left unread.
    if (!snapshot) {
      page = await readPage(call, wanted);
      snapshot = page.ask(request);
    }
    // After the answer, and before the next command can change the page.
    call.defer(() => page.complete().catch(ignore));
    // A fold shows too little of the page for its changes to count as seen.
    if (!fold) lastSnapshots.set(call.tab, { page, style, scope });
    return snapshot;
  }),

  diffSnapshot: reading(async (call, { saved, budget }) => {
    const last = lastSnapshots.get(call.tab);
    const hasSaved = typeof saved === 'string';
    if (!last && !hasSaved) {
      throw new Failure(
        'not_found',
        'This tab has no snapshot to compare with.',
        'Take one first, or give --baseline FILE.',
      );
    }
    const style = last?.style ?? {};
    const scope = hasSaved ? undefined : last?.scope;
    const page = await readPage(call, { urls: style.urls, listeners: true });
    const changes = page.ask({ diff: { saved, style, scope, limit: budget } }, last?.page.facts);
    // What did not fit is still news next time, with a larger budget.
    if (!hasSaved && changes.more === 0) lastSnapshots.set(call.tab, { page, style, scope });
    return changes;
  }),

  search: reading(async (call, search) => (await readPage(call, { listeners: true })).ask({ search })),

  read: reading(async (call, { target, outline }) => {
    const scope = await scopeOf(call, target);
    return { markdown: (await readPage(call, { urls: !outline })).ask({ read: { scope, outline } }) };
  }),

  table: reading(async (call, { target }) => {
    const table = await scopeOf(call, target);
    return lastReading(call)?.ask({ table });
  }),

  property: reading(async (call, { target, property, names = [] }) => {
    if (property === 'texts') return { texts: await getTexts(call, target) };
    if (property === 'count') return { count: await countMatches(call, target) };
    try {
      return { [property]: await getProperty(call, target, property, names) };
    } catch (error) {
      if (property === 'visible' && error instanceof Failure && error.code === 'not_found') return { visible: false };
      throw error;
    }
  }),
};
