// Which elements a change may have restyled, by the rules of the page's style sheets.

import { scanOf } from './collector-sheets.js';
import { shadowOf, unshadowed } from './flat-tree.js';
import { BeyondReading, dependenciesOf, keysOf, subjectsOf } from './selectors.js';

/** @import { Dependency } from './selectors.js' */
/** @import { Rule, Sheet } from './style-rules.js' */

/** No fact of an element rests on these, but through its box, which is measured anew where it matters. */
const HARMLESS =
  /(^|; )((padding|border|outline|text-decoration|text-underline|text-align|text-transform|transition|list-style|box-shadow|font-weight|font-style|line-height|letter-spacing|vertical-align|z-index|gap|user-select|pointer-events|background-position)[\w-]*: [^;]*|margin[\w-]*: [^;-]*)(?=;)/g;
const IS_DYNAMIC = /[+~]|(?<![:\\]):(?!:|root\b)/;

/** @type {WeakMap<Rule, Dependency[]>} */
const known = new WeakMap();

/** @param {string} declarations */
export function isHarmless(declarations) {
  return declarations.replace(HARMLESS, '').length <= 1;
}

export class Restyling {
  /** @type {Set<Sheet>} */
  #sheets = new Set();
  /** @type {WeakSet<Rule>} */
  #rules = new WeakSet();
  /**
   * Most pages are never changed, so their rules wait.
   * @type {Rule[]}
   */
  #waiting = [];
  /**
   * By trigger, then by key. Those of a rule that has gone stay, and do no harm.
   * @type {Map<string, Map<string, Dependency[]>>}
   */
  #dependencies = new Map();
  /**
   * Which `:has` a large element matched. A small one is just read again.
   * @type {WeakMap<Element, Map<string, boolean>>}
   */
  #matched = new WeakMap();
  #isKnown = true;
  /** @type {Set<string>} */
  tested = new Set();

  /** @param {Sheet} sheet */
  add(sheet) {
    if (this.#sheets.has(sheet)) return;
    this.#sheets.add(sheet);
    this.#isKnown &&= sheet.isKnown;
    for (const name of scanOf(sheet).tested) this.tested.add(name);
    for (const rule of sheet.rules) {
      if (rule.selector.includes(':has(')) this.#index(rule);
      else this.#waiting.push(rule);
    }
  }

  /** Whether `affected` can be trusted. */
  get isKnown() {
    for (const rule of this.#waiting.splice(0)) this.#index(rule);
    return this.#isKnown;
  }

  /** @param {Rule} rule */
  #index(rule) {
    if (!IS_DYNAMIC.test(rule.selector) || this.#rules.has(rule)) return;
    this.#rules.add(rule);
    const dependencies =
      known.get(rule) ?? (isHarmless(rule.source.style.cssText) ? [] : this.#reading(dependenciesOf, rule));
    if (this.#isKnown) known.set(rule, dependencies);
    for (const dependency of dependencies) {
      const byKey = this.#dependencies.get(dependency.trigger) ?? new Map();
      this.#dependencies.set(dependency.trigger, byKey);
      if (!byKey.get(dependency.key)?.push(dependency)) byKey.set(dependency.key, [dependency]);
    }
  }

  /**
   * @template T
   * @param {(selector: string) => T[]} read
   * @param {Rule} rule
   */
  #reading(read, { selector }) {
    try {
      return read(selector);
    } catch (error) {
      if (!(error instanceof BeyondReading)) throw error;
      this.#isKnown = false;
      return [];
    }
  }

  /**
   * The elements of the document that rules may style which have come or gone.
   * @param {Iterable<Rule>} rules
   */
  styledBy(rules) {
    const bearing = [...rules].filter(({ source, context }) => context || !isHarmless(source.style.cssText));
    const subjects = new Set(bearing.flatMap((rule) => this.#reading(subjectsOf, rule)).map(({ loose }) => loose));
    return subjects.size > 0 ? document.querySelectorAll(`:is(${[...subjects]})`) : [];
  }

  /** @param {string} trigger */
  heeds(trigger) {
    return this.#dependencies.has(trigger);
  }

  /**
   * @param {string} trigger
   * @param {Element} element
   */
  #of(trigger, element) {
    const byKey = this.#dependencies.get(trigger);
    if (!byKey) return [];
    const own = unshadowed(element);
    const isAtEdge = () =>
      shadowOf(element) || own.hasAttribute('part') || (own.parentElement && shadowOf(own.parentElement));
    const candidates = keysOf(own).flatMap((key) => byKey.get(key) ?? []);
    return candidates.filter(({ holder }) => (holder ? own.matches(`:is(${holder})`) : isAtEdge()));
  }

  /** @param {Element} element */
  rememberLarge(element) {
    const tests = [':has', ':has+'].flatMap((trigger) => this.#of(trigger, element)).map(({ test = '' }) => test);
    this.#matched.set(element, new Map(tests.map((test) => [test, unshadowed(element).matches(`:is(${test})`)])));
  }

  /**
   * The elements that may have another style, now that this has changed of `element`.
   * @param {string} trigger
   * @param {Element} element
   * @returns {Element[]}
   */
  affected(trigger, element) {
    let dependencies = this.#of(trigger, element);
    const before = trigger.startsWith(':has') && this.#matched.get(element);
    if (before) {
      const now = new Map(dependencies.map(({ test = '' }) => [test, unshadowed(element).matches(`:is(${test})`)]));
      dependencies = dependencies.filter(({ test = '' }) => before.get(test) !== now.get(test));
      for (const [test, matches] of now) before.set(test, matches);
    }
    const groups = Map.groupBy(dependencies, ({ holder, hops, descends }) => (holder ? `${hops} ${descends}` : ''));
    return [...groups.values()].flatMap((group) => {
      const [{ holder, hops, descends }] = group;
      if (!holder || (hops === 0 && !descends)) return [element];
      const subject = `:is(${[...new Set(group.map((each) => each.subject))]})`;
      const starts = hops === 0 ? [element] : laterSiblings(element, hops);
      if (!descends) return starts.filter((start) => unshadowed(start).matches(subject));
      return starts.flatMap((start) => [...unshadowed(start).querySelectorAll(subject)]);
    });
  }
}

/**
 * @param {Element} element
 * @param {number} limit
 */
function laterSiblings(element, limit) {
  const siblings = [];
  let next = unshadowed(element).nextElementSibling;
  for (; next && siblings.length < limit; next = unshadowed(next).nextElementSibling) siblings.push(next);
  return siblings;
}
