// Replaces the content of a field or editor, and reads it back.

import { Failure } from '../../base/failure.js';
import { controlOf, readOnly, spellContent } from './controls.js';
import { deliver } from './deliver.js';
import { takeFocus } from './focus.js';
import { checkInsertable, insertText, sendChord } from './keyboard.js';
import { parseChord } from './keys.js';
import { pageFields } from './page-modules.js';
import { compare } from './read-back.js';
import { whenReady } from './when-ready.js';

/** @import { Action, Outcome } from './action.js' */
/** @import { Receiver } from './keyboard.js' */

/**
 * @param {Action} action
 * @param {{target: string, text: string}} params
 * @returns {Promise<Outcome>}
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
      await action.unlessLeaving(page.assign(id, text));
    } else {
      await replaceText(action, receiver, { text, isEditor: how.way === 'editor' });
    }
    const atOnce = await action.unlessLeaving(page.contentOf(id));
    const verify = async () => {
      // A form that moves on by itself, as one for a code does, takes the field away.
      const content = (await action.unlessLeaving(page.contentOf(id))) ?? atOnce;
      if (!content || content.partial) return `${done} (${content ? 'too long to' : 'gone before it was'} read back)`;
      const verdict = compare(text, content.text, content.isField);
      // A field that cuts a card number short no longer looks secret by what it holds.
      const isCardLike = /^[2-6]([ -]?\d){13,18}$/.test(text);
      const held = spellContent(found, {
        ...content,
        secret: content.secret || isCardLike,
      });
      if (verdict === 'reformatted') return `${done}, which made it ${held}`;
      if (verdict === 'same') return done;
      const hint = 'The page cut, changed or refused the text. Try another form of it, or `type`.';
      throw new Failure('value_mismatch', `The ${label} holds ${held} instead of the text.`, hint);
    };
    return { done, verify };
  });
}

/**
 * @param {Action} action
 * @param {Receiver} receiver
 * @param {{text: string, isEditor: boolean}} what
 */
async function replaceText(action, receiver, { text, isEditor }) {
  const { frame, id, label } = receiver;
  /** @param {string} chord */
  const press = (chord) => {
    const send = () => sendChord(action.call, parseChord(chord), 0);
    return deliver(action, label, { frame, expected: { types: ['keydown'], id }, send });
  };
  // An editor keeps a selection of its own, and may draw only a part of its text.
  if (isEditor) await press('ControlOrMeta+a');
  if (isEditor || !text) await press('Backspace');
  if (text) await insertText(action, receiver, text);
}
