//! Page facts in; roles, names, refs and text out.
//!
//! [`Page`] parses what the collector saw. `layout` turns it into lines, `budget` chooses among
//! them, and [`Refs`] numbers what is shown. [`answer`] serves each request of the extension.

mod budget;
mod control;
mod diff;
#[cfg(target_arch = "wasm32")]
mod edge;
mod facts;
mod hint;
mod layout;
mod line;
mod markdown;
mod meaning;
mod name;
mod owns;
mod page;
mod query;
mod refs;
mod request;
mod role;
mod rows;
mod search;
mod snapshot;
mod table;
mod text;

pub use facts::FrameInfo;
pub use page::{Key, Page};
pub use refs::Refs;
pub use request::{Failure, Request, answer};
