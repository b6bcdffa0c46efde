//! Puts tabwire where browsers look for it, takes it away again, and checks it.
//!
//! `browsers` is the table of facts and `system` finds them on a machine. `plan` decides, purely, where the
//! host is registered; `install` writes that and a `record` of it, which `uninstall` and `doctor` read.
//! `agents` does the same for the agents that can start the MCP server.

mod agent_settings;
pub mod agents;
mod browsers;
pub mod doctor;
mod error;
mod files;
mod home;
mod install;
mod plan;
mod policy;
mod profiles;
mod record;
mod registry;
mod shortcut;
mod system;
mod uninstall;

pub use error::Error;
pub use files::persist;
pub use home::Home;
pub use install::{Action, Change, InstallOptions, Payload, Report, install, install_on, repair, write_extension};
pub use profiles::has_extension;
pub use record::data_dirs;
pub use shortcut::visible_extension;
pub use system::{Found, Os, Packaging, System};
pub use uninstall::{Removal, uninstall};

/// The name under which browsers know the native-messaging host.
pub const HOST_NAME: &str = "org.tabwire.host";

/// The extension's file that names its build. A running extension reloads itself when this changes.
pub const BUILD_FILE: &str = "link/build.js";

/// Fixed by the `key` in the extension's manifest.
pub const EXTENSION_ID: &str = "plnggkdkpempfpnmdllbdmjenoncbndo";
