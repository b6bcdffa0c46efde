// What `get` and `is` tell about one element.
// biome-ignore-all lint/performance/useDomNodeTextContent: the text as rendered is what is asked for

import { elementById, heldElement, idOf } from './elements.js';
import { flatChildren, flatParent, rootsWithin, unshadowed } from './flat-tree.js';
import { internalsOf } from './internals.js';
import { isSecret, MASK } from './secret-fields.js';
import { isVisible } from './select.js';
import { stateOf } from './widget.js';

const DEFAULT_STYLES = `display position visibility opacity z-index overflow width height margin padding border
  border-radius color background-color font-family font-size font-weight line-height text-align cursor`.split(/\s+/);

/**
 * Each gives undefined where the element has no such property.
 * @type {Record<string, (element: Element, names: string[]) => unknown>}
 */
const READERS = {
  text: (element) => (isField(element) ? heldValue(element) : renderedText(element)),
  value: heldValue,
  html: maskedHtml,
  attr(element, [name]) {
    const value = unshadowed(element).getAttribute(name);
    return value && name.toLowerCase() === 'value' && isSecret(element) ? MASK : value;
  },
  box(element) {
    const { x, y, width, height } = unshadowed(element).getBoundingClientRect();
    return { x, y, width, height };
  },
  /** Where an iframe's content starts. */
  contentOrigin(element) {
    const { x, y } = element.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(element);
    return {
      x: x + element.clientLeft + Number.parseFloat(paddingLeft),
      y: y + element.clientTop + Number.parseFloat(paddingTop),
    };
  },
  styles(element, names) {
    const style = getComputedStyle(element);
    return Object.fromEntries(
      (names.length > 0 ? names : DEFAULT_STYLES).map((name) => [name, style.getPropertyValue(name)]),
    );
  },
  visible: isVisible,
  enabled(element) {
    if (unshadowed(controlOf(element)).matches(':disabled')) return false;
    for (let above = /** @type {Element | null} */ (element); above; above = flatParent(above)) {
      if ((unshadowed(above).ariaDisabled ?? internalsOf(above)?.['aria-disabled']) === 'true') return false;
    }
    return true;
  },
  checked(element) {
    const checked = stateOf(idOf(element))?.checked;
    return checked && checked === 'true';
  },
};

/**
 * @param {number} id
 * @param {string} property
 * @param {string[]} names Of attributes or styles.
 * @param {boolean} [evenIfGone] For an element that the page replaces faster than it can be read.
 * @returns {{value: any} | null} Null once the element has gone.
 */
export function read(id, property, names, evenIfGone = false) {
  const element = evenIfGone && ['text', 'html', 'attr'].includes(property) ? heldElement(id) : elementById(id);
  if (!element) return null;
  const value = READERS[property](element, names);
  return { value: typeof value === 'string' ? value.toWellFormed() : value };
}

/** @param {Element} element */
function isField(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** @param {Element} element */
function controlOf(element) {
  return (element instanceof HTMLLabelElement && element.control) || element;
}

/** @param {Element} element */
function heldValue(element) {
  return stateOf(idOf(element))?.value;
}

/**
 * `innerText`, which knows nothing of shadow roots and slots.
 * @param {Element} element
 */
function renderedText(element) {
  const own = unshadowed(element);
  const isPlain = rootsWithin(element).length === 1 && !own.matches('slot, :has(slot)');
  if (isPlain) return own instanceof HTMLElement ? own.innerText : own.textContent;
  let text = '';
  /** @type {(Node | string)[]} */
  const stack = [element];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (typeof node === 'string') text += node;
    if (!(node instanceof Element) || isField(node)) continue;
    const { display, visibility } = getComputedStyle(node);
    if (display === 'none') continue;
    const edge = node instanceof HTMLBRElement || !/^inline|contents/.test(display) ? '\n' : '';
    text += edge;
    stack.push(edge);
    for (const child of [...flatChildren(node)].reverse()) {
      if (!(child instanceof Text)) stack.push(child);
      else if (visibility === 'visible') stack.push(child.data.replace(/\s+/g, ' '));
    }
  }
  return text
    .replace(/ +/g, ' ')
    .replace(/ ?\n[\n ]*/g, '\n')
    .trim();
}

/**
 * Frameworks copy what is typed into the `value` attribute.
 * @param {Element} element
 */
function maskedHtml(element) {
  const own = unshadowed(element);
  if (isField(element) && isSecret(element)) return own.innerHTML && MASK;
  const secrets = [...own.querySelectorAll('input, textarea')].map(isSecret);
  if (!secrets.includes(true)) return own.innerHTML;
  // In a document without a window, the copy loads nothing and runs nothing.
  const copy = unshadowed(document.implementation.createHTMLDocument().importNode(element, true));
  copy.querySelectorAll('input, textarea').forEach((field, index) => {
    if (secrets[index] && field.getAttribute('value')) field.setAttribute('value', MASK);
    if (secrets[index] && field.textContent) field.textContent = MASK;
  });
  return copy.innerHTML;
}
