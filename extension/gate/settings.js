// The user's lasting choices. They are in IndexedDB, because content scripts may write to `chrome.storage.local`.

import { Emitter } from '../base/emitter.js';
import { newerFormat } from '../base/failure.js';
import { isLaunchedProfile } from './launched.js';

/** @import { Choices } from '../policy/sites.js' */

const VERSION = 1;
const STORE = 'settings';

/**
 * After `idleSeconds` the debugger leaves a session's tabs. `pauseAll` is how the user paused every session, present
 * and future.
 * @typedef {Choices & {version: number, idleSeconds: number, pauseAll?: 'button' | 'bar'}} Settings
 */

/** @type {Settings} */
export const settings = {
  version: VERSION,
  anySite: false,
  always: { site: [], credentials: [], clipboard: [] },
  blocked: [],
  idleSeconds: 60,
};

/** Whether this is a profile of `tabwire launch`. */
export let launched = false;

/** @type {Emitter<[]>} */
export const settingsChanged = new Emitter();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
async function openStore(mode) {
  const opening = indexedDB.open('tabwire');
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  const store = database.transaction(STORE, mode, { durability: 'strict' }).objectStore(STORE);
  database.close();
  return store;
}

async function load() {
  const stored = await resultOf((await openStore('readonly')).get(STORE));
  // Under the defaults every site asks, so settings that cannot be read widen nothing.
  if (stored?.version === VERSION) Object.assign(settings, stored);
}

export async function loadSettings() {
  [launched] = await Promise.all([isLaunchedProfile(), load().catch(console.error)]);
}

/** Call this after a change. It holds at once, and is on disk when the promise resolves. */
export async function saveSettings() {
  settingsChanged.emit();
  const store = await openStore('readwrite');
  if ((await resultOf(store.get(STORE)))?.version > VERSION) throw newerFormat('settings');
  store.put(settings, STORE);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
}
