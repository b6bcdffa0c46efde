//! Puts tabwire where browsers look for it, takes it away again, and checks it.

mod home;

pub use home::Home;

/// The name under which browsers know the native-messaging host.
pub const HOST_NAME: &str = "org.tabwire.host";

/// Fixed by the `key` in the extension's manifest.
pub const EXTENSION_ID: &str = "plnggkdkpempfpnmdllbdmjenoncbndo";
