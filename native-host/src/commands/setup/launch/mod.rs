//! `launch`: a browser on a profile of its own, reached over the same native messaging as any other.

mod browser;
mod keeper;
mod process;
mod profile;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabwire_installer::{Home, System};

pub use browser::Browser;
pub use keeper::KeepBrowser;
pub use process::spawn_detached;
pub use profile::Profile;

use crate::client::connected_hosts;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::files;
use crate::protocol::Announcement;

const START_WAIT: Duration = Duration::from_secs(60);
const RETRY_EVERY: Duration = Duration::from_millis(25);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    Started,
    AlreadyRunning,
    Stopped,
    NotRunning,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Launched {
    state: State,
    /// What to pass to `--profile`.
    profile: String,
    profile_dir: PathBuf,
}

impl Output for Launched {
    fn text(&self) -> String {
        let state = match self.state {
            State::Started => "started",
            State::AlreadyRunning => "already running",
            State::Stopped => "stopped",
            State::NotRunning => "not running",
        };
        format!("{state}: profile {:?} in {}", self.profile, self.profile_dir.display())
    }
}

/// Start a browser on a separate profile, with its own cookies and no site to approve.
///
/// It returns once the browser is connected. While another profile is connected too, choose with --profile.
/// TABWIRE_BROWSER names a program to start instead of the first browser found.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Launch {
    /// Show no window
    #[arg(long)]
    #[serde(default)]
    headless: bool,
    /// Keep the profile in this folder, which must be new, empty or made by `launch`
    #[arg(long, value_name = "DIR")]
    profile_dir: Option<PathBuf>,
    /// Start this browser: chrome, chromium, edge, brave, vivaldi or arc
    #[arg(long, value_name = "NAME")]
    browser: Option<String>,
    /// Close the browser that runs on the profile
    #[arg(long, conflicts_with_all = ["headless", "browser"])]
    #[serde(default)]
    stop: bool,
}

impl Command for Launch {
    const SPEC: Spec = Spec::new("launch", Effect::Terminal);
    type Output = Launched;

    async fn run(self, cx: &Context) -> Result<Launched> {
        let home = files::home()?;
        let folder = self.profile_dir.clone().unwrap_or_else(|| home.root().join("profiles/launched"));
        let profile = Profile::at(&folder)?;
        let (state, name) = if self.stop {
            let stopped = keeper::stop(&profile).await?;
            (if stopped { State::Stopped } else { State::NotRunning }, profile.name())
        } else {
            let (state, host) = self.start(&home, &profile, cx).await?;
            (state, host.hello.profile_name)
        };
        Ok(Launched { state, profile: name, profile_dir: profile.folder().to_owned() })
    }
}

impl Launch {
    async fn start(&self, home: &Home, profile: &Profile, cx: &Context) -> Result<(State, Announcement)> {
        let program = choose_program(self.browser.as_deref())?;
        if !self.headless && !has_display() {
            return Err(
                Error::new(Code::SetupFailed, "There is no display to show a browser on.").hint("Add --headless.")
            );
        }
        profile.claim()?;
        // Of two launches at once, the second waits and finds the first one's browser.
        let _turn = profile.take_turn()?;
        if keeper::is_running(profile) {
            return Ok((State::AlreadyRunning, connection(home, profile, cx).await?));
        }
        profile.equip(home)?;
        let mut keeper = keeper::start(home, profile, &program, self.headless)?;
        tokio::select! {
            error = keeper::failure(&mut keeper) => Err(error),
            host = connection(home, profile, cx) => {
                if host.is_err() {
                    // Its pipe closes with it, and so the browser ends too.
                    let _ = keeper.kill().await;
                }
                Ok((State::Started, host?))
            }
        }
    }
}

pub fn choose_program(browser: Option<&str>) -> Result<PathBuf> {
    let named = std::env::var_os("TABWIRE_BROWSER").filter(|program| !program.is_empty() && browser.is_none());
    match named.map(PathBuf::from) {
        Some(path) if path.components().count() > 1 => std::path::absolute(path).map_err(Error::internal),
        Some(name) => Ok(name),
        None => System::current()?.program_to_launch(browser).map_err(|cause| match cause {
            tabwire_installer::Error::NoBrowser => {
                Error::from(cause).hint("Install Chrome or Chromium, or name a program in TABWIRE_BROWSER.")
            }
            _ => cause.into(),
        }),
    }
}

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The hosts of the user's own profiles, which share the home's copy of the extension.
pub async fn everyday_hosts(home: &Home, launched: &[Profile]) -> Vec<Announcement> {
    let mut hosts = connected_hosts(home).await;
    hosts.retain(|host| launched.iter().all(|profile| profile.id() != host.hello.profile_id));
    hosts
}

/// Waits for the profile's extension to start its host.
pub async fn connection(home: &Home, profile: &Profile, cx: &Context) -> Result<Announcement> {
    let deadline = Instant::now() + cx.options.timeout.map_or(START_WAIT, Duration::from_millis);
    let id = profile.id();
    while Instant::now() < deadline {
        if let Some(host) = connected_hosts(home).await.into_iter().find(|host| host.hello.profile_id == id) {
            return Ok(host);
        }
        tokio::time::sleep(RETRY_EVERY).await;
    }
    Err(Error::new(Code::Timeout, "The browser's extension did not connect in time.")
        .hint(format!("Run `tabwire doctor`, and read {}.", profile.log().display())))
}
