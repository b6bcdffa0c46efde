// What the style sheets tell in advance, which spares the walk from asking each element.

import { unshadowed } from './flat-tree.js';
import { areSame } from './lists.js';
import { BeyondReading, keysOf, subjectsOf } from './selectors.js';
import { sheetsOf } from './style-rules.js';

/** @import { Sheet } from './style-rules.js' */

const PSEUDO = /::?(before|after)\b/g;
const BY_PLACE = /:(nth|first|last|only)-|:has|:checked|:empty|[+~]/;
const TELLS_APART =
  /cursor|opacity|font-size: 0[;\sp]|clip|position: fixed|-\d{4}px|(^|\s)color: (transparent|white|rgb\(255, 255, 255)/;
const ID_OR_ATTRIBUTE = /(?<=[#[])[\w-]+/g;
/** The root of an `@scope`, which is not there to match. */
const SCOPE = /:scope|(?<!\\)&|^(?=[>+~] )/g;

/** @typedef {{key: string, loose: string, exact: string}} Subject */

/**
 * @typedef {object} Scan
 * @property {Subject[]} generating Elements that get text.
 * @property {Subject[]} hiding Elements that may be hidden, or get a pointer, for their place among their siblings.
 * @property {Set<string>} tested The ids and the names of attributes that selectors test.
 */

/** @type {WeakMap<Sheet, Scan>} */
const scans = new WeakMap();

/** Selectors, of which an element is tested only against those that can concern its like. */
class Selectors {
  /** @type {Map<string, {loose: string, exact: string}>} */
  #byKey = new Map();

  /** @param {Subject[]} subjects */
  constructor(subjects) {
    for (const [key, own] of Map.groupBy(subjects, ({ key }) => key)) {
      const [loose, exact] = [own.map((each) => each.loose), own.map((each) => each.exact)].map(
        (all) => `:is(${[...new Set(all)]})`,
      );
      this.#byKey.set(key, { loose, exact });
    }
  }

  /**
   * A selector to test it and its like against, or nothing.
   * @param {Element} element
   */
  concerning(element) {
    if (this.#byKey.size === 0) return '';
    const own = unshadowed(element);
    const groups = keysOf(own).flatMap((key) => this.#byKey.get(key) ?? []);
    return groups.flatMap(({ loose, exact }) => (own.matches(loose) ? exact : [])).join();
  }
}

/** @typedef {{generating: Selectors, hiding: Selectors, tested: Set<string>, hasContainers: boolean}} Styles */

/** @type {{sheets: Sheet[], styles: Styles} | undefined} */
let last;

/** The document's. Null where its sheets cannot be known, so that any element may be any of these. */
export function readSheets() {
  const sheets = sheetsOf(document);
  if (!sheets.every(({ isKnown }) => isKnown)) return null;
  if (last && areSame(last.sheets, sheets)) return last.styles;
  const all = sheets.map(scanOf);
  const styles = {
    generating: new Selectors(all.flatMap(({ generating }) => generating)),
    hiding: new Selectors(all.flatMap(({ hiding }) => hiding)),
    tested: new Set(all.flatMap(({ tested }) => [...tested])),
    hasContainers: sheets.some((sheet) => sheet.hasContainers),
  };
  last = { sheets, styles };
  return styles;
}

/**
 * Those that the root's own sheets may hide for their place.
 * @param {ShadowRoot} root
 */
export function hiddenByPlace(root) {
  const selectors = sheetsOf(root).flatMap((sheet) => scanOf(sheet).hiding.map(({ exact }) => exact));
  return selectors.length > 0 ? root.querySelectorAll(`:is(${selectors})`) : [];
}

/**
 * @param {string} selector
 * @returns {Subject[]}
 */
function subjectsIn(selector) {
  const spelled = (/** @type {string} */ text) => text.replace(PSEUDO, ':is(*)').replace(SCOPE, ':is(*)');
  try {
    // Elements that are alike may still differ in an attribute such as `href`.
    return subjectsOf(selector).map(({ key, loose, exact }) => ({
      key,
      loose: loose.includes('[') ? '*' : loose,
      exact: spelled(exact),
    }));
  } catch (error) {
    if (!(error instanceof BeyondReading)) throw error;
    return [{ key: '*', loose: '*', exact: spelled(selector) }];
  }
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
        scan.generating.push(...subjectsIn(selector));
    } else if (BY_PLACE.test(selector) && TELLS_APART.test(source.style.cssText))
      scan.hiding.push(...subjectsIn(selector));
  }
  scans.set(sheet, scan);
  return scan;
}
