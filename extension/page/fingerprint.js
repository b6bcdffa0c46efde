// A cheap, synchronous check that an element still means what it did when it was located.

import { elementById } from './elements.js';
import { flatChildren, flatParent, unshadowed } from './flat-tree.js';

/**
 * What gave a ref its meaning.
 * @typedef {{id: number, ownText: boolean, levelsUp: number, siblingsBefore: number}} Watch
 */

const TEXT_LIMIT = 2000;
const NODE_LIMIT = 2000;
/** These come and go with the pointer, or change as they are used. */
const RESTLESS =
  'button, select, textarea, style, script, [role=button], [role=tooltip], [role=menu], [contenteditable]';

/** @type {Map<number, Watch>} */
const watches = new Map();

/**
 * Sets what `fingerprint` looks at for an element, and returns its first value.
 * @param {Watch} what
 */
export function watch(what) {
  watches.set(what.id, what);
  return fingerprint(what.id);
}

/**
 * For elements found by a selector, which mean whatever they hold.
 * @param {number[]} ids
 */
export function unwatch(ids) {
  for (const id of ids) watches.delete(id);
}

/**
 * Equal to `Found.fingerprint` for as long as the element's words and its row's stay the same.
 * @param {number} id
 */
export function fingerprint(id) {
  const what = watches.get(id);
  const element = elementById(id);
  if (!what || !element) return '';
  let card = element;
  for (let level = 0; level < what.levelsUp; level++) card = flatParent(card) ?? card;
  /** @type {Node[]} */
  const row = [card];
  for (let count = 0; count < what.siblingsBefore; count++) {
    let sibling = unshadowed(row[0]).previousSibling;
    while (sibling && !(sibling instanceof Element) && !sibling.nodeValue?.trim()) sibling = sibling.previousSibling;
    if (sibling) row.unshift(sibling);
  }
  const own = what.ownText ? textOf([...flatChildren(element)]) : '';
  const text = `${unshadowed(element).ariaLabel}\n${own}\n${textOf(row, element)}`;
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * @param {Node[]} nodes
 * @param {Element} [except]
 */
function textOf(nodes, except) {
  const stack = nodes.toReversed();
  let text = '';
  for (let count = 0; count < NODE_LIMIT && text.length < TEXT_LIMIT; count++) {
    const node = stack.pop();
    if (!node) break;
    if (node instanceof Text) text += node.data.trim();
    else if (node instanceof Element && node !== except && !unshadowed(node).matches(RESTLESS)) {
      stack.push(...[...flatChildren(node)].slice(0, NODE_LIMIT).reverse());
    }
  }
  return text;
}
