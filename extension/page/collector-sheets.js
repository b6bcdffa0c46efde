// What the style sheets tell in advance, which spares the walk from asking each element.

import { unshadowed } from './flat-tree.js';
import { sheetsOf } from './style-rules.js';

/** @import { Sheet } from './style-rules.js' */

const PSEUDO = /::?(before|after)\b/g;
const BY_PLACE = /:(nth|first|last|only)-|:has|:checked|:empty|[+~]/;
const TELLS_APART =
  /cursor|opacity|font-size: 0[;\sp]|clip|position: fixed|-\d{4}px|(^|\s)color: (transparent|white|rgb\(255, 255, 255)/;
const ID_OR_ATTRIBUTE = /(?<=[#[])[\w-]+/g;

/**
 * @typedef {object} Scan
 * @property {string[]} generating Selectors of elements that get text.
 * @property {string[]} hiding Selectors that may hide an element, or give it a pointer, for its place among its siblings.
 * @property {Set<string>} tested The ids and the names of attributes that selectors test.
 */

/** @typedef {{has: (element: Element) => boolean}} Matched */

/** @type {WeakMap<Sheet, Scan>} */
const scans = new WeakMap();

/**
 * Null where the sheets cannot be known, so that any element may be any of these.
 * @param {Document | ShadowRoot} root
 * @param {boolean} isForAll Whether all of the root is walked, which pays for a search of it.
 * @returns {{generating: Matched, hiding: Matched, tested: {has: (name: string) => boolean}, hasContainers: boolean} | null}
 */
export function readSheets(root, isForAll) {
  const sheets = sheetsOf(root);
  if (!sheets.every(({ isKnown }) => isKnown)) return null;
  const all = sheets.map(scanOf);
  /** @param {string[]} selectors */
  const matched = (selectors) => {
    // In `@scope`, which is not there to match.
    const selector = `:is(${selectors})`.replace(/:scope|(?<!\\)&|(?<=[(,])(?=[>+~] )/g, ':is(*)');
    if (selectors.length === 0) return new Set();
    return isForAll
      ? new Set(root.querySelectorAll(selector))
      : { has: (/** @type {Element} */ element) => unshadowed(element).matches(selector) };
  };
  const tested =
    all.length > 3 && isForAll ? [new Set(all.flatMap((scan) => [...scan.tested]))] : all.map((scan) => scan.tested);
  return {
    generating: matched(root === document ? all.flatMap(({ generating }) => generating) : []),
    hiding: matched(all.flatMap(({ hiding }) => hiding)),
    hasContainers: sheets.some((sheet) => sheet.hasContainers),
    tested: { has: (name) => tested.some((names) => names.has(name)) },
  };
}

/** @param {Sheet} sheet */
export function scanOf(sheet) {
  let scan = scans.get(sheet);
  if (scan) return scan;
  scan = { generating: [], hiding: [], tested: new Set() };
  for (const { selector, source } of sheet.rules) {
    for (const name of selector.match(ID_OR_ATTRIBUTE) ?? []) scan.tested.add(name);
    if (selector.includes(':before') || selector.includes(':after')) {
      if (/"[^"]|attr\(|var\(/.test(source.style.content.replace(/url\(.*\)/, '')))
        scan.generating.push(selector.replace(PSEUDO, ':is(*)'));
    } else if (BY_PLACE.test(selector) && TELLS_APART.test(source.style.cssText)) scan.hiding.push(selector);
  }
  scans.set(sheet, scan);
  return scan;
}
