// Waits for a navigation, and says where it led.

import { DocumentGone, Failure } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { admitPage, enterTab, pageModule } from '../../gate/index.js';

/** @import { Call, PageModule } from '../../gate/index.js' */

/** A parsed page is usable. One slow image or tracker must not hold the agent for longer than this. */
const LOAD_GRACE_MS = 3000;

/** @type {PageModule<typeof import('../../page/document.js')>} */
export const pageDocument = pageModule('document');

/**
 * Waits for the navigation that is under way in the call's tab, if any, and checks its end at the gate.
 * @param {Call} call
 * @returns {Promise<{tabId: string, url: string, title: string, status?: number, loaded: boolean}>}
 */
export async function arrive(call) {
  const { tab } = call;
  const frame = tab.mainFrame;
  call.waitingFor = 'the page to load';
  await tab.until(call, () => !frame.loading || frame.parsed);
  const loaded = await tab.until(call, () => !frame.loading, Math.min(LOAD_GRACE_MS, call.remainingMs / 2));
  await admitPage(call);
  const { url } = frame;
  // Chrome shows its own error page for an HTTP error with no body, too.
  if (frame.failed && frame.status) return { tabId: tab.id, url, title: '', status: frame.status, loaded };
  if (frame.failed) throw new Failure('navigation_failed', `${clip(url)} could not be loaded.`);
  try {
    const title = await pageDocument(frame).title();
    if (!frame.isOpen) return arrive(call);
    return { tabId: tab.id, url: frame.url, title, status: frame.status, loaded };
  } catch (error) {
    if (error instanceof DocumentGone) return arrive(call);
    throw error;
  }
}

/**
 * Runs `start`, which only asks for a navigation, and waits until that has happened or was given up.
 * @param {Call} call
 * @param {() => Promise<unknown>} start
 */
export async function navigateBy(call, start) {
  const { tab } = call;
  const frame = tab.mainFrame;
  const before = frame.navigations;
  const { documentId } = frame;
  /** @param {Call} next */
  const resume = async (next) => {
    await enterTab(next, tab, { leavesPage: true });
    await tab.until(next, () => frame.navigations > before || tab.mainFrame.documentId !== documentId);
    return arrive(next);
  };
  let stopped = false;
  // Until the navigation has begun, a detach makes the op start over.
  call.defer(
    tab.on('Page.frameStartedNavigating', ({ frameId }) => {
      if (frameId === frame.id) call.resume = resume;
    }),
  );
  call.defer(
    tab.on('Page.frameStoppedLoading', ({ frameId }) => (stopped ||= call.resume === resume && frameId === frame.id)),
  );
  call.waitingFor = 'the server to answer';
  await start();
  await tab.until(call, () => frame.navigations > before || stopped);
  if (frame.navigations === before) await whenRestored(call);
  return arrive(call);
}

/**
 * For a navigation that has stopped with no new page. One from the back/forward cache is announced only after that.
 * @param {Call} call
 */
export async function whenRestored(call) {
  const frame = call.tab.mainFrame;
  const { documentId } = frame;
  const shown = await call.race(call.tab.send('Page.getFrameTree').catch(() => undefined));
  if (shown?.frameTree.frame.loaderId === documentId) return;
  await call.tab.until(call, () => frame.documentId !== documentId, LOAD_GRACE_MS);
}

/** @param {Call} call */
export async function getTitle({ tab }) {
  return { title: await pageDocument(tab.mainFrame).title() };
}
