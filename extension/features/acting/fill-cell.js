// Edits a grid's cell as a person does: opens its editor, types, and confirms.

import { Failure } from '../../base/failure.js';
import { filled, mismatch } from './controls.js';
import { replaceText } from './fill-field.js';
import { confirmEntry, pressIn } from './keyboard.js';
import { pageFields, pageFocus, pageOptions } from './page-modules.js';
import { compare } from './read-back.js';
import { selectIn } from './select.js';
import { clickPart, partOf, rest } from './steps.js';

/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {Found} found
 * @param {number} id The cell.
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
export async function fillCell(action, found, id, text) {
  const { frame, label } = found;
  const page = pageFields(frame);
  const read = () => action.unlessLeaving(page.contentOf(id));
  const old = await page.contentOf(id);
  const editorNow = async () => ((await rest(action)) ? page.editorOfCell(id) : null);

  /**
   * @param {Found} cell
   * @param {string} value
   * @returns {Promise<string | undefined>} What its editor held, which may be the value without its formatting.
   */
  const enter = async (cell, value) => {
    await clickPart(action, cell, 2);
    let editor = await editorNow();
    if (!editor && (await pageFocus(frame).hasFocus(id))) {
      await pressIn(action, { frame, id, label }, 'F2');
      editor = await editorNow();
    }
    if (!editor) {
      const hint = 'It may not be editable, or may be edited through a button of its row.';
      throw new Failure('not_actionable', `The ${label} opens no editor on a double click.`, hint);
    }
    const field = { frame, id: editor.id, label };
    const [plan, raw] = await Promise.all([page.planFor(editor.id, value), page.contentOf(editor.id)]);
    try {
      if (plan?.kind === 'refused') throw new Failure('value_mismatch', `The ${label} takes ${plan.format}.`);
      if (plan?.kind === 'list') await selectIn(action, partOf(found, editor.id), [value]);
      else if (plan?.kind === 'assigned') await page.assign(editor.id, value);
      else await replaceText(action, field, value);
    } catch (error) {
      await pageOptions(frame).dismiss(editor.id);
      throw error;
    }
    await action.pause();
    // In a form, Enter would send it.
    if (editor.isInForm) await confirmEntry(action, field).then(() => pageFocus(frame).leave(editor.id));
    else if (await pageFocus(frame).hasFocus(editor.id)) await pressIn(action, field, 'Enter');
    return raw?.text;
  };

  const raw = await enter({ ...found, id }, text);
  const verify = async () => {
    const now = await read();
    if (!now) return `${filled(found, text)} (gone before it was read back)`;
    if (compare(text, now.text) !== 'different') return filled(found, text, now);
    const stuck = await page.editorOfCell(id);
    if (stuck) await pageOptions(frame).dismiss(stuck.id);
    else if (now.text !== old?.text && raw !== undefined) await enter(partOf(found, id), raw);
    await rest(action);
    throw mismatch(found, { text, wrong: now, old, now: await read() });
  };
  return { done: filled(found, text), verify };
}
