// Replaces the text of a code editor or a rich editor, exactly.

import { Failure, ignore } from '../../base/failure.js';
import { count } from '../../base/text.js';
import { filled, mismatch, requireWritable } from './controls.js';
import { takeFocus } from './focus.js';
import { insertText, pressIn } from './keyboard.js';
import { pageFields, pageFocus, pagePopups } from './page-modules.js';
import { installInPage } from './page-world.js';
import { compareEdited } from './read-back.js';
import { rest } from './steps.js';
import { nextFrame } from './waits.js';

/** @import { Plan } from '../../page/fields.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { Receiver } from './keyboard.js' */

/** @typedef {Extract<Plan, {kind: 'editor'}>} Editor */

/** Chrome's own editing, which takes quadratic time, is used for up to so many lines. */
const MAX_TYPED_LINES = 100;
const MAX_UNDOS = 4;
const PASTE_WAIT_MS = 4000;

/**
 * @param {Action} action
 * @param {Found} found
 * @param {Editor} editor
 * @param {string} given
 * @returns {Promise<Outcome>}
 */
export async function fillEditor(action, found, editor, given) {
  const { frame } = found;
  const { id, isProxy } = editor;
  const text = given.replace(/\r\n?/g, '\n');
  const page = pageFields(frame);
  const read = () => action.unlessLeaving(page.contentOf(id));
  const verdictOn = (/** @type {{text: string, partial: boolean}} */ content) =>
    compareEdited(text, content, editor.isCode);
  pagePopups(frame).watchSuggestions(id).catch(ignore);
  const receiver = await takeFocus(action, found, id, 'keep');
  await requireWritable(found, id);
  const [old] = await Promise.all([page.contentOf(id), page.noteTextAround(id)]);

  if (old && verdictOn(old) === 'same' && editor.isCode) return { done: filled(found, text, { ...old, text }) };
  const pastes = editor.isCode || text.includes('\n');
  const wasPasted = await replaceAll(action, receiver, editor, { text, pastes });
  if (!(await rest(action))) return { done: filled(found, text) };
  let now = await read();
  // A block editor makes a block of each line.
  const isSpread = pastes && !isProxy && (!now || (now.text !== text && text.startsWith(now.text)));
  if (isSpread && (await page.isShownAnew(id, text)))
    return {
      done: `${filled(found, text)}: ${count(text.split('\n').length, 'line')}, which the page spread over blocks`,
    };
  // A rich editor may tidy up what is pasted, and keep what is typed.
  const mayType = wasPasted && !editor.isCode && text.split('\n').length <= MAX_TYPED_LINES;
  if (now && verdictOn(now) !== 'same' && mayType && (await pageFocus(frame).confinesKeys(id))) {
    await replaceAll(action, receiver, editor, { text, pastes: false });
    await rest(action);
    now = await read();
  }
  if (!now) return { done: `${filled(found, text)} (gone before it was read back)` };
  const verdict = verdictOn(now);
  if (verdict === 'different') {
    const left = await undo(action, receiver, old?.text, now).catch(() => read());
    throw mismatch(found, { text, wrong: now, old, now: left });
  }
  if (!(await page.afterTyping(id)).mustStay) await action.unlessLeaving(pageFocus(frame).leave(id));
  if (verdict === 'unread') return { done: `${filled(found, text)} (only the lines in view could be read back)` };
  return {
    done: filled(found, text, { ...now, text }) + (verdict === 'same' ? '' : ', with other blank lines than given'),
  };
}

/**
 * @param {Action} action
 * @param {Receiver & {id: number}} receiver
 * @param {Editor} editor
 * @param {{text: string, pastes: boolean}} what
 * @returns {Promise<boolean>} Whether the editor took it as a paste.
 */
async function replaceAll(action, receiver, { isVirtual, isProxy }, { text, pastes }) {
  const { frame, id, label } = receiver;
  const page = pageFields(frame);
  // Only an editor's own command reaches lines that it has not drawn. In a block editor it would select other blocks.
  if (isVirtual) await pressIn(action, receiver, 'ControlOrMeta+a');
  else await pageFocus(frame).selectAll(id);
  // An editor learns of a new selection from an event.
  await nextFrame(action.call);
  if (!text) return pressIn(action, receiver, 'Backspace').then(() => false);
  action.beginInput();
  if (pastes) action.call.defer((await installInPage(frame, emptyClipboard)).remove);
  const drawn = await page.drawnNow(id);
  const answer = pastes ? await action.unlessLeaving(page.paste(id, text)) : 'ignored';
  if (answer === 'astray')
    throw new Failure('not_actionable', `The ${label} lost the focus, so it got no text.`, 'Take a snapshot.');
  if (answer !== 'ignored') {
    // An editor may first ask its plug-ins about a paste, and to read it meanwhile would call the paste off.
    const deadline = performance.now() + action.spare(isProxy ? PASTE_WAIT_MS : 0);
    while ((await action.unlessLeaving(page.drawnNow(id))) === drawn && performance.now() < deadline)
      await nextFrame(action.call);
    return true;
  }
  if (isProxy || text.split('\n').length <= MAX_TYPED_LINES) await insertText(action, receiver, text);
  else await action.unlessLeaving(page.setLines(id, text));
  return false;
}

/**
 * The editor's own history brings back formatting too, which the old text alone would not.
 * @param {Action} action
 * @param {Receiver & {id: number}} receiver
 * @param {string | undefined} oldText
 * @param {{text: string, secret: boolean}} wrong
 */
async function undo(action, receiver, oldText, wrong) {
  /** @type {typeof wrong | null | undefined} */
  let now = wrong;
  for (let undos = 0; now && now.text !== oldText && undos < MAX_UNDOS; undos++) {
    /** @type {string} */
    const before = now.text;
    await pressIn(action, receiver, 'ControlOrMeta+z');
    await rest(action);
    now = await action.unlessLeaving(pageFields(receiver.frame).contentOf(receiver.id));
    if (now?.text === before) break;
  }
  return now;
}

/**
 * Runs in the page. An editor that gets a paste may look into the clipboard for more, which would prompt the user, or
 * bring in what they copied.
 */
function emptyClipboard() {
  const { clipboard = {} } = navigator;
  const answers = { read: async () => [], readText: async () => '' };
  const names = Object.keys(answers).filter((name) => !Object.hasOwn(clipboard, name));
  for (const name of names) Reflect.set(clipboard, name, Reflect.get(answers, name));
  const remove = () => {
    for (const name of names.splice(0)) Reflect.deleteProperty(clipboard, name);
  };
  setTimeout(remove, 15_000);
  return { remove };
}
