// `wait --download`: for a download that Chrome itself saves, as after a plain click.

import { Failure } from '../../base/failure.js';
import { admitUrl } from '../../gate/index.js';
import { hostOf } from '../../policy/hosts.js';
import { claimEntry, unclaimed } from '../acting/download-list.js';

/** @import { Call } from '../../gate/index.js' */

const POLL_MS = 50;

/** @param {Call} call */
export async function waitForDownload(call) {
  call.waitingFor = 'a download to begin';
  for (; ; await call.sleep(POLL_MS)) {
    const [download] = unclaimed(call.session);
    const id = download && (await call.race(download.entry));
    const [item] = typeof id === 'number' ? await chrome.downloads.search({ id }) : [];
    if (item && hostOf(item.finalUrl)) await admitUrl(call, item.finalUrl);
    if (item) call.waitingFor = 'Chrome to save the download; it may be asking the user';
    if (item?.state === 'in_progress' || !download || !claimEntry(download, id) || !item) continue;
    if (item.state === 'complete') return item.filename;
    throw new Failure('navigation_failed', `The download failed: ${item.error}.`);
  }
}
