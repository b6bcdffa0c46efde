// `snapshot` and `diff snapshot`, and the other reads of a whole page: `search` and `read`.

import { Failure } from '../../base/failure.js';
import { openFrameIn } from '../../gate/index.js';
import { coreReady, readerOf } from './core.js';
import { locate } from './locate.js';
import { readPage } from './read.js';
import { refNumber } from './target.js';

/** @import { Call, Tab } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */
/** @import { Key, Reading } from './read.js' */

/**
 * What each tab's last snapshot was made from, and how.
 * @type {WeakMap<Tab, {page: Reading, style: Partial<Record<'interactive' | 'urls' | 'compact' | 'boxes' | 'unseen', boolean>>, scope?: Key}>}
 */
const lastSnapshots = new WeakMap();

/**
 * @param {Call} call
 * @param {string | undefined} target
 * @returns {Promise<Key | undefined>}
 */
async function scopeOf(call, target) {
  if (typeof target !== 'string') return undefined;
  const { frame, doc, id } = await locate(call, target);
  await openFrameIn(frame, id);
  return { doc, id };
}

/**
 * @param {Call} call
 * @param {Ops['snapshot']['params']} params
 */
export async function snapshot(call, { target, interactive, urls, compact, boxes, unseen, depth, budget, listRefs }) {
  await coreReady;
  const number = refNumber(target ?? '');
  const folded = number === undefined ? null : JSON.parse(readerOf(call.session).foldStyle(number));
  const fold = folded ? number : undefined;
  const scope = fold ? undefined : await scopeOf(call, target);
  const screen = Boolean(budget) && !scope && !fold;
  const facts = { urls: urls || folded?.urls, boxes: boxes || folded?.boxes };
  const wanted = {
    screen,
    ...facts,
    shows: !scope && !fold && !interactive,
    include: scope && [scope],
  };
  const style = { interactive, urls, compact, boxes, unseen };
  const page = await readPage(call, wanted);
  const snapshot = page.ask({
    snapshot: { ...style, scope, fold, depth, budget, listRefs, screen: screen ? page.screen : undefined },
  });
  // A fold shows too little of the page for its changes to count as seen.
  if (!fold) lastSnapshots.set(call.tab, { page, style, scope });
  return snapshot;
}

/**
 * @param {Call} call
 * @param {Ops['diffSnapshot']['params']} params
 */
export async function diffSnapshot(call, { saved, selector, budget }) {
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
  const scope = (await scopeOf(call, selector)) ?? (hasSaved ? undefined : last?.scope);
  const page = await readPage(call, { urls: style.urls, boxes: style.boxes, shows: !scope });
  const changes = page.ask({ diff: { saved, style, scope, limit: budget } }, last?.page.facts);
  // What did not fit, or lies outside the selector, is still news next time.
  if (!hasSaved && changes.more === 0 && (!selector || last?.scope))
    lastSnapshots.set(call.tab, { page, style, scope });
  return changes;
}

/**
 * @param {Call} call
 * @param {Ops['search']['params']} params
 */
export async function search(call, params) {
  return (await readPage(call)).ask({ search: params });
}

/**
 * @param {Call} call
 * @param {Ops['read']['params']} params
 */
export async function readMarkdown(call, { target, outline = false, unseen }) {
  const scope = await scopeOf(call, target);
  const page = await readPage(call, { urls: !outline, shows: !scope && !outline });
  return page.ask({ read: { scope, outline, unseen } });
}
