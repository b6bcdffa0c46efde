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
