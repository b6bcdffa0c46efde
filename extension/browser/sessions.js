// Sessions and their tabs. They live in `chrome.storage.session`, so they outlast the worker but not the browser.
// Chrome empties that storage when the extension is updated, so no other version ever reads them.

import { Emitter } from '../base/emitter.js';
import { Failure } from '../base/failure.js';
import { ended, loadRemains, saveRemains } from './lasting-sessions.js';

/** @import { Terms } from '../policy/sites.js' */

const MAX_SESSIONS = 64;
const ENDED_NOTE =
  "the session ended when the browser or the extension restarted: its tabs are the user's now, and its limits still hold";

/**
 * @typedef {object} TabRecord
 * @property {string} id As the agent knows it: t1, t2, …
 * @property {number} chromeId
 * @property {boolean} lent Whether it is the user's.
 * @property {string} [label]
 * @property {string} [lentSite] The site that was granted by lending it, and goes when the loan ends.
 * @property {boolean} [unpainted] Whether it has not been in front since Chrome discarded it.
 * @property {boolean} [isOffline] Whether it pretends to have no network.
 * @property {boolean} [isFrozen] Whether we froze its page, to stop an agent's script.
 * @property {string} [undoLimits] The event that gives its pages back what `--allowed-domains` took from them.
 * @property {boolean} [grouped] Whether the session's group shows it.
 * @property {number} [usersUntil] When the user last lent or resumed it. What it logged before is theirs.
 * @property {string} [documentId] Of the last page that the debugger saw in it.
 * @property {string[]} [hooks] Whether it has routes or extra headers.
 * @property {string[]} [secretHeaders] The names of its extra headers that are for approved sites only.
 * @property {{id: string, isPost: boolean}} [lastLoad] The latest request for a page, by its loader's id.
 * @property {Record<string, unknown>} [kept] What features keep with it.
 */

/**
 * Plain data. Call `saveSessions` after a change.
 * @typedef {object} Session
 * @property {string} name
 * @property {TabRecord[]} tabs
 * @property {string} [current] The id of the tab that commands go to.
 * @property {number} nextTab
 * @property {number} nextRef
 * @property {string[]} notes
 * @property {number} [groupId]
 * @property {boolean} [isUngrouped] Whether we dissolved its group while it rested.
 * @property {{value: string, field?: string, site?: string, isAgents?: boolean}[]} [secrets] What its secret fields have held, to be masked.
 * @property {{value: string, site: string}[]} [given] The secrets that the user gave for its fields.
 * @property {string} [endpointId] Names the socket of `get cdp-url`.
 * @property {boolean} [readOnly]
 * @property {string[]} [allowedDomains]
 * @property {Terms['levels']} [levels]
 * @property {Terms['grants']} [grants]
 * @property {boolean} [startedInPause] Whether the user had another session paused when it started, and still has one.
 * @property {Pause} [pause] Why the user has control.
 */

/**
 * All but the cause are for a handoff.
 * @typedef {object} Pause
 * @property {'button' | 'input' | 'handoff'} cause
 * @property {string} [reason]
 * @property {string} [untilUrl]
 * @property {string} [untilText]
 * @property {boolean} [scripted] Whether a script of the agent's may be running in the page.
 */

/** @type {Map<string, Session>} */
const sessions = new Map();
/** @type {Emitter<[]>} */
export const sessionsChanged = new Emitter();
/** @type {Emitter<[Session]>} */
export const sessionEnded = new Emitter();

/** @type {PromiseWithResolvers<void>} */
const restoring = Promise.withResolvers();
/** A listener that may have woken the worker awaits this first. */
export const restored = restoring.promise;

/** @param {Promise<unknown>} ready What else must have loaded before any session is used. */
export async function restoreSessions(ready) {
  const [stored] = await Promise.all([chrome.storage.session.get('sessions'), ready, loadRemains()]);
  for (const session of /** @type {Session[]} */ (stored.sessions ?? [])) sessions.set(session.name, session);
  for (const { name, pause } of ended.values()) {
    if (sessions.has(name)) ended.delete(name);
    // The user must see it, to resume it.
    else if (pause) openSession(name);
  }
  restoring.resolve();
}

let savePending = false;

export function saveSessions() {
  if (savePending) return;
  savePending = true;
  queueMicrotask(() => {
    savePending = false;
    chrome.storage.session.set({ sessions: allSessions() });
    saveRemains(allSessions());
    sessionsChanged.emit();
  });
}

export function allSessions() {
  return [...sessions.values()];
}

/** @param {string} name */
export function findSession(name) {
  return ended.has(name) ? openSession(name) : sessions.get(name);
}

/** @param {string} name */
export function openSession(name) {
  let session = sessions.get(name);
  if (!session) {
    if (sessions.size >= MAX_SESSIONS) {
      throw new Failure('too_large', `The browser already has ${MAX_SESSIONS} sessions.`, 'Close some of them.');
    }
    const remains = ended.get(name);
    ended.delete(name);
    session = { ...remains, name, tabs: [], nextTab: 1, nextRef: 1, notes: remains ? [ENDED_NOTE] : [] };
    sessions.set(name, session);
    saveSessions();
  }
  return session;
}

/** @param {Session} session */
export function forgetSession(session) {
  sessions.delete(session.name);
  sessionEnded.emit(session);
  saveSessions();
}

/**
 * Takes `count` ref numbers that the session will never give out again.
 * @param {Session} session
 * @param {number} count
 * @returns {number} The first of them.
 */
export function reserveRefs(session, count) {
  const first = session.nextRef;
  session.nextRef += count;
  if (count > 0) saveSessions();
  return first;
}
