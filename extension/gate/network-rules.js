// Keeps Chrome's network rules in step with the sessions. They stop the requests that the debugger cannot hold: those
// of a tab that it has left, and a popup's first, which leaves before anybody knows the popup's id.

import { Failure } from '../base/failure.js';
import { documentArrived, tabDetached, tabJoined, tabLeaving } from '../browser/events.js';
import { ownedTab, tabsOf } from '../browser/ownership.js';
import { arriving } from '../browser/popups.js';
import { allSessions, restored } from '../browser/sessions.js';
import { covers, hostOf } from '../policy/hosts.js';
import { domainRules, siteRules } from '../policy/network-rules.js';
import { addressOf, isFrameOpen } from './frames.js';
import { accessChanged, isUrlOpen, usersChoices } from './grants.js';
import { isPaused, pauseChanged } from './pause.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Tab } from '../browser/tab.js' */
/** @import { Condition, NetworkRule } from '../policy/network-rules.js' */
/** @import { Call } from './calls.js' */

/** A page can open a popup for five seconds after its last input. */
const ACTIVATION_MS = 6000;
/** By then Chrome has said which tab opened a new one. */
const NEW_TAB_MS = 1000;
/** A page that closes still sends its beacons. */
const CLOSING_MS = 5000;

/** @type {WeakSet<Tab>} Those whose navigations the debugger holds, so that the user can be asked first. */
const debugged = new WeakSet();
/** @type {Map<Session, {calls: number, timer?: ReturnType<typeof setTimeout>}>} */
const acting = new Map();
/** @type {Set<number>} */
const newTabs = new Set();
/** @type {Set<NetworkRule[]>} */
const lingering = new Set();
/** @type {chrome.tabs.Tab[]} */
let chromeTabs = [];
let haveTabsChanged = true;

/** @param {chrome.tabs.Tab[]} tabs */
const hostsOf = (tabs) => [...new Set(tabs.flatMap(({ url = '' }) => hostOf(url) ?? []))];

/**
 * @param {Session} session
 * @param {Tab[]} tabs
 */
function narrowingRules({ allowedDomains }, tabs) {
  if (!allowedDomains) return [];
  const ids = tabs.map(({ chromeId }) => chromeId);
  const { own = [], others = [] } = Object.groupBy(chromeTabs, ({ id = -1 }) => (ids.includes(id) ? 'own' : 'others'));
  const shared = hostsOf(others);
  const workerHosts = hostsOf(own).filter((host) => !shared.some((other) => covers(`*.${host}`, other)));
  return domainRules(allowedDomains, ids, workerHosts);
}

/**
 * Whoever may send a request for a page on the session's behalf, out of the debugger's sight.
 * @param {Session} session
 * @param {Tab[]} tabs
 * @returns {Condition[]}
 */
function sendersOf(session, tabs) {
  const frames = tabs.flatMap((tab) => [...tab.frames.values()]).filter(isFrameOpen);
  const shown = chromeTabs.filter(({ id, url = '' }) => ownedTab(id)?.session === session && isUrlOpen(session, url));
  const initiatorDomains = [
    ...new Set([...hostsOf(shown), ...frames.flatMap((frame) => hostOf(addressOf(frame)) ?? [])]),
  ];
  const inFront = chromeTabs.filter(({ active }) => active);
  const unattached = tabs.filter((tab) => !debugged.has(tab)).map(({ chromeId }) => chromeId);
  const { front = [], behind = [] } = Object.groupBy(unattached, (id) =>
    inFront.some((tab) => tab.id === id) ? 'front' : 'behind',
  );
  for (const [id, opener] of arriving) if (opener.session === session && !ownedTab(id)) behind.push(id);
  const known = chromeTabs.flatMap(({ id = -1 }) => (newTabs.has(id) ? [] : id));
  const owned = allSessions().flatMap((each) => each.tabs.map(({ chromeId }) => chromeId));
  const popups = { excludedTabIds: [...new Set([-1, ...known, ...owned])] };
  const isActing = acting.has(session);
  // While the session is still, a popup of a site that the user has in front is theirs.
  const excludedInitiatorDomains = isActing
    ? []
    : hostsOf(inFront.filter(({ id }) => !ownedTab(id))).filter((host) =>
        initiatorDomains.some((own) => covers(`*.${own}`, host)),
      );
  // No rule can name a page whose origin is opaque.
  const isNameless = isActing && frames.some(({ pageWorld }) => pageWorld && !hostOf(pageWorld.description.origin));
  const hasSites = initiatorDomains.length > 0;
  return [
    behind.length > 0 && { tabIds: behind },
    // What the user types into the address bar has no initiator.
    front.length > 0 && hasSites && { tabIds: front, initiatorDomains },
    isNameless ? popups : hasSites && { ...popups, initiatorDomains, excludedInitiatorDomains },
  ].filter((sender) => sender !== false);
}

