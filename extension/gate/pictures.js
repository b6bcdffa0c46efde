// Keeps secret fields, and frames that the session may not see, out of pictures.

import { Emitter } from '../base/emitter.js';
import { DocumentGone, ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { tabDetached } from '../browser/events.js';
import { siteOf } from '../policy/hosts.js';
import { requireOpen } from './frames.js';
import { FrameHandle, handleOf, rawOf } from './handles.js';
import { ownerOf } from './nodes.js';
import { pageModule } from './page-module.js';
import { usersSecretsAt } from './replies.js';

/** @import { Commands } from '../browser/tab.js' */
/** @import { Call } from './calls.js' */
/** @import { ClosedFrame, TabHandle } from './handles.js' */
/** @import { PageModule } from './page-module.js' */

/** @type {PageModule<typeof import('../page/veil.js')>} */
const pageVeil = pageModule('veil');

/** @type {PageModule<typeof import('../page/secret-fields.js')>} */
const secretFields = pageModule('secret-fields');

/** @type {PageModule<typeof import('../page/given-secrets.js')>} */
export const pageGiven = pageModule('given-secrets');

/**
 * The agent is about to get pictures of a tab, until `ended`. A listener hides what is drawn there for the user, and
 * may return a promise.
 * @type {Emitter<[tab: TabHandle, ended: Promise<unknown>]>}
 */
export const picturing = new Emitter();

/** A frame that does not answer by then is covered whole. */
const FRAME_WAIT_MS = 1500;

/** @type {WeakMap<TabHandle, number>} */
const veilsUp = new WeakMap();

/**
 * The numbers of a frame's password, card and one-time-code fields, and of whatever shows a secret of the user's.
 * @param {FrameHandle} frame
 */
export async function secretElements(frame) {
  const values = usersSecretsAt(frame.tab.session, siteOf(frame.url) ?? siteOf(frame.origin));
  const found = [secretFields(frame).secretIds(), values.length > 0 ? pageGiven(frame).showing(values) : []];
  return [...new Set((await Promise.all(found)).flat())];
}

/**
 * Takes a screenshot or prints, with the veils up.
 * @template {'Page.captureScreenshot' | 'Page.printToPDF'} Method
 * @param {Call} call
 * @param {Method} method
 * @param {Commands[Method]['paramsType'][0] | Promise<Commands[Method]['paramsType'][0]>} request
 * @param {string} [sessionId]
 * @returns {Promise<Commands[Method]['returnType']>}
 */
export async function takePicture(call, method, request, sessionId) {
  const tab = rawOf(call.tab);
  const { documentId } = tab.mainFrame;
  const { promise: ended, resolve: end } = Promise.withResolvers();
  const veiling = veil(call.tab, { onlyLegible: method === 'Page.captureScreenshot' });
  try {
    const [params] = await call.race(Promise.all([request, veiling, ...picturing.emit(call.tab, ended)]));
    const picture = await call.race(tab.send(method, params, sessionId));
    // The veils were in the last document.
    if (tab.mainFrame?.documentId !== documentId) throw new DocumentGone();
    requireOpen(tab.mainFrame);
    return picture;
  } finally {
    end(undefined);
    veiling.then((lift) => lift(), ignore);
  }
}

/**
 * @param {TabHandle} tab
 * @param {{onlyLegible?: boolean}} [options] For one picture, a field that is empty or shows dots needs no cover.
 * @returns {Promise<() => Promise<void>>} Lifts the veils again.
 */
export async function veil(tab, { onlyLegible = false } = {}) {
  const token = crypto.randomUUID();
  /** @type {Promise<FrameHandle | undefined>[]} */
  const covering = [];
  let lifted = false;

  /** @param {FrameHandle} frame */
  const coverWithin = async (frame) => {
    const [secrets, ...opaque] = await Promise.all([
      secretElements(frame),
      ...[...frame.children, ...frame.closedChildren].map(opaqueOwner),
    ]);
    const ids = [...secrets, ...opaque.flat()];
    if (ids.length === 0 || lifted) return;
    const covered = pageVeil(frame).cover(token, ids, onlyLegible);
    covering.push(covered.then(() => frame).catch(() => undefined));
    await covered;
  };

  /**
   * @param {FrameHandle | ClosedFrame} child
   * @returns {Promise<number[]>} Its owner, unless its own secrets could be covered.
   */
  const opaqueOwner = async (child) => {
    const late = sleep(FRAME_WAIT_MS);
    const done =
      child instanceof FrameHandle && (await Promise.race([coverWithin(child).then(() => true), late]).catch(ignore));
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

export function liftVeilsOnDetach() {
  // Once the debugger has left, only a content script can still reach our world.
  tabDetached.on((tab) => {
    if (!veilsUp.get(handleOf(tab))) return;
    const func = () => /** @type {any} */ (globalThis).tabwire?.veil?.lift?.();
    chrome.scripting.executeScript({ target: { tabId: tab.chromeId, allFrames: true }, func }).catch(ignore);
  });
}
