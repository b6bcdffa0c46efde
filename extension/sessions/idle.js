// The debugger leaves the tabs of a session that has gone quiet, so that Chrome's bar goes away.

import { Emitter } from '../emitter.js';
import { admittedCalls } from '../gate/calls.js';
import { isHolding } from '../gate/held.js';
import { isNarrowed } from '../gate/limits.js';
import { settings, settingsChanged } from '../gate/settings.js';
import { detach } from '../tabs/attach.js';
import { targetAttached } from '../tabs/events.js';
import { tabsOf } from '../tabs/ownership.js';
import { allSessions, findSession, forgetSession, restored } from './store.js';

/** @import { Tab } from '../tabs/tab.js' */
/** @import { Session } from './store.js' */

/** Agents seldom close their sessions, and the number of sessions is limited. */
const FORGET_EMPTY_MS = 60 * 60_000;

/**
 * A listener keeps the debugger on an idle tab by returning true, as a recording must.
 * @type {Emitter<[Tab]>}
 */
export const needsDebugger = new Emitter();

/** @type {WeakMap<Session, ReturnType<typeof setTimeout>>} */
const timers = new WeakMap();

/**
 * @param {Session} session
 * @param {number} ms
 * @param {(session: Session) => void} step
 */
function schedule(session, ms, step) {
  const run = () => {
    // The end of a call starts the wait anew.
    const isBusy = admittedCalls().some(({ call }) => call.session === session);
    if (!isBusy && findSession(session.name) === session) step(session);
  };
  clearTimeout(timers.get(session));
  timers.set(session, setTimeout(run, ms));
}

/** @param {Session} session */
export function restartIdleWait(session) {
  schedule(session, settings.idleSeconds * 1000, rest);
}

/** @param {Session} session */
function rest(session) {
  const tabs = tabsOf(session);
  // A dialog that is open when the debugger returns cannot be answered.
  const kept = tabs.filter(
    (tab) => tab.attachment && (tab.dialog || isHolding(tab) || needsDebugger.emit(tab).some(Boolean)),
  );
  for (const tab of tabs) if (!kept.includes(tab)) detach(tab);
  if (kept.length > 0) restartIdleWait(session);
  else schedule(session, FORGET_EMPTY_MS, forgetIfEmpty);
}

/** @param {Session} session */
function forgetIfEmpty(session) {
  if (session.tabs.length === 0 && !session.pause && !isNarrowed(session)) forgetSession(session);
  else schedule(session, FORGET_EMPTY_MS, forgetIfEmpty);
}

const restartAll = () => allSessions().forEach(restartIdleWait);

targetAttached.on((tab, sessionId) => sessionId || restartIdleWait(tab.session));
settingsChanged.on(restartAll);
// Attachments outlive the worker that made them.
restored.then(restartAll);
