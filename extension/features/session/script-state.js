// The `state` of a session's scripts. It has a storage key of its own, since sessions are saved far more often.

import { Failure, ignore } from '../../base/failure.js';
import { findSession, sessionEnded } from '../../gate/index.js';

/** @import { Call, Session } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

const VERSION = 1;
const MAX_BYTES = 1 << 20;
/** The rest of the storage's quota stays free for the sessions themselves. */
const MAX_SHARE_OF_QUOTA = 0.5;

/** @param {{name: string}} session */
const keyOf = ({ name }) => `script-state:${name}`;

/**
 * @param {string} key
 * @returns {Promise<Record<string, string>>} Each value as JSON.
 */
async function load(key) {
  const stored = /** @type {{version: number, entries: [string, string][]} | undefined} */ (
    (await chrome.storage.session.get(key))[key]
  );
  return Object.fromEntries(stored?.version === VERSION ? stored.entries : []);
}

/**
 * @param {Session} session
 * @param {[string, string | null][]} changes
 */
async function save(session, changes) {
  const key = keyOf(session);
  const merged = new Map([...Object.entries(await load(key)), ...changes]);
  const entries = [...merged].filter(([, json]) => json !== null);
  const bytes = new Blob(/** @type {string[]} */ (entries.flat())).size;
  const { session: storage } = chrome.storage;
  const others = (await storage.getBytesInUse(null)) - (await storage.getBytesInUse(key));
  if (bytes > MAX_BYTES || others + bytes > storage.QUOTA_BYTES * MAX_SHARE_OF_QUOTA) {
    const cause = bytes > MAX_BYTES ? 'it is over the limit of 1 MiB' : "the browser's sessions hold too much of it";
    throw new Failure('too_large', `state was not saved: ${cause}.`, 'It is as it was before this run.');
  }
  if (findSession(session.name) === session) await storage.set({ [key]: { version: VERSION, entries } });
}

/** Saves take turns, so that each merges into the last. */
let lastSave = Promise.resolve();

/** @param {Call} call */
export async function loadScriptState({ session }) {
  return { values: await load(keyOf(session)) };
}

/**
 * @param {Call} call
 * @param {Ops['saveScriptState']['params']} params
 */
export function saveScriptState({ session }, { changes }) {
  // The script closed its session.
  if (!session) return;
  const saving = lastSave.then(() => save(session, changes));
  lastSave = saving.catch(ignore);
  return saving;
}

export function forgetEndedScriptStates() {
  sessionEnded.on((session) => chrome.storage.session.remove(keyOf(session)));
}
