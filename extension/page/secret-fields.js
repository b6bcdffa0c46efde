// Tells which fields hold a password, a card number or a one-time code. Their values never leave the page.

import { idOf } from './elements.js';
import { matchesIn, rootsWithin, unshadowed } from './flat-tree.js';
import { namesSecretField } from './secret-words.js';

export const MASK = '••••••••';

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/i;
const PASSWORD_LIMIT = 8;
/** A shorter text in another field is the same by chance. */
const MIN_PASSWORD = 4;
/** What could be a "show password" control. */
const TOGGLE =
  'button[type=button], button:not(form *), [role=button], [type=checkbox], span, a, i, svg, label:has(input)';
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

/**
 * The last few password fields with where each stood, in case the page swaps one for a plain field.
 * @type {Map<HTMLInputElement, {parent: Element | null, siblings: Element[]}>}
 */
const passwords = new Map();
/** @type {WeakSet<Element>} */
const shownBeside = new WeakSet();

/** @param {HTMLInputElement} field */
function notePassword(field) {
  oncePasswords.add(field);
  const parent = field.parentElement;
  passwords.delete(field);
  passwords.set(field, { parent, siblings: parent ? [...unshadowed(parent).children].slice(0, 20) : [] });
  for (const [oldest] of passwords) if (passwords.size > PASSWORD_LIMIT) passwords.delete(oldest);
}

/**
 * The page may keep both fields and show one at a time.
 * @param {HTMLInputElement} field
 */
function noteHiddenPasswords({ previousElementSibling, nextElementSibling }) {
  for (const each of [previousElementSibling, nextElementSibling]) {
    if (each instanceof HTMLInputElement && each.type === 'password' && each.value) notePassword(each);
  }
}

/**
 * Whether a plain field holds what a password field does, or has taken the place of one.
 * @param {HTMLInputElement} field
 */
function showsPassword(field) {
  for (const [password, { parent, siblings }] of passwords) {
    const isSameText = password.value !== '' && password.value === field.value;
    if (password.checkVisibility()) {
      if (isSameText && field.value.length >= MIN_PASSWORD) return true;
      if (field.checkVisibility()) shownBeside.add(field);
      continue;
    }
    const isSameName = (!!field.name && field.name === password.name) || (!!field.id && field.id === password.id);
    const hasItsPlace =
      field.parentElement === parent &&
      !siblings.includes(field) &&
      siblings.some((each) => each.isConnected && each.matches(TOGGLE));
    if (!shownBeside.has(field) && (isSameText || isSameName || hasItsPlace)) oncePasswords.add(field);
    if (oncePasswords.has(field) || (isSameText && field.value.length >= MIN_PASSWORD)) return true;
  }
  return false;
}

/** @param {Element} field */
export function isSecret(field) {
  if (field instanceof HTMLTextAreaElement) return isCardNumber(field.value) || drawsDots(field);
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.type === 'password') notePassword(field);
  if (oncePasswords.has(field)) return true;
  if (!TYPED_INTO.has(field.type)) return false;
  noteHiddenPasswords(field);
  if (showsPassword(field)) return true;
  // A list's search box asks for a new password only to keep autofill away.
  const purpose = field.role === 'combobox' ? '' : (field.getAttribute('autocomplete') ?? '');
  if (SECRET_AUTOCOMPLETE.test(purpose) || isCardNumber(field.value)) return true;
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
      Map.groupBy(/** @type {HTMLLabelElement[]} */ (matchesIn(root, 'label')), (label) => label.htmlFor),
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
