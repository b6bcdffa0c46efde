// Which page is on which tab. A page never changes its tab, whatever becomes the session's current one.

import { command, commandNow, host } from './bridge.js';
import { guarded } from './errors.js';
import { createPage } from './page.js';

/** @type {Map<string, Page>} */
const pagesByTab = new Map();

/** @returns {{tabId: string, label?: string, active: boolean}[]} */
const listTabs = () => commandNow('tab list').tabs;

/**
 * @param {string | undefined} tabId
 * @param {() => string | undefined} [chooseTab] For a page that starts without one.
 */
function newPage(tabId, chooseTab) {
  /** @param {string | undefined} id */
  const settleOn = (id) => {
    tabId = id;
    if (id) pagesByTab.set(id, page);
    return id;
  };
  /** @type {Page} */
  const page = createPage({
    tabId: () => tabId ?? settleOn(chooseTab?.()),
    ownTab: () => /** @type {string} */ (page.tabId() ?? settleOn(commandNow('tab new').tabId)),
    pageOf,
    context: () => context,
  });
  settleOn(tabId);
  return page;
}

/** @param {string} tabId */
function pageOf(tabId) {
  return pagesByTab.get(tabId) ?? newPage(tabId);
}

/** While `newPage` runs, the current tab may be one that is meant for another page. */
let tabsBeingOpened = 0;

export const page = newPage(undefined, () => {
  const tabs = listTabs();
  if (host.tab) return tabs.find(({ label }) => label === host.tab)?.tabId ?? host.tab;
  return tabsBeingOpened > 0 ? undefined : tabs.find(({ tabId, active }) => active && !pagesByTab.has(tabId))?.tabId;
});

/** @type {BrowserContext} */
export const context = guarded('context', {
  async newPage() {
    page.tabId();
    tabsBeingOpened++;
    try {
      return pageOf((await command('tab new')).tabId);
    } finally {
      tabsBeingOpened--;
    }
  },
  pages() {
    page.tabId();
    return listTabs().map(({ tabId }) => pageOf(tabId));
  },
});
