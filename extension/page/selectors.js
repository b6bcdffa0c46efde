// Reads a selector, as Chrome spells it, for the changes that can make it match elsewhere. Pure.

/**
 * @typedef {object} Dependency
 * @property {string} trigger What changes of an element: `.class`, `[attribute`, a pseudo-class such as `:hover`, or its
 *   place. That is `next` for its neighbours, and `before` or `after` for any of its siblings on that side.
 * @property {string} key A class, id or tag that such an element has, or `*`.
 * @property {string} holder A selector that it matches, before and after. Empty for one at the edge of a shadow tree.
 * @property {number} hops Among so many of its later siblings the styled element is found. With 0, it is the start itself.
 * @property {boolean} descends Whether the styled element lies within those.
 * @property {string} subject A selector that the styled element matches, before and after.
 * @property {string} [test] For `:has`, itself.
 */

/**
 * @typedef {{mark: string, name: string, text: string, inner?: Compound[][]}} Simple
 * @typedef {{combinator: string, simples: Simple[]}} Compound `combinator` is the one before it.
 * @typedef {{hops: number, descends: boolean, subject: string, crosses: boolean, around?: Place}} Reach
 * @typedef {{key: string, holder: string}} Place
 */

const NAME = String.raw`(?:[\w-]|[^\0-\x7f]|\\[\da-f]{1,6} ?|\\.)+`;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const TOKEN = new RegExp(
  String.raw`\s*([>+~,)])|(\s+)|\[(?:[\w*-]*\|(?!=))?(${NAME})(?:${STRING}|[^\]"])*\]|(::?|[.#]|)(${NAME}|[*&]|${STRING})(\()?`,
  'iy',
);

/** @type {Record<string, string[]>} */
const PLACES = {
  'first-child': ['next'],
  'last-child': ['next'],
  'only-child': ['next'],
  'nth-child': ['before'],
  'nth-of-type': ['before'],
  'first-of-type': ['before'],
  'nth-last-child': ['after'],
  'nth-last-of-type': ['after'],
  'last-of-type': ['after'],
  'only-of-type': ['before', 'after'],
};
/** Any other comes and goes with an element's attributes or its value, and goes by `:state`. */
const OWN_TRIGGERS = /^(hover|active|focus|focus-visible|focus-within|target|empty)$/;
const LOGICAL = /^(is|where|not|-webkit-any)$/;
const SHADOW_EDGE = /^(host|host-context|slotted|part)$/;

/** A selector that this reading cannot follow. */
export class BeyondReading extends Error {}

/**
 * @param {string} text
 * @param {{at: number}} cursor
 * @returns {Compound[][]}
 */
function parse(text, cursor = { at: 0 }) {
  /** @type {Compound} */
  let compound = { combinator: ' ', simples: [] };
  const list = [[compound]];
  while (cursor.at < text.length) {
    const start = cursor.at;
    TOKEN.lastIndex = start;
    const [, sign, space, attribute, mark = '[', name = attribute, opens] = TOKEN.exec(text) ?? [];
    if (!(sign ?? space ?? name)) throw new BeyondReading();
    cursor.at = TOKEN.lastIndex;
    if (sign === ')') break;
    if (name) {
      const inner = opens ? parse(text, cursor) : undefined;
      compound.simples.push({ mark, name: unescaped(name), text: text.slice(start, cursor.at), inner });
    } else if (sign || compound.simples.length > 0) {
      compound = { combinator: sign && sign !== ',' ? sign : ' ', simples: [] };
      if (sign === ',') list.push([]);
      list[list.length - 1].push(compound);
    }
  }
  return list;
}

/** @param {string} name */
function unescaped(name) {
  if (!name.includes('\\')) return name;
  return name.replace(
    /\\(?:([\da-f]{1,6}) ?|(.))/gi,
    (_, hex, same) => same ?? String.fromCodePoint(parseInt(hex, 16)),
  );
}

/** @param {Compound | undefined} compound */
function followsSibling(compound) {
  return compound?.combinator === '+' || compound?.combinator === '~';
}

/** @param {Compound} compound */
function ownSimples({ simples }) {
  const end = simples.findIndex(({ mark }) => mark === '::');
  return end < 0 ? simples : simples.slice(0, end);
}

/**
 * The selector of its last compound, with only what rests on the attributes of that element and its ancestors.
 * @param {Compound[]} compounds
 * @returns {string}
 */
