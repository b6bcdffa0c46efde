// Finds the blocks that are on the screen. It goes only where the screen is, so a page's length costs little.

import { State } from './collector-tags.js';
import { idOf, knownId } from './elements.js';
import { flatChildren, shadowRootOf, unshadowed } from './flat-tree.js';

/** @import { KeptTree } from './kept-tree.js' */

/** After so many children below the screen, the last one tells whether the rest are too. */
const BELOW_LIMIT = 9;

/**
 * @param {Element} parent
 * @returns {Generator<Element>}
 */
function* childrenOf(parent) {
  const own = unshadowed(parent);
  if (parent instanceof HTMLSlotElement) {
    for (const node of flatChildren(parent)) if (node instanceof Element) yield node;
    return;
  }
  let child = (shadowRootOf(parent, own.localName) ?? own).firstElementChild;
  for (; child; child = unshadowed(child).nextElementSibling) yield child;
}

/**
 * @param {Element} element
 * @param {DOMRect} box
 * @param {{width: number, height: number}} screen
 */
function isOnScreen(element, { top, bottom, left, right, height }, screen) {
  // An empty wrapper says nothing of where its positioned content is.
  if (height === 0) return true;
  if (top >= screen.height || left >= screen.width || right <= 0) return false;
  // Content may overflow a box that has itself scrolled out of sight.
  return bottom > 0 || top + unshadowed(element).scrollHeight > 0;
}

/**
 * Their numbers.
 * @param {KeptTree} tree
 */
export function blocksOnScreen(tree) {
  const screen = { width: innerWidth, height: innerHeight };
  const floating = tree.fixed
    .map(({ value }) => value)
    .filter((each) => isOnScreen(each, unshadowed(each).getBoundingClientRect(), screen));
  const shown = new Set([document.documentElement, ...floating]);
  for (const parent of shown) {
    const parentId = idOf(parent);
    let below = 0;
    for (const child of childrenOf(parent)) {
      const id = knownId(child);
      if (!tree.wasIn(id, parentId, tree.openedIn(parentId))) continue;
      const box = tree.stateOf(id) & State.BLOCK ? unshadowed(child).getBoundingClientRect() : undefined;
      if (!box || isOnScreen(child, box, screen)) shown.add(child);
      else if (box.top >= screen.height && ++below === BELOW_LIMIT) {
        const last = unshadowed(child).parentElement?.lastElementChild?.getBoundingClientRect?.();
        // Otherwise they may go on in another column.
        if (last && last.top >= box.top && Math.abs(last.left - box.left) < 1) break;
      }
    }
  }
  return [...shown].map(idOf).filter((id) => tree.stateOf(id) & State.BLOCK);
}
