// `wait --download`: for a download that Chrome itself saves, as after a plain click.

import { Failure } from '../../base/failure.js';
import { admitUrl, onCdp } from '../../gate/index.js';
import { hostOf } from '../../policy/hosts.js';

/** @import { Call, Tab } from '../../gate/index.js' */

const MAX_KEPT = 20;
const POLL_MS = 50;
/** Chrome's two clocks for one download are this close. */
const START_MS = 2000;

/**
 * Those that each tab has begun, and that no command has had yet.
 * @type {WeakMap<Tab, {url: string, at: number}[]>}
 */
const begun = new WeakMap();
/** @type {Set<number>} */
const claimed = new Set();

export function followDownloads() {
  /** @param {Tab} tab @param {string} url */
  const note = (tab, url) => begun.set(tab, [...(begun.get(tab) ?? []), { url, at: Date.now() }].slice(-MAX_KEPT));
  onCdp('Page.downloadWillBegin', (tab, { url }) => note(tab, url));
  // A tab that opens only to download is gone before it can be asked.
  onCdp('Page.windowOpen', (tab, { url }) => note(tab, url));
}

/**
 * Chrome names no tab for a download, so it is known by its address and its time.
 * @param {Call} call
 */
export async function waitForDownload(call) {
  call.waitingFor = 'a download to begin';
  for (; ; await call.sleep(POLL_MS)) {
    const own = begun.get(call.tab) ?? [];
    const startedAfter = own[0] && new Date(own[0].at - START_MS).toISOString();
    const items = startedAfter ? await chrome.downloads.search({ startedAfter, orderBy: ['startTime'] }) : [];
    /** @param {chrome.downloads.DownloadItem} item */
    const isOwn = ({ id, url, finalUrl, startTime }) =>
      !claimed.has(id) &&
      own.some(
        (each) => [url, finalUrl].includes(each.url) && Math.abs(Date.parse(startTime) - each.at) < START_MS * 15,
      );
    const item = items.find(isOwn);
    if (!item) continue;
    if (hostOf(item.finalUrl)) await admitUrl(call, item.finalUrl);
    call.waitingFor = 'Chrome to save the download; it may be asking the user';
    if (item.state === 'in_progress') continue;
    claimed.add(item.id);
    if (item.state === 'complete') return item.filename;
    throw new Failure('navigation_failed', `The download failed: ${item.error}.`);
  }
}
