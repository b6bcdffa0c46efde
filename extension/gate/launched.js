/** @type {Promise<boolean> | undefined} */
let answer;

/**
 * Whether `tabwire launch` made this profile. Such a profile holds none of the user's sign-ins, so every site is
 * allowed in it. It runs its own copy of the extension, and only that copy contains `launched.json`.
 * @returns {Promise<boolean>}
 */
export function isLaunchedProfile() {
  answer ??= fetch(chrome.runtime.getURL('launched.json'))
    .then((response) => response.json())
    .then((marker) => marker.format === 1)
    .catch(() => false);
  return answer;
}
