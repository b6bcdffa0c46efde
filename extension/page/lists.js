// Compares lists of objects by identity.

/**
 * @param {unknown[]} one
 * @param {unknown[]} other
 */
export function areSame(one, other) {
  return one.length === other.length && one.every((item, at) => item === other[at]);
}
