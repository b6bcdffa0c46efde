// Fills an input or a text area, commits it, and puts the old value back where the page makes something else of it.

import { Failure, ignore } from '../../base/failure.js';
import { filled, invalidNote, mismatch, requireWritable } from './controls.js';
import { inFormat, parseMoment } from './dates.js';
import { fillBoxes } from './fill-sections.js';
import { takeFocus } from './focus.js';
import { chordsForText, confirmEntry, insertText, pressAll, pressIn } from './keyboard.js';
import { pageCalendar, pageFields, pageFocus, pageOptions, pagePopups } from './page-modules.js';
import { pickDate, pickInCalendar } from './pick-date.js';
import { compare } from './read-back.js';
import { rest } from './steps.js';
import { nextFrame } from './waits.js';

/** @import { Plan } from '../../page/fields.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { Receiver } from './keyboard.js' */

/** What is longer than this is in no mask, and is not typed key by key. */
const MAX_MASKED = 64;
const CLOSING_FRAMES = 30;

/**
 * @param {Action} action
 * @param {Found} found
 * @param {Extract<Plan, {kind: 'field'}>} plan
 * @param {string} given
 * @param {boolean} mustCommit
 * @returns {Promise<Outcome>}
 */
export async function fillField(action, found, plan, given, mustCommit) {
  const { id, hint, boxes, isReadOnly: wasReadOnly } = plan;
  const { frame } = found;
  const page = pageFields(frame);
  const read = () => action.unlessLeaving(page.valueIn(id));
  const old = { text: plan.text };
  const picked = wasReadOnly && parseMoment(given)?.day ? await pickDate(action, found, id, given) : undefined;
  if (picked) return picked;

  const date = /^\d{4}-\d\d-\d\d$/.test(given) ? parseMoment(given) : undefined;
  if (date && !wasReadOnly) await pagePopups(frame).expectPopup(id);
  pagePopups(frame).watchSuggestions(id).catch(ignore);
  const field = await takeFocus(action, found, id, 'keep');
  const text = inFormat(given, hint);
  /** @type {string | undefined} What a mask shows when it is empty. */
  let template = /__/.test(old.text) ? old.text : undefined;
  const fits = (/** @type {{text: string}} */ content) => compare(text, content.text, template) !== 'different';

  const look = () => action.unlessLeaving(Promise.all([page.afterTyping(id), page.noteTextAround(id)]));

  action.haste = 'if unanswered';
  // Some fields are read-only until they have the focus, to keep autofill out.
  await replaceText(action, field, text, () => requireWritable(found, id));
  const [atOnce, isThere] = await Promise.all([read(), rest(action)]);
  if (!isThere) return { done: filled(found, text, atOnce) };
  let [inserted, seen] = await Promise.all([read(), look()]);
  let typed = inserted;
  if (typed && !fits(typed) && boxes.length > 0 && text.startsWith(typed.text))
    return fillBoxes(action, found, boxes, text);
  // A text that the page took and then threw out may have been sent already, so it is not given twice.
  const mayBeMasked = text.length <= MAX_MASKED && !/[\n\t]/.test(text) && !(atOnce && fits(atOnce));
  if (typed && !fits(typed) && mayBeMasked && (await pageFocus(frame).hasFocus(id))) {
    await replaceText(action, field, '');
    await action.pause();
    const blank = (await read())?.text;
    if (blank !== typed.text) template = blank;
    if (text) await pressAll(action, { ...field, isField: true }, chordsForText(text));
    await rest(action);
    [typed, seen] = await Promise.all([read(), look()]);
    // An empty mask is as clear as the field gets.
    if (
      !text &&
      typed &&
      typed.text !== old.text &&
      /__|^\D*(\+\d+)?\W*$/.test(typed.text) &&
      !/\p{L}/u.test(typed.text)
    )
      template = typed.text;
  }
  if (!typed) return { done: `${filled(found, text)} (gone before it was read back)` };
  if (!fits(typed)) throw await putBack(action, found, field, { old, wrong: inserted ?? typed, text });

  const { hasCalendar = false, mustStay = true } = seen?.[0] ?? {};
  // A calendar that has not followed the text wants another format, which it will write itself.
  if (hasCalendar && date && !(await pageCalendar(frame).showsMonth(date.year ?? 0, date.month ?? 0))) {
    const picked = await pickInCalendar(action, found, id, { text: given, old }).catch(async (error) => {
      await putBack(action, found, field, { old, wrong: typed, text });
      throw error;
    });
    if (picked) return picked;
  }
  // What is asked of the page next comes after this.
  if (mustCommit || !mustStay) pageFocus(frame).leave(id).catch(ignore);
  const objectionNow = () => action.unlessLeaving(page.objectionTo(id));
  const verify = async () => {
    // A calendar may come into sight only now.
    const [beside, left, onLeaving] = await Promise.all([
      action.unlessLeaving(page.afterTyping(id)),
      read(),
      objectionNow(),
    ]);
    const isPicker = hasCalendar || !!beside?.hasCalendar;
    if (isPicker) await closeCalendar(action, field);
    let now = (isPicker ? await read() : left) ?? typed;
    if (!fits(now) && isPicker && text) {
      // A picker may take a date only with Enter.
      await replaceText(action, await takeFocus(action, { ...found, fingerprint: '' }, id, 'keep'), text);
      await action.pause();
      await confirmEntry(action, field);
      await closeCalendar(action, field);
      now = (await read()) ?? now;
    }
    const objection = isPicker ? await objectionNow() : onLeaving;
    if (fits(now) && !((isPicker || date) && typeof objection === 'string'))
      return filled(found, text, now) + invalidNote(objection);
    if (!now.text && (await page.isShownAnew(id, text)))
      return `${filled(found, text, typed)}, which the page took out of the field`;
    throw await putBack(action, found, field, { old, wrong: now, text });
  };
  return { done: filled(found, text, typed), verify };
}

