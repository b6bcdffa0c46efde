// Has Chrome itself announce a control's new value, since some pages heed no scripted event. The control is made to
// change in a way that Chrome does announce. As the first event sets out, it gets the value that is meant.

import { elementById } from './elements.js';
import { focusedElement } from './hit-test.js';
import { announceChange } from './scripted-input.js';

const MUFFLED = ['click', 'keydown', 'keypress', 'keyup'];
const LIFETIME_MS = 5000;
const TYPEABLE = /^[!-~\u00a1-\ud7ff]/;

/** @type {(() => void) | undefined} */
let finishing;

/**
 * @param {Element} control
 * @param {() => void} set
 */
function awaitChange(control, set) {
  const stop = new AbortController();
  const options = { capture: true, signal: stop.signal };
  /** @param {Event} event */
  const muffle = (event) => {
    event.stopImmediatePropagation();
    if (event instanceof KeyboardEvent && focusedElement() !== control) event.preventDefault();
  };
  const timer = setTimeout(finish, LIFETIME_MS);
  const arrive = () => {
    clearTimeout(timer);
    stop.abort();
    finishing = undefined;
    set();
  };
  for (const target of new Set([window, control.getRootNode()])) {
    for (const type of MUFFLED) target.addEventListener(type, muffle, options);
    target.addEventListener('input', (event) => event.isTrusted && arrive(), options);
  }
  finishing = () => {
    arrive();
    announceChange(control);
  };
}

/** Where Chrome has announced nothing, the value is set and announced by script. */
export function finish() {
  finishing?.();
}

/**
 * @param {Element} element
 * @param {string} name
 * @returns {() => void} Puts the attribute back as it is now.
 */
function keepAttribute(element, name) {
  const value = element.getAttribute(name);
  return () => {
    if (value === null) element.removeAttribute(name);
    else if (value !== element.getAttribute(name)) element.setAttribute(name, value);
  };
}

/**
 * Chrome announces nothing of an input that is in no document.
 * @param {HTMLInputElement} input
 * @returns {() => void} Puts it back.
 */
function connect(input) {
  if (input.isConnected) return () => {};
  const [place, holder] = [new Text(), document.createElement('span')];
  input.replaceWith(place);
  holder.attachShadow({ mode: 'closed' }).append(input);
  document.documentElement.append(holder);
  return () => {
    holder.remove();
    input.remove();
    place.replaceWith(input);
  };
}

/**
 * For an input that takes no keys, such as one for files or a colour. It is a checkbox for an instant, whose change
 * Chrome announces even after a scripted click.
 * @param {HTMLInputElement} input
 * @param {() => void} set
 */
export function changeInput(input, set) {
  const restorers = [keepAttribute(input, 'type'), keepAttribute(input, 'value'), connect(input)];
  awaitChange(input, () => {
    input.checked = false;
    for (const restore of restorers) restore();
    set();
  });
  input.type = 'checkbox';
  input.dispatchEvent(new MouseEvent('click'));
  finish();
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
 * Puts a `select` one key away from a change. One that takes no focus gets no key from a person either, and so is set
 * by script, as its page does.
 * @param {number} id
 * @param {number[]} indexes
 * @returns {{key?: string, values: string[]} | null} A letter to type, or Home. Null where the element is gone.
 */
export function approachOptions(id, indexes) {
  const select = /** @type {HTMLSelectElement | null} */ (elementById(id));
  if (!select) return null;
  const [wanted, hadFocus] = [indexes.map((index) => select.options[index]), focusedElement() === select];
  const values = [...select.options].filter((option) => wanted.includes(option)).map(({ value }) => value);
  const [first] = wanted;
  const restoreLabel = keepAttribute(first, 'label');
  awaitChange(select, () => {
    restoreLabel();
    select.selectedIndex = -1;
    for (const option of wanted) option.selected = true;
  });
  select.focus();
  if (focusedElement() !== select) {
    finish();
    return { values };
  }
  select.selectedIndex = -1;
  // A letter gives a list box no `input` event, and on macOS a drop-down list heeds nothing else.
  if (select.multiple || select.size > 1) return { key: 'Home', values };
  if (hadFocus) forgetTyping(select);
  if (!TYPEABLE.test(first.label.trim())) first.label = 'x';
  if (select.length > 1) select.selectedIndex = (first.index || select.length) - 1;
  return { key: first.label.trim()[0], values };
}
