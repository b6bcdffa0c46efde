// The records that `wasm-core/src/facts.rs` reads.

/**
 * An element's record under way.
 * @typedef {{flags: number, attributes: string}} Draft
 */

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

const NOT_ASCII = /[~\x80-\uffff]/g;
const PIECE_LENGTH = 4000;

/** @param {string} unit */
function escapeUnit(unit) {
  return `~${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Records under way. They are kept to ASCII, which Chrome carries twice as fast as other text. */
export class Records {
  /** @type {string[]} */
  #pieces = [];
  #piece = '';

  /** @param {string} records With their payloads already clean. */
  add(records) {
    this.#piece += records;
    // Escaping also joins a piece's many small strings, which would otherwise slow each collection of garbage.
    if (this.#piece.length > PIECE_LENGTH) this.#endPiece();
  }

  #endPiece() {
    if (this.#piece) this.#pieces.push(this.#piece.replace(NOT_ASCII, escapeUnit));
    this.#piece = '';
  }

  toString() {
    this.#endPiece();
    return this.#pieces.join('');
  }
}

/** @param {string} list */
export function setOf(list) {
  return new Set(list.split(/\s+/));
}
