// Text from `::before` and `::after`, which counts towards names.

const PSEUDO = /::?(before|after)\b/g;
const CONTENT_TOKEN = /(?:url|image-set|counters?)\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//g;

/**
 * For each sheet, the selectors of elements that it gives text, or null where they cannot be known.
 * @type {WeakMap<CSSStyleSheet, {rules: number, selectors: string[] | null}>}
 */
const scanned = new WeakMap();

/**
 * The document's elements that may have generated text, or null for any of them.
 * Reading a pseudo-element's style costs as much as all else about an element, so this pays for itself.
 * @returns {Set<Element> | null}
 */
export function elementsWithGeneratedText() {
  try {
    const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(selectorsOf);
    if (selectors.includes(null)) return null;
    return new Set(selectors.length > 0 ? document.querySelectorAll(`:is(${selectors})`) : []);
  } catch {
    // Another origin's sheet.
    return null;
  }
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {(string | null)[]}
 */
function selectorsOf(sheet) {
  let known = scanned.get(sheet);
  if (known?.rules !== sheet.cssRules.length) {
    /** @type {string[]} */
    const selectors = [];
    known = { rules: sheet.cssRules.length, selectors: scan(sheet.cssRules, selectors) ? selectors : null };
    scanned.set(sheet, known);
  }
  return known.selectors ?? [null];
}

/**
 * @param {CSSRuleList} rules
 * @param {string[]} selectors
 * @returns {boolean} False if a rule is beyond this simple reading.
 */
function scan(rules, selectors) {
  for (let index = 0, count = rules.length; index < count; index++) {
    const rule = rules[index];
    if (rule instanceof CSSImportRule) return false;
    if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText;
      if (
        (selector.includes(':before') || selector.includes(':after')) &&
        /"[^"]|attr\(|var\(/.test(rule.style.content.replace(/url\(.*\)/, ''))
      ) {
        if (/&|:scope/.test(selector)) return false;
        selectors.push(selector.replace(PSEUDO, ':is(*)'));
      }
    }
    if ('cssRules' in rule && !scan(/** @type {CSSRuleList} */ (rule.cssRules), selectors)) return false;
  }
  return true;
}

/**
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
export function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  let text = '';
  let apart = style.display !== 'inline';
  for (const [token, string] of content.matchAll(CONTENT_TOKEN)) {
    // What follows a slash is the alternative for readers.
    if (token === '/') [text, apart] = ['', true];
    else text += string?.replace(/\\([\da-f]{1,6}) ?|\\(.)/g, (_, _control, escaped) => escaped ?? ' ') ?? '';
  }
  return text && apart ? ` ${text} ` : text;
}
