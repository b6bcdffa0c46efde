// What the shims have counted in the page's own world.

/**
 * @typedef {object} Counts
 * @property {number} sheets Edits of style sheets.
 * @property {number} elements Changes to custom elements and slots.
 * @property {boolean} editsRules Whether the page may edit a rule in place.
 * @property {boolean} isUncounted Whether it may do so with no count.
 * @property {boolean} isAttached Whether the debugger is still there.
 */

/**
 * Empty where the shims do not run.
 * @param {'styles' | 'listeners'} shim
 */
export function askShim(shim) {
  let answer = '';
  const take = (/** @type {Event} */ event) => (answer = String(/** @type {CustomEvent} */ (event).detail));
  addEventListener('tabwire-answer', take);
  dispatchEvent(new Event(`tabwire-${shim}`));
  removeEventListener('tabwire-answer', take);
  return answer;
}

/** @returns {Counts | undefined} */
export function unobservedChanges() {
  const answer = askShim('styles');
  const [sheets, elements, held, isUncounted, isAttached] = answer.split(' ').map(Number);
  if (!answer) return undefined;
  return { sheets, elements, editsRules: held + isUncounted > 0, isUncounted: !!isUncounted, isAttached: !!isAttached };
}
