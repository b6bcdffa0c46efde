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

collected! {
    BLOCK,
    /// Inline, but a box of its own, so words do not run across its edges.
    INLINE_BOX,
    /// `visibility: hidden`, which a descendant can undo.
    INVISIBLE,
    /// Not laid out at all; collected only because something refers to it.
    UNRENDERED,
    POINTER,
    LISTENS,
    SCROLLS,
    MODAL,
    EDITABLE,
    DISABLED,
    CHECKED,
    MIXED,
    SECRET,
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

/// It names other elements, as labels or as what it labels.
pub const RELATES: u32 = TEXT << 9;
/// It may move, or move others, out of the order of the DOM.
pub const ARRANGES: u32 = TEXT << 10;
/// Its role rests on more than itself and its ancestors.
pub const ROLE_MAY_CHANGE: u32 = TEXT << 11;

/// Those that come with a role, and go with it.
pub(crate) const MEANING: u32 = ARIA_HIDDEN | IN_CONTROL | IN_TARGET | CLICKED | DECOY | ROLE_MAY_CHANGE;

/// Spares a search of every element for these attributes.
pub(crate) fn of_attribute(name: &str) -> u32 {
    match name {
        ".unseen" => UNSEEN,
        ".for" | ".labelledby" => RELATES,
        ".owns" | ".place" | ".row" | "aria-rowindex" => ARRANGES,
        _ => 0,
    }
}
