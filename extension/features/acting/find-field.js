// Finds one field by a target or a label, although these often name several of a widget's elements.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { countMatches, describe, locateAll, tellLocated } from '../reading/locate.js';
import { refNumber } from '../reading/target.js';
import { pageForm } from './page-modules.js';
import { locateOrWait, NotYet, whenFound } from './when-ready.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Found } from '../reading/locate.js' */

/** One widget is no more elements than this. */
const MAX_PARTS = 8;

/**
 * As `whenReady`, for a command that wants a field.
 * @template T
 * @param {Call} call
 * @param {string} target
 * @param {(found: Found) => Promise<T>} attempt
 */
export function whenField(call, target, attempt) {
  return whenFound(call, () => fieldAt(call, target), attempt);
}

/**
 * @param {Call} call
 * @param {string} target
 */
async function fieldAt(call, target) {
  try {
    return await locateOrWait(call, target);
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== 'ambiguous' || (await countMatches(call, target)) > MAX_PARTS)
      throw error;
    const fields = await fieldsAmong(call, await locateAll(call, target));
    if (fields.length !== 1) throw error;
    return tellLocated(call, target, fields[0]);
  }
}

/**
 * @param {Call} call
 * @param {Found[]} all
 */
async function fieldsAmong(call, all) {
  const fields = [];
  for (const frame of new Set(all.map((found) => found.frame))) {
    const own = all.filter((found) => found.frame === frame);
    for (const id of await pageForm(frame).fieldsAmong(own.map((found) => found.id)))
      fields.push(own.find((found) => found.id === id) ?? (await describe(call, frame, id)));
  }
  return fields;
}

/**
 * A label often ends in a colon, or in the star of a required field.
 * @param {string} text
 */
function plainLabel(text) {
  return text
    .replace(/[\s:*]+/g, ' ')
    .trim()
    .toLowerCase();
}

/**
 * @param {Call} call
 * @param {string} key A label, or a target.
 */
export async function fieldLabelled(call, key) {
  if (refNumber(key) !== undefined || /^([#[]\S|[a-z-]+=)|>>/.test(key)) return fieldAt(call, key);
  const [words, literal] = [plainLabel(key), JSON.stringify(key)];
  const part = JSON.stringify(key.replace(/[\s:*]+$/, ''));
  /** @type {Found[]} */
  const named = [];
  for (const target of [
    `label=${part}i`,
    ...['group', 'radiogroup', 'checkbox'].map((role) => `role=${role}[name=${part}]`),
  ])
    named.push(...(await locateAll(call, target)));
  const captioned = async () => {
    const fields = [];
    for (const { frame, id } of await locateAll(call, `text=${part}i`)) {
      const field = await pageForm(frame).fieldOfCaption(id, words);
      if (field) fields.push({ ...(await describe(call, frame, field)), label: `field ${quote(key, 60)}` });
    }
    return fields;
  };
  const ways = [
    () => named.filter(({ name }) => plainLabel(name) === words),
    () => locateAll(call, `[placeholder=${literal} i], [name=${literal}]`),
    captioned,
    // A list's name may go on with its choice, and a field's with a hint.
    () =>
      named.filter(({ name }) => /^\W/.test(plainLabel(name).replace(words, '')) && plainLabel(name).startsWith(words)),
    () => locateAll(call, key).catch((error) => (error.code === 'bad_usage' ? [] : Promise.reject(error))),
  ];
  for (const way of ways) {
    const fields = await fieldsAmong(call, await way());
    if (fields.length === 1) return fields[0];
    if (fields.length === 0) continue;
    const listed = fields.slice(0, 10).map(({ ref, label }) => `${ref} ${label}`);
    throw new Failure(
      'ambiguous',
      `${quote(key)} names ${fields.length} fields: ${listed.join('; ')}.`,
      'Use a ref as the key.',
    );
  }
  throw new NotYet(
    new Failure('not_found', `No field is labelled ${quote(key)}.`, 'Take a snapshot, and use a ref as the key.'),
  );
}
