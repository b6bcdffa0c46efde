// What `shim-styles.js` has counted in the page's own world.

/**
 * @typedef {object} Counts
 * @property {number} sheets Edits of style sheets.
 * @property {number} elements Changes to custom elements and slots.
 * @property {boolean} holdsRules Whether the page can edit a rule with no count.
 * @property {boolean} isAttached Whether the debugger is still there.
 */

/** @returns {Counts | undefined} Nothing where the shims do not run. */
export function unobservedChanges() {
  let answer = '';
  const take = (/** @type {Event} */ event) => (answer = String(/** @type {CustomEvent} */ (event).detail));
  addEventListener('tabwire-answer', take);
  dispatchEvent(new Event('tabwire-ask'));
  removeEventListener('tabwire-answer', take);
  const [sheets, elements, holdsRules, isAttached] = answer.split(' ').map(Number);
  return answer ? { sheets, elements, holdsRules: !!holdsRules, isAttached: !!isAttached } : undefined;
}
