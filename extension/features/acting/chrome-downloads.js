// Downloads that Chrome itself saves: tells of them, and takes over one that `download` could not catch earlier.

import { Emitter } from '../../base/emitter.js';
import { Failure, ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { quote } from '../../base/text.js';
import { admitUrl, isUrlOpen, onCdp, openerOfBlank, popupJoined, popupLoadEnded, tell } from '../../gate/index.js';
import { hostOf } from '../../policy/hosts.js';
import { claimEntry, followDownloadList, noteDownload } from './download-list.js';

/** @import { Call, PageEvent, Streaming, Tab } from '../../gate/index.js' */
/** @import { Download } from './download-list.js' */

/**
 * Sends the file to the client.
 * @typedef {() => Promise<{name: string, size: number}>} Transfer
 * @typedef {(transfer: Transfer) => boolean} Offer Only the first is taken.
 */

const MAX_BYTES = 2 ** 31;
const STALL_MS = 30_000;
const LEFTOVER_MS = 30_000;
const ERASE_POLL_MS = 100;
/** A download that is going to fail mostly does so at once. */
const FIRST_WORD_MS = 300;
const SECOND_WORD_MS = 1000;

/** @type {Emitter<[tab: Tab, download: Download]>} */
export const downloadBegan = new Emitter();

/**
 * @param {string} name
 * @param {boolean} hasFailed
 * @returns {PageEvent}
 */
function news(name, hasFailed) {
  const what = hasFailed ? 'failed' : "began, to Chrome's own folder";
  return { kind: 'download', text: `a download of ${quote(name, 100)} ${what}` };
}

/**
 * For a download whose own tab has closed, so that only Chrome's list tells how it goes.
 * @param {Tab} opener
 * @param {Download} download
 */
export async function newsFromList(opener, { entry, url }) {
  const id = await entry;
  if (id === undefined) return undefined;
  const look = async () => (id === 'unclear' ? undefined : (await chrome.downloads.search({ id }))[0]);
  const item = await look();
  const name =
    (isUrlOpen(opener.session, url) && item?.filename.split(/[\\/]/).at(-1)) || URL.parse(url)?.host || 'a file';
  /** @param {chrome.downloads.DownloadDelta} change */
  const onChanged = (change) => {
    if (change.id !== id || !change.state) return;
    chrome.downloads.onChanged.removeListener(onChanged);
    if (change.state.current === 'interrupted') tell(opener, news(name, true));
  };
  if (item?.state === 'in_progress') chrome.downloads.onChanged.addListener(onChanged);
  return news(name, item?.state === 'interrupted');
}

export function tellOfDownloads() {
  /** @type {WeakMap<Tab, Map<string, (state: string) => void>>} */
  const running = new WeakMap();
  followDownloadList();
  /** @type {Set<string>} Chrome tells of a popup's download in either of two ways, or in both. */
  const recent = new Set();
  /** @type {(opener: Tab, url: string) => void} */
  const fromPopup = (opener, url) => {
    const key = `${opener.session.name} ${opener.id} ${url}`;
    if (recent.delete(key)) return;
    recent.add(key);
    setTimeout(() => recent.delete(key), SECOND_WORD_MS);
    const download = noteDownload(opener.session, url);
    downloadBegan.emit(opener, download);
    tell(opener, newsFromList(opener, download));
  };
  popupLoadEnded.on(fromPopup);
  onCdp('Page.downloadWillBegin', (tab, { guid, url, frameId, suggestedFilename }) => {
    const opener = openerOfBlank(tab);
    if (opener) return fromPopup(opener, url);
    const download = noteDownload(tab.session, url);
    if (tab.frame(frameId)) downloadBegan.emit(tab, download);
    const { promise: ended, resolve } = Promise.withResolvers();
    running.set(tab, (running.get(tab) ?? new Map()).set(guid, resolve));
    const told = Promise.race([ended, sleep(FIRST_WORD_MS)]).then((state) => {
      if (!state) ended.then((last) => last === 'canceled' && tell(tab, news(suggestedFilename, true)));
      return news(suggestedFilename, state === 'canceled');
    });
    tell(tab, told);
  });
  onCdp('Page.downloadProgress', (tab, { guid, state }) => {
    if (state === 'inProgress') return;
    running.get(tab)?.get(guid)?.(state);
    running.get(tab)?.delete(guid);
  });
}

/**
 * @param {Call} call
 * @param {number} size So far.
 */
export function progress(call, size) {
  if (size > MAX_BYTES) throw new Failure('too_large', 'The download is over the limit of 2 GiB.');
  call.allow(STALL_MS);
  call.waitingFor = 'the rest of the download';
}

/**
 * A link with the `download` attribute gets an entry in the user's list even when its request is cancelled.
 * @param {Call} call
 * @param {string} url
 */
export function eraseLeftover(call, url) {
  /** @param {chrome.downloads.DownloadItem} item */
  const erase = async ({ id, finalUrl }) => {
    if (finalUrl !== url) return;
    // Only an interrupted entry goes, and it may take a moment to become one.
    for (const until = Date.now() + LEFTOVER_MS; Date.now() < until; await sleep(ERASE_POLL_MS)) {
      if ((await chrome.downloads.erase({ id, state: 'interrupted' }).catch(() => [])).length > 0) return;
    }
  };
  chrome.downloads.onCreated.addListener(erase);
  call.defer(() => setTimeout(() => chrome.downloads.onCreated.removeListener(erase), LEFTOVER_MS));
}

/**
 * @param {Streaming<'download'>} call
 * @param {Offer} offer
 * @returns {(tab: Tab) => void} Adds a tab to those that are followed.
 */
export function catchChromesOwn(call, offer) {
  const followed = new Set();
  call.defer(downloadBegan.on((tab, download) => followed.has(tab) && offer(() => awaitSaved(call, download))));
  call.defer(popupJoined.on((opener, popup) => opener === call.tab && followed.add(popup)));
  return (tab) => void followed.add(tab);
}

/**
 * @param {Streaming<'download'>} call
 * @param {Download} download
 */
async function awaitSaved(call, download) {
  const id = await call.race(download.entry);
  if (!claimEntry(download, id) || typeof id !== 'number')
    throw new Failure('navigation_failed', 'The download failed: Chrome has saved nothing.', 'Try again.');
  const [{ finalUrl = '' } = {}] = await chrome.downloads.search({ id });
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
