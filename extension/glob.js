// Patterns for URLs.

/**
 * `**` matches anything and `*` anything but a slash. A pattern with no star may match any part of the URL.
 * @param {string} pattern
 * @param {string} url
 */
export function matchesGlob(pattern, url) {
  if (!pattern.includes('*')) return url.includes(pattern);
  // The places in the URL that the pattern so far can reach; a regular expression could backtrack for ever.
  let reached = [true];
  for (const token of pattern.match(/\*\*+|./gs) ?? []) {
    const next = [token.startsWith('*') && reached[0]];
    for (let end = 1; end <= url.length; end++) {
      const letter = url[end - 1];
      if (!token.startsWith('*')) next[end] = reached[end - 1] && letter === token;
      else next[end] = reached[end] || (next[end - 1] && (token !== '*' || letter !== '/'));
    }
    reached = next;
  }
  return Boolean(reached[url.length]);
}
