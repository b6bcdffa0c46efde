//! Page facts in; roles, names, refs and text out.
//!
//! [`Page`] parses what the collector saw. `layout` turns it into lines, `budget` chooses among
//! them, and [`Refs`] numbers what is shown. [`answer`] serves each request of the extension.
//!
//! The client links this crate too, for what both sides must read alike: [`target`]s, [`keys`] and error [`Code`]s.

mod account;
mod arrange;
mod budget;
mod caseless;
mod colour;
mod context;
mod control;
mod derive;
mod diff;
#[cfg(target_arch = "wasm32")]
mod edge;
mod facts;
mod failure;
pub mod flag;
mod hint;
mod index;
pub mod keys;
mod layout;
mod line;
mod markdown;
mod marks;
mod meaning;
mod name;
mod page;
mod partial;
mod query;
mod refs;
mod request;
mod role;
mod rows;
mod screen;
mod search;
mod similar_targets;
mod snapshot;
mod table;
pub mod target;
mod text;
mod unchanged;
mod unseen;

pub use facts::FrameInfo;
pub use failure::{Code, Failure};
pub use layout::Style;
pub use page::{Key, Page};
pub use refs::{Refs, Watch};
pub use request::{Answer, Request, answer};
pub use snapshot::ListedRef;
