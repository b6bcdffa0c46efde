// What a session's secret fields have held. The values stay in the worker's memory and serve only to mask.

import { MASK, valueMasker } from '../debug/masking.js';

/** @import { Session } from './store.js' */

const MAX_VALUES = 200;
const MIN_LENGTH = 3;
const MAX_LENGTH = 500;

/** @type {WeakMap<Session, {values: Set<string>, mask?: (text: string) => string}>} */
const known = new WeakMap();

/**
 * @param {Session} session
 * @param {unknown[]} seen
 */
export function rememberSecrets(session, seen) {
  const values = known.get(session)?.values ?? new Set();
  known.set(session, { values });
  for (const value of seen.slice(0, MAX_VALUES).map(String)) {
    if (value.length < MIN_LENGTH) continue;
    // Typing gives every prefix in turn, and a short one would mask ordinary words.
    if (value.length <= 8) values.delete(value.slice(0, -1));
    values.add(value.slice(0, MAX_LENGTH));
    if (values.size > MAX_VALUES) values.delete([...values][0]);
  }
}

/**
 * A function that masks those values wherever they stand in a text.
 * @param {Session} session
 */
export function secretMasker(session) {
  const entry = known.get(session) ?? { values: new Set() };
  entry.mask ??= valueMasker([...entry.values]);
  return entry.mask;
}

/**
 * A form without `method=post` puts its password in the next address. Only a parameter's whole value is masked, so
 * that a password such as "admin" spoils no path.
 * @param {Session} session
 * @param {string} url
 */
export function maskAddress(session, url) {
  const values = known.get(session)?.values;
  if (!values?.size) return url;
  return url.replace(/([?&#][^?&#=]*=)([^&#]+)/g, (whole, name, value) =>
    values.has(new URLSearchParams(`=${value}`).get('') ?? '') ? name + MASK : whole,
  );
}
