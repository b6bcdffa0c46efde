//! Checks the links that are on the disk. The caller adds those that need a running host.

use std::fs;
use std::path::Path;

use crate::error::CONFINED_REMEDY;
use crate::plan::{self, Registration};
use crate::profiles::{self, ExtensionState};
use crate::record::Record;
use crate::{Error, Found, Home, Payload, System, files, policy, registry, system};

const FIX: &str = "Run `tabwire doctor --fix`.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Ok,
    /// Worth knowing, but tabwire works.
    Warning,
    Broken,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub link: &'static str,
    pub verdict: Verdict,
    pub finding: String,
    pub remedy: Option<String>,
}

impl Check {
    pub fn ok(link: &'static str, finding: impl Into<String>) -> Self {
        Self { link, verdict: Verdict::Ok, finding: finding.into(), remedy: None }
    }

    pub fn broken(link: &'static str, finding: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { verdict: Verdict::Broken, remedy: Some(remedy.into()), ..Self::ok(link, finding) }
    }

    pub fn warning(link: &'static str, finding: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { verdict: Verdict::Warning, ..Self::broken(link, finding, remedy) }
    }

    pub fn failed(link: &'static str, error: &Error) -> Self {
        Self::broken(link, error.to_string(), error.hint())
    }

    /// Whether `repair` mends it.
    pub fn is_fixable(&self) -> bool {
        self.remedy.as_deref() == Some(FIX)
    }
}

pub fn examine(system: &System, home: &Home, payload: Payload) -> Vec<Check> {
    let found = system.browsers();
    let record = match Record::load(home) {
        Ok(record) => record.unwrap_or_default(),
        Err(error) => return vec![Check::failed("manifest", &error)],
    };
    let mut checks = browsers(&found, &record);
    checks.extend(policies(system, &found, &record));
    if record.registrations.is_empty() {
        let finding = format!("nothing in {} is registered with a browser", home.root().display());
        checks.push(Check::broken("manifest", finding, FIX));
        return checks;
    }
    checks.extend(record.registrations.iter().map(|registration| manifest(home, registration)));
    checks.push(binary(home, &record, payload.binary));
    checks.push(extension(&home.extension(), payload.extension));
    checks
}

/// Why no browser has started the host, as far as the browsers' settings tell.
pub fn explain_silence(home: &Home) -> Check {
    let registrations = Record::load(home).ok().flatten().unwrap_or_default().registrations;
    let states = registrations.iter().map(|entry| (profiles::extension_state(&entry.data_dir), entry.name()));
    match states.max() {
        Some((ExtensionState::Enabled, name)) => Check::broken(
            "socket",
            format!("{name} has the extension, but no host is running"),
            "Start the browser. If it is open, reload tabwire at chrome://extensions.",
        ),
        Some((ExtensionState::Disabled, name)) => Check::broken(
            "extension",
            format!("the extension is switched off in {name}"),
            "Switch on tabwire, and Developer mode, at chrome://extensions.",
        ),
        _ => Check::broken(
            "extension",
            "no browser has loaded the extension",
            format!(
                "At chrome://extensions, switch on Developer mode, press \"Load unpacked\" and choose {}. For a separate profile, run `tabwire launch`.",
                home.extension().display()
            ),
        ),
    }
}

fn is_registered(found: &Found, record: &Record) -> bool {
    record.registrations.iter().any(|entry| entry.browser.as_deref() == Some(found.browser.id))
}

fn browsers(found: &[Found], record: &Record) -> Vec<Check> {
    let uses_own_folders = record.registrations.iter().any(|entry| entry.browser.is_none());
    if found.iter().all(Found::is_confined) && !uses_own_folders {
        return vec![Check::failed("browser", &system::nothing_usable(found))];
    }
    let check = |found: &Found| {
        if found.is_confined() {
            Check::warning("browser", Error::Confined(found.name()).to_string(), CONFINED_REMEDY)
        } else if record.registrations.is_empty() || is_registered(found, record) {
            Check::ok("browser", found.name())
        } else {
            let finding = format!("the host is not registered for your everyday {}", found.name());
            Check::warning(
                "browser",
                finding,
                format!("To use it, run `tabwire install --browser {}`.", found.browser.id),
            )
        }
    };
    found.iter().map(check).collect()
}

fn policies(system: &System, found: &[Found], record: &Record) -> Vec<Check> {
    let mut checks = Vec::new();
    let mut some_browser_is_free = false;
    for found in found.iter().filter(|found| !found.is_confined()) {
        let obstacles = policy::obstacles(system, found.browser);
        some_browser_is_free |= obstacles.is_empty();
        for (name, prevents) in obstacles {
            let finding = format!("{}'s policy {name} blocks {prevents}", found.name());
            let remedy = "Ask your administrator to change it; chrome://policy shows where it comes from.";
            checks.push((is_registered(found, record), Check::broken("policy", finding, remedy)));
        }
    }
    let weigh = |(registered, check): (bool, Check)| {
        if registered || !some_browser_is_free { check } else { Check { verdict: Verdict::Warning, ..check } }
    };
    checks.into_iter().map(weigh).collect()
}

fn manifest(home: &Home, registration: &Registration) -> Check {
    let path = &registration.manifest;
    let broken = |what: String| Check::broken("manifest", what, FIX);
    let held = match fs::read(path) {
        Ok(held) => held,
        Err(_) if !path.exists() => return broken(format!("{} is missing", path.display())),
        Err(error) => return broken(format!("{} cannot be read: {error}", path.display())),
    };
    if let Some(other) = plan::program_in(&held).filter(|program| *program != home.binary()) {
        return broken(format!("{} starts another program, {}", path.display(), other.display()));
    }
    if plan::host_manifest(home).ok() != Some(held) {
        return broken(format!("{} was changed", path.display()));
    }
    let points_here = |key: &String| registry::read(key).is_some_and(|value| Path::new(&value) == path);
    match registration.registry_keys.iter().find(|key| !points_here(key)) {
        Some(key) => broken(format!("{} is missing or points elsewhere", registry::display(key))),
        None => Check::ok("manifest", path.display().to_string()),
    }
}

fn binary(home: &Home, record: &Record, running: &Path) -> Check {
    let path = home.binary();
    let broken = |what: &str| Check::broken("binary", format!("{} {what}", path.display()), FIX);
    if !path.is_file() {
        broken("is missing")
    } else if !files::is_runnable(&path) {
        broken("is not executable")
    } else if record.version != Record::default().version {
        broken(&format!("is version {}, and this command is {}", record.version, Record::default().version))
    } else if fs::read(running).is_ok_and(|bytes| !files::holds(&path, &bytes)) {
        broken("differs from this command")
    } else {
        Check::ok("binary", path.display().to_string())
    }
}

fn extension(folder: &Path, expected: &[(String, Vec<u8>)]) -> Check {
    let mut wrong = expected.iter().filter(|(name, bytes)| !files::holds(&folder.join(name), bytes));
    let Some((first, _)) = wrong.next() else {
        return Check::ok("extension", folder.display().to_string());
    };
    let finding = match wrong.count() {
        0 => format!("{first} in {} is missing or differs", folder.display()),
        more => format!("{first} and {more} more in {} are missing or differ", folder.display()),
    };
    Check::broken("extension", finding, FIX)
}
