// The user's lasting choices. They are in IndexedDB, because content scripts may write to `chrome.storage.local`.

import { objectStore, resultOf } from '../base/database.js';
import { Emitter } from '../base/emitter.js';
import { newerFormat } from '../base/failure.js';
import { choicesOfVersion1 } from '../policy/sites.js';
import { isLaunchedProfile } from './launched.js';

/** @import { Choices } from '../policy/sites.js' */

const VERSION = 2;
const STORE = 'settings';

/**
 * After `idleSeconds` the debugger leaves a session's tabs. `pauseAll` is how the user paused every session, present
 * and future.
 * @typedef {Choices & {version: number, idleSeconds: number, pauseAll?: 'button' | 'bar', secrets: Secret[],
 *   language?: 'en' | 'zh_CN'}} Settings
 */
/** @typedef {{name: string, command: string, sites: string[]}} Secret Where a value comes from, and never the value. */

/** @type {Settings} */
export const settings = {
  version: VERSION,
  anySite: false,
  levels: {},
  secrets: [],
  always: { scripts: [], credentials: [], clipboard: [] },
  blocked: [],
  idleSeconds: 60,
};

/** Whether this is a profile of `tabwire launch`. */
export let launched = false;

/** @type {Emitter<[]>} */
export const settingsChanged = new Emitter();

/** @param {IDBTransactionMode} mode */
const openStore = (mode) => objectStore('tabwire', STORE, mode, { durability: 'strict' });

async function load() {
  const stored = await resultOf((await openStore('readonly')).get(STORE));
  // Under the defaults every site asks, so settings that cannot be read widen nothing.
  if (stored?.version === 1) Object.assign(settings, stored, choicesOfVersion1(stored), { version: VERSION });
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
