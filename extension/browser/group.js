// The tab group that shows the user what a session has. It is only a display, and may fail or dissolve.

import { ignore } from '../base/failure.js';
import { saveSessions } from './sessions.js';

/** @import { Session } from './sessions.js' */

const COLORS = /** @type {const} */ (['blue', 'green', 'purple', 'cyan', 'orange', 'pink', 'yellow', 'red']);

/** @type {WeakMap<Session, Promise<void>>} */
const lastChange = new WeakMap();
/** @type {WeakSet<Session>} */
const paused = new WeakSet();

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
 * One change or check at a time, so that two new tabs do not make two groups and our changes do not pass for the user's.
 * @param {Session} session
 * @param {() => Promise<unknown>} step
 */
export function inTurn(session, step) {
  const change = (lastChange.get(session) ?? Promise.resolve()).then(step).then(ignore, ignore);
  lastChange.set(session, change);
  return change;
}

/**
 * Both halves of a split view are always in one group, so there the group says nothing of whose a tab is.
 * @param {chrome.tabs.Tab} chromeTab
 */
export function isSplit({ splitViewId = -1 }) {
  return splitViewId !== -1;
}

/**
 * A tab that is pinned, split, in a group of the user's or in another window stays where it is.
 * @param {Session} session
 * @param {number} chromeId
 */
export function showInGroup(session, chromeId) {
  return inTurn(session, async () => {
    const [group, now] = await Promise.all([groupOf(session), chrome.tabs.get(chromeId)]);
    const { windowId, pinned, groupId } = now;
    const record = session.tabs.find((each) => each.chromeId === chromeId);
    const isInUsersGroup = record?.lent && groupId !== -1 && groupId !== group?.id;
    if (!record || pinned || isSplit(now) || isInUsersGroup || (group && group.windowId !== windowId)) return;
    if (!group) for (const each of session.tabs) each.grouped = false;
    if (groupId !== group?.id) {
      const where = group ? { groupId: group.id } : { createProperties: { windowId } };
      session.groupId = await chrome.tabs.group({ tabIds: chromeId, ...where });
    }
    record.grouped = true;
    saveSessions();
    if (group || session.groupId === undefined) return;
    await chrome.tabGroups.update(session.groupId, { title: titleOf(session), color: colorOf(session) });
  });
}

/**
 * Takes a tab that is not the session's out of its group, and out of no other.
 * @param {Session} session
 * @param {number} chromeId
 */
export function hideFromGroup(session, chromeId) {
  return inTurn(session, async () => {
    const { groupId } = await chrome.tabs.get(chromeId);
    const isOwned = session.tabs.some((each) => each.chromeId === chromeId);
    if (groupId === session.groupId && !isOwned) await chrome.tabs.ungroup(chromeId);
  });
}

/**
 * @param {Session} session
 * @param {boolean} isPaused
 */
export function showPause(session, isPaused) {
  paused[isPaused ? 'add' : 'delete'](session);
  return inTurn(session, async () => {
    const group = await groupOf(session);
    if (group) await chrome.tabGroups.update(group.id, { title: titleOf(session) });
  });
}

/**
 * Ungroups the session's tabs until its next command. They stay its own.
 * @param {Session} session
 */
export function dissolveGroup(session) {
  return inTurn(session, async () => {
    const [first, ...others] = session.tabs.filter(({ grouped }) => grouped).map(({ chromeId }) => chromeId);
    if (first === undefined) return;
    for (const record of session.tabs) record.grouped = false;
    Object.assign(session, { groupId: undefined, isUngrouped: true });
    saveSessions();
    await chrome.tabs.ungroup([first, ...others]);
  });
}

/** @param {string} title */
export function isOurTitle(title) {
  return /^tabwire(: | paused: )[^\s]+$/.test(title);
}

/** @param {Session} session */
function titleOf(session) {
  return `${paused.has(session) ? 'tabwire paused' : 'tabwire'}: ${session.name}`;
}
