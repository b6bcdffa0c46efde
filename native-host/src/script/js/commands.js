// `tabwire`: every command as a function.

import { command, host } from './bridge.js';
import { badUsage, traced, unsupported } from './errors.js';

/** @typedef {{name: string, schema: {type?: string, items?: {type?: string}}}} Parameter */

export const commandNames = host.commandNames();

/** @type {Map<string, Parameter[]>} */
const knownParameters = new Map();

/** @param {string} word */
export const camelCase = (word) => word.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/**
 * A number where the command line has a word, as in `wait(500)`.
 * @param {unknown} value
 * @param {{type?: string}} [schema]
 */
const fitted = (value, schema) => (schema?.type === 'string' && typeof value === 'number' ? String(value) : value);

/**
 * @param {string} name
 * @param {unknown[]} given
 */
async function call(name, given) {
  /** @type {Parameter[]} */
  const parameters = knownParameters.get(name) ?? JSON.parse(host.parametersOf(name));
  knownParameters.set(name, parameters);
  const last = given.at(-1);
  // An object in the place of an argument that takes JSON is that argument.
  const place = given.length > 1 ? parameters[given.length - 1] : undefined;
  const takesJson = place !== undefined && (place.schema.type ?? 'object') === 'object';
  const hasOptions = typeof last === 'object' && last !== null && !Array.isArray(last) && !takesJson;
  /** @type {Record<string, unknown>} */
  const named = hasOptions ? { ...(given.pop() ?? {}) } : {};
  for (const { name: key, schema } of parameters) {
    if (given.length === 0) break;
    if (schema.type === 'array')
      named[key] = given
        .splice(0)
        .flat()
        .map((item) => fitted(item, schema.items));
    else named[key] = fitted(given.shift(), schema) ?? named[key];
  }
  if (given.some((extra) => extra !== undefined)) {
    const list = [...parameters.map((parameter) => parameter.name), '{options}'].join(', ');
    throw badUsage(`Too many arguments for ${name}, which takes (${list}).`);
  }
  return command(name, named);
}

/**
 * The function for the command with these words, if there is one, with the commands that go on from them.
 * @param {string[]} words
 * @returns {unknown}
 */
function namespace(words) {
  const name = words.join(' ');
  const path = ['tabwire', ...words.map(camelCase)].join('.');
  const prefix = words.map((word) => `${word} `).join('');
  const next = commandNames.filter((known) => known.startsWith(prefix)).map((known) => known.split(' ')[words.length]);
  const hint = words.length > 0 && next.length > 0 ? `${path} has ${[...new Set(next)].join(', ')}.` : 'See help().';
  const run = (/** @type {unknown[]} */ ...given) => {
    if (!commandNames.includes(name)) throw unsupported(`${path}()`, hint);
    return traced(call(name, given));
  };
  return new Proxy(run, {
    get(target, key) {
      const word = next.find((known) => camelCase(known) === key);
      if (word) return namespace([...words, word]);
      if (typeof key === 'symbol' || key in target || key === 'then' || key === 'toJSON')
        return Reflect.get(target, key);
      throw unsupported(`${path}.${key}`, hint);
    },
  });
}

export const tabwire = namespace([]);
