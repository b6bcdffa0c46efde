// The document's local and session storage.

/** @typedef {'local' | 'session'} Area */

/** @param {Area} area */
const storageOf = (area) => (area === 'local' ? localStorage : sessionStorage);

/**
 * @template Result
 * @param {() => Result} work
 * @returns {{result: Result} | {refusal: string}} A document with no origin has no storage, and it may be full.
 */
function attempt(work) {
  try {
    return { result: work() };
  } catch (error) {
    return { refusal: /** @type {Error} */ (error).name };
  }
}

/** @param {Area} area */
export function read(area) {
  return attempt(() => {
    const storage = storageOf(area);
    const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '');
    return names.sort().map((name) => ({ name, value: storage.getItem(name) ?? '' }));
  });
}

/**
 * @param {Area} area
 * @param {{name: string, value: string}[]} items
 */
export function write(area, items) {
  return attempt(() => {
    for (const { name, value } of items) storageOf(area).setItem(name, value);
    return items.length;
  });
}

/**
 * @param {Area} area
 * @param {string} [name] By default, all.
 */
export function remove(area, name) {
  return attempt(() => {
    const storage = storageOf(area);
    const before = storage.length;
    if (name === undefined) storage.clear();
    else storage.removeItem(name);
    return before - storage.length;
  });
}
