// A `select` element, whose list Chrome draws.

import { elementById } from './elements.js';

const MAX_LISTED_OPTIONS = 1000;

/**
 * @param {number} id
 * @param {string[]} wanted Values or labels.
 * @returns {{indexes: number[], labels: string[]} | {fault: 'single' | 'missing' | 'twice' | 'disabled', value: string, options: string[]}}
 */
export function findOptions(id, wanted) {
  const select = /** @type {HTMLSelectElement} */ (elementById(id));
  const all = [...select.options];
  const plain = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim();
  const indexes = [];
  for (const value of wanted) {
    const exact = all.filter((option) => option.value === value || plain(option.label) === plain(value));
    const matches =
      exact.length > 0
        ? exact
        : all.filter((option) => plain(option.label).toLowerCase() === plain(value).toLowerCase());
    // "2" may be one option's value and another's label. Values come first, as they do in HTML.
    const option = matches.find((each) => each.value === value) ?? matches[0];
    const isUnclear = option?.value !== value && matches.some((each) => each.value !== option.value);
    const isTooMany = wanted.length > 1 && !select.multiple;
    const fault = isTooMany
      ? 'single'
      : !option
        ? 'missing'
        : isUnclear
          ? 'twice'
          : option.matches(':disabled') && 'disabled';
    if (fault) {
      const listed = fault === 'twice' ? matches.map((each) => each.value) : all.map((each) => each.label);
      return {
        fault,
        value,
        options: listed.slice(0, MAX_LISTED_OPTIONS),
      };
    }
    indexes.push(option.index);
  }
  return { indexes, labels: indexes.map((index) => plain(all[index].label)) };
}

/** @param {number} id */
export function chosenOptions(id) {
  const select = /** @type {HTMLSelectElement | null} */ (elementById(id));
  return select && [...select.selectedOptions].map(({ value, label }) => ({ value, label }));
}
