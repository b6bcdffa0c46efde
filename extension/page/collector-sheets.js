// What the style sheets tell in advance, which spares the walk from asking each element.

const PSEUDO = /::?(before|after)\b/g;
const BY_PLACE = /:(nth|first|last|only)-|:has|:checked|:empty|[+~]/;
const TELLS_APART =
  /cursor: pointer|opacity: 0[;\s]|font-size: 0[;\sp]|clip|-\d{4}px|[\s{]color: (transparent|white|rgb\(255, 255, 255)/;
const ID_OR_ATTRIBUTE = /(?<=[#[])[\w-]+/g;

/**
 * @typedef {object} Scan
 * @property {string[]} generating Selectors of elements that get text.
 * @property {string[]} hiding Selectors that may hide an element, or give it a pointer, for its place among its siblings.
 * @property {Set<string>} tested The ids and the names of attributes that selectors test.
 */

/**
 * Null for a sheet that is beyond this simple reading.
 * @type {WeakMap<CSSStyleSheet, {rules: number, scan: Scan | null}>}
 */
const scanned = new WeakMap();

/**
 * Null where the sheets cannot be known, so that any element may be any of these.
 * @returns {{generating: Set<Element>, hiding: Set<Element>, tested: Set<string>} | null}
 */
export function readSheets() {
  try {
    const all = [...document.styleSheets, ...document.adoptedStyleSheets].map(scanOf);
    const scans = all.filter((scan) => scan !== null);
    if (scans.length < all.length) return null;
    return {
      generating: matching(scans.flatMap(({ generating }) => generating)),
      hiding: matching(scans.flatMap(({ hiding }) => hiding)),
      tested: new Set(scans.flatMap(({ tested }) => [...tested])),
    };
  } catch {
    // Another origin's sheet.
    return null;
  }
}

/** @param {string[]} selectors */
function matching(selectors) {
  return new Set(selectors.length > 0 ? document.querySelectorAll(`:is(${selectors})`) : []);
}

/** @param {CSSStyleSheet} sheet */
function scanOf(sheet) {
  const rules = sheet.cssRules.length;
  let known = scanned.get(sheet);
  if (known?.rules !== rules) {
    const scan = { generating: [], hiding: [], tested: new Set() };
    known = { rules, scan: addRules(sheet.cssRules, scan) ? scan : null };
    scanned.set(sheet, known);
  }
  return known.scan;
}

/**
 * @param {CSSRuleList} rules
 * @param {Scan} scan
 * @returns {boolean} False if a rule is beyond this simple reading.
 */
function addRules(rules, scan) {
  for (let index = 0, count = rules.length; index < count; index++) {
    const rule = rules[index];
    if (rule instanceof CSSImportRule) return false;
    if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText;
      if (selector.includes(':before') || selector.includes(':after')) {
        if (/"[^"]|attr\(|var\(/.test(rule.style.content.replace(/url\(.*\)/, ''))) {
          if (/&|:scope/.test(selector)) return false;
          scan.generating.push(selector.replace(PSEUDO, ':is(*)'));
        }
      } else {
        for (const name of selector.match(ID_OR_ATTRIBUTE) ?? []) scan.tested.add(name);
        if (BY_PLACE.test(selector) && TELLS_APART.test(rule.cssText)) scan.hiding.push(selector);
      }
    }
    if ('cssRules' in rule && !addRules(/** @type {CSSRuleList} */ (rule.cssRules), scan)) return false;
  }
  return true;
}
