// A blank page inherits the origin of whoever navigates to it, and for our navigations that is the extension. So the
// way there leads through an error page, whose origin is opaque.

import { DocumentGone } from '../failure.js';

/** @import { Call } from '../link/call.js' */
/** @import { Tab } from './tab.js' */

/** It fails at once, with no request. */
export const NOWHERE = 'blob:http://blank.invalid/';

/**
 * @param {Call} call
 * @param {Tab} tab
 * @param {string} url `about:blank`, perhaps with a query or a fragment.
 * @returns {Promise<import('devtools-protocol').Protocol.Page.NavigateResponse>}
 */
export async function goBlank(call, tab, url) {
  const frame = tab.mainFrame;
  const hop = await tab.send('Page.navigate', { url: NOWHERE });
  // The page's `beforeunload` dialog was dismissed.
  if (hop.errorText === 'net::ERR_ABORTED') return hop;
  await tab.until(call, () => frame.documentId === hop.loaderId && !frame.loading);
  const world = frame.contexts.find(({ description }) => description.auxData?.isDefault);
  if (!world) throw new DocumentGone();
  const expression = `location.replace(${JSON.stringify(url)})`;
  await tab.send('Runtime.evaluate', { expression, uniqueContextId: world.description.uniqueId });
  await tab.until(call, () => frame.documentId !== hop.loaderId);
  return { frameId: frame.id, loaderId: frame.documentId };
}
