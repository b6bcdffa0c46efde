//! `doctor`: the installer's checks of the disk, then the links to each running browser.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabwire_installer::doctor::{self, Check, Verdict};
use tabwire_installer::{Home, System};

use super::bundle::Bundle;
use super::install::Change;
use super::reload::{self, Reload};
use super::run_words;
use crate::client::{announcements, sandbox};
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::protocol::{self, Announcement};
use crate::{files, transport};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const ROUND_TRIP: &str = "round trip";
/// An extension that has given up on the host tries again on its 30 s alarm.
const RETURN_AFTER_FIX: Duration = Duration::from_secs(35);
const RETURN_AFTER_DEATH: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_millis(50);

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    Warning,
    Broken,
}

#[derive(Serialize, JsonSchema)]
struct Finding {
    /// One of browser, policy, manifest, binary, extension, socket, versions and round trip.
    link: &'static str,
    status: Status,
    finding: String,
    remedy: Option<String>,
}

impl From<Check> for Finding {
    fn from(Check { link, verdict, finding, remedy }: Check) -> Self {
        let status = match verdict {
            Verdict::Ok => Status::Ok,
            Verdict::Warning => Status::Warning,
            Verdict::Broken => Status::Broken,
        };
        Self { link, status, finding, remedy }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Diagnosis {
    fixed: Vec<Change>,
    checks: Vec<Finding>,
}

impl Output for Diagnosis {
    fn text(&self) -> String {
        let mut text = Change::lines(&self.fixed, false);
        for check in &self.checks {
            let status = match check.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Broken => "BROKEN",
            };
            text += &format!("{status:<9}{:<12}{}\n", check.link, check.finding);
            text.extend(check.remedy.iter().map(|remedy| format!("{:21}{remedy}\n", "")));
        }
        text
    }

    fn failure(&self) -> Option<Error> {
        let first = self.checks.iter().find(|check| check.status == Status::Broken)?;
        let error = Error::new(Code::SetupFailed, format!("The first broken link is the {}.", first.link));
        Some(Error { hint: first.remedy.clone(), ..error })
    }
}

/// Check each link from this command to a tab, and name the broken one with its remedy.
///
/// The last check opens a blank background tab in each connected profile, and closes it again.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Doctor {
    /// Write again whatever is missing or differs from this version
    #[arg(long)]
    #[serde(default)]
    fix: bool,
}

impl Command for Doctor {
    const SPEC: Spec = Spec::new("doctor", Effect::Terminal);
    type Output = Diagnosis;

    async fn run(self, cx: &Context) -> Result<Diagnosis> {
        let (system, home, bundle) = (System::current()?, files::home()?, Bundle::load()?);
        let mut checks = doctor::examine(&system, &home, bundle.payload());
        let mut fixed = Vec::new();
        if self.fix && checks.iter().any(Check::is_fixable) {
            let repaired = tabwire_installer::repair(&system, &home, bundle.payload());
            checks = doctor::examine(&system, &home, bundle.payload());
            match repaired {
                Ok(report) => {
                    let finding = "its files were renewed, and a running browser has the old ones";
                    let pending = reload::after(&report, &home).await?.filter(|reload| *reload != Reload::Done);
                    checks.extend(pending.map(|reload| Check::warning("extension", finding, reload.to_string())));
                    fixed = Change::all(report.changes);
                }
                Err(cause) => checks.insert(0, Check::failed("repair", &cause)),
            }
        }
        let patience = if fixed.is_empty() { RETURN_AFTER_DEATH } else { RETURN_AFTER_FIX };
        checks.extend(examine_browsers(&home, cx, cx.options.timeout.map_or(patience, Duration::from_millis)).await);
        soften_refuted_policies(&mut checks);
        Ok(Diagnosis { fixed, checks: checks.into_iter().map(Finding::from).collect() })
    }
}

/// What a policy blocks differs between browsers and versions, and a round trip that works is the better evidence.
fn soften_refuted_policies(checks: &mut [Check]) {
    let verdicts: Vec<_> = checks.iter().filter(|check| check.link == ROUND_TRIP).map(|check| check.verdict).collect();
    if !verdicts.is_empty() && !verdicts.contains(&Verdict::Broken) {
        for policy in checks.iter_mut().filter(|check| check.link == "policy") {
            policy.verdict = Verdict::Warning;
        }
    }
}

async fn examine_browsers(home: &Home, cx: &Context, patience: Duration) -> Vec<Check> {
    let started = Instant::now();
    let (mut checks, connected) = loop {
        let (mut faults, mut connected, mut awaited) = (Vec::new(), Vec::new(), false);
        for (_, host) in announcements(home) {
            match transport::connect(&host.socket).await {
                Ok(_) => connected.push(host),
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => faults.push(Check::broken(
                    "socket",
                    format!("this process may not use {}: {cause}", host.socket.display()),
                    sandbox::remedy(&host.socket),
                )),
                Err(_) if transport::is_running(host.browser_pid) => {
                    awaited = true;
                    faults.push(Check::broken(
                        "socket",
                        format!("the browser of profile {:?} runs, but its host does not", host.hello.profile_name),
                        "Mend what is broken above, and see that tabwire is switched on at chrome://extensions. It reconnects within 30 s.",
                    ));
                }
                Err(_) => {}
            }
        }
        if !awaited || started.elapsed() >= patience {
            break (faults, connected);
        }
        tokio::time::sleep(RETRY_EVERY).await;
    };
    if checks.is_empty() && connected.is_empty() && home.extension().exists() {
        checks.push(doctor::explain_silence(home));
    }
    for host in &connected {
        checks.push(Check::ok("socket", host.socket.display().to_string()));
        checks.push(versions(host));
        if host.hello.protocol == protocol::VERSION {
            checks.push(round_trip(host, cx).await);
        }
    }
    checks
}

fn versions(host: &Announcement) -> Check {
    let (extension, running_host) = (&host.hello.extension_version, &host.host_version);
    let finding = format!("command {VERSION}, host {running_host}, extension {extension}, {}", host.hello.browser);
    let upgrade = "Run `tabwire install`. To upgrade while sessions work, then reload tabwire at chrome://extensions.";
    if host.hello.protocol > protocol::VERSION {
        Check::broken("versions", finding, "Update the tabwire binary.")
    } else if host.hello.protocol < protocol::VERSION {
        Check::broken("versions", finding, upgrade)
    } else if extension != VERSION || running_host != VERSION {
        Check::warning("versions", finding, upgrade)
    } else {
        Check::ok("versions", finding)
    }
}

/// Only attaching to a tab shows whether the browser lets an extension debug it.
async fn round_trip(host: &Announcement, cx: &Context) -> Check {
    let session = format!("doctor-{}", std::process::id());
    let run = async |command: &[&str]| {
        run_words(&[command, &["--session", &session, "--profile", &host.hello.profile_id]].concat(), cx).await
    };
    let mut outcome = run(&["open", "about:blank"]).await;
    if outcome.is_ok() {
        outcome = run(&["eval", "1"]).await;
    }
    let closed = run(&["close"]).await;

    let profile = &host.hello.profile_name;
    let Err(error) = outcome.and(closed) else {
        return Check::ok(ROUND_TRIP, format!("profile {profile:?} opened, ran and closed a tab"));
    };
    let finding = format!("profile {profile:?}: {}", error.message);
    if error.code == Code::UserInControl {
        return Check::warning(ROUND_TRIP, finding, "Resume agents in the extension.");
    }
    Check::broken(
        ROUND_TRIP,
        finding,
        "See whether chrome://policy lists a policy against debugging. If not, reload tabwire at chrome://extensions.",
    )
}
