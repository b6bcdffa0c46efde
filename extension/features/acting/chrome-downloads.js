// Downloads that Chrome itself saves: tells of them, and takes over one that `download` could not catch earlier.

import { Failure, ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { quote } from '../../base/text.js';
import { admitUrl, onCdp, popupJoined, tell } from '../../gate/index.js';
import { hostOf } from '../../policy/hosts.js';

/** @import { Call, Streaming, Tab } from '../../gate/index.js' */

/**
 * Sends the file to the client.
 * @typedef {() => Promise<{name: string, size: number}>} Transfer
 * @typedef {(transfer: Transfer) => boolean} Offer Only the first is taken.
 */

const MAX_BYTES = 2 ** 31;
const STALL_MS = 30_000;
const LEFTOVER_MS = 30_000;
const ERASE_POLL_MS = 100;
/** Chrome's list and the tab tell of one download within this of each other. */
const SAME_DOWNLOAD_MS = 1000;
/** A download that is going to fail mostly does so at once. */
const FIRST_WORD_MS = 300;

/**
 * Chrome's own downloads that a command has taken for its own.
 * @type {Set<number>}
 */
const claimed = new Set();

export function tellOfDownloads() {
  /** @type {WeakMap<Tab, Map<string, (state: string) => void>>} */
  const running = new WeakMap();
  onCdp('Page.downloadWillBegin', (tab, { guid, suggestedFilename }) => {
    const { promise: ended, resolve } = Promise.withResolvers();
    running.set(tab, (running.get(tab) ?? new Map()).set(guid, resolve));
    /** @param {string} what */
    const event = (what) =>
      /** @type {const} */ ({ kind: 'download', text: `a download of ${quote(suggestedFilename, 100)} ${what}` });
    const told = Promise.race([ended, sleep(FIRST_WORD_MS)]).then((state) => {
      if (!state) ended.then((last) => last === 'canceled' && tell(tab, event('failed')));
      return event(state === 'canceled' ? 'failed' : "began, to Chrome's own folder");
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
 * Chrome's list names no tab. An entry counts as this tab's only if the tab itself told of a download from that address
 * at that moment, and no second entry fits as well: the user may be fetching the same address.
 * @param {Streaming<'download'>} call
 * @param {Offer} offer
 * @returns {(tab: Tab) => void} Adds a tab to those that are followed.
 */
export function catchChromesOwn(call, offer) {
  /** @type {chrome.downloads.DownloadItem[]} */
  const begun = [];
  const onCreated = (/** @type {chrome.downloads.DownloadItem} */ item) => void begun.push(item);
  chrome.downloads.onCreated.addListener(onCreated);
  call.defer(() => chrome.downloads.onCreated.removeListener(onCreated));
  /** @param {string} address */
  const take = async (address) => {
    const toldAt = Date.now();
    await call.sleep(SAME_DOWNLOAD_MS);
    const items = begun.filter(
      ({ id, url, finalUrl, startTime }) =>
        !claimed.has(id) &&
        [url, finalUrl].includes(address) &&
        Math.abs(Date.parse(startTime) - toldAt) < SAME_DOWNLOAD_MS,
    );
    if (items.length !== 1) {
      const message = 'Chrome saved the file in its own folder, where it cannot be told from another download.';
      throw new Failure('ambiguous', message, 'Try again.');
    }
    claimed.add(items[0].id);
    call.defer(() => claimed.delete(items[0].id));
    return awaitSaved(call, items[0]);
  };
  /** @param {Tab} tab */
  const follow = (tab) =>
    call.defer(tab.on('Page.downloadWillBegin', ({ url, frameId }) => tab.frame(frameId) && offer(() => take(url))));
  call.defer(popupJoined.on((opener, popup) => opener === call.tab && follow(popup)));
  return follow;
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
