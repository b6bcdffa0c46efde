// What happened in a session since its last reply. The next reply carries it.

import { clip } from '../base/text.js';
import { saveSessions } from './sessions.js';

/** @import { Session } from './sessions.js' */

const MAX_NOTES = 8;
const OVERFLOW = 'more happened than is told here';

/**
 * @param {Session} session
 * @param {string} text
 */
export function note(session, text) {
  const line = session.notes.length < MAX_NOTES ? clip(text, 240) : OVERFLOW;
  if (session.notes.includes(line)) return;
  session.notes.push(line);
  saveSessions();
}

/** @param {Session} session */
export function takeNotes(session) {
  if (session.notes.length > 0) saveSessions();
  return session.notes.splice(0);
}
