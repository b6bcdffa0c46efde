// Chooses options of any list, and reads back what it then shows.

import { Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { listOptions, requireUsable } from './controls.js';
import { whenField } from './find-field.js';
import { OpenList } from './open-list.js';
import { isAmong, loose } from './option-matching.js';
import { pageOptions, pagePopups } from './page-modules.js';
import { optionsOfNative, selectNative } from './select-native.js';
import { clickPart, partOf, rest } from './steps.js';

/** @import { List, Option } from '../../page/options.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

/** @typedef {NonNullable<ReturnType<typeof import('../../page/options.js').shownBy>>} Shown */

const MAX_VALUES = 100;

/**
 * @param {Action} action
 * @param {{target: string, values: string[]}} params
 * @returns {Promise<Outcome>}
 */
export function select(action, { target, values }) {
  return whenField(action.call, target, (found) => selectIn(action, found, values));
}

/**
 * One try, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {string[]} values
 * @returns {Promise<Outcome>}
 */
export async function selectIn(action, found, values) {
  if (values.length === 0) throw new Failure('bad_usage', 'There is no option to select.');
  const list = await pageOptions(found.frame).listOf(found.id);
  if (list && 'select' in list) return selectNative(action, found, list.select, values);
  await requireUsable(found, list?.control ?? found.id);
  if (!list) {
    const hint = 'Aim at the list itself. If this does open one, click it and then the option.';
    throw new Failure('not_actionable', `The ${found.label} is no list to choose from.`, hint);
  }
  if (values.length > MAX_VALUES)
    throw new Failure('too_large', `A page's own list takes up to ${MAX_VALUES} options at once.`);
  // The hidden `select` knows the label of each value. A list that is searched may have more than it does.
  const known = list.native ? await optionsOfNative(found, list.native, values).catch(ignore) : undefined;
  await action.watch(found.frame, list.control);
  return selectCustom(action, found, list, [...new Set(known?.labels ?? values)]);
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {List} list
 * @param {string[]} values
 * @returns {Promise<Outcome>}
 */
async function selectCustom(action, found, list, values) {
  const { label } = found;
  const open = new OpenList(action, found, list);
  const before = await open.shown();
  const { isMultiple, isSingle } = await open.open();
  /** @type {Pick<Option, 'label' | 'aliases'>[]} */
  const picked = [];
  const spell = () =>
    picked
      .slice(0, 8)
      .map((option) => quote(option.label, 40))
      .join(', ');
  try {
    if (values.length > 1 && isSingle) throw new Failure('bad_usage', `The ${label} takes only one option.`);
    // Nothing is chosen until all are known to be there.
    if (values.length > 1) for (const value of values) await requireOption(open, value, before);
    for (const value of values) {
      const option = await requireOption(open, value, before);
      picked.push(option);
      // An open widget may count its whole list among what it shows, so the closed one is asked.
      const isChosen = option.isMarked || isAmong(before?.chosen ?? [], option);
      if (isChosen || !option.id) continue;
      await clickPart(action, partOf(found, option.id, `option ${quote(option.label, 40)}`));
      if (!(await rest(action))) return { done: `selected ${spell()} in ${label}` };
    }
    await dropOthers(open, picked, before, isMultiple);
  } catch (error) {
    if (error instanceof Failure && !action.interruption)
      await open
        .endSearch()
        .then(() => open.close())
        .catch(ignore);
    throw error;
  }
  const marked = (await open.isOpen()) ? (await open.look()).options.filter(({ isMarked }) => isMarked) : [];
  const stays = (await open.close()) ? '' : '; its list is still open';
  const done = `selected ${spell()} in ${label}`;
  const verify = async () => {
    const now = await open.shown();
    if (!now) return `${done} (gone before it was read back)`;
    const entries = entriesOf(now);
    const near = [...entries, ...now.around];
    const elsewhere =
      stays || list.isInPlace ? [] : ((await action.unlessLeaving(pagePopups(found.frame).newTexts())) ?? []);
    const shows = (/** @type {(typeof picked)[number]} */ option) =>
      isAmong(
        marked.map((each) => each.label),
        option,
      ) ||
      (!list.isInPlace &&
        (isAmong([...near, ...elsewhere], option) || near.some((entry) => isPartOf(entry, option.label, open.seen))));
    if (picked.every(shows)) {
      const isLeftOver = (/** @type {string} */ entry) =>
        before?.chosen.includes(entry) && !picked.some((option) => isAmong([entry], option));
      const leftOver = list.isInPlace || now.chosen.length <= picked.length ? [] : now.chosen.filter(isLeftOver);
      const kept = leftOver.find((entry) => open.seen.has(entry) || list.native);
      // A list may leave out what is chosen, so a chip with no cross cannot be told from a caption.
      const beside =
        leftOver.length > 0 && !isSingle ? `, which also still shows ${quote(leftOver.join(', '), 100)}` : '';
      if (!kept) return done + beside + stays;
      throw new Failure(
        'value_mismatch',
        `The ${label} has ${spell()}, but also still ${quote(kept, 40)}.`,
        'Remove that with a click.',
      );
    }
    const shown = entries.length > 0 && !list.isInPlace ? quote(entries.join(', '), 100) : 'no such choice';
    const isSame = String(entries) === String(before && entriesOf(before));
    const isOther = [...open.seen].some((other) => entries.includes(other));
    // The widget may show a code or a count in place of the labels, and a menu's button shows nothing.
    if (!list.isInPlace && entries.length > 0 && !isOther && (!isSame || list.isMenu))
      return `${done}, which shows ${shown}${stays}`;
    const hint = values.length > 1 ? 'It may take only one option.' : 'Take a snapshot to see why.';
    throw new Failure('value_mismatch', `${spell()} was clicked, but the ${label} shows ${shown}.`, hint);
  };
  return { done, verify };
}

/** @param {Shown} shown */
function entriesOf({ chosen, typed }) {
  return [...chosen, typed].filter(Boolean);
}

/**
 * Whether the widget shows the option with a word of its own, as in "Sort: Newest", or shows only its first words.
 * @param {string} entry
 * @param {string} label
 * @param {Set<string>} others
 */
function isPartOf(entry, label, others) {
  const [shown, name] = [` ${loose(entry)} `, ` ${loose(label)} `];
  return !others.has(entry) && shown.trim() !== '' && (shown.includes(name) || name.includes(shown));
}

/**
 * @param {OpenList} open
 * @param {string} value
 * @param {Shown | null | undefined} before
 * @returns {Promise<Option>} Its `id` is 0 where it is chosen already, and for that reason not listed.
 */
async function requireOption(open, value, before) {
  const { label } = open.found;
  if (before?.chosen.includes(value) && !open.list.isInPlace && !open.seen.has(value) && before.hasChips)
    return { id: 0, label: value, aliases: [], isDisabled: false, isMarked: true };
  const option = await open.find(value);
  if (option?.isDisabled) throw new Failure('disabled', `The option ${quote(option.label, 60)} is disabled.`);
  if (option) return option;
  const among = open.isPartial ? ` among the first ${open.seen.size}` : '';
  const hint = `It has ${listOptions([...open.seen], value)}.`;
  throw new Failure('not_found', `The ${label} has no option ${quote(value, 60)}${among}.`, hint);
}

/**
 * As in a `select`, the options that were given are all that stays chosen.
 * @param {OpenList} open
 * @param {Pick<Option, 'label' | 'aliases'>[]} picked
 * @param {Shown | null | undefined} before
 * @param {boolean} isMultiple
 */
async function dropOthers(open, picked, before, isMultiple) {
  const { action, found, list } = open;
  const isOther = (/** @type {string} */ label) => !picked.some((option) => isAmong([label], option));
  /** @param {number} id @param {string} label */
  const drop = (id, label) =>
    clickPart(action, partOf(found, id, `option ${quote(label, 40)}`)).then(() => rest(action));
  const dropped = new Set();
  if (isMultiple) await open.open();
  while (isMultiple && dropped.size < MAX_VALUES) {
    const { options } = await open.look();
    const other = options.find(
      ({ label, isMarked, isDisabled, isExpanded }) =>
        isMarked && !isDisabled && isExpanded === undefined && isOther(label) && !dropped.has(label),
    );
    if (!other) break;
    dropped.add(other.label);
    await drop(other.id, other.label);
    await open.open();
  }
  for (const label of list.isInPlace ? [] : (before?.chosen ?? []).filter(isOther)) {
    if (!(await open.shown())?.chosen.includes(label)) continue;
    const cross = await pageOptions(found.frame).chipRemover(list.control, label);
    const option = cross || !open.seen.has(label) ? undefined : await open.find(label);
    const id = cross ?? option?.id;
    if (id) await drop(id, label);
  }
}
