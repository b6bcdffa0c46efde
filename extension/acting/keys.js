// The keys of a US keyboard, and the chords that they make.

import { Failure } from '../failure.js';
import { quote } from '../text.js';

/**
 * @typedef {object} Key
 * @property {string} key As `KeyboardEvent.key`.
 * @property {string} code
 * @property {number} keyCode
 * @property {string} [text] What it types.
 * @property {string} [shifted] What it types with Shift.
 * @property {boolean} [needsShift]
 * @property {number} [location]
 */

export const IS_MAC = navigator.platform.startsWith('Mac');
/** @type {Record<string, number>} */
export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

/** @type {Map<string, Key>} */
const characters = new Map();
/**
 * By name in lower case.
 * @type {Map<string, Key>}
 */
const named = new Map();

/**
 * @param {string} code
 * @param {number} keyCode
 * @param {string} pair What it types without Shift and with it.
 */
function addCharacter(code, keyCode, [plain, shifted]) {
  const key = { key: plain, code, keyCode, text: plain, shifted };
  characters.set(plain, key);
  named.set(code.toLowerCase(), key);
  if (shifted) characters.set(shifted, { key: shifted, code, keyCode, text: shifted, needsShift: true });
}

for (let keyCode = 65; keyCode <= 90; keyCode++) {
  const letter = String.fromCharCode(keyCode);
  addCharacter(`Key${letter}`, keyCode, letter.toLowerCase() + letter);
}
for (const [digit, symbol] of [...')!@#$%^&*('].entries()) {
  addCharacter(`Digit${digit}`, 48 + digit, digit + symbol);
  named.set(`numpad${digit}`, {
    key: `${digit}`,
    code: `Numpad${digit}`,
    keyCode: 96 + digit,
    text: `${digit}`,
    location: 3,
  });
}
addCharacter('Space', 32, ' ');
addCharacter('Semicolon', 186, ';:');
addCharacter('Equal', 187, '=+');
addCharacter('Comma', 188, ',<');
addCharacter('Minus', 189, '-_');
addCharacter('Period', 190, '.>');
addCharacter('Slash', 191, '/?');
addCharacter('Backquote', 192, '`~');
addCharacter('BracketLeft', 219, '[{');
addCharacter('Backslash', 220, '\\|');
addCharacter('BracketRight', 221, ']}');
addCharacter('Quote', 222, `'"`);

const KEY_CODES = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Pause: 19, CapsLock: 20, Escape: 27, PageUp: 33, PageDown: 34, End: 35 },
  ...{ Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, PrintScreen: 44, Insert: 45, Delete: 46 },
  ...{ ContextMenu: 93, NumLock: 144, ScrollLock: 145 },
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
for (const [key, keyCode] of Object.entries(KEY_CODES)) {
  named.set(key.toLowerCase(), { key, code: key, keyCode, text: key === 'Enter' ? '\r' : undefined });
}
for (const [key, keyCode] of Object.entries({ Shift: 16, Control: 17, Alt: 18, Meta: 91 })) {
  const left = { key, code: `${key}Left`, keyCode, location: 1 };
  named.set(key.toLowerCase(), left).set(left.code.toLowerCase(), left);
  named.set(`${key.toLowerCase()}right`, { key, code: `${key}Right`, keyCode, location: 2 });
}
for (const [name, keyCode, text] of /** @type {const} */ ([
  ['Multiply', 106, '*'],
  ['Add', 107, '+'],
  ['Subtract', 109, '-'],
  ['Decimal', 110, '.'],
  ['Divide', 111, '/'],
  ['Enter', 13, '\r'],
])) {
  const key = name === 'Enter' ? name : text;
  named.set(`numpad${name.toLowerCase()}`, { key, code: `Numpad${name}`, keyCode, text, location: 3 });
}
const ALIASES = {
  ...{ ctrl: 'control', cmd: 'meta', command: 'meta', super: 'meta', option: 'alt', return: 'enter', esc: 'escape' },
  ...{ del: 'delete', up: 'arrowup', down: 'arrowdown', left: 'arrowleft', right: 'arrowright' },
  controlormeta: IS_MAC ? 'meta' : 'control',
};
for (const [alias, name] of Object.entries(ALIASES)) named.set(alias, /** @type {Key} */ (named.get(name)));

/**
 * The key that types a character. One that a US keyboard lacks has no code, as with an input method.
 * @param {string} character
 * @returns {Key}
 */
export function keyForCharacter(character) {
  if (character === '\n' || character === '\t') return keyNamed(character === '\n' ? 'Enter' : 'Tab');
  return characters.get(character) ?? { key: character, code: '', keyCode: 0, text: character };
}

/**
 * @param {string} name
 * @returns {Key}
 */
export function keyNamed(name) {
  const key = [...name].length === 1 ? keyForCharacter(name) : named.get(name.toLowerCase());
  if (key) return key;
  const guess = nearestKey(name.toLowerCase());
  const hint = guess
    ? `Did you mean ${guess}?`
    : 'Name one key, such as Enter or Control+a. For text, use `keyboard type`.';
  throw new Failure('bad_usage', `There is no key ${quote(name, 40)}.`, hint);
}

/**
 * The key whose name differs from `name` in the fewest letters, if those are few.
 * @param {string} name
 */
function nearestKey(name) {
  /** @param {string} known */
  const difference = (known) => {
    const unused = [...known];
    const extra = [...name.slice(0, 40)].filter(
      (letter) => !unused.includes(letter) || !unused.splice(unused.indexOf(letter), 1),
    );
    return extra.length + unused.length + (known[0] === name[0] ? 0 : 1);
  };
  const [[known, key]] = [...named].sort(([first], [second]) => difference(first) - difference(second));
  return difference(known) <= Math.min(3, name.length / 2) ? (key.key.length > 1 ? key.key : key.code) : undefined;
}

/**
 * @param {string} chord As in `Control+Shift+a`, or `Control++`.
 * @returns {Key[]} The last is pressed while the others are held.
 */
export function parseChord(chord) {
  const keys = chord.split(/(?<=[^+])\+/).map(keyNamed);
  const last = keys[keys.length - 1];
  if (keys.length > 6) throw new Failure('bad_usage', 'A chord has at most 6 keys.');
  // Control+A is how people write the chord of the A key. It does not mean Shift.
  const isShortcut = keys.some(({ key }) => key !== 'Shift' && key in MODIFIER_BITS);
  if (isShortcut && /^[A-Z]$/.test(last.key)) keys[keys.length - 1] = keyForCharacter(last.key.toLowerCase());
  return keys;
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

/**
 * Whether the chord reads or overwrites the user's clipboard.
 * @param {Pick<Key, 'code'>} key
 * @param {number} modifiers
 */
export function usesClipboard({ code }, modifiers) {
  const { Control, Meta, Shift } = MODIFIER_BITS;
  if (modifiers & (Control | Meta) && ['KeyV', 'KeyC', 'KeyX', 'Insert'].includes(code)) return true;
  return !!(modifiers & Shift) && ['Insert', 'Delete'].includes(code);
}
