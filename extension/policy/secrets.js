// Masks the values of secret fields in text: by the values that were seen, and by the names that they travel under.

import { toBase64 } from '../base/base64.js';
import { namesSecretValue } from '../page/secret-words.js';

export const MASK = '••••••••';

/** The name and the value of a field in a query, in JSON and in a multipart form. */
const FIELDS = [
  /(?<=^|[?&#])([\w%.[\]-]{1,80})(=)[^&#\s]+/g,
  /("[\w.[\]-]{1,80}")(\s{0,8}:\s{0,8})(?:"(?:[^"\\]|\\.){1,8000}"|\d+)/g,
  /(?<=; name=)("[^"\r\n]{1,80}")(\r\n\r\n)[^\r]+/g,
];
/** The value of a sign-in header, wherever it is quoted. */
const SIGN_IN =
  /(?<=\b(?:Basic|Bearer)(?: |\+|%20))(?=[\w+/%.~=-]{0,40}[\d=A-Z][\w+/%.~=-]{0,40}[\d=A-Z])[\w+/%.~=-]{8,}/g;
/** A shorter value is masked only where it stands alone, since it may be part of any number or word. */
const DISTINCT_LENGTH = 6;
const MAX_CUT_LENGTH = 40;

/**
 * The ways in which a page commonly writes a value.
 * @param {string} value
 */
function spellings(value) {
  const json = JSON.stringify(value).slice(1, -1);
  const base64 = toBase64(value);
  const hex = Array.from(new TextEncoder().encode(value), (byte) => byte.toString(16).padStart(2, '0')).join('');
  const html = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');
  return [
    value,
    json,
    html,
    JSON.stringify(json).slice(1, -1),
    json.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    encodeURI(value),
    encodeURIComponent(value),
    new URLSearchParams({ '': value }).toString().slice(1),
    ...(value.length >= DISTINCT_LENGTH ? [base64, encodeURIComponent(base64), hex, hex.toUpperCase()] : []),
  ];
}

/**
 * What a page commonly makes of a value before it writes it. A plain word in another case would mask the page's own.
 * @param {string} value
 */
function forms(value) {
  const trimmed = value.trim();
  if (trimmed.length < DISTINCT_LENGTH) return [value];
  return [value, trimmed, ...(/\P{L}/u.test(trimmed) ? [trimmed.toUpperCase(), trimmed.toLowerCase()] : [])];
}

/**
 * A pattern for a card's number or a code, however its digits are grouped.
 * @param {string} value
 */
function regrouped(value) {
  const digits = /^[\d -]+$/.test(value) ? value.replace(/\D/g, '') : '';
  return digits.length < DISTINCT_LENGTH ? [] : `(?<!/)${[...digits].join('(?:[\\s+-]|%20)?')}`;
}

/**
 * Patterns for a value within longer base64, as in that of `user:password`. It may start at any of a group's three bytes.
 * @param {string} value
 */
function withinBase64(value) {
  const bits = 8 * new TextEncoder().encode(value).length;
  const digit = '(?:[A-Za-z\\d+/_-]|%2[BF])';
  return [0, 1, 2].map((offset) => {
    const whole = toBase64(' '.repeat(offset) + value).slice(
      Math.ceil((8 * offset) / 6),
      Math.floor((8 * offset + bits) / 6),
    );
    // The digits on either side hold a few of its bits.
    return `${offset ? `${digit}?` : ''}${whole.replace(/[+/]/g, digit)}${digit}?`;
  });
}

/** @param {string} text */
function literal(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** @param {string} spelling */
function patternFor(spelling) {
  // A password such as "admin" must spoil no path.
  if (spelling.length < DISTINCT_LENGTH) return `(?<![A-Za-z\\d/])${literal(spelling)}(?![A-Za-z\\d])`;
  return /^([a-z]{1,10}|\d{1,10})$/.test(spelling) ? `(?<!/)${spelling}` : literal(spelling);
}

/**
 * What is left of a value where a long text was cut. An agent could try every shorter start, and see which is masked.
 * @param {string} value
 */
function startsOf(value) {
  const lengths = [...value.slice(0, MAX_CUT_LENGTH)].map((_, index) => index).slice(DISTINCT_LENGTH);
  return lengths.map((length) => `${literal(value.slice(0, length))}(?=…)`);
}

/**
 * @param {string[]} values
 * @returns {(text: string) => string}
 */
export function valueMasker(values) {
  if (values.length === 0) return (text) => text;
  const whole = [...new Set(values.flatMap((value) => forms(value.toWellFormed()).flatMap(spellings)))]
    .sort((first, second) => second.length - first.length)
    .map(patternFor);
  const encoded = values.filter(({ length }) => length >= DISTINCT_LENGTH).flatMap(withinBase64);
  const anyValue = new RegExp(
    [...whole, ...values.flatMap(regrouped), ...values.flatMap(startsOf), ...encoded].join('|'),
    'g',
  );
  return (text) => text.replace(anyValue, MASK);
}

/**
 * Masks the fields of a URL or a request's body whose names say that they are secret.
 * @param {string} text
 */
export function maskNamedFields(text) {
  /** @type {(whole: string, name: string, separator: string) => string} */
  const masked = (whole, name, separator) =>
    namesSecretValue(name) ? name + separator + (separator.includes(':') ? `"${MASK}"` : MASK) : whole;
  return FIELDS.reduce((result, field) => result.replace(field, masked), text).replace(SIGN_IN, MASK);
}
