// Whether a control can be used, and the words for what it holds.

import { Failure } from '../../base/failure.js';
import { count, quote } from '../../base/text.js';
import { pageFields } from './page-modules.js';
import { notYet } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */

/** @typedef {{text: string, secret: boolean}} Content */

const MAX_LISTED = 12;

/**
 * @param {Found} found
 * @param {number} id Its control.
 */
export async function requireUsable(found, id) {
  const obstacle = await pageFields(found.frame).obstacleToUse(id, { id: found.id, fingerprint: found.fingerprint });
  if (obstacle) throw notYet(found, obstacle);
}

/**
 * @param {Found} found
 * @param {Content | null | undefined} content
 */
function spellContent(found, content) {
  if (!content?.text) return 'nothing';
  return found.secret || content.secret || /^[2-6]([ -]?\d){13,18}$/.test(content.text)
    ? count([...content.text].length, 'hidden character')
    : quote(content.text, 120);
}

/**
 * @param {Found} found
 * @param {number} id
 */
export async function readOnly(found, id) {
  const held = spellContent(found, await pageFields(found.frame).contentOf(id));
  return new Failure(
    'not_actionable',
    `The ${found.label} is read-only, and holds ${held}.`,
    'If a click on it opens a calendar, give the date as 2031-12-24. Otherwise click it, and choose from what opens.',
  );
}

/**
 * @param {Found} found
 * @param {number} id
 */
export async function requireWritable(found, id) {
  if (await pageFields(found.frame).isReadOnly(id)) throw await readOnly(found, id);
}

/**
 * What the account says of a fill.
 * @param {Found} found
 * @param {string} text
 * @param {Content | null} [held]
 */
export function filled(found, text, held) {
  if (!text) return `cleared ${found.label}`;
  if (text.includes('\n') && held?.text === text)
    return `filled ${found.label}: ${count(text.replace(/\n$/, '').split('\n').length, 'line')}`;
  if (!held?.text) return `filled ${found.label}`;
  return `filled ${found.label}${held.text === text ? ':' : ', which made it'} ${spellContent(found, held)}`;
}

/**
 * @param {Found} found
 * @param {{text: string, wrong: Content, old?: {text: string} | null, now?: Content | null}} values
 */
export function mismatch(found, { text, wrong, old, now }) {
  // A field that cuts a card number short no longer looks secret by what it holds.
  const secret = wrong.secret || /^[2-6]([ -]?\d){13,18}$/.test(text);
  const spell = (/** @type {Content} */ content) =>
    spellContent(found, { ...content, secret: secret || content.secret });
  const isBack = !!now && now.text === old?.text;
  let state = ', and has left the page';
  if (now?.text === wrong.text) state = isBack ? ', as it did before' : '';
  else if (now) state = isBack ? `. Its old value is back: ${spell(now)}` : `. It now holds ${spell(now)}`;
  const hint = 'The page cut, changed or refused the text. Try another form of it.';
  return new Failure('value_mismatch', `The ${found.label} holds ${spell(wrong)} when given this text${state}.`, hint);
}

/**
 * The first options of a list, and before them those that begin like the one that was asked for.
 * @param {string[]} labels
 * @param {string} wanted
 */
export function listOptions(labels, wanted) {
  const start = wanted.toLowerCase().slice(0, 3);
  const near = labels.length > MAX_LISTED ? labels.filter((label) => label.toLowerCase().includes(start)) : [];
  const listed = [...new Set([...near, ...labels])].slice(0, MAX_LISTED).map((label) => quote(label, 40));
  const more = labels.length - listed.length;
  return (listed.join(', ') || 'none') + (more > 0 ? ` and ${more} more` : '');
}

/** @param {string | null | undefined} objection */
export function invalidNote(objection) {
  return typeof objection === 'string'
    ? `, but the page marks it as invalid${objection && `: ${quote(objection, 120)}`}`
    : '';
}
