// Fills one value that is spread over several boxes: the sections of a date or time, or the digits of a code.

import { Failure } from '../../base/failure.js';
import { count, quote } from '../../base/text.js';
import { filled } from './controls.js';
import { parseMoment } from './dates.js';
import { takeFocus } from './focus.js';
import { chordsForText, pressAll, pressIn } from './keyboard.js';
import { pageFocus, pageSections } from './page-modules.js';
import { rest } from './steps.js';

/** @import { Box } from '../../page/fields.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

/** @typedef {ReturnType<typeof import('../../page/sections.js').readSections>[number]} Section */

/**
 * What to type into each section.
 * @param {Section[]} sections
 * @param {string} text ISO, or the sections' values in the order in which they are shown.
 * @returns {string[] | undefined}
 */
function keysFor(sections, text) {
  if (!text) return sections.map(() => '');
  const moment = sections.length > 1 ? parseMoment(text) : undefined;
  const hasPeriod = sections.some(({ unit }) => unit === 'period');
  const given = text.match(/\d+|[ap]m/gi) ?? [];
  const values = sections.map(({ unit }, index) => {
    if (!moment || !unit) return given.length === sections.length ? given[index] : undefined;
    const { hour } = moment;
    if (unit === 'period') return hour === undefined ? undefined : hour < 12 ? 'AM' : 'PM';
    if (unit === 'hour' && hasPeriod && hour !== undefined) return hour % 12 || 12;
    return moment[unit] ?? (unit === 'second' ? 0 : undefined);
  });
  if (values.includes(undefined)) return undefined;
  return values.map((value) => String(value).toUpperCase().padStart(2, '0'));
}

/**
 * @param {Section} section
 * @param {string} keys
 */
function holds({ number, text, unit }, keys) {
  if (unit === 'period') return keys ? text.toUpperCase().startsWith(keys[0]) : !/^[AP]M$/i.test(text);
  return keys ? number === Number(keys) : number === null;
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {number} id The group, or one section.
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
export async function fillSections(action, found, id, text) {
  const { frame, label } = found;
  const read = async () => (await action.unlessLeaving(pageSections(frame).readSections(id))) ?? [];
  const old = await pageSections(frame).readSections(id);
  const wanted = keysFor(old, text);
  if (!wanted) {
    const units = old.map(({ unit }) => unit ?? 'a number').join(', ');
    throw new Failure('value_mismatch', `The ${label} takes ${units}.`, 'Write 2031-12-24, 18:30 or 2031-12-24T18:30.');
  }
  /** @param {string[]} values */
  const enter = async (values) => {
    let last;
    // A day that the old month lacks can be typed only once the month is set, so there is a second round.
    for (const index of [...old.keys(), ...old.keys()]) {
      const section = (await read())[index];
      if (!section || holds(section, values[index])) continue;
      const receiver = await takeFocus(action, { ...found, fingerprint: '' }, section.id, 'keep');
      if (!values[index]) await pressIn(action, receiver, 'Backspace');
      else
        await pressAll(action, receiver, chordsForText(section.unit === 'period' ? values[index][0] : values[index]));
      await action.pause();
      last = section;
    }
    if (last) await action.unlessLeaving(pageFocus(frame).leave(old.length > 1 ? id : last.id));
  };
  const spell = (/** @type {Section[]} */ sections) => quote(sections.map((section) => section.text).join(' '), 60);
  await enter(wanted);
  const verify = async () => {
    const now = await read();
    if (now.every((section, index) => holds(section, wanted[index]))) return undefined;
    const keysOf = (/** @type {Section} */ { number, text, unit }) =>
      unit === 'period'
        ? /^[AP]M$/i.test(text)
          ? text.toUpperCase()
          : ''
        : (number?.toString().padStart(2, '0') ?? '');
    await enter(old.map(keysOf));
    await rest(action);
    const message = `The ${label} holds ${spell(now)} when given this text. It now has ${spell(await read())}.`;
    throw new Failure('value_mismatch', message, 'The page may not allow that date or time.');
  };
  return { done: filled(found, text, { text, secret: false }), verify };
}

/**
 * The characters are often a one-time code, so no reply shows them.
 * @param {Action} action
 * @param {Found} found
 * @param {Box[]} boxes
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
export async function fillBoxes(action, found, boxes, text) {
  const { frame, label } = found;
  const read = () => action.unlessLeaving(pageSections(frame).readBoxes(boxes.map(({ id }) => id)));
  const code = text.replace(/[\s\-/.()]/g, '');
  const isOneEach = code.length === boxes.length || boxes.some(({ room }) => room < 0);
  const startOf = (/** @type {number} */ index) =>
    boxes.slice(0, index).reduce((sum, { room }) => sum + (isOneEach ? 1 : room), 0);
  const parts = boxes.map((_, index) => code.slice(startOf(index), startOf(index + 1)));
  if (parts.join('') !== code)
    throw new Failure(
      'value_mismatch',
      `The boxes of ${label} take ${count(startOf(boxes.length), 'character')}, not ${code.length}.`,
    );
  const done = `${filled(found, text)}: ${count(code.length, 'character')} in ${boxes.length} boxes`;
  const isRight = (/** @type {string[]} */ held) => held.join('').toLowerCase() === code.toLowerCase();
  // Emptying goes from the end, since some rows close up their gaps.
  const order = code ? [...boxes.keys()] : [...boxes.keys()].reverse();
  let [atOnce, last] = [await read(), boxes[0].id];
  for (const index of order) {
    if (!atOnce || isRight(atOnce)) break;
    if (atOnce[index] === parts[index]) continue;
    last = boxes[index].id;
    const box = await takeFocus(action, { ...found, fingerprint: '' }, last, 'keep');
    await pageFocus(frame).selectAll(last);
    if (parts[index]) await pressAll(action, box, chordsForText(parts[index]));
    else await pressIn(action, box, 'Backspace');
    atOnce = await read();
    await action.pause();
  }
  await action.unlessLeaving(pageFocus(frame).leave(last));
  const verify = async () => {
    const held = await read();
    if (!held || isRight(held)) return undefined;
    const cause = atOnce && isRight(atOnce) ? 'took the code, but now hold' : 'hold something else:';
    const message = `The boxes of ${label} ${cause} ${count(held.join('').length, 'character')}.`;
    throw new Failure('value_mismatch', message, 'The page may have refused the code.');
  };
  return { done, verify };
}
