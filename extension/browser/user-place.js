// Where the user was working, so that a tab which jumps to the front can be sent back.

import { ignore } from '../base/failure.js';

const REMEMBERED = 8;
/** Chrome moves the focus a little before it tells us why. */
const NOTICE_DELAY_MS = 250;

/**
 * The tabs that were last in front, by window, the latest first.
 * @type {Map<number, {tabId: number, at: number}[]>}
 */
const frontTabs = new Map();
/**
 * The windows that last had the focus, the latest first. `WINDOW_ID_NONE` stands for another program.
 * @type {{windowId: number, at: number}[]}
 */
const focused = [];

/** @param {number} chromeId */
export function isInFront(chromeId) {
  return [...frontTabs.values()].some(([front]) => front?.tabId === chromeId);
}

/**
 * Brings back the tab whose place in front `intruder` took.
 * @param {chrome.tabs.Tab} intruder
 * @param {number} noticedAt As `Date.now()`.
 * @param {(tabId: number) => boolean} [isIntruder] For others that came with it.
 */
export async function putBehind({ id, windowId, active }, noticedAt, isIntruder = () => false) {
  const since = noticedAt - NOTICE_DELAY_MS;
  const isUsers = (/** @type {{tabId: number, at: number}} */ { tabId, at }) =>
    !isIntruder(tabId) && (tabId !== id || at < since);
  const usersTab = frontTabs.get(windowId)?.find(isUsers)?.tabId;
  if (active && usersTab !== undefined && usersTab !== id)
    await chrome.tabs.update(usersTab, { active: true }).catch(ignore);
}

/**
 * Also gives the focus back, as far as Chrome can.
 * @param {Parameters<typeof putBehind>} intrusion
 */
export async function sendBack(...intrusion) {
  await putBehind(...intrusion);
  const [{ windowId }, noticedAt] = intrusion;
  const since = noticedAt - NOTICE_DELAY_MS;
  const usersWindow = focused.find(({ at }) => at < since)?.windowId;
  if (usersWindow === undefined || usersWindow === windowId) return;
  if (usersWindow !== chrome.windows.WINDOW_ID_NONE)
    await chrome.windows.update(usersWindow, { focused: true }).catch(ignore);
  else if (focused[0].windowId === windowId) await chrome.windows.update(windowId, { focused: false }).catch(ignore);
}

export function followUsersPlace() {
  chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { windowId, id } of tabs)
      frontTabs.set(windowId, [...(frontTabs.get(windowId) ?? []), { tabId: id ?? -1, at: 0 }]);
  });

  chrome.windows.getLastFocused().then((last) => {
    focused.push({ windowId: last.focused ? (last.id ?? -1) : chrome.windows.WINDOW_ID_NONE, at: 0 });
  }, ignore);

  chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
    frontTabs.set(windowId, [{ tabId, at: Date.now() }, ...(frontTabs.get(windowId) ?? [])].slice(0, REMEMBERED));
  });

  chrome.windows.onFocusChanged.addListener((windowId) => {
    focused.unshift({ windowId, at: Date.now() });
    focused.splice(REMEMBERED);
  });

  chrome.tabs.onRemoved.addListener((removed, { windowId }) => {
    frontTabs.set(windowId, frontTabs.get(windowId)?.filter(({ tabId }) => tabId !== removed) ?? []);
  });

  chrome.windows.onRemoved.addListener((windowId) => frontTabs.delete(windowId));
}
