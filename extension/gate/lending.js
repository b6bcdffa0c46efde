// The user lends a tab, or takes one back. Dragging it into or out of a session's group does the same.

import { Failure, ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { tabLeaving } from '../browser/events.js';
import { hideFromGroup, inTurn, isSplit } from '../browser/group.js';
import { note } from '../browser/notes.js';
import { adoptTab, ownedTab, releaseTab } from '../browser/ownership.js';
import { allSessions, restored, saveSessions } from '../browser/sessions.js';
import { entryOf } from '../policy/sites.js';
import { auditUser } from './audit.js';
import { levelAt, refusalOf, setSessionLevel } from './grants.js';
import { questions } from './questions.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Tab } from '../browser/tab.js' */
/** @import { Level } from '../policy/levels.js' */

const DRAG_POLL_MS = 100;

/**
 * @param {Session} session
 * @param {chrome.tabs.Tab} chromeTab
 * @param {Level} [level] By default, the one that its site has already, or else "Act, ask first".
 */
export function lendTab(session, { id, url = '' }, level) {
  const site = entryOf(url);
  if (!site || id === undefined) throw new Failure('out_of_scope', 'Only a web page can be lent.');
  const refusal = refusalOf(session, url);
  if (refusal) throw refusal;
  const owner = ownedTab(id)?.session;
  if (owner) throw new Failure('out_of_scope', `${owner.name} already has that tab.`);
  const requests = [...questions].filter((each) => each.session === session && each.wish.kind === 'tab');
  // A command that is meant for the current tab must not land in this one.
  const { tab } = adoptTab(session, id, { lent: true, current: requests.length > 0 || !session.current });
  const wasGranted =
    Object.hasOwn(session.levels ?? {}, site) && !session.tabs.some(({ lentSite }) => lentSite === site);
  if (!wasGranted) tab.record.lentSite = site;
  setSessionLevel(session, site, level ?? levelAt(session, url) ?? 'ask');
  auditUser('lend', { session: session.name, tab: tab.id, site });
  if (requests.length === 0) note(session, `the user lent ${tab.id}, on ${site}`);
  for (const request of requests) request.close('settled');
}

/** @param {Tab} tab */
export function takeBack(tab) {
  if (tab.released) return;
  const { session } = tab;
  auditUser('take back', { session: session.name, tab: tab.id });
  note(session, `the user took ${tab.id} back`);
  return releaseTab(tab, 'was taken back by the user');
}

/**
 * Tells a tab that left its group from a group that dissolved.
 * @param {Tab} tab
 */
async function checkMembership(tab) {
  const { session, record } = tab;
  const now = await chrome.tabs.get(tab.chromeId).catch(ignore);
  if (!now || tab.released || !record.grouped || now.groupId === session.groupId) return;
  if (isSplit(now)) {
    record.grouped = false;
    return saveSessions();
  }
  const groupLives = await chrome.tabGroups.get(session.groupId ?? -1).catch(ignore);
  // A tab that closes leaves its group first.
  if (!(await chrome.tabs.get(tab.chromeId).catch(ignore))) return;
  if (groupLives || now.groupId !== -1) return void takeBack(tab);
  const members = session.tabs.filter(({ grouped }) => grouped);
  for (const member of members) member.grouped = false;
  session.groupId = undefined;
  saveSessions();
  // Dragging a group's only tab moves the group along, so ungrouping is the way to take such a tab back.
  if (members.length === 1 && record.lent) takeBack(tab);
}

/**
 * A tab that is dragged past a group is in it for a moment. Chrome tells of a drag only by refusing every edit.
 * @param {number} groupId
 */
async function dragEnded(groupId) {
  const isDragging = () => chrome.tabGroups.update(groupId, {}).then(ignore, (error) => /dragging/.test(error.message));
  while (await isDragging()) await sleep(DRAG_POLL_MS);
}

export function lendByDragging() {
  // However a loan ends, the site that came with it goes too.
  tabLeaving.on(({ session, record: { lentSite } }) => {
    if (!lentSite || session.tabs.some((other) => other.lentSite === lentSite)) return;
    setSessionLevel(session, lentSite, undefined);
  });

  chrome.tabs.onUpdated.addListener(async (chromeId, change, chromeTab) => {
    if (change.groupId === undefined && change.splitViewId === undefined && change.status !== 'complete') return;
    await restored;
    const tab = ownedTab(chromeId);
    if (tab && change.groupId !== undefined) await inTurn(tab.session, () => checkMembership(tab));
    const session = allSessions().find(({ groupId }) => groupId === chromeTab.groupId);
    if (!session || ownedTab(chromeId) || tab?.session === session) return;
    // Chrome puts a tab that was opened from a grouped one into the group, before it has a page. Nobody lent that.
    if (change.groupId !== undefined && !chromeTab.url) return;
    try {
      await dragEnded(chromeTab.groupId);
      const dropped = await chrome.tabs.get(chromeId);
      const isDropped = change.groupId !== undefined && dropped.groupId === session.groupId;
      if (isDropped && !isSplit(dropped)) return lendTab(session, dropped);
    } catch {
      // The tab's leaving the group again tells the user that it was not lent.
    }
    hideFromGroup(session, chromeId);
  });
}
