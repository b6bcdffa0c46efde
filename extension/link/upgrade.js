// After an upgrade the extension reloads itself, once that interrupts nobody.

import { tabsOf } from '../browser/ownership.js';
import { allSessions, restored } from '../browser/sessions.js';
import { callEnded } from '../gate/calls.js';
import { BUILD } from './build.js';
import { clientLeft, hasRunningCalls } from './dispatch.js';

/** An agent's next command often follows at once, and must not meet the reload. */
const AFTER_CLIENT_MS = 1000;
/** Agents seldom close their sessions, so one that is quiet for this long counts as done. */
const QUIET_MS = 15 * 60_000;

let lastWork = Date.now();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

export function watchForUpgrade() {
  callEnded.on((call) => {
    if (call.session) lastWork = Date.now();
  });
  clientLeft.on(lookForUpgradeSoon);
  chrome.alarms.onAlarm.addListener(lookForUpgradeSoon);
  // Chrome may start the worker from the scripts that it kept from before the upgrade.
  lookForUpgradeSoon();
}

function lookForUpgradeSoon() {
  clearTimeout(timer);
  // A folder that is being removed or rewritten is looked at again later.
  timer = setTimeout(() => reloadIfUpgraded().catch(() => {}), AFTER_CLIENT_MS);
}

function isAnyoneAtWork() {
  const isQuiet = Date.now() - lastWork > QUIET_MS;
  return (
    hasRunningCalls() ||
    allSessions().some((session) => tabsOf(session).some((tab) => !isQuiet || session.pause || tab.attachment))
  );
}

async function reloadIfUpgraded() {
  await restored;
  if (isAnyoneAtWork()) return;
  const installed = await (await fetch(chrome.runtime.getURL('link/build.js'), { cache: 'no-store' })).text();
  if (installed.includes(`'${BUILD}'`)) return;
  // Chrome switches off an extension that reloads over and over, so each upgrade gets one try.
  const upgrade = `${BUILD} ${installed}`;
  if ((await chrome.storage.local.get('triedUpgrade')).triedUpgrade === upgrade || isAnyoneAtWork()) return;
  chrome.storage.local.set({ triedUpgrade: upgrade });
  chrome.runtime.reload();
}
