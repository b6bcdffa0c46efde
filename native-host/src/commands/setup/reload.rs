//! How a running browser gets the extension that was just written. `extension/link/upgrade.js` is the other side.

use std::fmt;
use std::time::{Duration, Instant};

use tabwire_installer::{Home, Report};

use super::launch::{Profile, everyday_hosts};
use crate::client::announcements;
use crate::error::Result;
use crate::protocol::Announcement;

const RELOAD_WAIT: Duration = Duration::from_secs(15);
const RETRY_EVERY: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reload {
    Done,
    Later,
    ByHand,
}

impl fmt::Display for Reload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Done => "The extension has reloaded itself.",
            Self::Later => "The extension reloads itself once no session is at work.",
            Self::ByHand => "The extension changed. If it is loaded, press its reload button at chrome://extensions.",
        })
    }
}

/// Waits for the browsers that have no session, so that the next command meets the new extension.
pub async fn after(report: &Report, home: &Home) -> Result<Option<Reload>> {
    if !report.reloads_itself {
        return Ok(report.extension_updated.then_some(Reload::ByHand));
    }
    // A client that comes and goes, as here, makes the extension look at its folder.
    let hosts = everyday_hosts(home, &Profile::all(home)?).await;
    let is_replaced = |old: &Announcement| {
        announcements(home).iter().any(|(_, new)| {
            new.browser_pid == old.browser_pid
                && new.hello.profile_id == old.hello.profile_id
                && new.host_pid != old.host_pid
        })
    };
    let started = Instant::now();
    while started.elapsed() < RELOAD_WAIT
        && !hosts.iter().filter(|host| host.hello.sessions.is_empty()).all(is_replaced)
    {
        tokio::time::sleep(RETRY_EVERY).await;
    }
    Ok(Some(if !hosts.is_empty() && hosts.iter().all(is_replaced) { Reload::Done } else { Reload::Later }))
}
