// Whether what a field holds is what it was given.

import { isSameDate } from './dates.js';

const SEPARATORS = /[\s\-‐–()./,+\u200b-\u200f\ufeff]/g;
const PHONE_DIGITS = 7;
/** What a mask puts before a number: a country's code, or a word or sign that is no minus. */
const PREFIX = /^(\+\d{1,3}[\s(-]+|[\p{L}#№]{1,6}[\s:./-]*)(?=[\d(])/u;
const UNIT = /(?<=\d)\s*[\p{L}°/²³]{1,6}\.?$/u;

/**
 * The number that a text spells, with a currency sign or commas between its thousands.
 * @param {string} text
 */
function amountOf(text) {
  const bare = text.replace(/[\p{Sc}%\s]/gu, '').replace(/,(?=\d{3}(?!\d))/g, '');
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(bare) ? bare : undefined;
}

/**
 * Without the zeros that do not change an amount. Leading ones stay, since a postcode needs them.
 * @param {string} amount
 */
function shortest(amount) {
  return (amount.includes('.') ? amount.replace(/\.?0*$/, '') : amount).replace(/^\+/, '').replace(/^(-?)\./, '$10.');
}

/**
 * @param {string} wanted
 * @param {string} held
 * @param {string} [template] What the field shows when it is empty.
 * @returns {'same' | 'reformatted' | 'different'}
 */
export function compare(wanted, held, template = '') {
  const [given, shown] = [wanted, held].map((text) => text.replace(/\r\n?/g, '\n'));
  if (given === shown) return 'same';
  // Between lines, white space has meaning.
  if (given.includes('\n') && shown.includes('\n')) return given.trim() === shown.trim() ? 'reformatted' : 'different';
  if (!given) return shown === template || /^(\+\d+)?[\W_]*$/.test(shown) ? 'reformatted' : 'different';
  const fixed = template.split('_')[0];
  const entered = given.includes('_') ? shown : shown.replace(/[\W_]*_[\W_]*$/, '');
  const forms = [entered, entered.replace(PREFIX, ''), entered.replace(UNIT, '')];
  if (fixed && entered.startsWith(fixed)) forms.push(entered.slice(fixed.length));
  const isSame = isSameDate(given, shown) || forms.some((form) => compareForm(given, form) !== 'different');
  return isSame ? 'reformatted' : 'different';
}

/**
 * @param {string} wanted
 * @param {{text: string, partial: boolean}} held
 * @param {boolean} isCode A rich editor has its own idea of blank lines.
 * @returns {'same' | 'reformatted' | 'unread' | 'different'}
 */
export function compareEdited(wanted, { text, partial }, isCode) {
  /** @param {string} each */
  const plain = (each) =>
    each
      .replace(/\r\n?/g, '\n')
      .replace(/\u00a0/g, ' ')
      .replace(/[\u200b\ufeff]/g, '')
      .replace(/\n$/, '');
  const [given, shown] = [plain(wanted), plain(text)];
  if (given === shown || `${given}\n` === shown || given === `${shown}\n`) return 'same';
  // The drawn lines come with their numbers, and long ones are wrapped.
  const lines = shown
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\D/.test(line));
  if (partial) return lines.filter((line) => given.includes(line)).length * 2 >= lines.length ? 'unread' : 'different';
  const packed = (/** @type {string} */ each) => each.replace(/\n+/g, '\n').replace(/^\n|\n$/g, '');
  return !isCode && packed(given) === packed(shown) ? 'reformatted' : 'different';
}

/**
 * @param {string} wanted
 * @param {string} held
 */
function compareForm(wanted, held) {
  const [wantedAmount, heldAmount] = [amountOf(wanted), amountOf(held)];
  // To drop a point or a sign is no reformatting.
  if (wantedAmount && heldAmount) return shortest(wantedAmount) === shortest(heldAmount) ? 'reformatted' : 'different';
  const essence = (/** @type {string} */ text) => text.replace(SEPARATORS, '').toLowerCase();
  const spaceless = (/** @type {string} */ text) => text.replace(/\s/g, '').toLowerCase();
  if (spaceless(wanted) === spaceless(held)) return 'reformatted';
  // Masks regroup numbers and codes. In other text, punctuation has meaning.
  const isCode = /\d/.test(wanted) && /^[\p{L}\d]+$/u.test(essence(wanted));
  const hasPoint = !!wantedAmount && /[.-]/.test(wantedAmount);
  const gainsPoint = /^\d+$/.test(wanted) && /^[^,]*,\d{1,2}\D*$/.test(held);
  const losesComma = /,\d{1,2}\D*$/.test(wanted) && !/[.,]\d{1,2}\D*$/.test(held);
  // "1/2" and "10-20" are not "12" and "1020". A phone number is longer.
  const becomesAmount = !!heldAmount && essence(wanted).length < PHONE_DIGITS;
  const keepsValue = !(hasPoint || gainsPoint || losesComma || becomesAmount);
  return isCode && keepsValue && essence(wanted) === essence(held) ? 'reformatted' : 'different';
}
