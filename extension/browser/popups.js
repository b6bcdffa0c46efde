// Tabs that a session's page opens. They join the session, behind whatever the user is doing.

import { Emitter } from '../base/emitter.js';
import { ignore } from '../base/failure.js';
import { isBlank } from '../policy/sites.js';
import { attach, postponeAttaching } from './attach.js';
import { windowFor } from './group.js';
import { adoptTab, isFull } from './ownership.js';
import { putBehind, sendBack } from './user-place.js';

/** @import { Tab } from './tab.js' */

/** How long an account waits for a new tab's title. */
const LOAD_WAIT_MS = 1500;
const ARRIVAL_WAIT_MS = 5000;
/** A page that opens a blank window mostly sends it somewhere at once. */
const BLANK_WAIT_MS = 300;

/** @type {Emitter<[opener: Tab, popup: Tab]>} */
export const popupJoined = new Emitter();
/**
 * The popups that have yet to join, each with its opener.
 * @type {Map<number, Tab>}
 */
export const arriving = new Map();

/**
 * Chrome's view of the tab once `isMet` or after `capMs`. Nothing where the tab has closed.
 * @param {number} chromeId
 * @param {(now: chrome.tabs.Tab) => boolean} isMet
 * @param {number} capMs
 */
async function tabWhen(chromeId, isMet, capMs) {
  const look = () => chrome.tabs.get(chromeId).catch(() => undefined);
  const { promise: met, resolve } = Promise.withResolvers();
  /** @param {number} changed */
  const check = async (changed) => {
    if (changed !== chromeId) return;
    const now = await look();
    if (!now || isMet(now)) resolve(undefined);
  };
  const events = [chrome.tabs.onUpdated, chrome.tabs.onRemoved];
  for (const event of events) event.addListener(check);
  const timer = setTimeout(resolve, capMs);
  check(chromeId);
  await met;
  clearTimeout(timer);
  for (const event of events) event.removeListener(check);
  return look();
}

/**
 * Chrome's view of a new tab once it has loaded, or after a moment. Nothing where it has gone again.
 * @param {Tab} tab
 * @param {string} [goal] Where it is going, should it still be blank.
 */
export async function whenLoaded({ chromeId }, goal = '') {
  if (isBlank(goal)) {
    const now = await tabWhen(chromeId, ({ url = '' }) => !isBlank(url), 2 * BLANK_WAIT_MS);
    if (!now || isBlank(now.pendingUrl ?? now.url ?? '')) return now;
  }
  return tabWhen(chromeId, ({ status, url = '' }) => status === 'complete' && !isBlank(url), LOAD_WAIT_MS);
}

/**
 * @param {Tab} opener
 * @param {number} chromeId
 * @param {string} goal
 * @param {number} since
 * @param {Promise<boolean>} [held] Whether its opener keeps it blank for now.
 * @returns {Promise<Tab | undefined>} Nothing where the session has no room, and the popup was closed.
 */
export async function adoptPopup(opener, chromeId, goal, since, held) {
  const { session } = opener;
  const isIntruder = (/** @type {number} */ each) => arriving.has(each);
  const [opened, { windowId: openersWindow }, windowId] = await Promise.all([
    chrome.tabs.get(chromeId),
    chrome.tabs.get(opener.chromeId).catch(() => ({ windowId: undefined })),
    windowFor(session),
  ]);
  // A window of its own is about to close, and then the system gives the focus back, to another app too.
  if (opened.windowId === openersWindow || opened.index > 0) await sendBack(opened, since, isIntruder);
  if (opener.released || isFull(session)) return void (await chrome.tabs.remove(chromeId));
  // Input to the front tab of any window takes the user's focus, so a popup cannot keep a window of its own.
  if (windowId !== undefined && windowId !== opened.windowId) {
    const { state } = await chrome.windows.get(windowId);
    await chrome.tabs.move(chromeId, { windowId, index: -1 }).catch(ignore);
    // A tab that has changed windows is not drawn, and takes no input, until it has been in front once.
    await chrome.tabs.update(chromeId, { active: true });
    await putBehind(await chrome.tabs.get(chromeId), since, isIntruder);
    if (state === 'minimized') await chrome.windows.update(windowId, { state });
  }
  const isHeld = await held;
  if (!isHeld) {
    // To attach while a popup moves from its opener's process to its own can crash the opener.
    // Its status is no guide: it reads "complete" until the navigation has begun.
    const arrival = tabWhen(chromeId, ({ url = '' }) => !isBlank(url), isBlank(goal) ? BLANK_WAIT_MS : ARRIVAL_WAIT_MS);
    postponeAttaching(chromeId, arrival);
  }
  const { tab } = adoptTab(session, chromeId, { current: false });
  if (isHeld) tab.heldFor = isBlank(goal) ? '' : goal;
  popupJoined.emit(opener, tab);
  // The gate holds its navigations, and its dialogs can be answered, only once the debugger is there.
  attach(tab).catch(ignore);
  return tab;
}
