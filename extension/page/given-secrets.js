// Fields that get a secret from the user, and the places where the page then shows it.

import { elementById, idOf } from './elements.js';
import { rootsWithin, unshadowed } from './flat-tree.js';
import { isSecret, keepSecret } from './secret-fields.js';

const ONE_LINE = new Set(['text', 'password', 'email', 'tel', 'number', 'url']);

/**
 * The field that an element is, labels or wraps.
 * @param {number} id
 */
export function inputOf(id) {
  const element = elementById(id);
  const inner = element && unshadowed(element).querySelectorAll('input');
  const input = element instanceof HTMLLabelElement ? element.control : inner?.length === 1 ? inner[0] : element;
  return input instanceof HTMLInputElement && ONE_LINE.has(input.type)
    ? { id: idOf(input), looksSecret: isSecret(input) }
    : null;
}

/** @param {number} id */
export function markSecret(id) {
  const input = elementById(id);
  if (!(input instanceof HTMLInputElement)) return false;
  // A code is spread over a box for each character.
  const boxes = input.maxLength === 1 ? (input.form ?? document).querySelectorAll('input[maxlength="1"]') : [];
  for (const each of [input, ...boxes]) keepSecret(each);
  return true;
}

/**
 * The elements whose text or content has any of these values.
 * @param {string[]} values
 */
export function showing(values) {
  /** @type {number[]} */
  const ids = [];
  for (const root of rootsWithin(document)) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const isField = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
      const text = isField ? node.value : node.nodeValue;
      const element = isField ? node : (node.parentElement ?? /** @type {ShadowRoot} */ (root).host);
      if (text && element && values.some((value) => text.includes(value))) ids.push(idOf(element));
    }
  }
  return ids;
}

/**
 * All that a selector could compare, a value on each line.
 * @param {string[] | null} names Of attributes, in lower case. Null stands for every one, and for text.
 */
export function comparable(names) {
  const values = new Set();
  for (const root of rootsWithin(document)) {
    const walker = document.createTreeWalker(root, names ? NodeFilter.SHOW_ELEMENT : NodeFilter.SHOW_ALL);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (!(node instanceof Element)) values.add(node.nodeValue);
      else
        for (const { localName, value } of unshadowed(node).attributes)
          if (!names || names.includes(localName.toLowerCase())) values.add(value);
    }
  }
  return [...values].join('\n').toWellFormed();
}
