// Focuses, fills, types into, selects and checks, and reads the result back.

import { Failure } from '../failure.js';
import { count, quote } from '../text.js';
import { pageModule } from '../worlds/page-module.js';
import { deliver } from './deliver.js';
import { checkInsertable, chordsForText, insertText, pressAll, sendChord } from './keyboard.js';
import { parseChord } from './keys.js';
import { clickOn, PLAIN_CLICK } from './pointing.js';
import { focusedPlace } from './reach.js';
import { compare } from './read-back.js';
import { NotYet, notYet, whenReady } from './ready.js';
import { nextFrame } from './waits.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action } from './action.js' */

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/fields.js')>} */
export const pageFields = pageModule('fields');

/**
 * @param {Found} found
 * @param {number} id Its control.
 */
async function requireUsable(found, id) {
  const obstacle = await pageFields(found.frame).obstacleToUse(id, { id: found.id, fingerprint: found.fingerprint });
  if (obstacle) throw notYet(found, obstacle);
}

/**
 * @param {Found} found
 * @param {'text' | 'select' | 'toggle'} kind
 */
async function controlOf(found, kind) {
  const id = await pageFields(found.frame).controlOf(found.id, kind);
  if (id !== null) return id;
  await requireUsable(found, found.id);
  const [what, hint] = {
    text: ['takes no text', 'Use `select`, `check` or `upload` for those controls, or `click` and `keyboard type`.'],
    select: ['is no <select>', 'Click it, then click the option.'],
    toggle: ['is no checkbox, radio button or switch', 'Use `click`.'],
  }[kind];
  throw new Failure('not_actionable', `The ${found.label} ${what}.`, hint);
}

/**
 * One try, for `whenReady`.
 * @param {Action} action
 * @param {Found} found
 * @param {number} id
 * @param {'keep' | 'end' | 'all'} selection
 */
export async function takeFocus(action, found, id, selection) {
  const { frame, label } = found;
  await Promise.all([requireUsable(found, id), action.watch(frame, id)]);
  const hasFocus = await pageFields(frame).focus(id, selection);
  // The frames around a cross-site one learn of its focus a moment later.
  const isThere = async () => !frame.parent || (await focusedPlace(action.tab).catch(() => undefined))?.frame === frame;
  if (!hasFocus || !((await isThere()) || (await nextFrame(action.call).then(isThere)))) {
    throw new NotYet(new Failure('not_actionable', `The ${label} does not take the focus.`, 'Try `click`.'));
  }
  return { frame, id, label };
}

/**
 * @param {Action} action
 * @param {{target: string}} params
 */
export function focus(action, { target }) {
  return whenReady(action.call, target, async (found) => {
    await takeFocus(action, found, found.id, 'keep');
    action.beginInput();
    action.done = `focused ${found.label}`;
  });
}

/**
 * @param {Action} action
 * @param {{target: string, text: string}} params
 */
export function type(action, { target, text }) {
  const chords = chordsForText(text);
  return whenReady(action.call, target, async (found) => {
    const page = pageFields(found.frame);
    const control = await page.controlOf(found.id, 'text');
    const receiver = await takeFocus(action, found, control ?? found.id, 'end');
    if (control !== null && (await page.wayToFill(control, '')).way === 'read-only')
      throw await readOnly(found, control);
    await pressAll(action, receiver, chords, `typed ${count(chords.length, 'key')} into ${found.label}`);
  });
}

/**
 * @param {Found} found
 * @param {{text: string, secret: boolean} | null} content
 */
function spellContent(found, content) {
  if (!content?.text) return 'nothing';
  return found.secret || content.secret
    ? count([...content.text].length, 'hidden character')
    : quote(content.text, 120);
}

/**
 * @param {Found} found
 * @param {number} id
 */
async function readOnly(found, id) {
  const held = spellContent(found, await pageFields(found.frame).contentOf(id));
  return new Failure(
    'not_actionable',
    `The ${found.label} is read-only, and holds ${held}.`,
    'Click it: it may open a picker.',
  );
}

/**
 * @param {Action} action
 * @param {{target: string, text: string}} params
 */
export function fill(action, { target, text }) {
  checkInsertable(text);
  return whenReady(action.call, target, async (found) => {
    const { frame, label } = found;
    const page = pageFields(frame);
    const id = await controlOf(found, 'text');
    // Some fields are read-only until they have the focus, to keep autofill out.
    const receiver = await takeFocus(action, found, id, 'all');
    const how = await page.wayToFill(id, text);
    if (how.way === 'read-only') throw await readOnly(found, id);
    if (how.way === 'format') throw new Failure('value_mismatch', `The ${label} takes ${how.format}.`);
    const done = `${text ? 'filled' : 'cleared'} ${label}`;
    if (how.way === 'assign') {
      action.beginInput();
      action.done = done;
      await action.unlessLeaving(page.assign(id, text));
    } else {
      await replaceText(action, receiver, { text, done, isEditor: how.way === 'editor' });
    }
    const atOnce = await action.unlessLeaving(page.contentOf(id));
    action.verify = async () => {
      // A form that moves on by itself, as one for a code does, takes the field away.
      const content = (await action.unlessLeaving(page.contentOf(id))) ?? atOnce;
      if (!content || content.partial) {
        action.done += content ? ' (too long to read back)' : ' (gone before it was read back)';
        return;
      }
      const verdict = compare(text, content.text, content.isField);
      // A field that cuts a card number short no longer looks secret by what it holds.
      const isCardLike = /^[2-6]([ -]?\d){13,18}$/.test(text);
      const held = spellContent(found, {
        ...content,
        secret: content.secret || isCardLike,
      });
      if (verdict === 'reformatted') action.done += `, which made it ${held}`;
      if (verdict !== 'different') return;
      const hint = 'The page cut, changed or refused the text. Try another form of it, or `type`.';
      throw new Failure('value_mismatch', `The ${label} holds ${held} instead of the text.`, hint);
    };
  });
}

