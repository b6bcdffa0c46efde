// What a target may have meant, where it matches several elements or none.

/** @import { Reading } from './read.js' */
/** @import { Step } from './target.js' */

/**
 * The steps with each part that they ask for taken as a whole: first in its case, then in any. None if they ask for none.
 * @param {Step[]} steps
 * @returns {Step[][]}
 */
export function wholeVariants(steps) {
  const keyOf = (/** @type {Step} */ step) => (step.engine === 'role' ? 'name' : 'pattern');
  /** @type {(step: any) => string | undefined} */
  const partOf = (step) => {
    const pattern = step[keyOf(step)];
    return pattern && !pattern.exact && !pattern.regex && step.engine !== 'has-text' ? pattern.text : undefined;
  };
  if (!steps.some(partOf)) return [];
  /** @param {(text: string) => object} whole */
  const variant = (whole) =>
    steps.map((step) => {
      const text = partOf(step)?.trim();
      return text ? { ...step, [keyOf(step)]: whole(text) } : step;
    });
  const escaped = (/** @type {string} */ text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, ' ');
  return [
    variant((text) => ({ text, exact: true, regex: false })),
    variant((text) => ({ text: `^${escaped(text)}$`, exact: false, regex: true })),
  ];
}

/**
 * The words that the last telling step of a target goes by. A bare word is CSS, but was often meant as text.
 * @param {Step[]} steps
 * @returns {{words: string, role?: string} | undefined}
 */
export function soughtBy(steps) {
  for (const step of steps.toReversed()) {
    if (step.engine === 'role' && step.name) return { words: step.name.text, role: step.role };
    if ('pattern' in step) return { words: step.pattern.text };
    if (step.engine === 'css' && /^[\p{L} ]+$/u.test(step.source) && /\p{Lu}|[^ -~]/u.test(step.source))
      return { words: step.source };
  }
  return undefined;
}

/**
 * @param {Reading} reading
 * @param {{words: string, role?: string}} sought
 */
export function nearestMatches(reading, sought) {
  /** @type {{ref: string, label: string}[]} */
  const similar = reading.ask({ similar: sought });
  return similar.map(({ ref, label }) => `${ref} ${label}`).join('; ');
}
