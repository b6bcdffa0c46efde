// Tells alike controls apart by a text of their row, be that a table's row, a card or a group of fields.

import { flatParent, rootsWithin, unshadowed } from './flat-tree.js';

const TABLE_ROW = 'tr, [role=row]';
/** No row is as large as these. */
const WHOLE_PAGE = 'html, body, main, [role=main]';
const MAX_PART_LENGTH = 120;

/** @param {string | null} text */
export const plainWords = (text) => (text ?? '').replace(/\s+/g, ' ').trim().toWellFormed();

/**
 * The element and those around it, innermost first.
 * @param {Element | null} element
 */
export function outwards(element) {
  const all = [];
  for (let each = element; each; each = flatParent(each)) all.push(each);
  return all;
}

/** @param {Element} element @param {string} selector */
export function nearest(element, selector) {
  return outwards(element).find((each) => unshadowed(each).matches(selector));
}

/** @param {Element} element */
export function isDrawn(element) {
  return unshadowed(element).checkVisibility({ visibilityProperty: true });
}

/**
 * The elements that hold a short text of their own, by that text, in the document's order.
 * @param {Document | Element} root
 */
export function partsOf(root) {
  /** @type {Set<Element>} */
  const holders = new Set();
  const own = rootsWithin(root).with(0, root);
  for (const each of own) {
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.parentElement && node.nodeValue?.trim()) holders.add(node.parentElement);
    }
  }
  const parts = Map.groupBy(holders, (holder) => plainWords(unshadowed(holder).textContent));
  for (const text of parts.keys()) if (text.length > MAX_PART_LENGTH) parts.delete(text);
  return parts;
}

/** @param {Element} first @param {Element} second */
function areAlike(first, second) {
  const [one, other] = [unshadowed(first), unshadowed(second)];
  if (one.localName !== other.localName) return false;
  return (
    one.classList.length + other.classList.length === 0 || [...one.classList].some((c) => other.classList.contains(c))
  );
}

/**
 * Whether `branch` has a text of its own in the place that `path` leads to, as the next row would.
 * @param {Element} branch
 * @param {Element[]} path From the outside in.
 * @returns {boolean}
 */
function hasCounterpart(branch, [first, ...rest]) {
  if (!areAlike(branch, first)) return false;
  const { children, childNodes } = unshadowed(branch);
  if (rest.length > 0) return [...children].some((child) => hasCounterpart(child, rest));
  return [...childNodes].some((node) => node instanceof Text && node.data.trim() !== '');
}

/**
 * The candidates that share a row with one of the holders. A row that lacks the control must not borrow its
 * neighbour's, so whatever looks like the edge of a row ends the search.
 * @param {Element[]} candidates
 * @param {Element[]} holders
 */
export function besideAny(candidates, holders) {
  const lines = candidates.map(outwards);
  /** @type {{candidate: Element, distance: number}[]} */
  const found = [];
  for (const holder of holders.filter(isDrawn)) {
    const around = outwards(holder);
    const shared = around.find((each) => lines.some((line) => line.includes(each)));
    if (!shared || unshadowed(shared).matches(WHOLE_PAGE)) continue;
    const path = around.slice(0, around.indexOf(shared)).reverse();
    for (const line of lines) {
      const distance = line.indexOf(shared);
      if (distance < 0) continue;
      const crossed = [...path, ...line.slice(0, distance)];
      if (crossed.some((each) => unshadowed(each).matches(TABLE_ROW))) continue;
      const areCells = unshadowed(shared).matches(TABLE_ROW);
      if (!areCells && distance > 1 && path.length > 0 && hasCounterpart(line[distance - 1], path)) continue;
      found.push({ candidate: line[0], distance });
    }
  }
  const least = found.reduce((sofar, { distance }) => Math.min(sofar, distance), Number.POSITIVE_INFINITY);
  const closest = new Set(found.filter(({ distance }) => distance === least).map(({ candidate }) => candidate));
  return candidates.filter((candidate) => closest.has(candidate));
}

/**
 * The step `row="TEXT"` of a target.
 * @param {Element[]} candidates
 * @param {string} text
 */
export function inRow(candidates, text) {
  return candidates.length === 0 ? [] : besideAny(candidates, partsOf(document).get(plainWords(text)) ?? []);
}
