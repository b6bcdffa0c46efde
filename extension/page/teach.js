// Tells the worker what the user does while they teach a task. What a secret field holds stays here.

import { doc, idOf } from './elements.js';
import { shadowOf, unshadowed } from './flat-tree.js';
import { read } from './properties.js';
import { nearest, outwards } from './row-text.js';
import { isSecret } from './secret-fields.js';
import { outcome, surroundingsOf } from './surroundings.js';

/**
 * @typedef {{doc: number, id: number, around: import('./surroundings.js').Surroundings}} Seen
 * @typedef {object} Deed
 * @property {string} op The op that would do the same; `changed` where only the page did something.
 * @property {Seen} [target]
 * @property {Seen} [to]
 * @property {Record<string, unknown>} [params]
 * @property {ReturnType<typeof outcome>} [earlier] What the page showed for the deed before it.
 */

const CONTROLS = `a[href], button, input, select, textarea, label, summary, [role=button], [role=link], [role=tab],
  [role=option], [role^=menuitem], [role=checkbox], [role=radio], [role=switch], [role=combobox], [role=treeitem]`;
/** Their own events say what a click on them did. */
const SELF_TELLING = 'select, option, input:is([type=checkbox], [type=radio], [type=file], [type=range], [type=color])';
const TYPED_INTO = 'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit])';
/** In a field, other keys only edit, and its value tells the result. */
const KEYS_IN_FIELDS = /^(Enter|Escape)$/;
const MODIFIERS = /** @type {const} */ (['Control', 'Meta', 'Alt', 'Shift']);
const DRAG_PIXELS = 12;
const CHANGE_MS = 40;

/** @type {AbortController | undefined} */
let watching;

/** @param {Event} event */
function targetOf(event) {
  const [first] = event.composedPath();
  return first instanceof Element ? first : undefined;
}

/** @param {Element} element */
function controlAround(element) {
  const isHand = (/** @type {Element | undefined} */ each) => !!each && getComputedStyle(each).cursor === 'pointer';
  const around = outwards(element);
  const hand = isHand(element) ? around.find((_, level) => !isHand(around[level + 1])) : undefined;
  return nearest(element, CONTROLS) ?? hand ?? element;
}

/** @param {Element} element */
function fieldAround(element) {
  if (unshadowed(element).matches(TYPED_INTO)) return element;
  return outwards(element).findLast((each) => each instanceof HTMLElement && each.isContentEditable);
}

/** @param {KeyboardEvent | MouseEvent} event */
const modifiersOf = (event) => MODIFIERS.filter((name) => event.getModifierState(name));

class Recorder {
  /** @type {Deed['earlier']} */
  #earlier;
  /** @type {{element: Element, seen: Seen, x: number, y: number} | undefined} */
  #press;
  /** @type {{element: Element, seen: Seen} | undefined} */
  #field;
  #enterIsDown = false;

  /** @param {(deed: Deed) => void} send */
  constructor(send) {
    this.send = send;
  }

