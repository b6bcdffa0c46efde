// Keeps secret fields, and frames that the session may not see, out of pictures.

import { DocumentGone, ignore } from '../failure.js';
import { isFrameOpen } from '../gate/admit.js';
import { secretElements } from '../reading/secrets.js';
import { sleep } from '../sleep.js';
import { tabDetached } from '../tabs/events.js';
import { ownerOf } from '../worlds/nodes.js';
import { pageModule } from '../worlds/page-module.js';

/** @import { Frame } from '../tabs/frames.js' */
/** @import { Tab } from '../tabs/tab.js' */

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/veil.js')>} */
const pageVeil = pageModule('veil');

/** A frame that does not answer by then is covered whole. */
const FRAME_WAIT_MS = 1500;

/** @type {WeakMap<Tab, number>} */
const veilsUp = new WeakMap();

/**
 * @param {Tab} tab
 * @param {{onlyLegible?: boolean}} [options] For one picture, a field that is empty or shows dots needs no cover.
 * @returns {Promise<() => Promise<void>>} Lifts the veils again.
 */
export async function veil(tab, { onlyLegible = false } = {}) {
  const token = crypto.randomUUID();
  /** @type {Promise<Frame | undefined>[]} */
  const covering = [];
  let lifted = false;

  /** @param {Frame} frame */
  const coverWithin = async (frame) => {
    const [secrets, ...opaque] = await Promise.all([secretElements(frame), ...frame.children.map(opaqueOwner)]);
    const ids = [...secrets, ...opaque.flat()];
    if (ids.length === 0 || lifted) return;
    const covered = pageVeil(frame).cover(token, ids, onlyLegible);
    covering.push(covered.then(() => frame).catch(() => undefined));
    await covered;
  };

  /**
   * @param {Frame} child
   * @returns {Promise<number[]>} Its owner, unless its own secrets could be covered.
   */
  const opaqueOwner = async (child) => {
    const late = sleep(FRAME_WAIT_MS);
    const done = isFrameOpen(child) && (await Promise.race([coverWithin(child).then(() => true), late]).catch(ignore));
    if (done) return [];
    return ownerOf(child).then(
      (owner) => [owner],
      (error) => (error instanceof DocumentGone ? [] : Promise.reject(error)),
    );
  };

  const lift = async () => {
    if (lifted) return;
    lifted = true;
    await Promise.all(covering.map((done) => done.then((frame) => frame && pageVeil(frame).lift(token)).catch(ignore)));
    veilsUp.set(tab, (veilsUp.get(tab) ?? 1) - 1);
  };
  veilsUp.set(tab, (veilsUp.get(tab) ?? 0) + 1);
  await coverWithin(tab.mainFrame).catch((error) => {
    lift();
    throw error;
  });
  return lift;
}

// Once the debugger has left, only a content script can still reach our world.
tabDetached.on((tab) => {
  if (!veilsUp.get(tab)) return;
  const func = () => /** @type {any} */ (globalThis).tabwire?.veil?.lift?.();
  chrome.scripting.executeScript({ target: { tabId: tab.chromeId, allFrames: true }, func }).catch(ignore);
});
