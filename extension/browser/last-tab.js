// Chrome exits when its last tab closes.

/** @type {Set<number>} */
const closing = new Set();
/** @type {Promise<unknown>} */
let lastCheck = Promise.resolve();

/**
 * Opens an empty tab if the browser would have none once this one has closed.
 * @param {number} chromeId
 * @param {Promise<unknown>} [closed] Where the tab is sure to close. Until then it does not count for others either.
 */
export function keepBrowserOpen(chromeId, closed) {
  if (closed) closing.add(chromeId);
  closed?.finally(() => closing.delete(chromeId));
  const check = async () => {
    const tabs = await chrome.tabs.query({ windowType: 'normal' });
    if (tabs.length === 0 || tabs.some(({ id = -1 }) => id !== chromeId && !closing.has(id))) return;
    await chrome.tabs.create({ windowId: tabs[0].windowId, active: false });
  };
  lastCheck = lastCheck.then(check, check);
  return lastCheck;
}
