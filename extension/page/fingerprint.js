// A cheap, synchronous check that an element still means what it did when it was located.

import { elementById } from './elements.js';
import { flatChildren, flatParent, unshadowed } from './flat-tree.js';

/**
 * What gave a ref its meaning.
 * @typedef {{id: number, ownText: boolean, levelsUp: number, siblingsBefore: number, words: string[]}} Watch
 */

const TEXT_LIMIT = 2000;
const NODE_LIMIT = 2000;
/** These come and go with the pointer, or change as they are used. */
const RESTLESS = 'select, textarea, style, script, [role=tooltip], [role=menu], [contenteditable]';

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
 * Equal to `Found.fingerprint` for as long as the element's own words stay, and those that name its row.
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
  const own = what.ownText ? `${unshadowed(element).ariaLabel}\n${textOf([...flatChildren(element)])}` : '';
  const rowText = what.words.length > 0 ? textOf(row).replace(/\s+/g, ' ') : '';
  const text = `${own}\n${what.words.map((words) => hasWhole(rowText, words.replace(/\s+/g, ' ')))}`;
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * Whether `text` has `words`, and not as part of a longer number.
 * @param {string} text
 * @param {string} words
 */
function hasWhole(text, words) {
  return text.split(words).some((part, at, all) => at > 0 && !/\d$/.test(all[at - 1]) && !/^\d/.test(part));
}

/** @param {Node[]} nodes */
function textOf(nodes) {
  const stack = nodes.toReversed();
  let text = '';
  for (let count = 0; count < NODE_LIMIT && text.length < TEXT_LIMIT; count++) {
    const node = stack.pop();
    if (!node) break;
    if (node instanceof Text) text += node.data.trim() && ` ${node.data.trim()}`;
    else if (node instanceof Element && !unshadowed(node).matches(RESTLESS)) {
      stack.push(...[...flatChildren(node)].slice(0, NODE_LIMIT).reverse());
    }
  }
  return text;
}
