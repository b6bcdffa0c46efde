// Whether the user has taken control.

import { Emitter } from '../emitter.js';

/** @import { Session } from '../sessions/store.js' */

/**
 * A session was paused or resumed; ask `isPaused` which.
 * @type {Emitter<[Session]>}
 */
export const pauseChanged = new Emitter();

/**
 * Whether the session may neither see nor touch its tabs now.
 * @param {Session} session
 */
export function isPaused(session) {
  return session.pause !== undefined;
}
