// Which tab is whose. Nothing else makes a `Tab`, so a tab that is not here is out of every agent's reach.

import { Failure, ignore } from '../base/failure.js';
import { detach, forgetAttachment } from './attach.js';
import { publishCdp, tabJoined, tabLeaving } from './events.js';
import { hideFromGroup, showInGroup, windowFor } from './group.js';
import { keepBrowserOpen } from './last-tab.js';
import { allSessions, forgetSession, restored, saveSessions } from './sessions.js';
import { Tab } from './tab.js';

/** @import { Session, TabRecord } from './sessions.js' */

export const MAX_TABS_PER_SESSION = 50;

/** @type {WeakMap<TabRecord, Tab>} */
const live = new WeakMap();
/**
 * How many tabs Chrome is still opening for each session.
 * @type {WeakMap<Session, number>}
 */
const opening = new WeakMap();

/** @param {Session} session */
export function tabsOf(session) {
  return session.tabs.map((record) => {
    const tab = live.get(record) ?? new Tab(session, record);
    live.set(record, tab);
    return tab;
  });
}

/** @param {number | undefined} chromeId */
export function ownedTab(chromeId) {
  for (const session of allSessions()) {
    const index = session.tabs.findIndex((record) => record.chromeId === chromeId);
    if (index >= 0) return tabsOf(session)[index];
  }
}

/**
 * @param {Session | undefined} session
 * @param {string} [name] An id or a label; by default the current tab.
 */
export function chooseTab(session, name) {
  const tabs = session ? tabsOf(session) : [];
  const wanted = name ?? session?.current;
  const tab = tabs.find(({ record }) => wanted && (record.id === wanted || record.label === wanted));
  if (tab) return tab;
  const message = name ? `This session has no tab ${JSON.stringify(name)}.` : 'This session has no current tab.';
  const ids = tabs.map(({ id }) => id).join(', ');
  throw new Failure('no_tab', message, ids ? `It has ${ids}: choose with \`tab ID\`.` : 'Start with `open URL`.');
}

/**
 * Gives the session a tab, and shows that in its group.
 * @param {Session} session
 * @param {number} chromeId
 * @param {{lent?: boolean, label?: string, current?: boolean}} options
 */
export function adoptTab(session, chromeId, { lent = false, label, current = true }) {
  session.tabs.push({ id: `t${session.nextTab++}`, chromeId, lent, label });
  const tab = tabsOf(session)[session.tabs.length - 1];
  if (current) session.current = tab.id;
  saveSessions();
  tabJoined.emit(tab);
  // It may have closed before it was anybody's.
  chrome.tabs.get(chromeId).catch(() => tab.released || disown(tab, 'was closed'));
  return { tab, grouped: showInGroup(session, chromeId) };
}

/** @param {Session} session */
export function isFull(session) {
  return session.tabs.length + (opening.get(session) ?? 0) >= MAX_TABS_PER_SESSION;
}

/**
 * Opens a blank tab in the background.
 * @param {Session} session
 * @param {{label?: string, current?: boolean}} options
 */
export async function createTab(session, options = {}) {
  if (isFull(session)) {
    throw new Failure('too_large', `This session already has ${MAX_TABS_PER_SESSION} tabs.`, 'Close some of them.');
  }
  const count = (/** @type {number} */ more) => opening.set(session, (opening.get(session) ?? 0) + more);
  count(1);
  const chromeId = await openBlank(session).finally(() => count(-1));
  const { tab, grouped } = adoptTab(session, chromeId, options);
  await grouped;
  return tab;
}

/** @param {Session} session */
async function openBlank(session) {
  const url = 'about:blank';
  const windowId = await windowFor(session);
  const created =
    windowId === undefined
      ? (await chrome.windows.create({ url, focused: false }))?.tabs?.[0]
      : await chrome.tabs.create({ url, windowId, active: false });
  return /** @type {number} */ (created?.id);
}

/**
 * Takes a tab from its session at once. The tab stays open.
 * @param {Tab} tab
 * @param {string} reason Completes "Tab t1 …", for the calls that run on it.
 */
export async function releaseTab(tab, reason) {
  if (tab.released) return;
  disown(tab, reason);
  await Promise.all([detach(tab), hideFromGroup(tab.session, tab.chromeId)]);
}

/**
 * @param {Tab} tab
 * @param {string} reason
 */
function disown(tab, reason) {
  const { session } = tab;
  tab.released = true;
  session.tabs.splice(session.tabs.indexOf(tab.record), 1);
  // The next command must not land in another tab unasked.
  if (session.current === tab.id) session.current = undefined;
  saveSessions();
  tab.interrupted.emit(new Failure('no_tab', `Tab ${tab.id} ${reason}.`, 'See what is left with `tab list`.'));
  tabLeaving.emit(tab);
}

/**
 * It is also the id of the tab's main frame, and is known before the frames are.
 * @param {Tab} tab
 */
export async function targetIdOf({ chromeId }) {
  return (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === chromeId)?.id ?? '';
}

/**
 * Closes a tab that the session opened, or gives back one that the user lent.
 * @param {Tab} tab
 */
export async function closeTab(tab) {
  if (tab.record.lent || tab.released) return releaseTab(tab, 'went back to the user');
  disown(tab, 'was closed');
  const { chromeId } = tab;
  // A group that closes with its tabs stays behind as a saved chip.
  await hideFromGroup(tab.session, chromeId);
  // Unlike `tabs.remove`, this skips `beforeunload`, whose dialog would take the user's focus.
  const targetId = await targetIdOf(tab);
  if (!tab.attachment) await chrome.debugger.attach({ tabId: chromeId }, '1.3').catch(ignore);
  const { promise: gone, resolve } = Promise.withResolvers();
  /** @param {number} removed */
  const onRemoved = (removed) => removed === chromeId && resolve(undefined);
  chrome.tabs.onRemoved.addListener(onRemoved);
  await keepBrowserOpen(chromeId, gone);
  tab.send('Target.closeTarget', { targetId }).catch(() => chrome.tabs.remove(chromeId).catch(resolve));
  await gone;
  chrome.tabs.onRemoved.removeListener(onRemoved);
  forgetAttachment(tab, 'by_us');
}

/** @param {Session} session */
export async function endSession(session) {
  const closing = tabsOf(session).map(closeTab);
  forgetSession(session);
  await Promise.all(closing);
}

export function followTabs() {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    const tab = ownedTab(tabId);
    if (tab?.attachment) publishCdp(tab, method, params, sessionId);
  });

  chrome.debugger.onDetach.addListener(async ({ tabId }, reason) => {
    await restored;
    const tab = ownedTab(tabId);
    if (!tab) return;
    forgetAttachment(tab, reason);
    tab.interrupted.emit(new Failure('detached', `Chrome detached from tab ${tab.id}.`, 'Try again.'));
  });

  chrome.tabs.onRemoved.addListener(async (chromeId) => {
    await restored;
    const tab = ownedTab(chromeId);
    if (!tab) return;
    disown(tab, 'was closed');
    tab.note('this tab was closed');
  });

  chrome.tabs.onReplaced.addListener(async (added, removed) => {
    await restored;
    const tab = ownedTab(removed);
    if (!tab) return;
    forgetAttachment(tab, 'target_closed');
    tab.record.chromeId = added;
    saveSessions();
  });
}
