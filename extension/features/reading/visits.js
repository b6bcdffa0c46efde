// Frees the refs of pages that a tab has left, so that a long session does not grow.

import { tabLeaving } from '../../gate/index.js';
import { forgetDocuments, releaseMemory } from './core.js';

/** @import { Tab } from '../../gate/index.js' */

/**
 * The documents of each tab's page and of the one before it, whose refs an error can still explain.
 * @type {WeakMap<Tab, {current: Set<number>, previous: Set<number>}>}
 */
const visits = new WeakMap();

/**
 * @param {Tab} tab
 * @param {number[]} docs Those that were just read, the main frame's first.
 */
export function noteVisit(tab, docs) {
  let visit = visits.get(tab) ?? { current: new Set(), previous: new Set() };
  if (!visit.current.has(docs[0])) {
    if (!visit.previous.has(docs[0])) forgetDocuments(tab.session, visit.previous);
    visit = { current: visit.previous.has(docs[0]) ? visit.previous : new Set(), previous: visit.current };
    visits.set(tab, visit);
  }
  for (const doc of docs) visit.current.add(doc);
}

export function forgetLeftTabs() {
  tabLeaving.on((tab) => {
    const visit = visits.get(tab);
    if (!visit) return;
    forgetDocuments(tab.session, visit.current.union(visit.previous));
    setTimeout(releaseMemory);
  });
}
