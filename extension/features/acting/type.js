// Types text into an element, or into whatever has the focus.

import { Failure } from '../../base/failure.js';
import { count } from '../../base/text.js';
import { focusedPlace } from '../../gate/index.js';
import { requireWritable } from './controls.js';
import { takeFocus } from './focus.js';
import { checkInsertable, chordsForText, focusedReceiver, insertText, pressAll } from './keyboard.js';
import { pageFields } from './page-modules.js';
import { whenReady } from './when-ready.js';

/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {{target: string, text: string}} params
 * @returns {Promise<Outcome>}
 */
export function type(action, { target, text }) {
  const chords = chordsForText(text);
  return whenReady(action.call, target, async (found) => {
    const page = pageFields(found.frame);
    const control = await page.controlOf(found.id, 'text');
    const receiver = await takeFocus(action, found, control ?? found.id, 'end');
    if (control !== null) await requireWritable(found, control);
    await pressAll(action, { ...receiver, isField: control !== null }, chords);
    return { done: `typed ${count(chords.length, 'key')} into ${found.label}` };
  });
}

/**
 * @param {Action} action
 * @param {{text: string}} params
 * @returns {Promise<Outcome>}
 */
export async function typeAtCaret(action, { text }) {
  const chords = chordsForText(text);
  await pressAll(action, await focusedReceiver(action), chords);
  return { done: `typed ${count(chords.length, 'key')}` };
}

/**
 * @param {Action} action
 * @param {{text: string}} params
 * @returns {Promise<Outcome>}
 */
export async function insertAtCaret(action, { text }) {
  checkInsertable(text);
  await focusedReceiver(action);
  const { frame, id } = await focusedPlace(action.tab);
  const page = pageFields(frame);
  if (id === undefined || (await page.controlOf(id, 'text')) !== id || (await page.isReadOnly(id))) {
    throw new Failure('not_actionable', 'The focus is in nothing that takes text.', 'Use `focus` or `click` first.');
  }
  const done = `inserted ${count([...text].length, 'character')}`;
  if (text) await insertText(action, { frame, label: 'the focused element' }, text);
  return { done };
}
