// Keys and chords, as `wasm-core/src/keys.rs` parses them, and what they mean to the system.

import * as core from '../../generated/tabwire_core.js';
import { parsedByCore } from '../reading/core.js';

/** @typedef {import('../../generated/contract.js').KeyboardKey} Key */

export const IS_MAC = navigator.platform.startsWith('Mac');
/** @type {Record<string, number>} */
export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

/**
 * The key that types a character. One that a US keyboard lacks has no code, as with an input method.
 * @param {string} character
 * @returns {Key}
 */
export function keyForCharacter(character) {
  return parsedByCore(() => core.keyForCharacter(character));
}

/**
 * @param {string} name
 * @returns {Key}
 */
export function keyNamed(name) {
  return parsedByCore(() => core.keyNamed(name, IS_MAC));
}

/**
 * @param {string} chord As in `Control+Shift+a`, or `Control++`.
 * @returns {Key[]} The last is pressed while the others are held.
 */
export function parseChord(chord) {
  return parsedByCore(() => core.parseChord(chord, IS_MAC));
}

/** @type {Record<string, string>} */
const MAC_COMMANDS = {
  ...{ 'Meta+KeyA': 'selectAll', 'Meta+KeyC': 'copy', 'Meta+KeyX': 'cut', 'Meta+KeyV': 'paste', 'Meta+KeyZ': 'undo' },
  ...{ 'Meta+Shift+KeyZ': 'redo', 'Alt+Backspace': 'deleteWordBackward', 'Meta+Backspace': 'deleteToBeginningOfLine' },
  ...{ 'Alt+ArrowLeft': 'moveWordLeft', 'Alt+ArrowRight': 'moveWordRight' },
  ...{ 'Meta+ArrowLeft': 'moveToBeginningOfLine', 'Meta+ArrowRight': 'moveToEndOfLine' },
  ...{ 'Meta+ArrowUp': 'moveToBeginningOfDocument', 'Meta+ArrowDown': 'moveToEndOfDocument' },
};

/**
 * On macOS the system turns shortcuts into editing commands, and our keys do not pass through it.
 * @param {Key} key
 * @param {number} modifiers
 */
export function editingCommands({ code }, modifiers) {
  if (!IS_MAC) return [];
  const held = Object.keys(MODIFIER_BITS).filter((name) => modifiers & MODIFIER_BITS[name]);
  const command = MAC_COMMANDS[[...held, code].join('+')];
  const move = MAC_COMMANDS[[...held.filter((name) => name !== 'Shift'), code].join('+')];
  return command ? [command] : move?.startsWith('move') ? [`${move}AndModifySelection`] : [];
}
