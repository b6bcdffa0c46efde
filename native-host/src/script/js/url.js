// `URL` and `URLSearchParams`. The process does the parsing.

import { host } from './bridge.js';

const SETTABLE = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];

/** @param {unknown} value */
const textOf = (value) => String(value).toWellFormed();

/**
 * Where the parameters of a `URL` keep their query, so that a change to either shows in both.
 * @type {WeakMap<URLSearchParams, {search: string}>}
 */
const owners = new WeakMap();

export class URLSearchParams {
  /** @param {string | Iterable<unknown[]> | Record<string, unknown>} [given] */
  constructor(given = '') {
    const isText = typeof given !== 'object' || given === null;
    owners.set(this, { search: isText ? textOf(given) : '' });
    if (!isText) this.#write(Symbol.iterator in given ? [...given] : Object.entries(given));
  }

  get #owner() {
    return /** @type {{search: string}} */ (owners.get(this));
  }

  get #pairs() {
    return host.parseQuery(this.#owner.search.replace(/^\?/, ''));
  }

  /** @param {unknown[][]} pairs */
  #write(pairs) {
    this.#owner.search = queryOf(pairs);
  }

  get size() {
    return this.#pairs.length;
  }

  /** @param {string} name */
  getAll(name) {
    return this.#pairs.filter(([key]) => key === textOf(name)).map(([, value]) => value);
  }

  /** @param {string} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  /** @param {string} name @param {unknown} [value] */
  has(name, value) {
    return this.getAll(name).some((held) => value === undefined || held === textOf(value));
  }

  /** @param {string} name @param {unknown} value */
  append(name, value) {
    this.#write([...this.#pairs, [name, value]]);
  }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    const pairs = this.#pairs;
    const first = pairs.findIndex(([key]) => key === textOf(name));
    const others = pairs.filter(([key]) => key !== textOf(name));
    this.#write(others.toSpliced(first < 0 ? others.length : first, 0, [name, textOf(value)]));
  }

  /** @param {string} name @param {unknown} [value] */
  delete(name, value) {
    const goes = (/** @type {string} */ held) => value === undefined || held === textOf(value);
    this.#write(this.#pairs.filter(([key, held]) => key !== textOf(name) || !goes(held)));
  }

  sort() {
    this.#write(this.#pairs.sort(([first], [second]) => Number(first > second) - Number(first < second)));
  }

  /** @param {(value: string, name: string, all: URLSearchParams) => void} visit */
  forEach(visit) {
    for (const [name, value] of this) visit(value, name, this);
  }

  entries() {
    return this.#pairs.values();
  }

  keys() {
    return this.entries().map(([name]) => name);
  }

  values() {
    return this.entries().map(([, value]) => value);
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return queryOf(this.#pairs);
  }

  toJSON() {
    return this.toString();
  }
}

/** @param {unknown[][]} pairs */
function queryOf(pairs) {
  return pairs.map((pair) => pair.map((part) => host.encodeForQuery(textOf(part))).join('=')).join('&');
}

/**
 * @param {unknown} input
 * @param {unknown} [base]
 * @returns {Record<string, string> | null}
 */
const partsOf = (input, base) =>
  JSON.parse(host.parseUrl(textOf(input), base === undefined ? undefined : textOf(base)));

export class URL {
  /** @type {Record<string, string>} */
  #parts = {};
  #searchParams = new URLSearchParams();

  static {
    for (const part of SETTABLE) {
      Object.defineProperty(URL.prototype, part, {
        get() {
          return this.#parts[part];
        },
        set(value) {
          this.href = host.urlWithPart(this.href, part, textOf(value));
        },
      });
    }
  }

  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    this.#become(input, base);
    owners.set(this.#searchParams, /** @type {Json} */ (this));
  }

  /** @param {unknown} input @param {unknown} [base] */
  #become(input, base) {
    const parts = partsOf(input, base);
    if (!parts) throw new TypeError(`Invalid URL: ${input}`);
    this.#parts = parts;
  }

  /** @param {unknown} input @param {unknown} [base] */
  static canParse(input, base) {
    return partsOf(input, base) !== null;
  }

  /** @param {unknown} input @param {unknown} [base] */
  static parse(input, base) {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  get href() {
    return this.#parts.href;
  }

  set href(value) {
    this.#become(value);
  }

  get origin() {
    return this.#parts.origin;
  }

  get searchParams() {
    return this.#searchParams;
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}
