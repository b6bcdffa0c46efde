// What a feature may do with its session's tabs as wholes.

import { Failure, ignore } from '../base/failure.js';
import { attach } from '../browser/attach.js';
import { ended } from '../browser/lasting-sessions.js';
import { closeTab, createTab, endSession, ownedTab, tabsOf } from '../browser/ownership.js';
import { gather, tell } from '../browser/page-events.js';
import { allSessions, saveSessions } from '../browser/sessions.js';
import { originOf } from '../policy/hosts.js';
import { handleOf, rawOf } from './handles.js';
import { isHolding } from './held-requests.js';
import { isNarrowed } from './limits.js';
import { isPaused } from './pause.js';
import { shownPage } from './popups.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Call } from './calls.js' */
/** @import { TabHandle } from './handles.js' */

/** @param {Session | undefined} session */
export function handlesOf(session) {
  return session ? tabsOf(session).map(handleOf) : [];
}

/**
 * Opens a blank tab in the background.
 * @param {Parameters<typeof createTab>} values
 */
export async function createHandle(...values) {
  return handleOf(await createTab(...values));
}

/** @param {TabHandle} tab */
export function attachHandle(tab) {
  return attach(rawOf(tab));
}

/** @param {TabHandle} tab */
export function closeHandle(tab) {
  return closeTab(rawOf(tab));
}

/**
 * @param {TabHandle} tab
 * @param {Parameters<typeof tell>[1]} event
 */
export function tellOf(tab, event) {
  tell(rawOf(tab), event);
}

/** @param {TabHandle} tab */
export function gatherOf(tab) {
  return gather(rawOf(tab));
}

/**
 * Whether the tab's navigation waits for the user's answer.
 * @param {TabHandle} tab
 */
export function awaitsUser(tab) {
  return isHolding(rawOf(tab));
}

/**
 * @param {TabHandle} tab
 * @param {boolean} isOffline Whether it pretends to have no network.
 */
export function noteOffline(tab, isOffline) {
  rawOf(tab).record.isOffline = isOffline;
}

/**
 * What the tab shows, with no need for the debugger. Of a closed page that is only the origin.
 * @param {TabHandle} handle
 */
export async function describeTab(handle) {
  const tab = rawOf(handle);
  const { title = '', url = '' } = await chrome.tabs.get(tab.chromeId).catch(() => ({ title: '', url: '' }));
  // A tab that has no page yet is named after the address that it is loading.
  const page = url ? shownPage(tab, title, url) : undefined;
  return {
    label: tab.record.label,
    isOpen: !!page,
    ...(page ?? { title: url && '(not allowed)', url: originOf(url) }),
  };
}

/**
 * Whether a tab outside the session has a frame in one of this tab's processes.
 * @param {TabHandle} handle
 */
export async function sharesProcess(handle) {
  const { chromeId, session } = rawOf(handle);
  const processesOf = async (tabId = -1) =>
    (await chrome.webNavigation.getAllFrames({ tabId }))?.map(({ processId }) => processId) ?? [];
  const others = (await chrome.tabs.query({})).filter(({ id }) => ownedTab(id)?.session !== session);
  const [own, ...theirs] = await Promise.all([chromeId, ...others.map(({ id }) => id)].map(processesOf));
  return theirs.flat().some((id) => own.includes(id));
}

/**
 * Fires events in every frame, with no debugger, so that our stand-ins there undo themselves. Nothing comes back.
 * @param {TabHandle} tab
 * @param {string[]} types
 */
export function signalFrames(tab, types) {
  const func = (/** @type {string[]} */ all) => {
    for (const type of all) dispatchEvent(new Event(type));
  };
  const target = { tabId: rawOf(tab).chromeId, allFrames: true };
  chrome.scripting.executeScript({ target, func, args: [types], injectImmediately: true }).catch(ignore);
}

/**
 * Ends the call's session, or all that the user does not control.
 * @param {Call} call
 * @param {boolean} all
 */
export async function closeSessions(call, all) {
  if (all && isNarrowed(call.session)) throw new Failure('out_of_scope', 'A narrowed session can close only itself.');
  const named = all ? allSessions() : [call.session].filter(Boolean);
  const sessions = named.filter((session) => !isPaused(session));
  const tabs = sessions.flatMap((session) => session.tabs);
  if (all) ended.clear();
  saveSessions();
  await Promise.all(sessions.map(endSession));
  const lent = tabs.filter((tab) => tab.lent).length;
  return { closed: tabs.length - lent, lent, paused: named.length - sessions.length };
}