/**
 * @param {Action} action
 * @param {Receiver & {id: number}} field
 * @param {string} text
 * @param {() => Promise<void>} [check] Where it fails, nothing is sent.
 */
export async function replaceText(action, field, text, check) {
  const page = pageFocus(field.frame);
  const select = async () => {
    const [, isSelected] = await Promise.all([check?.(), page.selectAll(field.id)]);
    if (!isSelected)
      throw new Failure('not_actionable', `The ${field.label} lost the focus, so it got no text.`, 'Take a snapshot.');
  };
  if (text) return insertText(action, field, text, select);
  await select();
  // In an empty field the key would delete a chip, or step back to the box before.
  if (!(await page.isEmpty(field.id))) await pressIn(action, field, 'Backspace');
}

/**
 * A picker decides about its text only as its calendar closes.
 * @param {Action} action
 * @param {Receiver & {id: number}} field
 */
async function closeCalendar(action, { frame, id }) {
  const isOpen = async () => (await action.unlessLeaving(pageFields(frame).afterTyping(id)))?.hasCalendar;
  for (const close of [() => pageFocus(frame).leave(id), () => pageOptions(frame).dismiss(id)]) {
    await action.unlessLeaving(close());
    for (let frames = 0; frames < CLOSING_FRAMES && (await isOpen()); frames++) await nextFrame(action.call);
    if (!(await isOpen())) break;
  }
  await action.unlessLeaving(pageFocus(frame).leave(id));
  await rest(action);
}

/**
 * Restores the field as far as it can, and gives the error that tells what it holds now.
 * @param {Action} action
 * @param {Found} found
 * @param {Receiver & {id: number}} field
 * @param {{old: {text: string} | null, wrong: {text: string, secret: boolean}, text: string}} values
 */
async function putBack(action, found, field, { old, wrong, text }) {
  const { frame, id } = field;
  const read = () => action.unlessLeaving(pageFields(frame).contentOf(id));
  try {
    if (old && old.text !== (await read())?.text) {
      await takeFocus(action, { ...found, fingerprint: '' }, id, 'keep');
      await replaceText(action, field, /__/.test(old.text) ? '' : old.text);
      await action.pause();
    }
    await action.unlessLeaving(pageFocus(frame).leave(id));
    await rest(action);
  } catch {
    // The error tells what the field was left with.
    action.call.signal.throwIfAborted();
  }
  return mismatch(found, { text, wrong, old, now: await read() });
}

/**
 * For the inputs that take no typing, such as one for a date or a colour.
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
export async function fillAssigned(action, found, id, text) {
  const page = pageFields(found.frame);
  const read = () => action.unlessLeaving(page.contentOf(id));
  await takeFocus(action, found, id, 'keep');
  await requireWritable(found, id);
  const old = await read();
  action.beginInput();
  await action.unlessLeaving(page.assign(id, text));
  const atOnce = await read();
  await action.unlessLeaving(pageFocus(found.frame).leave(id));
  const verify = async () => {
    const now = (await read()) ?? atOnce;
    // Chrome drops seconds that are zero, and writes a colour in small letters.
    const plain = (/** @type {string} */ value) =>
      value
        .toLowerCase()
        .replace(' ', 't')
        .replace(/(:\d\d):00$/, '$1');
    if (!now || plain(now.text) === plain(text)) return filled(found, text, now && { ...now, text });
    if (old && old.text !== now.text) await action.unlessLeaving(page.assign(id, old.text));
    await rest(action);
    throw mismatch(found, { text, wrong: now, old, now: await read() });
  };
  return { done: filled(found, text, atOnce), verify };
}
