//! The bits of a node's flags.

/// Gives each flag the next bit, and lists them all for the collector.
macro_rules! collected {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "they number the constants")]
        enum Bit { $($name,)* }

        $($(#[$doc])* pub const $name: u32 = 1 << Bit::$name as u32;)*

        /// What the collector sets. `cargo xtask docs` writes them to `extension/page/collector-flags.js`.
        pub const COLLECTED: &[(&str, u32)] = &[$((stringify!($name), $name),)*];
    };
}

// Add new ones at the end: recorded pages hold these numbers.
collected! {
    BLOCK,
    /// Inline, but a box of its own, so words do not run across its edges.
    INLINE_BOX,
    /// `visibility: hidden`, which a descendant can undo.
    INVISIBLE,
    /// Not laid out at all; collected only because something refers to it.
    UNRENDERED,
    POINTER,
    OFFSCREEN,
    LISTENS,
    SCROLLS,
    MODAL,
    EDITABLE,
    DISABLED,
    CHECKED,
    MIXED,
    SECRET,
    /// A block far below the screen, whose attributes and content are still to be read.
    UNREAD,
    /// On the screen, although its parent is not.
    FLOATS,
}

pub const TEXT: u32 = 1 << COLLECTED.len();
/// Text whose line breaks count.
pub const PREFORMATTED: u32 = TEXT << 1;
/// Text from `::before` or `::after`.
pub const GENERATED: u32 = TEXT << 2;
pub const ARIA_HIDDEN: u32 = TEXT << 3;
/// Inside a control other than a link.
pub const IN_CONTROL: u32 = TEXT << 4;
/// Inside anything that takes a click.
pub const IN_TARGET: u32 = TEXT << 5;
/// Takes clicks although its role does not say so.
pub const CLICKED: u32 = TEXT << 6;
/// Rendered, but no person can see it. Such text is also `INVISIBLE`; such a control can still be used.
pub const UNSEEN: u32 = TEXT << 7;
/// A control that is there only for a screen reader, a form or autofill.
pub const DECOY: u32 = TEXT << 8;
