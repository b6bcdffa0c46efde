// What a session may be told of the page that one of its tabs shows.

import { maskAddress } from '../sessions/secrets.js';
import { hostOf } from './hosts.js';
import { isFrameOpen, isUrlOpen } from './sites.js';

/** @import { Frame } from '../tabs/frames.js' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * The address of a frame that is open to the session.
 * @param {Frame} frame
 */
export function shownAddress({ tab, unreachableUrl, url }) {
  return maskAddress(tab.session, unreachableUrl ?? url);
}

/**
 * Chrome's title and address for a tab, or undefined where its page is closed to the session.
 * @param {Tab} tab
 * @param {string} title
 * @param {string} url
 */
export function shownPage({ session, mainFrame }, title, url) {
  if (!isUrlOpen(session, url)) return undefined;
  // Any site may have written a blank page, and only the debugger can tell which.
  const isKnown = hostOf(url) || (mainFrame?.contexts.length && isFrameOpen(mainFrame));
  // A page with no title is named after its address.
  return { title: isKnown ? maskAddress(session, title) : 'about:blank', url: maskAddress(session, url) };
}
