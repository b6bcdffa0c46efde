// Waits on a page that may never answer: it may be busy, on its way elsewhere, or not be drawn at all.

import { ignore } from '../../base/failure.js';
import { pagePaint } from './page-modules.js';

/** @import { Call, Frame } from '../../gate/index.js' */

const FRAME_WAIT_MS = 250;
const PAINT_WAIT_MS = 3000;

/**
 * The result of `work`, or undefined where it fails or takes longer than `ms`.
 * @template T
 * @param {Call} call
 * @param {number} ms
 * @param {Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
export function within(call, ms, work) {
  /** @type {PromiseWithResolvers<T | undefined>} */
  const { promise, resolve } = Promise.withResolvers();
  const timer = setTimeout(resolve, ms);
  work.then(resolve, () => resolve(undefined));
  return call.race(promise).finally(() => clearTimeout(timer));
}

/** @type {WeakMap<Frame, string>} */
const paintedDocuments = new WeakMap();

/**
 * Chrome drops the presses and keys for a page that it has not drawn yet.
 * @param {Call} call
 */
export async function firstPaint(call) {
  const frame = call.tab.mainFrame;
  const { documentId } = frame;
  if (paintedDocuments.get(frame) === documentId) return;
  await within(call, PAINT_WAIT_MS, pagePaint(frame).firstPaint());
  paintedDocuments.set(frame, documentId);
}

/** @param {Call} call */
export function nextFrame(call) {
  return within(call, FRAME_WAIT_MS, pagePaint(call.tab.mainFrame).nextFrame().catch(ignore));
}