function loosened(compounds) {
  let [text, combinator] = ['', ''];
  for (const [at, compound] of compounds.entries()) {
    if (!followsSibling(compound)) combinator = compound.combinator;
    if (followsSibling(compounds[at + 1])) continue;
    const simples = ownSimples(compound);
    const isOutside = simples.some(({ name }) => /^(host|host-context|scope|&)$/.test(name));
    const lasting = simples.map(({ mark, name, text, inner }) => {
      if (mark !== ':' || name === 'root') return text;
      return inner && LOGICAL.test(name) && name !== 'not' ? `:is(${inner.map(loosened)})` : '';
    });
    const own = lasting.join('') || '*';
    text =
      isOutside || compound.simples.length === 0
        ? ''
        : text
          ? `${text} ${combinator === ' ' ? '' : `${combinator} `}${own}`
          : own;
  }
  return text || '*';
}

/** @param {Compound} compound */
function keyOf(compound) {
  const simples = ownSimples(compound);
  const first = (/** @type {string} */ wanted) => simples.find(({ mark, name }) => mark === wanted && name !== '&');
  const named = first('.') ?? first('#') ?? first('');
  return named ? (named.mark + named.name).toLowerCase() : '*';
}

/**
 * @param {Compound[]} compounds
 * @param {Reach} outer
 * @param {Dependency[]} found
 */
function visit(compounds, outer, found) {
  let { hops, descends, around } = outer;
  for (let at = compounds.length - 1; at >= 0; at--) {
    const compound = compounds[at];
    const own = { key: keyOf(compound), holder: loosened(compounds.slice(0, at + 1)) };
    const place = around
      ? { key: own.key === '*' ? around.key : own.key, holder: `:is(${around.holder}):is(${own.holder})` }
      : own;
    let { crosses, subject } = outer;
    /** @type {(trigger: string, more?: Partial<Dependency>) => void} */
    const add = (trigger, more) =>
      void found.push({
        trigger,
        ...place,
        hops,
        descends,
        subject,
        ...(crosses && { key: '*', holder: '' }),
        ...more,
      });
    if (followsSibling(compound)) add(compound.combinator === '+' ? 'next' : 'before');
    for (const { mark, name, text, inner } of compound.simples) {
      if (mark[0] !== ':') {
        // All within an element is read again when its attributes change.
        const trigger = mark === '.' ? `.${name}` : `[${mark === '#' ? 'id' : name}`;
        if (mark && hops > 0) add(trigger.toLowerCase(), { key: '*', holder: '*' });
      } else if (SHADOW_EDGE.test(name)) {
        crosses = true;
        for (const each of name === 'part' ? [] : (inner ?? []))
          visit(each, { hops, descends, subject, crosses }, found);
      } else if (LOGICAL.test(name)) {
        for (const each of inner ?? []) visit(each, { hops, descends, subject, crosses, around: place }, found);
      } else if (name === 'has') {
        if (crosses) throw new BeyondReading();
        add(inner?.some((each) => followsSibling(each[1]) && each[0].simples.length === 0) ? ':has+' : ':has', {
          test: text,
        });
      } else if (Object.hasOwn(PLACES, name)) {
        if (text.includes(' of ')) throw new BeyondReading();
        for (const trigger of PLACES[name]) add(trigger);
      } else if (mark === ':' && name !== 'root')
        add(OWN_TRIGGERS.test(name) ? `:${name}` : /valid$/.test(name) ? ':valid' : ':state');
    }
    around = undefined;
    if (followsSibling(compound)) hops += compound.combinator === '+' ? 1 : Number.POSITIVE_INFINITY;
    else [hops, descends] = [0, true];
  }
}

/**
 * Those for other pseudo-elements style nothing that is read.
 * @param {string} selector
 */
function ofElements(selector) {
  const isRead = (/** @type {Simple} */ { mark, name }) => mark !== '::' || /^(before|after|slotted|part)$/.test(name);
  return parse(selector).filter((compounds) => compounds[compounds.length - 1].simples.every(isRead));
}

/**
 * Each selector of the list: as it is, and `loose`, for all that it may match whatever their places and states.
 * @param {string} selector
 */
export function subjectsOf(selector) {
  const spelled = (/** @type {Compound} */ { combinator, simples }) =>
    `${combinator} ${simples.map(({ text }) => text).join('')}`;
  return ofElements(selector).map((compounds) => ({
    key: keyOf(compounds[compounds.length - 1]),
    loose: loosened(compounds),
    exact: compounds.map(spelled).join(' ').trim(),
  }));
}

/**
 * The keys of the selectors that may match it.
 * @param {Element} element
 */
export function keysOf(element) {
  const classes = element.getAttribute('class')?.toLowerCase().split(/\s+/) ?? [];
  return ['*', element.localName.toLowerCase(), `#${element.id.toLowerCase()}`, ...classes.map((name) => `.${name}`)];
}

/** @param {string} selector */
export function dependenciesOf(selector) {
  /** @type {Dependency[]} */
  const found = [];
  for (const compounds of ofElements(selector))
    visit(compounds, { hops: 0, descends: false, subject: loosened(compounds), crosses: false }, found);
  return found;
}
