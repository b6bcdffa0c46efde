// Sets a read-only date field through the calendar that it opens.

import { Failure } from '../../base/failure.js';
import { filled, mismatch } from './controls.js';
import { isSameDate, parseMoment } from './dates.js';
import { pageCalendar, pageFields, pageFocus, pageOptions, pagePopups } from './page-modules.js';
import { clickPart, partOf, rest } from './steps.js';
import { nextFrame } from './waits.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

const MAX_TURNS = 400;
const OPENING_MS = 2000;

/**
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {string} text
 * @returns {Promise<Outcome | undefined>} Nothing where the field opens no calendar.
 */
export async function pickDate(action, found, id, text) {
  const { frame } = found;
  const old = await pageFields(frame).contentOf(id);
  await pagePopups(frame).expectPopup(id);
  await clickPart(action, { ...found, id });
  await rest(action);
  if (!(await pageFields(frame).isReadOnly(id))) return undefined;
  return pickInCalendar(action, found, id, { text, old });
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {number} id A field that has opened its calendar since `expectPopup`.
 * @param {{text: string, old: {text: string} | null | undefined}} values
 * @returns {Promise<Outcome | undefined>} Nothing where it has opened none.
 */
export async function pickInCalendar(action, found, id, { text, old }) {
  const { frame, label } = found;
  const { year = 0, month = 1, day = 1 } = parseMoment(text) ?? {};
  const read = () => action.unlessLeaving(pageFields(frame).contentOf(id));
  const next = () => pageCalendar(frame).stepTowards({ year, month, day });
  const close = () =>
    pageOptions(frame)
      .dismiss(id)
      .then(() => pageFocus(frame).leave(id));
  let step = await next();
  // A calendar may be placed and faded in only some frames after it was made.
  const deadline = performance.now() + action.spare(OPENING_MS);
  while (!step && performance.now() < deadline) step = await nextFrame(action.call).then(next);
  if (!step) return undefined;
  for (let turns = 0; step?.month !== undefined && turns < MAX_TURNS; turns++) {
    /** @type {{click?: number, month?: number}} */
    const { click, month: shown } = step;
    if (click) await clickPart(action, partOf(found, click, `arrow in the calendar of ${label}`));
    await nextFrame(action.call);
    step = await next();
    if (step?.month === shown && (await rest(action))) step = await next();
    if (step?.month === shown) break;
  }
  if (!step?.isDay || !step.click || step.isDisabled) {
    await close();
    if (step?.isDisabled) throw new Failure('disabled', `That day is disabled in the calendar of ${label}.`);
    const hint = 'Click the field, turn its calendar to the month, and click the day.';
    throw new Failure('not_actionable', `The calendar of ${label} did not turn to that month.`, hint);
  }
  await clickPart(action, partOf(found, step.click, `day in the calendar of ${label}`));
  const iso = [year, month, day].map((part) => String(part).padStart(2, '0')).join('-');
  const verify = async () => {
    const now = await read();
    // The calendar said which day it was, so any new text is that day in the page's own format.
    if (!now || (now.text && now.text !== old?.text) || isSameDate(iso, now.text)) return filled(found, text, now);
    const failure = mismatch(found, { text, wrong: now, old, now });
    throw new Failure(failure.code, failure.message, 'The day was clicked. The calendar may want a confirmation.');
  };
  return { done: filled(found, text), verify };
}
