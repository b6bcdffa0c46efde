// @generated from the Rust source by `cargo xtask docs`. Do not edit.

/** Bits of an element's record. `wasm-core/src/flag.rs` explains them. */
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
  UNREAD: 16384,
  FLOATS: 32768,
};
