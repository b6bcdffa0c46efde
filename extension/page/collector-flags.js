// @generated from the Rust source by `cargo xtask docs`. Do not edit.

/** Bits of an element's record. `wasm-core/src/flag.rs` explains them. */
export const Flag = {
  BLOCK: 1,
  INLINE_BOX: 2,
  INVISIBLE: 4,
  UNRENDERED: 8,
  POINTER: 16,
  LISTENS: 32,
  SCROLLS: 64,
  MODAL: 128,
  EDITABLE: 256,
  DISABLED: 512,
  CHECKED: 1024,
  MIXED: 2048,
  SECRET: 4096,
};
