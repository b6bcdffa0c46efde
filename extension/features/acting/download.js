// Clicks, and streams the file that follows to the client. Where it can, it takes the file before Chrome does: the
// user then sees no download, and no other session's file can be mistaken for it.

import { toBase64 } from '../../base/base64.js';
import { Failure, ignore } from '../../base/failure.js';
import { count, quote } from '../../base/text.js';
import { admitUrl, intercept, PRIORITY, popupJoined } from '../../gate/index.js';
import { hostOf } from '../../policy/hosts.js';
import { clickOn } from './click.js';
import { follow, takeLinks } from './links.js';
import { pageTransfer } from './page-modules.js';
import { whenReady } from './when-ready.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Frame, Streaming } from '../../gate/index.js' */
/** @import { Action, Outcome } from './action.js' */

/**
 * Sends the file to the client.
 * @typedef {() => Promise<{name: string, size: number}>} Transfer
 * @typedef {(transfer: Transfer) => boolean} Offer Only the first is taken.
 */

const PART_BYTES = 3 << 20;
const MAX_BYTES = 2 ** 31;
const STALL_MS = 30_000;
const LEFTOVER_MS = 30_000;

/**
 * Chrome's own downloads that a command has taken for its own.
 * @type {Set<number>}
 */
const claimed = new Set();

/**
 * @param {Call} call
 * @param {number} size So far.
 */
function progress(call, size) {
  if (size > MAX_BYTES) throw new Failure('too_large', 'The download is over the limit of 2 GiB.');
  call.allow(STALL_MS);
  call.waitingFor = 'the rest of the download';
}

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
 * @param {Offer} offer
 */
function catchResponses({ call, tab, watched }, offer) {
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
    if (!fault && (status === 204 || status >= 300 || isPage)) return false;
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
 * A link with the `download` attribute gets an entry in the user's list even when its request is cancelled.
 * @param {Call} call
 * @param {string} url
 */
function eraseLeftover(call, url) {
  /** @param {chrome.downloads.DownloadItem} item */
  const erase = ({ id, finalUrl, state }) => {
    if (finalUrl !== url) return;
    const tryErase = () => chrome.downloads.erase({ id, state: 'interrupted' }).catch(ignore);
    if (state === 'interrupted') return void tryErase();
    chrome.downloads.onChanged.addListener(tryErase);
    setTimeout(() => chrome.downloads.onChanged.removeListener(tryErase), LEFTOVER_MS);
  };
  chrome.downloads.onCreated.addListener(erase);
  call.defer(() => setTimeout(() => chrome.downloads.onCreated.removeListener(erase), LEFTOVER_MS));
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
 * For a download that starts out of our reach, as in a new window. Chrome names no tab for it, so its address must
 * be one that this tab has just asked for.
 * @param {Action} action
 * @param {Offer} offer
 */
function catchChromesOwn({ call, tab }, offer) {
  /** @type {Set<string>} */
  const asked = new Set();
  /** @type {chrome.downloads.DownloadItem[]} */
  const begun = [];
  const match = () => {
    const item = begun.find(({ id, url, finalUrl }) => !claimed.has(id) && (asked.has(url) || asked.has(finalUrl)));
    if (!item || !offer(() => awaitSaved(call, item))) return;
    claimed.add(item.id);
    call.defer(() => claimed.delete(item.id));
  };
  const ask = (/** @type {string} */ url) => asked.add(url) && match();
  const onCreated = (/** @type {chrome.downloads.DownloadItem} */ item) => begun.push(item) && match();
  chrome.downloads.onCreated.addListener(onCreated);
  call.defer(() => chrome.downloads.onCreated.removeListener(onCreated));
  call.defer(
    tab.on('Page.downloadWillBegin', ({ url, frameId }) => {
      if (tab.frame(frameId)) ask(url);
    }),
  );
  call.defer(tab.on('Page.windowOpen', ({ url }) => ask(url)));
  call.defer(
    popupJoined.on(
      (opener, popup) => opener === tab && call.defer(popup.on('Page.downloadWillBegin', ({ url }) => ask(url))),
    ),
  );
}

/**
 * @param {Streaming<'download'>} call
 * @param {chrome.downloads.DownloadItem} item
 */
async function awaitSaved(call, { id, finalUrl }) {
  if (hostOf(finalUrl)) await admitUrl(call, finalUrl);
  // Chrome has no event for a download's progress.
  for (let size = -1; ; await call.sleep(25)) {
    const [item] = await chrome.downloads.search({ id });
    if (!item || item.state === 'interrupted') {
      throw new Failure('navigation_failed', `The download failed: ${item?.error ?? 'it was removed'}.`);
    }
    if (item.state === 'complete') {
      call.emit({ savedAt: item.filename });
      chrome.downloads.erase({ id }).catch(ignore);
      return { name: item.filename.split(/[\\/]/).at(-1) ?? '', size: item.bytesReceived };
    }
    if (item.bytesReceived > size) progress(call, item.bytesReceived);
    size = item.bytesReceived;
    call.waitingFor = 'Chrome to save the download; it may be asking the user';
  }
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
  catchChromesOwn(action, offer);
  await catchResponses(action, offer);
  const found = await whenReady(call, target, async (each) => {
    await catchBlobs(action, each.frame, offer);
    isOpen = true;
    await clickOn(action, each).catch((error) => {
      isOpen = false;
      throw error;
    });
    return each;
  });
  // A link to a new tab is followed in this one, where its answer is caught before it replaces the page.
  for (const link of (await takeLinks(action)).slice(0, 1)) {
    await admitUrl(call, link.url);
    follow(action.tab, link);
  }
  const hint = 'Take a snapshot: the page may want another step first.';
  call.obstacle = new Failure('timeout', `The ${found.label} was clicked, but no download began.`, hint);
  const transfer = await call.race(offered);
  call.obstacle = undefined;
  const { name, size } = await transfer();
  return { done: `saved ${name ? quote(name, 100) : 'the download'} (${count(size, 'byte')})`, hasSavedDownload: true };
}
