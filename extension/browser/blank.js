// A blank page inherits the origin of whoever navigates to it, and for our navigations that is the extension. So the
// way there leads through an error page, whose origin is opaque.

import { DocumentGone } from '../base/failure.js';

/** @import { Tab } from './tab.js' */

/** It fails at once, with no request. */
export const NOWHERE = 'blob:http://blank.invalid/';
const COMMIT_WAIT_MS = 10_000;

/**
 * @param {Tab} tab
 * @param {string} url `about:blank`, perhaps with a query or a fragment.
 * @returns {Promise<import('devtools-protocol').Protocol.Page.NavigateResponse>}
 */
export async function goBlank(tab, url) {
  const frame = tab.mainFrame;
  tab.isOnDetour = true;
  try {
    const hop = await tab.send('Page.navigate', { url: NOWHERE });
    // The page's `beforeunload` dialog was dismissed.
    if (hop.errorText === 'net::ERR_ABORTED') return hop;
    await tab.until(undefined, () => frame.documentId === hop.loaderId && !frame.loading, COMMIT_WAIT_MS);
    const uniqueContextId = frame.documentId === hop.loaderId && frame.pageWorld?.description.uniqueId;
    if (!uniqueContextId) throw new DocumentGone();
    tab.isOnDetour = false;
    await tab.send('Runtime.evaluate', { expression: `location.replace(${JSON.stringify(url)})`, uniqueContextId });
    await tab.until(undefined, () => frame.documentId !== hop.loaderId, COMMIT_WAIT_MS);
    return { frameId: frame.id, loaderId: frame.documentId };
  } finally {
    tab.isOnDetour = false;
  }
}
