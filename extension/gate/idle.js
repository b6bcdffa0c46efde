// The debugger leaves the tabs of a session that has gone quiet, so that Chrome's bar goes away.

import { Emitter } from '../base/emitter.js';
import { tabJoined, targetAttached } from '../browser/events.js';
import { restGroup } from '../browser/group-cleanup.js';
import { tabsOf } from '../browser/ownership.js';
import { allSessions, findSession, forgetSession, restored } from '../browser/sessions.js';
import { admittedCalls, callEnded } from './calls.js';
import { putToRest } from './freezing.js';
import { handleOf } from './handles.js';
import { isHolding } from './held-requests.js';
import { isNarrowed } from './limits.js';
import { leaveToRules } from './network-rules.js';
import { settings, settingsChanged } from './settings.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Tab } from '../browser/tab.js' */
/** @import { TabHandle } from './handles.js' */

/** Agents seldom close their sessions, and the number of sessions is limited. */
const FORGET_EMPTY_MS = 60 * 60_000;

/**
 * A listener keeps the debugger on an idle tab by returning true, as a recording must.
 * @type {Emitter<[TabHandle]>}
 */
export const needsDebugger = new Emitter();

/** @type {WeakMap<Session, ReturnType<typeof setTimeout>>} */
const timers = new WeakMap();

/**
 * Where it is not, the end of a call starts the wait anew.
 * @param {Session} session
 */
function isIdle(session) {
  return findSession(session.name) === session && ![...admittedCalls].some((call) => call.session === session);
}

/**
 * @param {Session} session
 * @param {number} ms
 * @param {(session: Session) => void} step
 */
function schedule(session, ms, step) {
  const run = () => {
    if (isIdle(session)) step(session);
  };
  clearTimeout(timers.get(session));
  timers.set(session, setTimeout(run, ms));
}

/** @param {Session} session */
function restartIdleWait(session) {
  schedule(session, settings.idleSeconds * 1000, rest);
}

/** @param {Session} session */
async function rest(session) {
  const tabs = tabsOf(session);
  // A dialog that is open when the debugger returns cannot be answered, and only the debugger holds workers to domains.
  const isNeeded = (/** @type {Tab} */ tab) =>
    tab.dialog || session.allowedDomains || isHolding(tab) || needsDebugger.emit(handleOf(tab)).some(Boolean);
  const kept = tabs.filter((tab) => tab.attachment && isNeeded(tab));
  const leaving = tabs.filter((tab) => !kept.includes(tab));
  await Promise.all(leaving.map(leaveToRules));
  if (!isIdle(session)) return;
  for (const tab of leaving) putToRest(tab);
  if (kept.length > 0) restartIdleWait(session);
  else schedule(session, FORGET_EMPTY_MS, forgetIfEmpty);
}

/** @param {Session} session */
function forgetIfEmpty(session) {
  if (session.tabs.length === 0 && !session.pause && !isNarrowed(session)) forgetSession(session);
  else schedule(session, FORGET_EMPTY_MS, forgetIfEmpty);
}

const restartAll = () => allSessions().forEach(restartIdleWait);

export function detachWhenIdle() {
  targetAttached.on((tab, sessionId) => sessionId || restartIdleWait(tab.session));

  settingsChanged.on(restartAll);

  // Attachments outlive the worker that made them.
  restored.then(restartAll);

  callEnded.on(({ session }) => {
    if (!session) return;
    restartIdleWait(session);
    if (isIdle(session)) restGroup(session);
  });
  tabJoined.on(({ session }) => isIdle(session) && restGroup(session));
}