/** @param {Session} session */
function rulesFor(session) {
  const tabs = tabsOf(session);
  if (tabs.length === 0) return [];
  const site = isPaused(session) ? [] : siteRules(usersChoices(), session, sendersOf(session, tabs));
  return [...site, ...narrowingRules(session, tabs)];
}

/** @type {{text: string, ids: number[]} | undefined} */
let inChrome;
/** @type {Promise<void> | undefined} */
let underWay;
let isOutdated = true;

async function replaceRules() {
  await restored;
  while (isOutdated) {
    isOutdated = false;
    if (haveTabsChanged && allSessions().some(({ tabs }) => tabs.length > 0)) {
      haveTabsChanged = false;
      chromeTabs = await chrome.tabs.query({});
    }
    const rules = [...allSessions().flatMap(rulesFor), ...[...lingering].flat()];
    const text = JSON.stringify(rules);
    if (text === inChrome?.text) continue;
    const removeRuleIds = inChrome?.ids ?? (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
    const addRules = rules.map((rule, index) => ({ ...rule, id: index + 1 }));
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
    inChrome = { text, ids: addRules.map(({ id }) => id) };
  }
}

/**
 * Where Chrome refuses the rules, commands fail rather than run without them.
 * @returns {Promise<void> | undefined} Nothing where Chrome has them already.
 */
export function rulesInPlace() {
  if (!isOutdated && !underWay) return undefined;
  underWay ??= replaceRules().then(
    () => {
      underWay = undefined;
      return rulesInPlace();
    },
    (error) => {
      [underWay, isOutdated] = [undefined, true];
      throw new Failure('browser_error', `Chrome cannot hold this session to its sites: ${error.message}`);
    },
  );
  return underWay;
}

export function updateRules() {
  isOutdated = true;
  rulesInPlace()?.catch(console.error);
}

/**
 * Resolves once the rules leave the tab's navigations to the debugger, which must be holding them.
 * @param {Tab} tab
 */
export async function leaveToDebugger(tab) {
  if (tab.attachment && !debugged.has(tab)) {
    debugged.add(tab);
    isOutdated = true;
  }
  await rulesInPlace();
}

/**
 * Resolves once the rules guard the tab, so that the debugger may leave it.
 * @param {Tab} tab
 */
export async function leaveToRules(tab) {
  if (debugged.delete(tab)) isOutdated = true;
  await rulesInPlace();
}

/** @param {Tab} tab */
export function isLeftToDebugger(tab) {
  return debugged.has(tab);
}

/**
 * From now until a while after the call, any popup of the session's sites may be the session's.
 * @param {Call} call
 */
export function expectPopups(call) {
  const { session } = call;
  const state = acting.get(session) ?? { calls: 0 };
  isOutdated ||= !acting.has(session);
  acting.set(session, state);
  clearTimeout(state.timer);
  state.calls += 1;
  call.defer(() => {
    if (--state.calls === 0) state.timer = setTimeout(() => acting.delete(session) && updateRules(), ACTIVATION_MS);
  });
}

/**
 * Lifts the rules from a new tab that is no session's popup.
 * @param {number} chromeId
 * @returns {boolean} Whether they may have held it.
 */
export function countAsUsers(chromeId) {
  const wasNew = newTabs.delete(chromeId);
  if (wasNew) noteTabChange();
  return wasNew && !!inChrome?.ids.length;
}

function noteTabChange() {
  haveTabsChanged = true;
  updateRules();
}

export function keepNetworkRules() {
  for (const changed of [accessChanged, pauseChanged, documentArrived]) changed.on(updateRules);
  tabJoined.on(noteTabChange);
  tabDetached.on((tab) => debugged.delete(tab) && updateRules());
  tabLeaving.on((tab) => {
    const rules = tab.record.lent ? [] : narrowingRules(tab.session, [tab]);
    lingering.add(rules);
    setTimeout(() => lingering.delete(rules) && updateRules(), CLOSING_MS);
    updateRules();
  });
  chrome.tabs.onCreated.addListener(({ id = -1 }) => {
    newTabs.add(id);
    setTimeout(countAsUsers, NEW_TAB_MS, id);
  });
  chrome.tabs.onActivated.addListener(noteTabChange);
  chrome.tabs.onReplaced.addListener(noteTabChange);
  chrome.tabs.onUpdated.addListener((_, { url }) => url && noteTabChange());
  updateRules();
}
