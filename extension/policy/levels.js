// How far an agent may go on a site, and what the user can grant beside that.

/** Each includes those before it. */
export const LEVELS = /** @type {const} */ (['read', 'ask', 'act']);
export const POWERS = /** @type {const} */ (['scripts', 'credentials', 'clipboard']);
/** The one entry under which all local servers are granted. */
export const LOCAL = 'localhost';

/** @typedef {(typeof LEVELS)[number]} Level */
/** @typedef {(typeof POWERS)[number]} Power */

/**
 * @param {Level | undefined} level
 * @param {Level} needed
 */
export function reaches(level, needed) {
  return level !== undefined && LEVELS.indexOf(level) >= LEVELS.indexOf(needed);
}
