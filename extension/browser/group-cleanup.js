// Chrome saves every group that is open when it quits, as a chip on the bookmarks bar that no extension can remove. So a
// group dissolves as its window starts to close, or after a long rest. One that Chrome brings back is dissolved then.

import { ignore } from '../base/failure.js';
import { dissolveGroup, isOurTitle, showInGroup } from './group.js';
import { ownedTab } from './ownership.js';
import { allSessions, restored, sessionEnded } from './sessions.js';

/** @import { Session } from './sessions.js' */

const QUIET_MS = 1000;
/** When the system shuts down, Chrome tells nobody. */
const LONG_REST_MS = 10 * 60_000;
/** If the tab is still there by then, the user was only leaving its page. */
const REGROUP_MS = 3000;

/** @type {WeakMap<Session, {timer?: ReturnType<typeof setTimeout>, watcher?: number}>} */
const resting = new WeakMap();

/**
 * Runs as a content script. `beforeunload` is the only word of a quit that comes while the tabs can still be moved.
 * @param {boolean} isOn
 */
function watchForQuit(isOn) {
  const world = /** @type {{tabwireQuit?: AbortController}} */ (globalThis);
  if (Object.hasOwn(world, 'tabwireQuit')) world.tabwireQuit?.abort();
  if (!isOn) return;
  world.tabwireQuit = new AbortController();
  const { signal } = world.tabwireQuit;
  let navigatedAt = 0;
  window.navigation?.addEventListener('navigate', () => (navigatedAt = Date.now()), { signal });
  const tell = (/** @type {Event} */ { isTrusted }) => {
    if (!isTrusted || !chrome.runtime?.id || Date.now() - navigatedAt < 100) return;
    chrome.runtime.sendMessage({ mayQuit: true }).catch(() => {});
    // The window closes as soon as this returns, and no answer can arrive before.
    for (const until = Date.now() + 200; Date.now() < until; );
  };
  addEventListener('beforeunload', tell, { signal });
}

/**
 * @param {number} tabId
 * @param {boolean} isOn
 */
function watch(tabId, isOn) {
  return chrome.scripting
    .executeScript({ target: { tabId }, injectImmediately: true, func: watchForQuit, args: [isOn] })
    .then(() => true, ignore);
}

/** @param {Session} session */
function regroup(session) {
  if (!session.isUngrouped) return;
  session.isUngrouped = false;
  for (const { chromeId } of session.tabs) showInGroup(session, chromeId);
}

/**
 * No command of the session is running.
 * @param {Session} session
 */
export function restGroup(session) {
  const rest = resting.get(session) ?? {};
  resting.set(session, rest);
  clearTimeout(rest.timer);
  rest.timer = setTimeout(async () => {
    rest.timer = setTimeout(() => session.pause || dissolveGroup(session), LONG_REST_MS);
    for (const { chromeId } of session.tabs.filter(({ grouped }) => grouped)) {
      rest.watcher = chromeId;
      if ((await watch(chromeId, true)) || resting.get(session) !== rest) return;
    }
  }, QUIET_MS);
}

/**
 * A command of the session starts. Its navigations must not pass for a quit.
 * @param {Session} session
 */
export function wakeGroup(session) {
  const { timer, watcher } = resting.get(session) ?? {};
  resting.delete(session);
  clearTimeout(timer);
  if (watcher !== undefined) watch(watcher, false);
  regroup(session);
}

/** @param {chrome.tabGroups.TabGroup} group */
async function dissolveIfDead({ id, title = '' }) {
  await restored;
  if (!isOurTitle(title) || allSessions().some(({ groupId }) => groupId === id)) return;
  const [first, ...others] = (await chrome.tabs.query({ groupId: id })).map((tab) => tab.id ?? -1);
  if (first !== undefined) await chrome.tabs.ungroup([first, ...others]).catch(ignore);
}

export function cleanUpGroups() {
  chrome.tabGroups?.query({}).then((groups) => groups.forEach(dissolveIfDead));
  chrome.tabGroups?.onUpdated.addListener(dissolveIfDead);
  chrome.tabGroups?.onCreated.addListener(dissolveIfDead);
  restored.then(() => allSessions().forEach(restGroup));
  sessionEnded.on(wakeGroup);
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    const session = frameId === 0 && ownedTab(tabId)?.session;
    if (session && resting.has(session)) restGroup(session);
  });
  chrome.runtime.onMessage.addListener(({ mayQuit }, sender) => {
    const session = mayQuit && ownedTab(sender.tab?.id)?.session;
    if (!session || !resting.has(session)) return;
    dissolveGroup(session);
    setTimeout(() => {
      regroup(session);
      if (resting.has(session)) restGroup(session);
    }, REGROUP_MS);
  });
}
