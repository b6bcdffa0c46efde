// Finds a session's downloads in Chrome's list, which names no tab. An entry is a session's only if one of its tabs told
// of a download from that address at that moment, and no other entry fits as well: the user may be fetching it too.

import { Failure } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';

/** @import { Session } from '../../gate/index.js' */

/** @typedef {number | 'unclear' | undefined} Entry Its id. None where Chrome has saved nothing. */
/** @typedef {{url: string, at: number, entry: Promise<Entry>, isClaimed: boolean}} Download */

/** Chrome's list and the tab tell of one download within this of each other. */
const SAME_DOWNLOAD_MS = 1000;
const MAX_KEPT = 20;

/** @type {WeakMap<Session, Download[]>} */
const downloads = new WeakMap();
/**
 * Chrome's newest entries, each with the time at which we heard of it.
 * @type {{item: chrome.downloads.DownloadItem, at: number}[]}
 */
const entries = [];

/**
 * @param {Session} session
 * @param {string} url
 * @param {number} at
 * @returns {Promise<Entry>}
 */
async function findEntry(session, url, at) {
  await sleep(SAME_DOWNLOAD_MS);
  const isThen = (/** @type {{at: number}} */ other) => Math.abs(other.at - at) < SAME_DOWNLOAD_MS;
  const own = (downloads.get(session) ?? []).filter((each) => each.url === url && isThen(each));
  const fitting = entries.filter((each) => [each.item.url, each.item.finalUrl].includes(url) && isThen(each));
  return fitting.length > own.length ? 'unclear' : fitting[own.findIndex((each) => each.at === at)]?.item.id;
}

/**
 * One of the session's tabs has begun a download.
 * @param {Session} session
 * @param {string} url
 * @returns {Download}
 */
export function noteDownload(session, url) {
  const earlier = downloads.get(session) ?? [];
  const at = Math.max(performance.now(), (earlier.at(-1)?.at ?? 0) + 0.001);
  const download = { url, at, entry: findEntry(session, url, at), isClaimed: false };
  downloads.set(session, [...earlier, download].slice(-MAX_KEPT));
  return download;
}

/**
 * Those that no command has had yet, the oldest first.
 * @param {Session} session
 */
export function unclaimed(session) {
  return downloads.get(session)?.filter(({ isClaimed }) => !isClaimed) ?? [];
}

/**
 * @param {Download} download
 * @param {Entry} entry
 * @returns {boolean} False where another command was first.
 */
export function claimEntry(download, entry) {
  if (download.isClaimed) return false;
  download.isClaimed = true;
  if (entry !== 'unclear') return true;
  const message = 'Chrome saved the file in its own folder, where it cannot be told from another download.';
  throw new Failure('ambiguous', message, 'Try again with `download`.');
}

export function followDownloadList() {
  chrome.downloads.onCreated.addListener((item) => {
    const at = performance.now();
    while (entries[0]?.at < at - 10 * SAME_DOWNLOAD_MS) entries.shift();
    entries.push({ item, at });
  });
}
