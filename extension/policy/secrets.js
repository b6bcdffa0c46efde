// Masks the values of secret fields in text: by the values that were seen, and by the names that they travel under.

import { toBase64 } from '../base/base64.js';

export const MASK = '••••••••';

const SECRET_WORD = String.raw`pass(?:word|wd|code|phrase)\w{0,20}|pwd|pin|t?otp|cvv|cvc|csc|(?:card|cc)[_-]?(?:number|num|no)`;
const IS_SECRET_NAME = new RegExp(`(?:^|[^a-z])(?:${SECRET_WORD})(?:$|[^a-z])`, 'i');
/** The name and the value of a field in a query, in JSON and in a multipart form. */
const FIELDS = [
  /(?<=^|[?&#])([\w%.[\]-]{1,80})(=)[^&#\s]+/g,
  /("[\w.[\]-]{1,80}")(\s{0,8}:\s{0,8})(?:"(?:[^"\\]|\\.){1,1000}"|\d+)/g,
  /(?<=; name=)("[^"\r\n]{1,80}")(\r\n\r\n)[^\r]+/g,
];
/** A shorter value is masked only where it stands alone, since it may be part of any number or word. */
const DISTINCT_LENGTH = 6;
const MAX_CUT_LENGTH = 40;

/** @param {string} name */
export function isSecretName(name) {
  return IS_SECRET_NAME.test(name.replace(/%5[BD]/gi, ' ').replace(/([a-z])([A-Z])/g, '$1_$2'));
}

/**
 * The ways in which a page commonly writes a value.
 * @param {string} value
 */
function spellings(value) {
  const json = JSON.stringify(value).slice(1, -1);
  const base64 = toBase64(value);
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
    ...(value.length >= DISTINCT_LENGTH ? [base64, encodeURIComponent(base64)] : []),
    ...(/^[\d -]{13,}$/.test(value) ? [value.replace(/\D/g, '')] : []),
  ];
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
 * What is left of a value where a long text was cut.
 * @param {string} value
 */
function startsOf(value) {
  const lengths = [...value.slice(0, MAX_CUT_LENGTH)].map((_, index) => index).slice(DISTINCT_LENGTH - 2);
  return lengths.map((length) => `${literal(value.slice(0, length))}(?=…)`);
}

/**
 * @param {string[]} values
 * @returns {(text: string) => string}
 */
export function valueMasker(values) {
  if (values.length === 0) return (text) => text;
  const whole = [...new Set(values.flatMap((value) => spellings(value.toWellFormed())))]
    .sort((first, second) => second.length - first.length)
    .map(patternFor);
  const anyValue = new RegExp([...whole, ...values.flatMap(startsOf)].join('|'), 'g');
  return (text) => text.replace(anyValue, MASK);
}

/**
 * Masks the fields of a URL or a request's body whose names say that they are secret.
 * @param {string} text
 */
export function maskNamedFields(text) {
  /** @type {(whole: string, name: string, separator: string) => string} */
  const masked = (whole, name, separator) =>
    isSecretName(name) ? name + separator + (separator.includes(':') ? `"${MASK}"` : MASK) : whole;
  return FIELDS.reduce((result, field) => result.replace(field, masked), text);
}
