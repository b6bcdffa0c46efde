// Text from pages, made fit to stand in a line of ours.

/**
 * On one line, and cut to `max` characters.
 * @param {string} text
 */
export function clip(text, max = 200) {
  const line = text
    .slice(0, max * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return (line.length > max || text.length > max * 4 ? `${line.slice(0, max - 1)}…` : line).toWellFormed();
}

/**
 * Clipped, in quotes, with its own quotes escaped.
 * @param {string} text
 */
export function quote(text, max = 200) {
  return JSON.stringify(clip(text, max));
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
