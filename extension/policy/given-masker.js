// Masks the secrets that the user gave. They are few, so each is looked for under any mix of escapes.

import { MASK, valueMasker } from './secrets.js';

/** A shorter one could be part of any word. */
const MIN_LENGTH = 6;
const ESCAPED = String.raw`&#?\w{1,8};|\\{1,2}u[\da-f]{4}`;

/** @param {string} character */
function patternOf(character) {
  if (/[a-z\d]/i.test(character)) return character;
  const itself = /\s/.test(character)
    ? String.raw`[\s+]{1,4}`
    : `\\\\{0,3}\\u{${character.codePointAt(0)?.toString(16)}}`;
  return `(?:${itself}|${ESCAPED}|(?:%[\\da-f]{2}){${new TextEncoder().encode(character).length}})`;
}

/**
 * @param {string[]} values
 * @returns {(text: string) => string}
 */
export function givenMasker(values) {
  const usual = valueMasker(values);
  const loose = values.filter(
    (value) => value.length >= MIN_LENGTH && /[^a-z\d]/i.test(value) && /[a-z\d]/i.test(value),
  );
  if (loose.length === 0) return usual;
  const anyValue = new RegExp(loose.map((value) => [...value].map(patternOf).join('')).join('|'), 'giu');
  return (text) => usual(text.replace(anyValue, MASK));
}
