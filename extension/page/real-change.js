// Has Chrome itself announce a new value of a `select` or a date, since some pages heed no scripted event. The control
// is silently put one key away from the value. The page then hears of the change that the key makes, and of no more.

import { elementById } from './elements.js';
import { focusedElement } from './hit-test.js';
import { announceChange } from './scripted-input.js';

const MUFFLED = ['keydown', 'keypress', 'keyup', 'input', 'change'];
const LIFETIME_MS = 5000;

/** @type {(() => void) | undefined} */
let finishing;

/**
 * @param {Element} control
 * @param {() => boolean} isSet
 * @param {() => void} set
 */
function awaitChange(control, isSet, set) {
  const stop = new AbortController();
  let isHeard = false;
  /** @param {Event} event */
  const screen = (event) => {
    const isKey = event instanceof KeyboardEvent;
    if (!event.isTrusted || isHeard) return;
    if (!isKey && isSet()) isHeard = event.type === 'change';
    else event.stopImmediatePropagation();
    if (isKey && focusedElement() !== control) event.preventDefault();
  };
  // `change` does not leave a shadow root.
  for (const target of new Set([window, control.getRootNode()]))
    for (const type of MUFFLED) target.addEventListener(type, screen, { capture: true, signal: stop.signal });
  const timer = setTimeout(finish, LIFETIME_MS);
  finishing = () => {
    clearTimeout(timer);
    stop.abort();
    if (isHeard) return;
    set();
    announceChange(control);
  };
}

/**
 * Chrome's search by typing goes on from the keys of the last second, unless the focus has been away.
 * @param {HTMLSelectElement} select
 */
function forgetTyping(select) {
  const stop = new AbortController();
  const options = { capture: true, signal: stop.signal };
  for (const type of ['blur', 'focusout', 'focus', 'focusin'])
    addEventListener(type, (event) => event.stopImmediatePropagation(), options);
  select.blur();
  select.focus();
  stop.abort();
}

/**
 * @param {number} id
 * @param {number[]} indexes
 * @returns {{letter: string, values: string[]} | null} The letter to type, if any. Null where the element is gone.
 */
export function approachOptions(id, indexes) {
  const select = /** @type {HTMLSelectElement | null} */ (elementById(id));
  if (!select) return null;
  const [wanted, hadFocus] = [indexes.map((index) => select.options[index]), focusedElement() === select];
  select.focus();
  const set = () => {
    select.selectedIndex = -1;
    for (const option of wanted) option.selected = true;
  };
  const takesKey = !select.multiple && wanted.length === 1 && focusedElement() === select;
  const letter = (takesKey && /^[!-~\u00a1-\ud7ff]/.exec(wanted[0].label.trim())?.[0]) || '';
  if (letter && hadFocus) forgetTyping(select);
  if (letter) select.selectedIndex = (indexes[0] || select.length) - 1;
  awaitChange(select, () => select.selectedIndex === indexes[0], set);
  if (!letter) finish();
  return { letter, values: wanted.map(({ value }) => value) };
}

/**
 * @param {number} id An input that has the focus.
 * @param {string} text
 * @returns {boolean} Whether a step up and a step down are to follow.
 */
export function approachValue(id, text) {
  const input = /** @type {HTMLInputElement | null} */ (elementById(id));
  if (!input) return false;
  input.value = text;
  const { value } = input;
  awaitChange(
    input,
    () => input.value === value,
    () => (input.value = value),
  );
  const takesKeys = !!value && input.type !== 'color' && focusedElement() === input;
  if (!takesKeys) finish();
  return takesKeys;
}

/** Where the keys have not led to the value, it is set and announced by script. */
export function finish() {
  const last = finishing;
  finishing = undefined;
  last?.();
}
