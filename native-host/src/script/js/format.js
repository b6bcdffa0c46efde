// Values as text.

const MAX_DEPTH = 20;

/**
 * The text that the command line prints for a command's data.
 * @type {WeakMap<object, string>}
 */
export const commandTexts = new WeakMap();

/**
 * JSON that Rust can read. What JSON lacks becomes the nearest thing that it has.
 * @param {unknown} value
 * @returns {string | undefined}
 */
export function toJson(value) {
  return JSON.stringify(value, (_, item) => {
    if (typeof item === 'string') return item.toWellFormed();
    if (typeof item === 'bigint' || item instanceof Error || item instanceof RegExp) return String(item);
    if (item instanceof Map) return Object.fromEntries(item);
    return item instanceof Set ? [...item] : item;
  });
}

/**
 * A string as it is, and anything else on one line: as JSON wherever JSON can hold it.
 * @param {unknown} value
 */
export function show(value) {
  return typeof value === 'string' ? value : (commandTexts.get(Object(value)) ?? inspect(value, []));
}

/**
 * @param {unknown} value
 * @param {unknown[]} parents
 * @returns {string}
 */
function inspect(value, parents) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return '[Function]';
  if (typeof value !== 'object' || value === null || value instanceof RegExp) return String(value);
  if (value instanceof Error) return parents.length ? JSON.stringify(String(value)) : String(value);
  if (value instanceof Promise) return '[Promise: await it]';
  if (parents.includes(value)) return '[Circular]';
  if (parents.length >= MAX_DEPTH) return '[…]';
  const inner = (/** @type {unknown} */ item) => inspect(item, [...parents, value]);
  if ('toJSON' in value && typeof value.toJSON === 'function') return inner(value.toJSON());
  if (Array.isArray(value) || value instanceof Set) return `[${Array.from(value, inner).join(',')}]`;
  const entries = (value instanceof Map ? [...value] : Object.entries(value)).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${inner(key)}:${inner(item)}`).join(',')}}`;
}

/**
 * The line that `console.log` prints.
 * @param {unknown[]} values
 */
export function logLine(values) {
  const [first, ...rest] = values;
  if (typeof first !== 'string' || rest.length === 0) return values.map(show).join(' ');
  const filled = first.replace(/%[sdifoOj%]/g, (mark) => {
    if (mark === '%%') return '%';
    return rest.length > 0 ? show(rest.shift()) : mark;
  });
  return [filled, ...rest].map(show).join(' ');
}
