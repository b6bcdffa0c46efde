// What is left of a session once the extension has reloaded or the browser has restarted: its pause and its limits.

/** @typedef {{name: string, pause?: any, startedInPause?: boolean, readOnly?: boolean, allowedDomains?: string[]}} Remains */

const KEY = 'lastingSessions';
const VERSION = 1;
const MAX_KEPT = 200;

/**
 * Sessions that have ended so, and whose agents have not come back yet. The oldest is first.
 * @type {Map<string, Remains>}
 */
export const ended = new Map();
let saved = '';
let isFromNewerVersion = false;

export async function loadRemains() {
  const stored = /** @type {{version: number, sessions: Remains[]} | undefined} */ (
    (await chrome.storage.local.get(KEY))[KEY]
  );
  isFromNewerVersion = !!stored && stored.version !== VERSION;
  if (!isFromNewerVersion) for (const remains of stored?.sessions ?? []) ended.set(remains.name, remains);
}

/** @param {Remains[]} live */
export function saveRemains(live) {
  const sessions = [...ended.values(), ...live]
    .slice(-MAX_KEPT)
    .map(({ name, pause, startedInPause, readOnly, allowedDomains }) => ({
      name,
      pause,
      startedInPause,
      readOnly,
      allowedDomains,
    }));
  const text = JSON.stringify(sessions);
  if (text === saved || isFromNewerVersion) return;
  saved = text;
  chrome.storage.local.set({ [KEY]: { version: VERSION, sessions } });
}
