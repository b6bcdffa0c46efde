// Learns from a session's pages what their secret fields hold.

import { ignore } from '../failure.js';
import { rememberSecrets, secretMasker } from '../sessions/secrets.js';
import { onCdp } from '../tabs/events.js';
import { ownedTab } from '../tabs/ownership.js';
import { pageModule } from '../worlds/page-module.js';
import { isOurWorld } from '../worlds/world.js';
import { askBriefly, isWatchable } from './visibility.js';

/** @import { Tab } from '../tabs/tab.js' */

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/secret-values.js')>} */
const secretValues = pageModule('secret-values');

/**
 * A function that masks every secret value that the tab's session has met, those on the page now included.
 * @param {Tab} tab
 */
export async function maskerFor(tab) {
  const frames = [...tab.frames.values()].filter(isWatchable);
  const read = frames.map((frame) => async () => rememberSecrets(tab.session, await secretValues(frame).current()));
  await askBriefly(tab, () => Promise.allSettled(read.map((each) => each())));
  return secretMasker(tab.session);
}

// No command reads or fills a frame before our world is there.
onCdp('Runtime.executionContextCreated', (tab, { context }) => {
  const frame = tab.frames.get(context.auxData?.frameId);
  if (frame && isOurWorld(context) && isWatchable(frame)) secretValues(frame).watch().catch(ignore);
});

chrome.runtime.onMessage.addListener((message, sender, answer) => {
  if (!Array.isArray(message?.secretValues)) return;
  const tab = ownedTab(sender.tab?.id);
  if (tab) rememberSecrets(tab.session, message.secretValues);
  answer(!!tab);
});
