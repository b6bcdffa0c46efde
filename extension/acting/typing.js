// Keys and text for whatever has the focus.

import { Failure } from '../failure.js';
import { clip, count } from '../text.js';
import { pageFields, takeFocus } from './fields.js';
import { checkInsertable, chordsForText, focusedReceiver, insertText, moveKey, pressAll } from './keyboard.js';
import { keyNamed, parseChord } from './keys.js';
import { focusedPlace } from './reach.js';
import { whenReady } from './ready.js';

/** @import { Action } from './action.js' */

const MAX_PRESSES = 100;

/**
 * @param {Action} action
 * @param {{key: string, target?: string | null, count?: number | null}} params
 */
export async function press(action, { key, target, count: given }) {
  const times = given ?? 1;
  if (times < 1 || times > MAX_PRESSES) throw new Failure('bad_usage', `--count takes 1 to ${MAX_PRESSES}.`);
  const chords = Array(times).fill(parseChord(key));
  // A single character may be a part of a password.
  const done = `pressed ${[...key].length === 1 ? 'the key' : clip(key, 60)}${times > 1 ? ` ${times} times` : ''}`;
  if (!target) return pressAll(action, await focusedReceiver(action), chords, done);
  return whenReady(action.call, target, async (found) =>
    pressAll(action, await takeFocus(action, found, found.id, 'keep'), chords, `${done} in ${found.label}`),
  );
}

/**
 * @param {Action} action
 * @param {'down' | 'up'} way
 * @param {string} name
 */
export function holdOrRelease(action, way, name) {
  return moveKey(action, way, keyNamed(name), `${way === 'down' ? 'holding' : 'released'} ${name}`);
}

/**
 * @param {Action} action
 * @param {{text: string}} params
 */
export async function typeAtCaret(action, { text }) {
  const chords = chordsForText(text);
  await pressAll(action, await focusedReceiver(action), chords, `typed ${count(chords.length, 'key')}`);
}

/**
 * @param {Action} action
 * @param {{text: string}} params
 */
export async function insertAtCaret(action, { text }) {
  checkInsertable(text);
  const { frame, id } = await focusedPlace(action.tab);
  const page = pageFields(frame);
  if (
    id === undefined ||
    (await page.controlOf(id, 'text')) !== id ||
    (await page.wayToFill(id, '')).way === 'read-only'
  ) {
    throw new Failure('not_actionable', 'The focus is in nothing that takes text.', 'Use `focus` or `click` first.');
  }
  const done = `inserted ${count([...text].length, 'character')}`;
  if (text) await insertText(action, { frame, label: 'the focused element' }, text, done);
  action.done = done;
}
