//! Finds the host that a session belongs with.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tabwire_installer::Home;

use super::sandbox;
use crate::error::{Code, Error, Result};
use crate::options::Options;
use crate::protocol::{self, Announcement};
use crate::transport::{self, Reader, Writer};

/// How long a command waits for a host whose browser still runs.
const RETURN_WAIT: Duration = Duration::from_millis(2500);
const RETRY_EVERY: Duration = Duration::from_millis(20);
const READ_RETRIES: u32 = 5;

/// Every announcement with its file, whether or not its host still runs.
pub fn announcements(home: &Home) -> Vec<(PathBuf, Announcement)> {
    let files = std::fs::read_dir(home.run()).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<(PathBuf, Announcement)> = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "json"))
        .filter_map(|file| Some((file.clone(), serde_json::from_slice(&read_steadily(&file).ok()?).ok()?)))
        .collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

/// Windows opens no file at the moment when it is replaced.
fn read_steadily(file: &Path) -> std::io::Result<Vec<u8>> {
    let mut tries_left = if cfg!(windows) { READ_RETRIES } else { 0 };
    loop {
        match std::fs::read(file) {
            Err(_) if tries_left > 0 => tries_left -= 1,
            read => return read,
        }
        std::thread::sleep(RETRY_EVERY);
    }
}

/// The error of a process that is kept from the hosts, and so cannot tell whether any runs.
pub async fn refusal(home: &Home) -> Option<Error> {
    let is_denial = |cause: &std::io::Error| cause.kind() == ErrorKind::PermissionDenied;
    if let Some(cause) = std::fs::read_dir(home.run()).err().filter(is_denial) {
        return Some(denied(&home.run(), &cause));
    }
    for (_, host) in announcements(home) {
        if let Some(cause) = transport::connect(&host.socket).await.err().filter(is_denial) {
            return Some(denied(&host.socket, &cause));
        }
    }
    None
}

/// The hosts that answer now.
pub async fn connected_hosts(home: &Home) -> Vec<Announcement> {
    let mut connected = Vec::new();
    for (_, host) in announcements(home) {
        if transport::connect(&host.socket).await.is_ok() {
            connected.push(host);
        }
    }
    connected
}

pub async fn open_host(options: &Options) -> Result<(Reader, Writer)> {
    let home = crate::files::home()?;
    let (profile, session) = (options.profile_name(), options.session_name());
    let is_chosen = |host: &Announcement| {
        profile.as_ref().is_none_or(|name| [&host.hello.profile_name, &host.hello.profile_id].contains(&name))
    };
    let holds_session = |host: &Announcement| host.hello.sessions.contains(&session);
    let started = Instant::now();
    loop {
        let (mut live, mut returning) = (Vec::new(), Vec::new());
        for (_, host) in announcements(&home).into_iter().filter(|(_, host)| is_chosen(host)) {
            match transport::connect(&host.socket).await {
                Ok(stream) => live.push((host, stream)),
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
                    return Err(denied(&host.socket, &cause));
                }
                Err(_) if transport::is_running(host.browser_pid) => returning.push(host),
                Err(_) => {}
            }
        }
        let is_held = live.iter().any(|(host, _)| holds_session(host));
        if is_held {
            live.retain(|(host, _)| holds_session(host));
        }
        // A session stays with its profile, even while that profile's host is away.
        let must_wait = !is_held && (returning.iter().any(holds_session) || live.is_empty() && !returning.is_empty());
        if must_wait && started.elapsed() < RETURN_WAIT {
            tokio::time::sleep(RETRY_EVERY).await;
            continue;
        }
        if must_wait || live.is_empty() {
            return Err(not_connected(&home, profile.as_deref(), must_wait).await);
        }
        if live.len() > 1 {
            let names = describe(live.iter().map(|(host, _)| host));
            return Err(Error::new(Code::Ambiguous, format!("Several browser profiles are connected: {names}."))
                .hint("Choose one with --profile."));
        }
        let (host, stream) = live.remove(0);
        return check_protocol(&host).map(|()| stream);
    }
}

fn describe<'a>(hosts: impl Iterator<Item = &'a Announcement>) -> String {
    let names = hosts.map(|host| format!("{:?} (id {})", host.hello.profile_name, host.hello.profile_id));
    names.collect::<Vec<_>>().join(", ")
}

fn check_protocol(host: &Announcement) -> Result<()> {
    let remedy = match host.hello.protocol.cmp(&protocol::VERSION) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Less => "Run `tabwire install`, then reload the extension in chrome://extensions.",
        std::cmp::Ordering::Greater => "Update the tabwire binary.",
    };
    let (theirs, ours) = (&host.hello.extension_version, env!("CARGO_PKG_VERSION"));
    Err(Error::new(Code::VersionMismatch, format!("Extension {theirs} cannot work with tabwire {ours}.")).hint(remedy))
}

fn denied(place: &Path, cause: &std::io::Error) -> Error {
    Error::new(Code::NotConnected, format!("This process may not use {}: {cause}.", place.display()))
        .hint(sandbox::remedy(place))
}

async fn not_connected(home: &Home, profile: Option<&str>, browser_runs: bool) -> Error {
    if let Some(refusal) = refusal(home).await {
        return refusal;
    }
    let error = |message: &str| Error::new(Code::NotConnected, message);
    let others = connected_hosts(home).await;
    match profile {
        _ if browser_runs => error("The browser runs, but its tabwire extension is not connected.")
            .hint("It reconnects by itself within 30 s, if it is enabled. Try again, then run `tabwire doctor`."),
        Some(name) if !others.is_empty() => error(&format!("No profile {name:?} is connected."))
            .hint(format!("Connected: {}.", describe(others.iter()))),
        _ if home.binary().exists() => error("No browser is connected.").hint(
            "Start Chrome with the tabwire extension, or run `tabwire launch`. `tabwire doctor` checks each link.",
        ),
        _ => error("No browser is connected.").hint(
            "Run `tabwire install` and load the folder that it names, or run `tabwire launch` for a separate browser.",
        ),
    }
}
