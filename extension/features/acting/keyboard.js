// Presses keys in a tab, and remembers those that are held.

import { Failure } from '../../base/failure.js';
import { askBeforeInput, focusedPlace, sendInput, tabDetached } from '../../gate/index.js';
import { deliver } from './deliver.js';
import { editingCommands, keyForCharacter, MODIFIER_BITS, parseChord } from './keys.js';
import { pageFields, pageFocus } from './page-modules.js';

/** @import { Call, Frame, Tab } from '../../gate/index.js' */
/** @import { Action } from './action.js' */
/** @import { Key } from './keys.js' */

/**
 * Where keys must arrive. Without an `id`, anywhere in the frame. In a field, every key must.
 * @typedef {{frame: Frame, id?: number, label: string, isField?: boolean}} Receiver
 */

/** A mask or a code is no longer than this. Later keys follow each other at once. */
const PACED_KEYS = 100;
const MAX_TYPED = 10_000;
const MAX_INSERTED = 1_000_000;

/** @type {WeakMap<Tab, Set<string>>} */
const heldKeys = new WeakMap();

/** @param {Iterable<string>} names */
export function bitsOf(names) {
  return [...names].reduce((bits, name) => bits | (MODIFIER_BITS[name] ?? 0), 0);
}

/** @param {Tab} tab */
export function heldModifiers(tab) {
  return bitsOf(heldKeys.get(tab) ?? []);
}

/**
 * @param {Call} call
 * @param {'down' | 'up'} way
 * @param {Key} key
 * @param {number} held
 */
function sendKey(call, way, key, held) {
  const { Shift } = MODIFIER_BITS;
  const modifiers = held | (key.needsShift ? Shift : 0);
  const shifted = modifiers & Shift ? key.shifted : undefined;
  const text = way === 'up' || modifiers & ~Shift ? undefined : (shifted ?? key.text);
  return sendInput(call, 'Input.dispatchKeyEvent', {
    type: way === 'up' ? 'keyUp' : text ? 'keyDown' : 'rawKeyDown',
    key: shifted ?? key.key,
    code: key.code,
    windowsVirtualKeyCode: key.keyCode,
    location: key.location === 3 ? undefined : key.location,
    isKeypad: key.location === 3,
    modifiers,
    text,
    unmodifiedText: text,
    commands: way === 'down' ? editingCommands(key, modifiers) : [],
  });
}

/**
 * Presses the keys in order, and lets them go in reverse.
 * @param {Call} call
 * @param {Key[]} keys
 */
function sendChord(call, keys, held = heldModifiers(call.tab)) {
  const bitsOfFirst = (/** @type {number} */ count) => held | bitsOf(keys.slice(0, count).map(({ key }) => key));
  const downs = keys.map((key, index) => sendKey(call, 'down', key, bitsOfFirst(index + 1)));
  const ups = keys.toReversed().map((key, index) => sendKey(call, 'up', key, bitsOfFirst(keys.length - index - 1)));
  return Promise.all([...downs, ...ups]);
}

/**
 * @param {Action} action
 * @returns {Promise<Receiver>}
 */
export async function focusedReceiver(action) {
  const { frame } = await focusedPlace(action.tab);
  // `fill` leaves its field to commit it, but the next key is still meant for that field.
  const left = await pageFocus(frame).fieldLeft();
  if (left) {
    await action.watch(frame, left);
    action.touch();
    await action.unlessLeaving(pageFocus(frame).focus(left, 'keep'));
    await action.pause();
    await pageFocus(frame).caretToEnd(left);
  }
  return { frame, label: 'the focused element' };
}

/**
 * @param {Call} call
 * @param {Key[]} keys
 */
async function askBeforeKeys(call, keys) {
  const modifiers = heldModifiers(call.tab) | bitsOf(keys.map(({ key }) => key));
  for (const { key, code } of keys) await askBeforeInput(call, { type: 'keyDown', key, code, modifiers });
}

/**
 * Presses one chord after another. The first must reach the receiver; the page may then move the focus on.
 * @param {Action} action
 * @param {Receiver} receiver
 * @param {Key[][]} chords
 */
