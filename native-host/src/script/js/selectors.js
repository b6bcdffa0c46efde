// Playwright's ways to find elements, as the steps of a target.

import { host } from './bridge.js';
import { badUsage, CommandError } from './errors.js';
import { accepted } from './options.js';

const ROLE_STATES = ['checked', 'disabled', 'expanded', 'level', 'pressed', 'selected'];

/**
 * @param {unknown} text
 * @param {boolean} [exact]
 */
function pattern(text, exact) {
  if (typeof text === 'string') return `${JSON.stringify(text)}${exact ? 's' : 'i'}`;
  if (!(text instanceof RegExp)) throw badUsage(`Text to match is a string or a RegExp, not ${typeof text}.`);
  return `${JSON.stringify(text.source)}${text.ignoreCase ? 'ri' : 'r'}`;
}

/**
 * @param {string | Locator} selector
 * @returns {string[]}
 */
export function selectorSteps(selector) {
  if (typeof selector === 'object' && selector) return [String(selector)];
  if (typeof selector !== 'string') throw badUsage(`A selector is a string, not ${typeof selector}.`);
  const { Ok: steps, Err: failure } = JSON.parse(host.selectorSteps(selector.toWellFormed()));
  if (failure) throw new CommandError(failure);
  return steps;
}

/** @param {Filter} [filter] */
export function filterSteps(filter) {
  const { hasText, hasNotText, has, hasNot, visible } = accepted(filter, [
    'hasText',
    'hasNotText',
    'has',
    'hasNot',
    'visible',
  ]);
  return [
    hasText !== undefined && `has-text=${pattern(hasText)}`,
    hasNotText !== undefined && `has-not-text=${pattern(hasNotText)}`,
    has !== undefined && `has=${JSON.stringify(String(has))}`,
    hasNot !== undefined && `has-not=${JSON.stringify(String(hasNot))}`,
    visible !== undefined && `visible=${visible}`,
  ].filter((step) => step !== false);
}

/**
 * @param {(...steps: string[]) => Locator} within Makes a locator that goes on with these steps.
 * @returns {Finder}
 */
export function finder(within) {
  /** @type {(engine: string) => Finder['getByText']} */
  const by = (engine) => (text, options) => within(`${engine}=${pattern(text, accepted(options, ['exact']).exact)}`);
  return {
    locator: (selector, filter) => within(...selectorSteps(selector), ...filterSteps(filter)),
    getByRole(role, filter) {
      const { name, exact, ...states } = accepted(filter, ['name', 'exact', ...ROLE_STATES]);
      const filters = Object.entries(states).map(([state, value]) => `[${state}=${value}]`);
      return within(`role=${role}${name === undefined ? '' : `[name=${pattern(name, exact)}]`}${filters.join('')}`);
    },
    getByText: by('text'),
    getByLabel: by('label'),
    getByPlaceholder: by('placeholder'),
    getByAltText: by('alt'),
    getByTitle: by('title'),
    getByTestId: (id) => within(`testid=${pattern(id, true)}`),
    frameLocator: (selector) => within(...selectorSteps(selector)).contentFrame(),
  };
}