  /** Must come before the page handles the event. @param {Element} element */
  #see(element) {
    this.#earlier ??= outcome();
    return { doc, id: idOf(element), around: surroundingsOf(element) };
  }

  /** @param {string} op @param {Seen | undefined} target @param {Deed['params']} [params] @param {Seen} [to] */
  #tell(op, target, params, to) {
    this.send({ op, target, params, to, earlier: this.#earlier });
    this.#earlier = undefined;
    if (op !== 'fill') this.#field = undefined;
  }

  /** @param {Element} element @param {PointerEvent} event */
  pointerdown(element, event) {
    const control = controlAround(element);
    const named = control instanceof HTMLLabelElement ? (control.control ?? control) : control;
    this.#press = undefined;
    if (unshadowed(named).matches(`html, body, ${SELF_TELLING}`)) return;
    this.#press = { element: named, seen: this.#see(named), x: event.clientX, y: event.clientY };
  }

  /** A menu may open at the press and take the click away, so the release counts. */
  pointerup(/** @type {Element} */ _, /** @type {PointerEvent} */ event) {
    const press = this.#press;
    if (!press) return;
    if (Math.hypot(event.clientX - press.x, event.clientY - press.y) >= DRAG_PIXELS) {
      const isSelecting = fieldAround(press.element) || getSelection()?.isCollapsed === false;
      const under = document.elementsFromPoint(event.clientX, event.clientY);
      if (!under.includes(press.element)) return isSelecting || !under[0] ? undefined : this.drop(under[0]);
    }
    const modifiers = modifiersOf(event);
    const button = ['left', 'middle', 'right'][event.button];
    this.#tell('click', press.seen, {
      ...(event.button > 0 && { button }),
      ...(modifiers.length > 0 && { modifiers }),
    });
  }

  /** @param {Element} element */
  drop(element) {
    if (this.#press) this.#tell('drag', this.#press.seen, {}, this.#see(controlAround(element)));
    this.#press = undefined;
  }

  dblclick() {
    if (this.#press) this.#tell('dblclick', this.#press.seen);
  }

  /** One from the space bar or from assistive technology. @param {Element} element @param {MouseEvent} event */
  click(element, event) {
    const control = controlAround(element);
    if (event.detail > 0 || this.#enterIsDown || unshadowed(control).matches(`label, ${SELF_TELLING}`)) return;
    this.#tell('click', this.#see(control));
  }

  /** @param {Element} element @param {KeyboardEvent} event */
  keydown(element, event) {
    const field = fieldAround(element);
    const modifiers = modifiersOf(event);
    const isShortcut = modifiers.some((name) => name === 'Control' || name === 'Meta');
    if (event.isComposing || [...MODIFIERS, 'Tab', 'CapsLock'].includes(event.key)) return;
    if (field) {
      const breaksLine = event.key === 'Enter' && !(field instanceof HTMLInputElement) && !isShortcut;
      const picks = /^Arrow(Up|Down)$/.test(event.key) && (field.role === 'combobox' || field.ariaAutoComplete);
      const saves = isShortcut && event.key === 's';
      // A chat's box sends on Enter, which shows only in that the page takes the key.
      if (breaksLine) return this.#pressIfTaken(field, event);
      if (!KEYS_IN_FIELDS.test(event.key) && !picks && !saves) return;
    } else if (element.matches(SELF_TELLING) ? event.key !== 'Enter' : event.key === ' ') return;
    // Keys that reach a page whose field has lost the focus may still be a password's.
    else if (event.key.length === 1 && !isShortcut) return;
    this.#enterIsDown = event.key === 'Enter';
    const focused = element === document.body ? undefined : this.#see(field ?? element);
    this.#tell('press', focused, { key: [...modifiers, event.key].join('+') });
  }

  /** @param {Element} field @param {KeyboardEvent} event */
  #pressIfTaken(field, event) {
    const seen = this.#field?.element === field ? this.#field.seen : this.#see(field);
    setTimeout(() => {
      const isEmptied = !read(idOf(field), 'value', [])?.value?.trim();
      if (event.defaultPrevented && isEmptied) this.#tell('press', seen, { key: 'Enter' });
    }, CHANGE_MS);
  }

  keyup() {
    this.#enterIsDown = false;
  }

  /** Rich editors cancel this event and change the text themselves. @param {Element} element */
  beforeinput(element) {
    const field = fieldAround(element);
    if (field && !field.matches(TYPED_INTO)) setTimeout(() => this.#field?.element === field && this.input(field));
    if (field && this.#field?.element !== field) this.#field = { element: field, seen: this.#see(field) };
  }

  /** @param {Element} element */
  input(element) {
    const field = fieldAround(element);
    if (!field) return;
    if (this.#field?.element !== field) this.#field = { element: field, seen: this.#see(field) };
    const { seen } = this.#field;
    // A card's number is known for one only once it is whole.
    seen.around.isSecret ||= isSecret(field);
    this.#tell('fill', seen, seen.around.isSecret ? {} : { text: read(seen.id, 'value', [])?.value ?? '' });
  }

  /** @param {Element} element */
  change(element) {
    if (element instanceof HTMLSelectElement) {
      this.#tell('select', this.#see(element), { values: [...element.selectedOptions].map(({ label }) => label) });
    } else if (element instanceof HTMLInputElement && element.type === 'file') {
      this.#tell('upload', this.#see(element), { files: [...(element.files ?? [])].map(({ name }) => ({ name })) });
    } else if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
      this.#tell(element.checked ? 'check' : 'uncheck', this.#see(element));
    }
  }
}

/** @param {string} binding The name of a function of this world that reaches the worker. */
export function start(binding) {
  if (watching) return;
  watching = new AbortController();
  const { signal } = watching;
  const send = (/** @type {Deed} */ deed) => Reflect.get(globalThis, binding)(JSON.stringify(deed));
  const recorder = new Recorder(send);
  const types = /** @type {const} */ ([
    ...['pointerdown', 'pointerup', 'click', 'dblclick', 'drop'],
    ...['keydown', 'keyup', 'beforeinput', 'input', 'change'],
  ]);
  /** @type {WeakSet<Event>} */
  const handled = new WeakSet();
  /** @param {Event} event */
  const handle = (event) => {
    const element = targetOf(event);
    if (!event.isTrusted || !element || handled.has(event)) return;
    const inner = event.currentTarget !== element && shadowOf(element);
    if (inner && inner.mode === 'closed') {
      // Only a listener within it learns where the event is going. The host's own comes after that.
      for (const type of types) inner.addEventListener(type, handle, { capture: true, signal });
      return element.addEventListener(event.type, handle, { signal });
    }
    handled.add(event);
    // `change` does not leave a shadow root.
    const root = unshadowed(element).getRootNode();
    if (root instanceof ShadowRoot) root.addEventListener('change', handle, { capture: true, signal });
    Reflect.get(recorder, event.type).call(recorder, element, event);
  };
  for (const type of types) addEventListener(type, handle, { capture: true, signal });

  let isDue = false;
  const observer = new MutationObserver(() => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      if (!signal.aborted) send({ op: 'changed' });
    }, CHANGE_MS);
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  signal.addEventListener('abort', () => observer.disconnect());
}

/** Gives the outcome of the last deed. */
export function stop() {
  watching?.abort();
  watching = undefined;
  return outcome();
}
