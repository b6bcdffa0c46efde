// Gives a frame the text of other origins' style sheets, which its kept page goes by and no script may read.

import { ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { onCdp, pageModule } from '../../gate/index.js';

/** @import { Frame, PageModule, Tab } from '../../gate/index.js' */

/** @type {PageModule<typeof import('../../page/style-rules.js')>} */
const styleRules = pageModule('style-rules');

const SHEET_LIMIT = 200;
const WAIT_MS = 1000;

/**
 * The requests for each tab's latest sheets, by address.
 * @type {WeakMap<Tab, Map<string, {requestId: string, hasFailed?: boolean}>>}
 */
const requests = new WeakMap();

export function noteSheetRequests() {
  onCdp('Network.requestWillBeSent', (tab, { type, request, requestId }) => {
    if (type !== 'Stylesheet') return;
    const known = requests.get(tab) ?? new Map();
    requests.set(tab, known);
    known.delete(request.url);
    known.set(request.url, { requestId });
    if (known.size > SHEET_LIMIT) known.delete(known.keys().next().value);
  });
  onCdp('Network.loadingFailed', (tab, { type, requestId }) => {
    for (const each of (type === 'Stylesheet' && requests.get(tab)?.values()) || [])
      each.hasFailed ||= each.requestId === requestId;
  });
}

/**
 * Only those that loaded under the debugger: `Page.getResourceContent` would request the others again.
 * Without a sheet's text, each change costs a whole walk.
 * @param {Frame} frame
 * @param {string[]} addresses
 */
export async function giveSheets(frame, addresses) {
  /** @type {[string, string][]} */
  const texts = [];
  const reads = addresses.map(async (url) => {
    const { requestId, hasFailed } = requests.get(frame.tab)?.get(url) ?? {};
    if (hasFailed) texts.push([url, '']);
    if (hasFailed || !requestId) return;
    const { body, base64Encoded } = await frame.send('Network.getResponseBody', { requestId });
    if (!base64Encoded) texts.push([url, body]);
  });
  await Promise.race([Promise.allSettled(reads), sleep(WAIT_MS)]);
  await styleRules(frame).giveTexts(texts).catch(ignore);
}
