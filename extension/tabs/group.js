// The tab group that shows the user what a session has. It is only a display, and may fail or dissolve.

import { ignore } from '../failure.js';
import { saveSessions } from '../sessions/store.js';

/** @import { Session } from '../sessions/store.js' */

const COLORS = /** @type {const} */ (['blue', 'green', 'purple', 'cyan', 'orange', 'pink', 'yellow', 'red']);

/** @type {WeakMap<Session, Promise<void>>} */
const lastChange = new WeakMap();

/** @param {Session} session */
export function colorOf(session) {
  return COLORS[[...session.name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLORS.length];
}

/** @param {Session} session */
async function groupOf(session) {
  return session.groupId === undefined ? undefined : chrome.tabGroups?.get(session.groupId).catch(() => undefined);
}

/**
 * The window for the session's next tab, if there is one.
 * @param {Session} session
 */
export async function windowFor(session) {
  const group = await groupOf(session);
  if (group) return group.windowId;
  const windows = (await chrome.windows.getAll({ windowTypes: ['normal'] })).filter((each) => !each.incognito);
  return (windows.find((each) => each.focused) ?? windows[0])?.id;
}

/**
 * One change at a time, so that two new tabs do not make two groups.
 * @param {Session} session
 * @param {number} chromeId
 */
export function showInGroup(session, chromeId) {
  const join = async () => {
    if (await groupOf(session)) return void (await chrome.tabs.group({ tabIds: chromeId, groupId: session.groupId }));
    const { windowId } = await chrome.tabs.get(chromeId);
    session.groupId = await chrome.tabs.group({ tabIds: chromeId, createProperties: { windowId } });
    saveSessions();
    await chrome.tabGroups.update(session.groupId, { title: `tabwire: ${session.name}`, color: colorOf(session) });
  };
  const change = (lastChange.get(session) ?? Promise.resolve()).then(join).catch(ignore);
  lastChange.set(session, change);
  return change;
}
