// Clicks, and streams the file that follows to the client. Where it can, it takes the file before Chrome does: the
// user then sees no download, and no other session's file can be mistaken for it.

import { toBase64 } from '../../base/base64.js';
import { asFailure, Failure, ignore } from '../../base/failure.js';
import { count, quote } from '../../base/text.js';
import {
  admitUrl,
  attach,
  closeTab,
  createTab,
  intercept,
  PRIORITY,
  pageAsked,
  popupJoined,
} from '../../gate/index.js';
import { siteOf } from '../../policy/hosts.js';
import { catchChromesOwn, eraseLeftover, progress } from './chrome-downloads.js';
import { clickOn } from './click.js';
import { hookDownloads } from './download-hooks.js';
import { moveAnswer } from './download-pages.js';
import { follow, takeLinks } from './links.js';
import { pageTransfer } from './page-modules.js';
import { within } from './waits.js';
import { whenReady } from './when-ready.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Frame, Streaming, Tab } from '../../gate/index.js' */
/** @import { Offer, Transfer } from './chrome-downloads.js' */
/** @import { Action, Outcome } from './action.js' */

const PART_BYTES = 3 << 20;
const LINK_LOOK_MS = 50;

/**
 * @param {Protocol.Fetch.RequestPausedEvent} event
 * @param {string} name
 */
function headerOf({ responseHeaders }, name) {
  return responseHeaders?.find((header) => header.name.toLowerCase() === name)?.value ?? '';
}

/** @param {Protocol.Fetch.RequestPausedEvent} event */
function nameOf(event) {
  const given = /filename\*?=(?:utf-8''|")?([^";]+)/i.exec(headerOf(event, 'content-disposition'))?.[1];
  const name = given ?? new URL(event.request.url).pathname.split('/').at(-1) ?? '';
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/**
 * @param {Action & {call: Streaming<'download'>}} action
 * @param {Tab} tab
 * @param {Offer} offer
 * @param {(held: Parameters<typeof moveAnswer>[1]) => boolean} [takesPage]
 */
function catchResponses({ call, watched }, tab, offer, takesPage) {
  /**
   * @param {Protocol.Fetch.RequestPausedEvent} event
   * @param {string | undefined} sessionId
   */
  const handle = (event, sessionId) => {
    const { requestId, request, responseStatusCode: status = 0 } = event;
    const isAttachment = /^\s*attachment/i.test(headerOf(event, 'content-disposition'));
    // A page on the way may start the download itself.
    const isPage = !isAttachment && /html/i.test(headerOf(event, 'content-type')) && !!event.networkId;
    const fault = event.responseErrorReason ?? (status >= 400 ? `HTTP ${status}` : undefined);
    if (!fault && (status === 204 || status >= 300)) return false;
    if (!fault && isPage) return takesPage?.({ tab, event, sessionId });
    // Only a download or a navigation, not what the page fetches for itself.
    if (event.resourceType !== 'Document' && event.networkId) return false;
    // Another frame may be loading something of its own.
    if (
      !isAttachment &&
      event.frameId !== tab.mainFrameId &&
      !watched.has(/** @type {Frame} */ (tab.frame(event.frameId)))
    )
      return false;
    const abort = () => tab.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, sessionId).catch(ignore);
    const isTaken = offer(async () => {
      if (fault) throw new Failure('navigation_failed', `The download failed: ${fault}.`);
      await admitUrl(call, request.url);
      const { stream: handle } = await tab.send('Fetch.takeResponseBodyAsStream', { requestId }, sessionId);
      call.defer(() => tab.send('IO.close', { handle }, sessionId).catch(ignore));
      let size = 0;
      for (let isOver = false; !isOver; ) {
        progress(call, size);
        const part = await call.race(tab.send('IO.read', { handle, size: PART_BYTES }, sessionId).catch(ignore));
        if (!part) throw new Failure('navigation_failed', 'The download broke off.', 'Try again.');
        const data = part.base64Encoded ? part.data : toBase64(part.data);
        size += (data.length / 4) * 3 - (data.slice(-2).split('=').length - 1);
        if (data) call.emit({ data });
        isOver = part.eof;
      }
      const promised = headerOf(event, 'content-encoding') ? 0 : Number(headerOf(event, 'content-length'));
      if (size < promised)
        throw new Failure(
          'navigation_failed',
          `The download broke off after ${size} of ${promised} bytes.`,
          'Try again.',
        );
      await abort();
      return { name: nameOf(event), size };
    });
    if (isTaken) call.defer(abort);
    if (isTaken && !event.networkId) eraseLeftover(call, request.url);
    return isTaken;
  };
  const patterns = /** @type {const} */ (['Document', 'Other']).map((resourceType) => ({
    resourceType,
    requestStage: /** @type {const} */ ('Response'),
  }));
  const remove = intercept(tab, { priority: PRIORITY.route, patterns, handle });
  call.defer(remove);
  return remove.ready;
}

