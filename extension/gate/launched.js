import { Failure } from '../base/failure.js';

/** @typedef {{format: 1, id: string, name: string}} Marker */

/** @type {Promise<Marker | undefined> | undefined} */
let marker;

/**
 * What `tabwire launch` calls this profile, if it made it. Such a profile runs its own copy of the extension, and
 * only that copy contains `launched.json`.
 */
export function launchedProfile() {
  marker ??= fetch(chrome.runtime.getURL('launched.json'))
    .then((response) => response.json())
    .then((found) => (found.format === 1 ? found : undefined))
    .catch(() => undefined);
  return marker;
}

/** A launched profile starts with none of the user's sign-ins, so every site is allowed in it. */
export async function isLaunchedProfile() {
  return (await launchedProfile()) !== undefined;
}

/**
 * Fails at once where a question could never be answered: `launch --headless` has no popup and no user.
 * @param {string} wish Completes "for the user to …".
 */
export async function requireUser(wish) {
  if (!navigator.userAgent.includes('Headless') || !(await isLaunchedProfile())) return;
  const hint = 'Run `tabwire launch --stop`, then `tabwire launch` without --headless.';
  throw new Failure('approval_required', `A headless browser has no window in which the user could ${wish}.`, hint);
}