export async function pressAll(action, { frame, id, label, isField }, chords) {
  const { call, tab } = action;
  let field = isField ? id : undefined;
  for (const [index, keys] of chords.entries()) {
    if (index > 0 && index < PACED_KEYS) await action.pause();
    if ((index > 0 && action.effects?.navigating.has(tab.mainFrameId)) || action.effects?.hasLeft) {
      throw new Failure(
        'not_delivered',
        `The page left for another after ${index} of ${chords.length} keys.`,
        'Take a snapshot.',
      );
    }
    if (index > 0 && field !== undefined && !action.interruption) {
      field = (await action.unlessLeaving(pageFocus(frame).typingPlace(field)))?.id;
      const message = `The focus left ${label} after ${index} of ${chords.length} keys, so the rest was not sent.`;
      if (field === undefined)
        throw new Failure('not_delivered', message, 'See where it is, then go on with `keyboard type`.');
    }
    // These keys are meant to move on.
    if (keys.some(({ key }) => key === 'Tab' || key === 'Enter')) field = undefined;
    await askBeforeKeys(call, keys);
    const send = () => sendChord(call, keys);
    if (index === 0) {
      await deliver(action, label, { frame, expected: { types: ['keydown', 'keypress'], id }, send });
    } else {
      action.beginInput();
      await action.handled(send());
    }
  }
}

/**
 * One chord, which is cancelled unless the focus and the selection are within the receiver.
 * @param {Action} action
 * @param {Receiver} receiver
 * @param {string} chord
 */
export async function pressIn(action, { frame, id, label }, chord) {
  await askBeforeKeys(action.call, parseChord(chord));
  const send = () => sendChord(action.call, parseChord(chord), 0);
  return deliver(action, label, { frame, expected: { types: ['keydown'], id, confined: true }, send });
}

/**
 * An Enter that only the page's handlers get, so that Chrome sends no form for it.
 * @param {Action} action
 * @param {Receiver & {id: number}} field
 */
export async function confirmEntry(action, { frame, id }) {
  await askBeforeKeys(action.call, parseChord('Enter'));
  await action.unlessLeaving(pageFields(frame).confirmEntry(id));
  await action.pause();
}

/**
 * Lets a key repeat, so that the page sees it let go only once.
 * @param {Action} action
 * @param {Receiver} receiver
 * @param {string} name
 * @param {number} times
 */
export function holdKey(action, { frame, id, label }, name, times) {
  const [key] = parseChord(name);
  const downs = () => Array.from({ length: times }, () => sendKey(action.call, 'down', key, 0));
  const send = () => Promise.all([...downs(), sendKey(action.call, 'up', key, 0)]);
  return deliver(action, label, { frame, expected: { types: ['keydown'], id }, send });
}

/**
 * @param {string} text
 * @returns {Key[][]}
 */
export function chordsForText(text) {
  if (text.length > MAX_TYPED) {
    throw new Failure('too_large', 'Typing takes at most 10,000 characters.', 'Use `fill` or `keyboard inserttext`.');
  }
  return [...text.replace(/\r\n?/g, '\n')].map((character) => [keyForCharacter(character)]);
}

/** @param {string} text */
export function checkInsertable(text) {
  if (text.length > MAX_INSERTED) throw new Failure('too_large', 'A field takes at most 1,000,000 characters at once.');
}

/**
 * @param {Action} action
 * @param {Receiver} receiver
 * @param {string} text
 * @param {() => Promise<unknown>} [prepare]
 */
export function insertText(action, { frame, id, label }, text, prepare) {
  const send = () => sendInput(action.call, 'Input.insertText', { text });
  return deliver(action, label, {
    frame,
    expected: { types: ['beforeinput', 'textInput', 'input'], id, confined: true },
    prepare,
    send,
  });
}

/**
 * @param {Action} action
 * @param {'down' | 'up'} way
 * @param {Key} key
 */
export async function moveKey(action, way, key) {
  const { call, tab } = action;
  const { frame, label } = await focusedReceiver(action);
  if (way === 'down') await askBeforeKeys(call, [key]);
  const send = () => {
    const held = heldKeys.get(tab) ?? new Set();
    heldKeys.set(tab, held);
    held[way === 'down' ? 'add' : 'delete'](key.key);
    return sendKey(call, way, key, heldModifiers(tab));
  };
  await deliver(action, label, { frame, expected: { types: [`key${way}`] }, send });
}

export function forgetKeysOnDetach() {
  tabDetached.on((tab) => heldKeys.delete(tab));
}
