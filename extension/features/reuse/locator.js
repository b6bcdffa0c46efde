// Names an element by what a person sees of it, so that the name outlasts new ids and a new layout.

import { pageModule } from '../../gate/index.js';
import { lastReading } from '../reading/read.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Key, Reading } from '../reading/read.js' */
/** @import { Call, PageModule } from '../../gate/index.js' */
/** @import { LastingLocator, Step } from '../../generated/contract.js' */
/** @import { Surroundings } from '../../page/surroundings.js' */

/** @typedef {LastingLocator['finders'][number]} Finder */

/** @type {PageModule<typeof import('../../page/surroundings.js')>} */
export const pageSurroundings = pageModule('surroundings');

/** Roles that say nothing of what an element is. */
const VAGUE = /^(generic|none|presentation|clickable|scrollable|paragraph|)$/;
const PLACES = 'dialog alertdialog menu listbox tabpanel form search navigation banner contentinfo main'.split(' ');
const MAX_TEXT = 100;

/** @param {string} text */
const exactly = (text) => ({ text, exact: true, regex: false });

/**
 * The ways to the element that the reading bears out, the most lasting first.
 * @param {Reading} reading
 * @param {Key} key
 * @param {Surroundings} around
 */
function waysByMeaning(reading, key, { text, rowId }) {
  const isIt = (/** @type {Key} */ { doc, id }) => doc === key.doc && id === key.id;
  /** @type {(step: Extract<Step, {engine: 'role' | 'text'}>, scopes?: Key[]) => Key[]} */
  const query = (step, scopes) => reading.ask({ query: { scopes, step } });
  /** @param {Finder} finder @param {Extract<Step, {engine: 'role' | 'text'}>} step */
  const way = (finder, step) => {
    const all = query(step);
    const index = all.findIndex(isIt);
    if (index < 0) return [];
    const countInRow = rowId && all.length > 1 ? query(step, [{ doc: key.doc, id: rowId }]).length : 1;
    const placeOf = () =>
      PLACES.find((role) => {
        const inside = query(step, query({ engine: 'role', role, states: [] }));
        return inside.length === 1 && isIt(inside[0]);
      });
    return [{ finder, count: all.length, countInRow, index, placeOf }];
  };
  const { role, name } = reading.ask({ accessible: key });
  const hasRole = !VAGUE.test(role);
  const named = [];
  if (hasRole && name) named.push(...way({ role, name }, { engine: 'role', role, name: exactly(name), states: [] }));
  if (named.length === 0 && text && text.length <= MAX_TEXT) {
    named.push(...way({ text }, { engine: 'text', pattern: exactly(text) }));
  }
  return { named, nameless: hasRole && named.length === 0 ? way({ role }, { engine: 'role', role, states: [] }) : [] };
}

/**
 * @param {Reading | undefined} reading One that holds the element, where there is such.
 * @param {Key} key
 * @param {Surroundings} around
 * @returns {LastingLocator}
 */
export function chooseLocator(reading, key, around) {
  const { rowTexts, rowKeys, isInRecord } = around;
  const { named, nameless } = reading ? waysByMeaning(reading, key, around) : { named: [], nameless: [] };
  const byMarkup = around.selectors.map(({ css, ...counts }) => ({ finder: { target: css }, ...counts }));
  /** @type {{finder: Finder, count: number, countInRow: number, index: number, placeOf?: () => string | undefined}[]} */
  const ways = [...named, ...byMarkup.slice(0, -1), ...nameless, ...byMarkup.slice(-1)];
  const row = { rowTexts, rowKeys };
  for (const { finder, count, countInRow, placeOf } of ways) {
    if (count === 1) return { finders: [finder], ...row, needsRow: isInRecord };
    if (countInRow === 1 && rowKeys.length > 0) return { finders: [finder], ...row, needsRow: true };
    const role = placeOf?.();
    if (role) return { finders: [{ role }, finder], ...row, needsRow: false };
  }
  return { finders: [ways[0].finder], ...row, needsRow: false, nth: ways[0].index };
}

/**
 * For an element that the call has just located.
 * @param {Call} call
 * @param {Found} found
 */
export async function lastingLocator(call, { frame, doc, id }) {
  const reading = lastReading(call);
  const around = await call.race(pageSurroundings(frame).surroundings(id));
  return around ? { locator: chooseLocator(reading, { doc, id }, around), around } : undefined;
}

/**
 * Without its row, which the next page will not have.
 * @param {LastingLocator} locator
 */
export function asTarget({ finders, nth }) {
  const steps = finders.map((finder) => {
    if ('target' in finder) return finder.target;
    if ('text' in finder) return `text=${JSON.stringify(finder.text)}`;
    return `role=${finder.role}${finder.name ? `[name=${JSON.stringify(finder.name)}s]` : ''}`;
  });
  return [...steps, ...(typeof nth === 'number' ? [`nth=${nth}`] : [])].join(' >> ');
}
