// Keeps Chrome's network rules in step with the sessions. They stop the requests that the debugger cannot hold: those
// of a tab that it has left, and a popup's first, which leaves before anybody knows the popup's id.

import { Failure, ignore } from '../base/failure.js';
import { documentArrived, tabDetached, tabJoined, tabLeaving } from '../browser/events.js';
import { ownedTab, tabsOf } from '../browser/ownership.js';
import { arriving } from '../browser/popups.js';
import { allSessions, restored } from '../browser/sessions.js';
import { isCredentialHeader } from '../policy/credentials.js';
import { covers, hostOf } from '../policy/hosts.js';
import {
  blankPageRules,
  domainRules,
  headerRules,
  siteRules,
  typedAddressRule,
  workerRules,
} from '../policy/network-rules.js';
import { markOn } from './documents.js';
import { addressOf, isFrameOpen } from './frames.js';
import { accessChanged, isUrlOpen, usersChoices } from './grants.js';
import { rawOf } from './handles.js';
import { isPaused, pauseChanged } from './pause.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Frame, Tab } from '../browser/tab.js' */
/** @import { Condition, NetworkRule } from '../policy/network-rules.js' */
/** @import { Call } from './calls.js' */
/** @import { TabHandle } from './handles.js' */

/** A page can open a popup for five seconds after its last input. */
const ACTIVATION_MS = 6000;
/** By then Chrome has said which tab opened a new one. */
const NEW_TAB_MS = 1000;
/** A page that closes still sends its beacons. */
const CLOSING_MS = 5000;

/** @type {WeakSet<Tab>} Those whose navigations the debugger holds, so that the user can be asked first. */
const debugged = new WeakSet();
/** @type {WeakSet<Tab>} Those of them from which Chrome has lifted the rules. */
const lifted = new WeakSet();
/** @type {Set<number>} Tabs with a navigation under way that began without the debugger, which never sees its redirects. */
const unheld = new Set();
/** @type {Map<Session, {calls: number, timer?: ReturnType<typeof setTimeout>}>} */
const acting = new Map();
/** @type {Set<number>} */
const newTabs = new Set();
/** @type {Set<number>} */
const recentTabs = new Set();
/** @type {Set<NetworkRule[]>} */
const lingering = new Set();
/** @type {chrome.tabs.Tab[]} */
let chromeTabs = [];
let haveTabsChanged = true;

/** @param {chrome.tabs.Tab[]} tabs */
const hostsOf = (tabs) => [...new Set(tabs.flatMap(({ url = '' }) => hostOf(url) ?? []))];

/**
 * @param {Session} session
 * @param {number[]} ids Of its tabs.
 * @param {Condition[]} [popups] Those that Chrome has yet to name.
 */
function narrowingRules({ allowedDomains }, ids, popups = []) {
  if (!allowedDomains) return [];
  const { own = [], others = [] } = Object.groupBy(chromeTabs, ({ id = -1 }) => (ids.includes(id) ? 'own' : 'others'));
  const shared = hostsOf(others);
  const workerHosts = hostsOf(own).filter((host) => !shared.some((other) => covers(`*.${host}`, other)));
  // A shared or service worker is in no tab.
  const workers = workerHosts.length > 0 ? [{ tabIds: [-1], initiatorDomains: workerHosts }] : [];
  return domainRules(allowedDomains, ids, [...workers, ...popups]);
}

/**
 * The sites that the session's tabs show, as the initiators of its requests.
 * @param {Session} session
 * @param {Frame[]} frames Its open ones.
 */
function initiatorsOf(session, frames) {
  const shown = chromeTabs.filter(({ id, url = '' }) => ownedTab(id)?.session === session && isUrlOpen(session, url));
  const own = [...new Set([...hostsOf(shown), ...frames.flatMap((frame) => hostOf(addressOf(frame)) ?? [])])];
  // While the session is still, what comes from a site that the user has in front is theirs.
  const users = acting.has(session) ? [] : hostsOf(chromeTabs.filter(({ id, active }) => active && !ownedTab(id)));
  const excludedInitiatorDomains = users.filter((host) => own.some((each) => covers(`*.${each}`, host)));
  return own.length > 0 ? { initiatorDomains: own, excludedInitiatorDomains } : undefined;
}

/** @param {Tab} tab */
function isOfNoSite(tab) {
  const { mainFrame, chromeId } = tab;
  if (isPaused(tab.session) && markOn(tab, 'scripted') === undefined) return false;
  return !hostOf(mainFrame ? addressOf(mainFrame) : (chromeTabs.find(({ id }) => id === chromeId)?.url ?? ''));
}

/** @param {Session} session */
function arrivingIn(session) {
  return [...arriving].flatMap(([id, opener]) => (opener.session === session && !ownedTab(id) ? id : []));
}

/**
 * The tabs that the debugger does not guard.
 * @param {Session} session
 * @param {Condition | undefined} initiators
 * @returns {Condition[]}
 */
function unattachedTabs(session, initiators) {
  const ids = tabsOf(session).flatMap((tab) => (debugged.has(tab) ? [] : tab.chromeId));
  const front = ids.filter((id) => chromeTabs.some((tab) => tab.id === id && tab.active));
  const behind = [...ids.filter((id) => !front.includes(id)), ...arrivingIn(session)];
  // What the user types into the address bar has no initiator.
  const senders = [
    { tabIds: behind },
    { tabIds: initiators ? front : [], initiatorDomains: initiators?.initiatorDomains },
  ];
  return senders.filter(({ tabIds }) => tabIds.length > 0);
}