/**
 * @param {Action & {call: Streaming<'download'>}} action
 * @param {Frame} frame
 * @param {Offer} offer
 */
async function catchBlobs({ call, tab }, frame, offer) {
  const page = pageTransfer(frame);
  await page.forget();
  call.defer(() => tab.attachment && page.forget().catch(ignore));
  /** @param {{name: string, size: number}} file */
  const transfer = async (file) => {
    for (let start = 0; start < file.size; start += PART_BYTES) {
      progress(call, start);
      call.emit({ data: await call.race(page.readCaught(start, PART_BYTES)) });
    }
    return file;
  };
  page.catchDownload().then((file) => file && offer(() => transfer(file)), ignore);
}

/**
 * @param {Action} action
 * @param {{target: string}} params
 * @returns {Promise<Outcome>}
 */
export async function download(action, { target }) {
  const { call } = action;
  /** @type {PromiseWithResolvers<Transfer>} */
  const { promise: offered, resolve } = Promise.withResolvers();
  let isOpen = false;
  /** @type {Offer} */
  const offer = (transfer) => {
    const isTaken = isOpen;
    if (isTaken) resolve(transfer);
    isOpen = false;
    return isTaken;
  };
  const followDownloads = catchChromesOwn(call, offer);
  followDownloads(action.tab);
  /** @type {Tab | undefined} */
  let spare;
  /** What would open in a new tab gets one of ours, where its answer is caught before Chrome shows or saves it. */
  const openSpare = async () => {
    spare = await createTab(call.session, { current: false });
    call.obstacle = noDownload(`opened tab ${spare.id} and no download`);
    await attach(spare);
    followDownloads(spare);
    await catchResponses(action, spare, offer);
    return spare;
  };
  /** @type {Set<string | undefined>} The frames that are sending a form which was meant for a new tab. */
  const keeping = new Set();
  call.defer(pageAsked.on((tab, { kind }, frame) => tab === action.tab && kind === 'kept' && keeping.add(frame?.id)));
  await catchResponses(action, action.tab, offer, (held) => {
    const isKept = keeping.delete(held.event.frameId);
    if (isKept) moveAnswer(call, held, openSpare).catch((error) => call.abort(asFailure(error)));
    return isKept;
  });
  /** @type {Map<Frame, Awaited<ReturnType<typeof hookDownloads>>>} */
  const hooks = new Map();
  const found = await whenReady(call, target, async (each) => {
    await catchBlobs(action, each.frame, offer);
    // These hooks go around the action's own, which would let a window open.
    await action.watch(each.frame, each.id);
    if (!hooks.has(each.frame)) hooks.set(each.frame, await hookDownloads(call, each.frame));
    isOpen = true;
    await clickOn(action, each).catch((error) => {
      isOpen = false;
      throw error;
    });
    return each;
  });
  /** @param {string} why */
  const noDownload = (why) =>
    new Failure(
      'timeout',
      `The ${found.label} was clicked, but ${why}.`,
      'Take a snapshot: the page may want another step first.',
    );
  call.obstacle = noDownload('no download began');
  call.defer(
    popupJoined.on((opener, popup) => {
      if (opener === action.tab && isOpen) call.obstacle = noDownload(`opened tab ${popup.id} and no download`);
    }),
  );
  let transfer;
  while (!transfer) {
    const [link] = spare ? [] : await heldLinks(action, found.frame, hooks.get(found.frame));
    if (link) {
      await admitUrl(call, link.url);
      follow(await openSpare(), link);
    }
    transfer = await within(call, LINK_LOOK_MS, offered);
  }
  call.obstacle = undefined;
  const { name, size } = await transfer().finally(() => spare && closeTab(spare).catch(ignore));
  return { done: `saved ${name ? quote(name, 100) : 'the download'} (${count(size, 'byte')})`, hasSavedDownload: true };
}

/**
 * @param {Action} action
 * @param {Frame} frame
 * @param {(() => Promise<string[]>) | undefined} takeOpened
 */
async function heldLinks(action, frame, takeOpened) {
  const urls = (takeOpened && (await action.unlessLeaving(takeOpened()))) ?? [];
  const referrer = `${frame.origin}/`;
  return [
    ...(await takeLinks(action)),
    ...urls.map((url) => ({ url, referrer, isSameSite: siteOf(url) === siteOf(frame.url) })),
  ];
}
