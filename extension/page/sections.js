// One value that is spread over several boxes: the sections of a date, or the digits of a code.

import { elementById, idOf } from './elements.js';
import { flatParent, unshadowed } from './flat-tree.js';
import { isMirror } from './widget.js';

/** @typedef {'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'period'} Unit */

const SECTION = '[role=spinbutton]:not(input), input[role=spinbutton][aria-valuemax]';
const BOX_WIDTH = 90;
const GROUP_LEVELS = 3;
/** @type {[Unit, RegExp][]} */
const UNIT_NAMES = [
  ['period', /meridiem|am\/pm|period|^aa$/i],
  ['year', /year|^y+$/i],
  ['month', /month/i],
  ['day', /day|^dd$/i],
  ['hour', /hour|^hh$/i],
  ['minute', /minute/i],
  ['second', /second|^ss$/i],
];

/**
 * By its name, or in any language by its range.
 * @param {Element} section
 * @param {(Unit | undefined)[]} before
 * @returns {Unit | undefined}
 */
function unitOf(section, before) {
  const names = [section.ariaLabel?.split(',')[0] ?? '', section.textContent.trim()];
  const named = UNIT_NAMES.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
  const max = Number(section.ariaValueMax);
  if (named || !max) return named;
  if (max > 999) return 'year';
  if (max >= 28 && max <= 31) return 'day';
  if (max === 59) return before.includes('minute') ? 'second' : 'minute';
  return max === 23 || (max === 12 && before.includes('month')) ? 'hour' : max === 12 ? 'month' : undefined;
}

/**
 * The sections of the date or time that the element is, holds or carries for its form.
 * @param {Element} element
 */
export function sectionsOf(element) {
  const group = isMirror(element) ? (flatParent(element) ?? element) : element;
  const sections = [...unshadowed(group).querySelectorAll(SECTION)].filter((each) => each.checkVisibility());
  return sections.length > 1 && unitOf(sections[0], []) ? sections : [];
}

/**
 * The whole date that a section is a part of.
 * @param {Element} section
 */
export function groupOf(section) {
  if (!unshadowed(section).matches(SECTION)) return undefined;
  let group = flatParent(section);
  for (let level = 0; group && level < GROUP_LEVELS && sectionsOf(group).length === 0; level++)
    group = flatParent(group);
  return group && sectionsOf(group).length > 0 ? group : undefined;
}

/** @param {number} id The group, or one section. */
export function readSections(id) {
  const group = elementById(id);
  /** @type {(Unit | undefined)[]} */
  const units = [];
  return (group ? (groupOf(group) ? [group] : sectionsOf(group)) : []).map((section) => {
    const unit = unitOf(section, units);
    units.push(unit);
    const text = (section instanceof HTMLInputElement ? section.value : section.textContent).replace(/\p{Cf}/gu, '');
    const number = /\d/.test(text) ? Number.parseInt(text, 10) : Number(section.ariaValueNow ?? Number.NaN);
    return { id: idOf(section), unit, text: text.trim(), number: Number.isNaN(number) ? null : number };
  });
}

/**
 * The row of small boxes that the element holds, or is the first of.
 * @param {Element} element
 */
export function boxesOfCode(element) {
  let group = /** @type {Element | null} */ (element);
  for (let level = 0; group && level <= GROUP_LEVELS; level++, group = flatParent(group)) {
    const boxes = [...unshadowed(group).querySelectorAll('input')].filter(
      (each) => each.checkVisibility() && !isMirror(each),
    );
    if (boxes.length < 2 && element instanceof HTMLInputElement) continue;
    const top = boxes[0]?.getBoundingClientRect().top;
    const isBox = (/** @type {HTMLInputElement} */ each) =>
      /^(text|tel|number|password)$/.test(each.type) &&
      each.offsetWidth < BOX_WIDTH &&
      Math.abs(each.getBoundingClientRect().top - top) < 8;
    return boxes.length > 2 && boxes.every(isBox) && (group === element || boxes[0] === element) ? boxes : [];
  }
  return [];
}

/** @param {number[]} ids */
export function readBoxes(ids) {
  const boxes = ids.map((id) => /** @type {HTMLInputElement | null} */ (elementById(id)));
  return boxes.every((box) => box !== null) ? boxes.map(({ value }) => value) : null;
}
