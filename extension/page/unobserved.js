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
 * Nothing where the shims do not run. The page can forge the answer.
 * @param {'styles' | 'listeners' | 'work' | 'hooks'} shim
 * @param {...unknown} values
 * @returns {unknown}
 */
export function askShim(shim, ...values) {
  let answer;
  const take = (/** @type {Event} */ event) => (answer = JSON.parse(/** @type {CustomEvent} */ (event).detail));
  addEventListener('tabwire-answer', take);
  dispatchEvent(new CustomEvent(`tabwire-${shim}`, { detail: JSON.stringify(values) }));
  removeEventListener('tabwire-answer', take);
  return answer ?? undefined;
}

export function unobservedChanges() {
  return /** @type {Counts | undefined} */ (askShim('styles'));
}
