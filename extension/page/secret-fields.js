// Tells which fields hold a password, a card number or a one-time code. Their values never leave the page.

import { idOf } from './elements.js';
import { rootsWithin } from './flat-tree.js';
import { namesSecretField } from './secret-words.js';

export const MASK = '••••••••';

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/i;
const TYPED_INTO = new Set(['text', 'tel', 'number', 'search', 'password', 'hidden']);

/**
 * "Show password" changes a field's type, not what it holds.
 * @type {WeakSet<Node>}
 */
const oncePasswords = new WeakSet();
new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === 'password') oncePasswords.add(target);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });

/** @param {Element} field One that is secret from now on, whatever it looks like. */
export function keepSecret(field) {
  oncePasswords.add(field);
}

/** @param {Element} field */
export function isSecret(field) {
  if (field instanceof HTMLTextAreaElement) return isCardNumber(field.value) || drawsDots(field);
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.type === 'password') oncePasswords.add(field);
  if (oncePasswords.has(field)) return true;
  if (!TYPED_INTO.has(field.type)) return false;
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '') || isCardNumber(field.value)) return true;
  if (field.type === 'search') return false;
  const clues = [field.name, field.id, field.placeholder, field.ariaLabel, ...labelsOf(field)].join(' , ');
  return namesSecretField(clues) || drawsDots(field);
}

/**
 * Each root's labels by the id that they are for, kept until the running script ends.
 * A field's own `labels` searches the whole document each time.
 * @type {Map<Node, Map<string, HTMLLabelElement[]>>}
 */
const labelsByRoot = new Map();

/**
 * The start of each label's text.
 * @param {HTMLInputElement} field
 */
function labelsOf(field) {
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  if (!labelsByRoot.has(root)) {
    labelsByRoot.set(
      root,
      Map.groupBy(root.querySelectorAll('label'), (label) => label.htmlFor),
    );
    queueMicrotask(() => labelsByRoot.clear());
  }
  const labels = [field.closest('label'), ...((field.id && labelsByRoot.get(root)?.get(field.id)) || [])];
  return labels.map((label) => label?.textContent.trim().slice(0, 60));
}

/** @param {Element} field */
function drawsDots(field) {
  return !['', 'none'].includes(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
}

/**
 * By its first digit, its length and Luhn's check.
 * @param {string} value
 */
function isCardNumber(value) {
  const digits = value.length <= 24 ? value.replace(/[ -]/g, '') : '';
  if (!/^[2-6]\d{13,18}$/.test(digits)) return false;
  const weigh = (/** @type {string} */ digit, /** @type {number} */ place) =>
    place % 2 ? [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][Number(digit)] : Number(digit);
  return [...digits].reverse().reduce((sum, digit, place) => sum + weigh(digit, place), 0) % 10 === 0;
}

export function secretIds() {
  const fields = rootsWithin(document).flatMap((root) => [...root.querySelectorAll('input, textarea')]);
  return fields.filter(isSecret).map(idOf);
}
