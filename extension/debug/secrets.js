// Remembers what a session's secret fields have held. The values stay in the worker's memory and serve only to mask.

import { ignore } from '../failure.js';
import { onCdp } from '../tabs/events.js';
import { ownedTab } from '../tabs/ownership.js';
import { pageModule } from '../worlds/page-module.js';
import { isOurWorld } from '../worlds/world.js';
import { valueMasker } from './masking.js';
import { askBriefly, isWatchable } from './visibility.js';

/** @import { Session } from '../sessions/store.js' */
/** @import { Tab } from '../tabs/tab.js' */

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/secret-values.js')>} */
const secretValues = pageModule('secret-values');

const MAX_VALUES = 200;
const MIN_LENGTH = 3;
const MAX_LENGTH = 500;

/** @type {WeakMap<Session, Set<string>>} */
const known = new WeakMap();

/**
 * @param {Session} session
 * @param {string[]} values
 */
function remember(session, values) {
  const all = known.get(session) ?? new Set();
  known.set(session, all);
  for (const value of values.filter((each) => each.length >= MIN_LENGTH)) {
    // Typing gives every prefix in turn, and a short one would mask ordinary words.
    if (value.length <= 8) all.delete(value.slice(0, -1));
    all.add(value.slice(0, MAX_LENGTH));
    if (all.size > MAX_VALUES) all.delete([...all][0]);
  }
}

/**
 * A function that masks every secret value that the tab's session has met, those on the page now included.
 * @param {Tab} tab
 */
export async function maskerFor(tab) {
  const frames = [...tab.frames.values()].filter(isWatchable);
  const read = frames.map((frame) => async () => remember(tab.session, await secretValues(frame).current()));
  await askBriefly(tab, () => Promise.allSettled(read.map((each) => each())));
  return valueMasker([...(known.get(tab.session) ?? [])]);
}

// No command reads or fills a frame before our world is there.
onCdp('Runtime.executionContextCreated', (tab, { context }) => {
  const frame = tab.frames.get(context.auxData?.frameId);
  if (frame && isOurWorld(context) && isWatchable(frame)) secretValues(frame).watch().catch(ignore);
});

chrome.runtime.onMessage.addListener((message, sender, answer) => {
  if (!Array.isArray(message?.secretValues)) return;
  const tab = ownedTab(sender.tab?.id);
  if (tab) remember(tab.session, message.secretValues.slice(0, MAX_VALUES).map(String));
  answer(!!tab);
});
