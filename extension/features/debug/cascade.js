// Works out which declarations lose the cascade, from the rules that Chrome says match.
// https://www.w3.org/TR/css-cascade-5/#cascade-sort

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {string} value
 * @property {boolean} important
 * @property {string[]} longhands
 * @property {'applied' | 'partial' | 'overridden' | 'invalid'} status
 * @property {string} [lostTo] The selector of the rule that beat it.
 */

/**
 * @typedef {object} Rule
 * @property {string} selector
 * @property {string} source
 * @property {string[]} conditions
 * @property {'browser' | 'author' | 'inline'} origin
 * @property {string} layer
 * @property {number} distance 0 for the element's own, 1 for its parent's, and so on.
 * @property {Declaration[]} declarations
 */

const INHERITED =
  /^(--|color$|color-scheme|font|line-height|letter-spacing|word-|text-(align|indent|transform|shadow|wrap|rendering)|white-space|visibility|cursor|direction|writing-mode|list-style|border-(collapse|spacing)|caption-side|empty-cells|quotes|tab-size|hyphens|overflow-wrap|pointer-events|caret-color|accent-color|fill|stroke)/;
/** As in horizontal, left-to-right text. */
const SIDES = { 'block-start': 'top', 'block-end': 'bottom', 'inline-start': 'left', 'inline-end': 'right' };

/** @param {string} name */
export function isInherited(name) {
  return INHERITED.test(name);
}

/** @param {string} name */
function physical(name) {
  if (name.startsWith('--')) return name;
  const sided = Object.entries(SIDES).reduce((result, [logical, side]) => result.replace(logical, side), name);
  return sided.replace('inset-', '').replace('inline-size', 'width').replace('block-size', 'height');
}

/**
 * Sets each declaration's `status` and `lostTo`.
 * @param {Rule[]} rules Each element's in Chrome's order: the weakest first.
 */
export function settleCascade(rules) {
  /** @type {(rule: Rule, declaration: Declaration) => number[]} */
  const strength = (rule, { important }) => {
    if (!important) return [-rule.distance, 0, 0];
    // Importance turns the order of origins and of layers around.
    const tier = { author: 1, inline: 2, browser: 3 }[rule.origin];
    const first = rules.findIndex((each) => each.layer === rule.layer && each.distance === rule.distance);
    return [-rule.distance, tier, rule.layer ? -first : -rules.length];
  };
  const strongestFirst = rules
    .flatMap((rule) => rule.declarations.map((declaration) => ({ rule, declaration })))
    .filter(({ declaration }) => declaration.status !== 'invalid')
    .map((each, order) => ({ ...each, rank: [...strength(each.rule, each.declaration), order] }))
    .sort((first, second) => second.rank.map((part, index) => part - first.rank[index]).find(Boolean) ?? 0);
  /** @type {Map<string, Rule>} */
  const winners = new Map();
  for (const { rule, declaration } of strongestFirst) {
    const longhands = [...new Set(declaration.longhands.map(physical))];
    const lost = longhands.filter((name) => winners.has(name));
    declaration.status = lost.length === 0 ? 'applied' : lost.length < longhands.length ? 'partial' : 'overridden';
    declaration.lostTo = winners.get(lost[0])?.selector;
    for (const name of longhands) if (!winners.has(name)) winners.set(name, rule);
  }
}
