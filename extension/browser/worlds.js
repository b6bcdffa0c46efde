// Finds the JavaScript worlds of a frame: the page's own, and ours, which the page cannot see or tamper with.

import { DocumentGone, ignore } from '../base/failure.js';

/** @import { Context, Frame } from './tab.js' */

const OUR_ORIGIN = location.origin;
const FALLBACK_WORLD = 'tabwire';
/** An injection answers only when every frame has, and one of them may be stuck. */
const INJECTION_WAIT_MS = 1000;

/** @type {WeakMap<Frame, Promise<void>>} */
const making = new WeakMap();
/**
 * The document in which a frame had to make do with the plain world. Chrome makes that again in later ones, unasked.
 * @type {WeakMap<Frame, string>}
 */
const fallbacks = new WeakMap();

/**
 * Whether a context is one of ours, which no agent may use: it has the extension's messaging and storage.
 * @param {Context['description']} description
 */
export function isOurWorld({ origin, name, auxData }) {
  return (origin === OUR_ORIGIN && !auxData?.isDefault) || name === FALLBACK_WORLD;
}

/** @param {Frame} frame */
function findOurWorld(frame) {
  const mayFallBack = fallbacks.get(frame) === frame.documentId;
  return frame.contexts.find(
    ({ description }) => isOurWorld(description) && (mayFallBack || description.origin === OUR_ORIGIN),
  );
}

/**
 * The content-script world, which alone can open closed shadow roots, or else a plain isolated world.
 * @param {Frame} frame
 * @returns {Promise<Context>}
 */
export async function ourWorld(frame) {
  // The document may be replaced while its world is made.
  for (let tries = 0; tries < 3 && !findOurWorld(frame) && frame.tab.frames.get(frame.id) === frame; tries++) {
    if (!making.has(frame))
      making.set(
        frame,
        makeWorld(frame).finally(() => making.delete(frame)),
      );
    await making.get(frame);
  }
  const world = findOurWorld(frame);
  if (!world) throw new DocumentGone();
  return world;
}

/** @param {Frame} frame */
async function makeWorld(frame) {
  const { tab, documentId } = frame;
  const { promise: settled, resolve } = Promise.withResolvers();
  const stop = tab.on('Runtime.executionContextCreated', () => findOurWorld(frame) && resolve(undefined));
  const timer = setTimeout(resolve, INJECTION_WAIT_MS);
  // Chrome makes the world when a content script first runs in it, however empty.
  chrome.scripting
    .executeScript({
      target: { tabId: tab.chromeId, allFrames: !!frame.parent },
      injectImmediately: true,
      func: () => {},
    })
    .then(resolve, resolve);
  await settled;
  stop();
  clearTimeout(timer);
  // A round trip lets the events arrive that are still on their way.
  if (!findOurWorld(frame)) await tab.send('Page.getFrameTree', undefined, frame.sessionId).catch(ignore);
  if (findOurWorld(frame) || frame.documentId !== documentId) return;
  fallbacks.set(frame, documentId);
  await tab
    .send('Page.createIsolatedWorld', { frameId: frame.id, worldName: FALLBACK_WORLD }, frame.sessionId)
    .catch(ignore);
}
