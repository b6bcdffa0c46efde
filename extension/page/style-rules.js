// The rules of a document's or a shadow root's style sheets, read again only where they may have changed.

import { areSame } from './lists.js';
import { unobservedChanges } from './unobserved.js';

/**
 * It stays the same object for as long as the rule stays the same.
 * @typedef {object} Rule
 * @property {CSSStyleRule | CSSNestedDeclarations} source
 * @property {string} selector With that of the rules around it.
 * @property {string} context The conditions around it, and its declarations where the page can edit them unseen.
 */

/**
 * It stays the same object for as long as all in it does.
 * @typedef {object} Sheet
 * @property {Rule[]} rules
 * @property {Set<string>} media
 * @property {string} outline Its layers and registered properties, which bear on other sheets' rules.
 * @property {boolean} hasContainers Whether it has container queries.
 * @property {boolean} isKnown False where some of it cannot be read, or is beyond this simple reading.
 */

/** @type {WeakMap<CSSStyleSheet, {sheet: Sheet, round: number, outside: string}>} */
const read = new WeakMap();
/**
 * Copies of other origins' sheets, by address. Undefined until one is asked for, and null where none came.
 * @type {Map<string, {sheet: CSSStyleSheet, imports: string[]} | null | undefined>}
 */
const copies = new Map();
const IMPORT = /@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^)\s]*))[^;]*;/g;

let round = 0;
/** @type {ReturnType<typeof unobservedChanges>} */
let counts;

/**
 * Call it before each reading of the page.
 * @returns {{round: number, elements: number | undefined}} `round` changes whenever a sheet may have.
 */
export function askAboutSheets() {
  const before = counts;
  counts = unobservedChanges();
  if (!counts || counts.isUncounted || counts.sheets !== before?.sheets) round++;
  return { round, elements: counts?.elements };
}

/** The addresses of the sheets that only the debugger can read. Each is named once. */
export function takeUnreadable() {
  const addresses = [...copies].flatMap(([address, copy]) => (copy === undefined ? address : []));
  for (const address of addresses) copies.set(address, null);
  return addresses;
}

/** @param {[address: string, text: string][]} texts */
export function giveTexts(texts) {
  for (const [address, text] of texts) {
    const imports = [...text.matchAll(IMPORT)].map(([, ...ways]) => URL.parse(ways.join(''), address)?.href ?? '');
    const sheet = new CSSStyleSheet();
    // Chrome would warn of an import in the page's console.
    sheet.replaceSync(text.replace(IMPORT, ''));
    copies.set(address, { sheet, imports });
  }
  round++;
}

/** @param {Document | ShadowRoot} root */
export function sheetsOf(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets].filter(({ disabled }) => !disabled).map(sheetOf);
}

/** @param {CSSStyleSheet} source */
function sheetOf(source) {
  const known = read.get(source);
  const media = source.media.mediaText;
  // Another extension's edits pass no shim.
  const outside = `${media} ${source.href ?? source.cssRules.length}`;
  if (known?.round === round && known.outside === outside) return known.sheet;
  const reader = new SheetReader(known?.sheet);
  reader.addSheet(source, media);
  const sheet = reader.finish();
  read.set(source, { sheet, outside, round: reader.isLoading ? 0 : round });
  return sheet;
}

class SheetReader {
  /** @type {Sheet} */
  #sheet = { rules: [], media: new Set(), outline: '', hasContainers: false, isKnown: true };
  isLoading = false;
  #before;
  #rulesBefore;

  /** @param {Sheet | undefined} before */
  constructor(before) {
    this.#before = before;
    this.#rulesBefore = new Map(before?.rules.map((rule) => [rule.source, rule]));
  }

  finish() {
    const [before, sheet] = [this.#before, this.#sheet];
    const hasSameRules = before && areSame(before.rules, sheet.rules);
    return hasSameRules && before.outline === sheet.outline && before.isKnown === sheet.isKnown ? before : sheet;
  }

  /**
   * @param {CSSStyleSheet} source
   * @param {string} context
   */
  addSheet(source, context) {
    this.#sheet.media.add(source.media.mediaText);
    let rules;
    try {
      rules = source.cssRules;
    } catch {
      return this.#addCopy(source.href ?? '', context, 0);
    }
    this.#addRules(rules, '', context);
  }

  /**
   * @param {string} address
   * @param {string} context
   * @param {number} depth
   */
  #addCopy(address, context, depth) {
    if (!copies.has(address)) copies.set(address, undefined);
    const copy = copies.get(address);
    if (!copy || depth > 4) this.#sheet.isKnown = false;
    else {
      for (const imported of copy.imports) this.#addCopy(imported, context, depth + 1);
      this.#addRules(copy.sheet.cssRules, '', context);
    }
  }

  /**
   * @param {CSSRuleList} rules
   * @param {string} outer The selector of the rule around them.
   * @param {string} context
   */
  #addRules(rules, outer, context) {
    const sheet = this.#sheet;
    for (let index = 0, count = rules.length; index < count; index++) {
      const rule = rules[index];
      if (rule instanceof CSSStyleRule) {
        const { selectorText } = rule;
        const selector = outer ? selectorText.replace(/(?<!\\)&/g, () => `:is(${outer})`) : selectorText;
        this.#addRule(rule, selector, context);
        this.#addRules(rule.cssRules, selector, context);
      } else if (rule instanceof CSSImportRule) {
        this.isLoading ||= !rule.styleSheet;
        if (rule.styleSheet) this.addSheet(rule.styleSheet, `${context} ${rule.media.mediaText}`);
      } else if (rule instanceof CSSMediaRule) {
        sheet.media.add(rule.conditionText);
        this.#addRules(rule.cssRules, outer, `${context} ${rule.conditionText}`);
      } else if (rule instanceof CSSGroupingRule) {
        if (rule instanceof CSSLayerBlockRule) sheet.outline += `@layer ${rule.name}`;
        else if (rule instanceof CSSContainerRule) {
          sheet.hasContainers = true;
          sheet.isKnown &&= !rule.conditionText.includes('scroll-state');
        } else if (rule instanceof CSSScopeRule) sheet.isKnown &&= !/[:+~]/.test(`${rule.start}${rule.end}`);
        if (!(rule instanceof CSSPageRule)) this.#addRules(rule.cssRules, outer, context);
      } else if (rule instanceof CSSNestedDeclarations) this.#addRule(rule, outer || '*', context);
      else if (rule instanceof CSSLayerStatementRule || rule instanceof CSSPropertyRule) sheet.outline += rule.cssText;
    }
  }

  /**
   * @param {Rule['source']} source
   * @param {string} selector
   * @param {string} conditions
   */
  #addRule(source, selector, conditions) {
    const context = counts?.editsRules === false ? conditions : conditions + source.style.cssText;
    const known = this.#rulesBefore.get(source);
    this.#sheet.rules.push(
      known?.selector === selector && known.context === context ? known : { source, selector, context },
    );
  }
}
