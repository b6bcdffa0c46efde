// Which pages have run an agent's script, and which were given a secret. A mark outlasts the worker and the tab's
// session, and is there again when the page returns from the back-forward cache.

import { Emitter } from '../base/emitter.js';
import { Failure } from '../base/failure.js';
import { tabsOf } from '../browser/ownership.js';
import { allSessions, saveSessions } from '../browser/sessions.js';
import { entryOf } from '../policy/sites.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Tab } from '../browser/tab.js' */

/** @typedef {'scripted' | 'sealed'} Mark */

const MAX_MARKS = 500;

/** @type {Emitter<[Tab]>} */
export const documentMarked = new Emitter();

/**
 * The site of each marked page, by the mark and the id of its main document.
 * @type {Map<string, string>}
 */
let marks = new Map();

export async function loadMarks() {
  marks = new Map(/** @type {[string, string][]} */ ((await chrome.storage.session.get('marks')).marks));
}

/** Without the debugger, the last that it saw. */
const documentOf = (/** @type {Tab} */ tab) => tab.mainFrame?.documentId || tab.record.documentId;

/**
 * @param {Tab} tab
 * @param {Mark} mark
 */
export function markDocument(tab, mark) {
  const key = `${mark} ${documentOf(tab)}`;
  if (marks.has(key)) return;
  marks.set(key, entryOf(tab.mainFrame?.url ?? '') ?? '');
  tab.record.documentId = documentOf(tab);
  saveSessions();
  if (marks.size > MAX_MARKS) {
    // Loading page after page must not push out the mark of one that is still open.
    const open = allSessions().flatMap(tabsOf).map(documentOf);
    marks.delete([...marks.keys()].find((each) => !open.includes(each.split(' ')[1])) ?? '');
  }
  chrome.storage.session.set({ marks: [...marks] });
  documentMarked.emit(tab);
}

/**
 * @param {Tab} tab
 * @param {Mark} mark
 * @returns {string | undefined} The site of its page, if that has the mark.
 */
export function markOn(tab, mark) {
  return marks.get(`${mark} ${documentOf(tab)}`);
}

/**
 * A tab of the session with a marked page of this site. Pages of one site can reach into each other.
 * @param {Session} session
 * @param {Mark} mark
 * @param {string} url
 */
export function markedTab(session, mark, url) {
  const site = marks.size > 0 && entryOf(url);
  return site ? tabsOf(session).find((tab) => markOn(tab, mark) === site) : undefined;
}

/**
 * @param {Session} session
 * @param {string} url
 */
export function sealFailure(session, url) {
  const tab = markedTab(session, 'sealed', url);
  const hint = 'Go on with snapshots and clicks. Scripts work again once that tab has loaded another page.';
  return tab && new Failure('out_of_scope', `A script could read the user's secret in tab ${tab.id}.`, hint);
}
