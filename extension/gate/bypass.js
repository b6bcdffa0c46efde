// Whether a target's requests go past service workers. Chrome has one switch for that, which several want on at times.

/** @import { Tab } from '../browser/tab.js' */

/** @type {WeakMap<Tab, Map<string | undefined, Set<unknown>>>} */
const reasons = new WeakMap();

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
function reasonsOf(tab, sessionId) {
  const bySession = reasons.get(tab) ?? new Map();
  reasons.set(tab, bySession.set(sessionId, bySession.get(sessionId) ?? new Set()));
  return /** @type {Set<unknown>} */ (bySession.get(sessionId));
}

/**
 * What to send in place of a feature's or a client's `Network.setBypassServiceWorker`.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 * @param {{bypass?: boolean}} wish
 * @param {unknown} reason
 */
export function bypassWith(tab, sessionId, { bypass }, reason = 'asked') {
  const all = reasonsOf(tab, sessionId);
  all[bypass ? 'add' : 'delete'](reason);
  return { bypass: all.size > 0 };
}

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 * @param {unknown} reason
 * @param {boolean} bypass
 */
export async function setBypass(tab, sessionId, reason, bypass) {
  if (bypass || reasonsOf(tab, sessionId).has(reason))
    await tab.send('Network.setBypassServiceWorker', bypassWith(tab, sessionId, { bypass }, reason), sessionId);
}

/** @param {Tab} tab */
export function forgetBypass(tab) {
  reasons.delete(tab);
}
