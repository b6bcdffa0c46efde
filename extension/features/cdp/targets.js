// How a session's tabs and their cross-site frames look as CDP targets.

import { describeTab, popupJoined, tabsOf, targetFrames } from '../../gate/index.js';

/** @import { Frame, Session, Tab } from '../../gate/index.js' */

export const CONTEXT_ID = 'default';
export const BROWSER_INFO = targetInfo('browser', 'browser', '');

/** @type {WeakMap<Tab, Tab>} */
const openers = new WeakMap();

/**
 * @param {string} targetId
 * @param {string} type
 * @param {string} url
 */
export function targetInfo(targetId, type, url) {
  return { targetId, type, title: url, url, attached: true, canAccessOpener: false, browserContextId: CONTEXT_ID };
}

/**
 * CDP's target filter: the first entry that fits decides.
 * @param {unknown} filter
 * @param {string} type
 */
export function passes(filter, type) {
  if (!Array.isArray(filter)) return type !== 'browser' && type !== 'tab';
  const entry = filter.find((each) => !each?.type || each.type === type);
  return !!entry && !entry.exclude;
}

/**
 * Clients wait for a popup's first page while it has no address.
 * @param {Frame} mainFrame
 */
function pageUrl({ tab, url }) {
  return tab.awaitsFirstPage ? '' : url || 'about:blank';
}

/**
 * Clients count on a target having the id of its top frame.
 * @param {Frame} frame
 */
export function frameInfo(frame) {
  if (frame.parent) return { ...targetInfo(frame.id, 'iframe', frame.url), parentFrameId: frame.parent.id };
  const openerId = openers.get(frame.tab)?.mainFrameId;
  return { ...targetInfo(frame.id, 'page', pageUrl(frame)), openerId };
}

/**
 * Chrome has one of these above each page, and Puppeteer attaches to nothing else.
 * @param {Frame} mainFrame
 */
export function tabInfo(mainFrame) {
  return targetInfo(`tab-${mainFrame.id}`, 'tab', pageUrl(mainFrame));
}

/** @param {{targetId: string, type: string, url: string, parentFrameId?: string}} worker */
export function workerInfo({ targetId, type, url, parentFrameId }) {
  return { ...targetInfo(targetId, type, url), parentFrameId };
}

/** @param {Frame} frame */
export async function titledInfo(frame) {
  const tab = frame.parent ? undefined : await describeTab(frame.tab);
  return { ...frameInfo(frame), title: (!frame.failed && tab?.title) || frame.url };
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

export function rememberOpeners() {
  popupJoined.on((opener, popup) => openers.set(popup, opener));
}