/** Any tab that Chrome has yet to name. */
function unknownTabs() {
  const known = chromeTabs.flatMap(({ id = -1 }) => (newTabs.has(id) ? [] : id));
  const owned = allSessions().flatMap(({ tabs }) => tabs.map(({ chromeId }) => chromeId));
  return { excludedTabIds: [...new Set([-1, ...known, ...owned])] };
}

/** @param {Session} session */
function rulesFor(session) {
  const tabs = tabsOf(session);
  if (tabs.length === 0) return [];
  const ids = tabs.map(({ chromeId }) => chromeId);
  const blank = blankPageRules(
    usersChoices(),
    session,
    tabs.filter(isOfNoSite).map(({ chromeId }) => chromeId),
  );
  if (isPaused(session)) return [...blank, ...narrowingRules(session, ids)];
  const frames = tabs.flatMap((tab) => [...tab.frames.values()]).filter(isFrameOpen);
  const initiators = initiatorsOf(session, frames);
  // No rule can name a page whose origin is opaque.
  const isNameless =
    acting.has(session) && frames.some(({ pageWorld }) => pageWorld && !hostOf(pageWorld.description.origin));
  const named = initiators ? [{ ...unknownTabs(), ...initiators }] : [];
  const popups = isNameless ? [unknownTabs()] : named;
  return [
    ...siteRules(usersChoices(), session, [...unattachedTabs(session, initiators), ...popups]),
    ...blank,
    ...(initiators ? workerRules(usersChoices(), initiators) : []),
    ...tabs.flatMap(({ chromeId, record }) =>
      headerRules(usersChoices(), session, chromeId, record.secretHeaders ?? []),
    ),
    ...narrowingRules(session, [...ids, ...arrivingIn(session)], acting.has(session) ? named : []),
  ];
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
    if (allSessions().some(({ tabs }) => tabs.length > 0)) rules.push(typedAddressRule(location.host));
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
  if (tab.attachment && !debugged.has(tab) && !unheld.has(tab.chromeId)) {
    debugged.add(tab);
    isOutdated = true;
  }
  await rulesInPlace();
  if (debugged.has(tab)) lifted.add(tab);
}

/**
 * Resolves once the rules guard the tab, so that the debugger may leave it.
 * @param {Tab} tab
 */
export async function leaveToRules(tab) {
  lifted.delete(tab);
  if (debugged.delete(tab)) isOutdated = true;
  await rulesInPlace();
}

/**
 * Ends the watch on a tab's navigation, so that the debugger may take the next.
 * @param {number} chromeId
 * @returns {boolean} Whether the rules were guarding it.
 */
export function endNavigation(chromeId) {
  const tab = ownedTab(chromeId);
  const wasUnheld = unheld.delete(chromeId);
  if (wasUnheld) tab?.attachment?.then(() => leaveToDebugger(tab)).catch(ignore);
  return wasUnheld || !tab || !lifted.has(tab);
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
 * @template T
 * @param {NetworkRule} rule
 * @param {() => Promise<T>} work
 */
export async function withRule(rule, work) {
  const rules = [rule];
  lingering.add(rules);
  try {
    isOutdated = true;
    await rulesInPlace();
    return await work();
  } finally {
    lingering.delete(rules);
    updateRules();
  }
}

/**
 * Resolves once those of a tab's extra headers that sign in go to approved sites only.
 * @param {TabHandle} handle
 * @param {string[]} names
 */
export async function guardHeaders(handle, names) {
  rawOf(handle).record.secretHeaders = names.filter(isCredentialHeader);
  isOutdated = true;
  await rulesInPlace();
}

/**
 * Lifts the rules from a new tab that is no session's popup.
 * @param {number} chromeId
 */
export function countAsUsers(chromeId) {
  if (newTabs.delete(chromeId)) noteTabChange();
}

/**
 * Whether the rules for popups may have stopped this tab's request. It says so only once for each tab.
 * @param {number} chromeId
 */
export function wasTakenForPopup(chromeId) {
  return recentTabs.delete(chromeId) && !!inChrome?.ids.length;
}

function noteTabChange() {
  haveTabsChanged = true;
  updateRules();
}

export function keepNetworkRules() {
  for (const changed of [accessChanged, pauseChanged, documentArrived]) changed.on(updateRules);
  tabJoined.on(noteTabChange);
  tabDetached.on((tab) => leaveToRules(tab).catch(console.error));
  chrome.webNavigation.onBeforeNavigate.addListener(({ tabId, frameId, url }) => {
    const tab = ownedTab(tabId);
    if (frameId === 0 && hostOf(url) && !(tab && lifted.has(tab))) unheld.add(tabId);
  });
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
    if (frameId !== 0) return;
    endNavigation(tabId);
    // Chrome names a popup's opener before its first page comes.
    if (hostOf(url)) countAsUsers(tabId);
  });
  chrome.tabs.onRemoved.addListener((tabId) => void unheld.delete(tabId));
  tabLeaving.on((tab) => {
    const rules = tab.record.lent ? [] : narrowingRules(tab.session, [tab.chromeId]);
    lingering.add(rules);
    setTimeout(() => lingering.delete(rules) && updateRules(), CLOSING_MS);
    updateRules();
  });
  chrome.tabs.onCreated.addListener(({ id = -1 }) => {
    newTabs.add(id);
    recentTabs.add(id);
    setTimeout(countAsUsers, NEW_TAB_MS, id);
    setTimeout(() => recentTabs.delete(id), 5 * NEW_TAB_MS);
  });
  chrome.tabs.onActivated.addListener(noteTabChange);
  chrome.tabs.onReplaced.addListener(noteTabChange);
  chrome.tabs.onUpdated.addListener((_, { url }) => url && noteTabChange());
  updateRules();
}
