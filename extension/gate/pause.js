// Whether the user has taken control. `stop.js` carries a pause out.

import { Emitter } from '../base/emitter.js';
import { Failure } from '../base/failure.js';
import { allSessions, saveSessions } from '../browser/sessions.js';
import { saveSettings, settings } from './settings.js';

/** @import { Pause, Session } from '../browser/sessions.js' */

/**
 * A session was paused or resumed; ask `isPaused` which.
 * @type {Emitter<[Session]>}
 */
export const pauseChanged = new Emitter();

/**
 * Whether the session may neither see nor touch its tabs now.
 * @param {Session | undefined} session
 */
export function isPaused(session) {
  return Boolean(settings.pauseAll || session?.pause);
}

export function isAnyPausedByUser() {
  return allSessions().some(({ pause }) => pause && pause.cause !== 'handoff');
}

/**
 * Whether a pause stops this call. A `handoff` lives through its own.
 * @param {{op: string, session: Session}} call
 */
export function isStopped({ op, session }) {
  const awaitsDone = op === 'handoff' && session?.pause?.cause === 'handoff' && !settings.pauseAll;
  return isPaused(session) && !awaitsDone;
}

/** @param {Session | undefined} session One that is paused. */
export function pauseFailure(session) {
  const wait = "Stop and tell them; only they can resume, in tabwire's popup.";
  if (settings.pauseAll) {
    const how = settings.pauseAll === 'bar' ? "pressed Cancel on Chrome's debugging bar" : 'paused all agents';
    return new Failure('user_in_control', `The user ${how}.`, wait);
  }
  if (session?.pause?.cause === 'handoff') {
    return new Failure('user_in_control', 'The user has not pressed Done yet.', 'Run `handoff` again to wait for it.');
  }
  const how = session?.pause?.cause === 'input' ? 'clicked or typed in a tab of this session' : 'paused this session';
  return new Failure('user_in_control', `The user ${how}.`, wait);
}

/**
 * @param {Session} session
 * @param {Pause | undefined} pause None resumes it, which only the user may do.
 */
export function setPause(session, pause) {
  session.pause = pause;
  saveSessions();
  pauseChanged.emit(session);
}

/** @param {typeof settings.pauseAll} how None resumes the sessions that have no pause of their own. */
export function setPauseAll(how) {
  settings.pauseAll = how;
  for (const session of allSessions()) pauseChanged.emit(session);
  return saveSettings();
}
