// The records that `wasm-core/src/facts.rs` reads.

/** Bits of an element's record. `wasm-core/src/page.rs` explains them. */
export const Flag = {
  BLOCK: 1,
  INLINE_BOX: 2,
  INVISIBLE: 4,
  UNRENDERED: 8,
  POINTER: 16,
  OFFSCREEN: 32,
  LISTENS: 64,
  SCROLLS: 128,
  MODAL: 256,
  EDITABLE: 512,
  DISABLED: 1024,
  CHECKED: 2048,
  MIXED: 4096,
  SECRET: 8192,
};

const SEPARATOR = '\x7f';
export const ATTRIBUTE_LIMIT = 4000;

/** @param {string} text */
export function clean(text) {
  return text.includes(SEPARATOR) ? text.replaceAll(SEPARATOR, '') : text;
}

/**
 * A record with the separator before it.
 * @param {string} name With a leading dot for a fact that is no attribute.
 * @param {string | null} value
 */
export function attributeRecord(name, value, limit = ATTRIBUTE_LIMIT) {
  return `${SEPARATOR}A${name}=${clean(value?.slice(0, limit) ?? '')}`;
}

/** @param {string} list */
export function setOf(list) {
  return new Set(list.split(/\s+/));
}