/**
 * @param {Action} action
 * @param {import('./keyboard.js').Receiver} receiver
 * @param {{text: string, done: string, isEditor: boolean}} what
 */
async function replaceText(action, receiver, { text, done, isEditor }) {
  const { frame, id, label } = receiver;
  /**
   * @param {string} chord
   * @param {string} [done]
   */
  const press = (chord, done) => {
    const send = () => sendChord(action.tab, parseChord(chord), 0);
    return deliver(action, label, { frame, expected: { types: ['keydown'], id }, send, done });
  };
  // An editor keeps a selection of its own, and may draw only a part of its text.
  if (isEditor) await press('ControlOrMeta+a');
  if (isEditor || !text) await press('Backspace', text ? undefined : done);
  if (text) await insertText(action, receiver, text, done);
}

/**
 * @param {Action} action
 * @param {{target: string, values: string[]}} params
 */
export function select(action, { target, values }) {
  if (values.length === 0) throw new Failure('bad_usage', 'There is no option to select.');
  return whenReady(action.call, target, async (found) => {
    const { frame, label } = found;
    const page = pageFields(frame);
    const id = await controlOf(found, 'select');
    await Promise.all([requireUsable(found, id), action.watch(frame, id)]);
    const result = await page.findOptions(id, values);
    if ('fault' in result) {
      const value = quote(result.value, 60);
      const listed =
        result.options.map((option) => quote(option, 40)).join(', ') + (result.more ? ` and ${result.more} more` : '');
      if (result.fault === 'single') throw new Failure('bad_usage', `The ${label} takes only one option.`);
      if (result.fault === 'twice')
        throw new Failure('ambiguous', `Several options read ${value}.`, `Use a value: ${listed}.`);
      if (result.fault === 'disabled') throw new NotYet(new Failure('disabled', `The option ${value} is disabled.`));
      throw new NotYet(new Failure('not_found', `The ${label} has no option ${value}.`, `It has ${listed || 'none'}.`));
    }
    /** @param {{label: string}[]} options */
    const spell = (options) =>
      options
        .slice(0, 8)
        .map((option) => quote(option.label, 40))
        .join(', ') || 'nothing';
    action.beginInput();
    action.done = `selected in ${label}`;
    const chosen = await action.unlessLeaving(page.choose(id, result.indexes));
    if (chosen === null) throw new Failure('stale_ref', `The ${label} has left the page.`, 'Take a snapshot.');
    if (chosen) action.done = `selected ${spell(chosen)} in ${label}`;
    action.verify = async () => {
      const now = await action.unlessLeaving(page.chosenOptions(id));
      if (!now || !chosen || String(now.map(({ value }) => value)) === String(chosen.map(({ value }) => value))) return;
      throw new Failure('value_mismatch', `The page set ${label} to ${spell(now)} instead.`);
    };
  });
}

/**
 * @param {Action} action
 * @param {string} target
 * @param {boolean} wanted
 */
export function setChecked(action, target, wanted) {
  const word = wanted ? 'checked' : 'unchecked';
  return whenReady(action.call, target, async (found) => {
    const { frame, label } = found;
    const id = await controlOf(found, 'toggle');
    const read = () => action.unlessLeaving(pageFields(frame).toggleState(id));
    const before = await read();
    if (!before) throw notYet(found, { problem: 'gone' });
    if (before.state === String(wanted)) {
      action.done = `${label} was already ${word}`;
      return;
    }
    if (before.isRadio && !wanted) {
      throw new Failure('not_actionable', `The ${label} cannot be unchecked.`, 'Check another one of its group.');
    }
    const control = id === found.id ? found : { ...found, id, fingerprint: '' };
    await clickOn(action, control, PLAIN_CLICK, `${word} ${label}`);
    // From mixed, the first click may lead to either state.
    if (before.state === 'mixed' && (await read())?.state === String(!wanted)) {
      await clickOn(action, { ...control, fingerprint: '' }, PLAIN_CLICK);
    }
    const atOnce = await read();
    action.verify = async () => {
      const now = (await read()) ?? atOnce;
      if (!now || now.state === String(wanted)) return;
      // A list that drops the row once it is ticked may give the same box to the next item.
      const isAnother =
        control.fingerprint &&
        (await pageFields(frame).obstacleToUse(id, { id, fingerprint: control.fingerprint }))?.problem === 'gone';
      if (!isAnother)
        throw new Failure(
          'value_mismatch',
          `The ${label} was clicked, but is not ${word}.`,
          'Take a snapshot to see why.',
        );
    };
  });
}
