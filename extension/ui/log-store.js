// Where the log of what agents did is kept. It is for the user's eyes, and no op reads it.

import { objectStore, resultOf } from '../base/database.js';

/**
 * @typedef {object} Entry
 * @property {1} version
 * @property {number} time
 * @property {string} session
 * @property {string} op
 * @property {'click' | 'dblclick' | 'hover' | 'drag' | 'fill' | 'check' | 'uncheck' | 'select' | 'upload' | 'download'
 *   | 'key' | 'type' | 'open' | 'script' | 'dialog' | 'ask' | 'look' | 'other'} deed
 * @property {string} [site]
 * @property {string} [name] Of the control.
 * @property {string} [row]
 * @property {string[]} [writes] As in "POST /trash".
 * @property {string} [problem] An error's code.
 */

const MAX_ENTRIES = 10_000;

/** @param {IDBTransactionMode} mode */
const open = (mode) => objectStore('tabwire-log', 'entries', mode, { autoIncrement: true });

/** @param {Entry[]} entries */
export async function appendToLog(entries) {
  const store = await open('readwrite');
  const keys = await Promise.all(entries.map((entry) => resultOf(store.add(entry))));
  await resultOf(store.delete(IDBKeyRange.upperBound(Number(keys.at(-1)) - MAX_ENTRIES)));
}

/**
 * Newest first.
 * @param {number} count
 * @param {string} [session]
 * @returns {Promise<(Entry & {id: number})[]>}
 */
export async function readLog(count, session) {
  const request = (await open('readonly')).openCursor(null, 'prev');
  const entries = [];
  for (let at = await resultOf(request); at && entries.length < count; at = await resultOf(request)) {
    if (at.value.version === 1 && (!session || at.value.session === session)) entries.push({ ...at.value, id: at.key });
    at.continue();
  }
  return entries;
}

export async function clearLog() {
  await resultOf((await open('readwrite')).clear());
}
