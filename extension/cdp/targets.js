// How a session's tabs and their cross-site frames look as CDP targets.

import { isShown, rootOf } from '../gate/cdp-scope.js';
import { tabsOf } from '../tabs/ownership.js';
import { popupJoined } from '../tabs/popups.js';

/** @import { Session } from '../sessions/store.js' */
/** @import { Frame } from '../tabs/frames.js' */
/** @import { Tab } from '../tabs/tab.js' */

export const CONTEXT_ID = 'default';
export const BROWSER_INFO = targetInfo('browser', 'browser', '');

/** @type {WeakMap<Tab, Tab>} */
const openers = new WeakMap();

popupJoined.on((opener, popup) => openers.set(popup, opener));

/**
 * @param {string} targetId
 * @param {string} type
 * @param {string} url
 */
function targetInfo(targetId, type, url) {
  return { targetId, type, title: url, url, attached: true, canAccessOpener: false, browserContextId: CONTEXT_ID };
}

/**
 * Clients count on a target having the id of its top frame.
 * @param {Frame} frame
 */
export function frameInfo(frame) {
  if (frame.parent) return { ...targetInfo(frame.id, 'iframe', frame.url), parentFrameId: frame.parent.id };
  const openerId = openers.get(frame.tab)?.mainFrameId;
  return { ...targetInfo(frame.id, 'page', frame.url || 'about:blank'), openerId };
}

/**
 * Chrome has one of these above each page, and Puppeteer attaches to nothing else.
 * @param {Frame} mainFrame
 */
export function tabInfo(mainFrame) {
  return targetInfo(`tab-${mainFrame.id}`, 'tab', mainFrame.url || 'about:blank');
}

/**
 * The top frame of each process that is shown.
 * @param {Tab} tab
 */
export function targetFrames(tab) {
  return [undefined, ...tab.childSessions.keys()].flatMap((sessionId) => rootOf(tab, sessionId) ?? []).filter(isShown);
}

/** @param {Frame} frame */
export async function titledInfo(frame) {
  const tab = frame.parent ? undefined : await chrome.tabs.get(frame.tab.chromeId).catch(() => undefined);
  return { ...frameInfo(frame), title: (!frame.unreachableUrl && tab?.title) || frame.url };
}

/** @param {Session} session */
export async function listTargets(session) {
  return { targetInfos: await Promise.all(tabsOf(session).flatMap(targetFrames).map(titledInfo)) };
}

export function browserVersion() {
  const { userAgent } = navigator;
  const product = /\S*Chrome\/\S+/.exec(userAgent)?.[0] ?? 'Chrome/0';
  return { protocolVersion: '1.3', product, revision: '', userAgent, jsVersion: '' };
}
