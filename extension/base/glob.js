// Patterns for URLs. Each part takes the places that the pattern has reached so far, in order, to the next ones.
// That is linear in the URL for each part, where a regular expression could backtrack for ever.

/** @typedef {(url: string, places: number[]) => number[]} Part */

/** @type {(text: string) => Part} */
const literal = (text) => (url, places) =>
  places.filter((at) => url.startsWith(text, at)).map((at) => at + text.length);

/** @type {Part} */
const atMostOne = (url, places) => [...new Set(places.flatMap((at) => (at < url.length ? [at, at + 1] : [at])))];

/** @type {(stop?: string) => Part} Any run of characters other than `stop`. */
const run = (stop) => (url, places) => {
  const reached = [];
  let next = 0;
  for (const at of places) {
    if (at < next) continue;
    next = at;
    do reached.push(next);
    while (next++ < url.length && url[next - 1] !== stop);
  }
  return reached;
};

/**
 * @param {Part[]} parts
 * @param {string} url
 */
function matches(parts, url) {
  return parts.reduce((places, part) => part(url, places), [0]).at(-1) === url.length;
}

/**
 * Ours: `**` matches anything and `*` anything but a slash. A pattern with no star may match any part of the URL.
 * @param {string} pattern
 * @param {string} url
 */
export function matchesGlob(pattern, url) {
  if (!pattern.includes('*')) return url.includes(pattern);
  const partOf = (/** @type {string} */ text) => (text === '*' ? run('/') : text[0] === '*' ? run() : literal(text));
  return matches((pattern.match(/\*+|[^*]+/g) ?? []).map(partOf), url);
}

/**
 * Chrome's: `*` matches anything, `?` at most one character, and a backslash escapes either.
 * @param {string} pattern
 * @param {string} url
 */
export function matchesWildcard(pattern, url) {
  /** @param {string} text */
  const partOf = (text) => (text[0] === '*' ? run() : text === '?' ? atMostOne : literal(text.replace(/^\\/, '')));
  return matches((pattern.match(/\\.|\*+|\?|[^\\*?]+/gs) ?? []).map(partOf), url);
}
