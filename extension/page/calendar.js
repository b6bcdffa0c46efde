// A month's calendar, known by its run of day numbers, and the way from it to another month.

import { idOf } from './elements.js';
import { lineage } from './hit-test.js';
import { isShown, popups, textsIn } from './popups.js';
import { announceChange } from './scripted-input.js';

const PRESSABLE = 'button, a, [role=button], [onclick], span, div, th, i';
const WAYS = { later: /next|forward|[›»→>]/i, earlier: /prev|back|[‹«←<]/i };

/**
 * The cells of the first month that the box shows, from its first day on.
 * @param {Element} box
 */
export function daysIn(box) {
  const numbered = textsIn(box).filter((each) => /^\d\d?$/.test(each.textContent.trim()) && isShown(each));
  /** @type {Element[]} */
  let days = [];
  for (const cell of numbered) {
    const number = Number(cell.textContent);
    if (number === days.length + 1) days.push(cell);
    else if (number === 1 && days.length >= 28) break;
    else if (number === 1) days = [cell];
  }
  return days.length >= 28 ? days : [];
}

/** Each month's names, in English and in the languages of the page and of the browser. */
function monthNames() {
  const languages = ['en', navigator.language, ...(document.documentElement.lang.match(/^[a-z]{2,3}\b/i) ?? [])];
  const formats = languages.flatMap((language) =>
    /** @type {const} */ (['long', 'short']).map((month) => new Intl.DateTimeFormat(language, { month })),
  );
  return Array.from({ length: 12 }, (_, month) =>
    formats.map((format) =>
      format
        .format(new Date(2001, month, 15))
        .replace('.', '')
        .toLowerCase(),
    ),
  );
}

/**
 * @param {string} text
 * @returns {number | undefined} The month that it names, counted from the year 0.
 */
function monthIn(text) {
  const [, isoYear, isoMonth] = /(\d{4})\s*[-/年년]\s*(\d\d?)/.exec(text) ?? [];
  if (isoYear) return Number(isoYear) * 12 + Number(isoMonth) - 1;
  const [words, year] = [text.toLowerCase().match(/\p{L}+/gu) ?? [], /(?<!\d)\d{4}(?!\d)/.exec(text)?.[0]];
  const names = monthNames();
  const month = words.map((word) => names.findIndex((each) => each.includes(word))).find((index) => index >= 0);
  return year && month !== undefined ? Number(year) * 12 + month : undefined;
}

function shownCalendar() {
  const box = popups().find((each) => daysIn(each).length > 0);
  if (!box) return undefined;
  const days = daysIn(box);
  const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...box.querySelectorAll('input, select')]);
  const heading = [
    ...fields.map((each) => (each instanceof HTMLSelectElement ? each.selectedOptions[0]?.label : each.value)),
    ...textsIn(box)
      .filter((each) => isShown(each) && !days.includes(each))
      .map((each) => each.textContent),
  ].join(' ');
  const labels = lineage(days[14])
    .slice(0, 3)
    .flatMap((each) => ['aria-label', 'title', 'data-date'].map((name) => each.getAttribute(name) ?? ''));
  const month = [...labels, heading].map(monthIn).find((each) => each !== undefined);
  return { box, days, fields, month };
}

/**
 * @param {Element} box
 * @param {keyof typeof WAYS} way
 */
function arrowsIn(box, way) {
  const cluesOf = (/** @type {Element} */ each) =>
    [
      ...['aria-label', 'title', 'class', 'data-action'].map((name) => each.getAttribute(name)),
      each.textContent.trim().slice(0, 12),
    ].join(' ');
  const arrows = [...box.querySelectorAll(PRESSABLE)].filter(
    (each) => !/\d/.test(each.textContent) && WAYS[way].test(cluesOf(each)) && isShown(each),
  );
  const outer = arrows.filter((each) => !arrows.some((other) => other !== each && other.contains(each)));
  const isYearly = (/** @type {Element} */ each) => /year|super|double/i.test(cluesOf(each));
  return { month: outer.find((each) => !isYearly(each)), year: outer.find(isYearly) };
}

/**
 * The next thing to click on the way to a day. A field for the year is set at once.
 * @param {{year: number, month: number, day: number}} date
 * @returns {{click?: number, isDay?: boolean, isDisabled?: boolean, month?: number} | null} Null without a calendar.
 */
export function stepTowards({ year, month, day }) {
  const calendar = shownCalendar();
  if (calendar?.month === undefined) return calendar ? {} : null;
  const away = year * 12 + month - 1 - calendar.month;
  if (away === 0) {
    const cell = calendar.days[day - 1];
    const isOff = (/** @type {Element} */ each) =>
      each.matches(':disabled, [aria-disabled=true]') || /disabled/i.test(each.getAttribute('class') ?? '');
    return cell ? { click: idOf(cell), isDay: true, isDisabled: lineage(cell).slice(0, 3).some(isOff) } : {};
  }
  const shownYear = String(Math.floor(calendar.month / 12));
  const yearField = calendar.fields.find(({ value }) => value === shownYear);
  const isListed = !(yearField instanceof HTMLSelectElement) || yearField.querySelector(`[value="${year}"]`);
  if (yearField && isListed && shownYear !== String(year)) {
    yearField.value = String(year);
    announceChange(yearField);
    yearField.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true }));
    if (shownCalendar()?.month !== calendar.month) return { month: calendar.month };
    yearField.value = shownYear;
  }
  const arrows = arrowsIn(calendar.box, away > 0 ? 'later' : 'earlier');
  const arrow = (Math.abs(away) > 6 && arrows.year) || arrows.month;
  return arrow ? { click: idOf(arrow), month: calendar.month } : {};
}

/**
 * @param {number} year
 * @param {number} month
 * @returns {boolean} False only where a calendar is known to show another.
 */
export function showsMonth(year, month) {
  return [undefined, year * 12 + month - 1].includes(shownCalendar()?.month);
}
