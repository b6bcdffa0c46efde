//! `install`, `uninstall` and `extension path`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabwire_installer::{self as installer, InstallOptions, System};

use super::bundle::Bundle;
use super::first_run;
use super::reload::{self, Reload};
use crate::client::announcements;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::{files, transport};

/// File dialogs do not list folders whose names start with a dot.
const TYPE_A_PATH: &str = if cfg!(target_os = "macos") { "Cmd+Shift+G" } else { "Ctrl+L" };

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Create,
    Update,
    Remove,
}

#[derive(Serialize, JsonSchema)]
pub struct Change {
    action: Action,
    /// A file, a folder or a registry key.
    place: String,
}

impl Change {
    pub fn all(changes: Vec<installer::Change>) -> Vec<Self> {
        let convert = |installer::Change { action, place }| {
            let action = match action {
                installer::Action::Create => Action::Create,
                installer::Action::Update => Action::Update,
                installer::Action::Remove => Action::Remove,
            };
            Self { action, place }
        };
        changes.into_iter().map(convert).collect()
    }

    pub fn lines(changes: &[Self], dry_run: bool) -> String {
        let line = |change: &Self| {
            let verb = match change.action {
                Action::Create => "create",
                Action::Update => "update",
                Action::Remove => "remove",
            };
            if dry_run { format!("would {verb} {}\n", change.place) } else { format!("{verb}d {}\n", change.place) }
        };
        changes.iter().map(line).collect()
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Installed {
    dry_run: bool,
    changes: Vec<Change>,
    /// The browsers and data folders that can start the host.
    registered: Vec<String>,
    /// Snap and Flatpak browsers, which cannot.
    skipped: Vec<String>,
    /// The folder to load.
    extension: PathBuf,
    /// Whether the extension changed, so that a browser that has it needs a reload.
    reload_extension: bool,
    #[serde(skip)]
    reload: Option<Reload>,
    /// All that is left to say to a person who was guided.
    #[serde(skip)]
    last_words: Option<String>,
}

impl Installed {
    fn summary(&self) -> String {
        let mut text = Change::lines(&self.changes, self.dry_run);
        if self.changes.is_empty() {
            text += "everything is up to date\n";
        }
        for browser in &self.skipped {
            text += &format!("skipped {browser}: a confined browser cannot start the host\n");
        }
        if self.dry_run {
            return text;
        }
        text += &format!("\nThe host is registered for {}.", self.registered.join(", "));
        text.extend(self.reload.map(|reload| format!("\n{reload}")));
        text
    }
}

impl Output for Installed {
    fn text(&self) -> String {
        match &self.last_words {
            Some(words) => words.clone(),
            None if self.dry_run || self.reload == Some(Reload::Done) => self.summary(),
            None => format!(
                "{}\nTo load the extension, once for each profile: open chrome://extensions, switch on Developer mode,\n\
                 press \"Load unpacked\" and choose\n\n  {}\n\n({TYPE_A_PATH} in the file dialog lets you paste that.) Then check with `tabwire status`.",
                self.summary(),
                self.extension.display()
            ),
        }
    }
}

/// Install or upgrade the host and the extension, and register the host with your browsers.
///
/// With no flag it registers with every browser that it finds. It needs no root, and is safe to repeat.
/// On a terminal it guides you through loading the extension, and offers to set up the agents that it finds.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Install {
    /// Register for a browser that is started with this --user-data-dir (repeatable)
    #[arg(long, value_name = "DIR")]
    #[serde(default)]
    user_data_dir: Vec<PathBuf>,
    /// Register for this browser: chrome, chromium, edge, brave, vivaldi or arc (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[serde(default)]
    browser: Vec<String>,
    /// Say what would change, and change nothing
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
    /// Open nothing, ask nothing and do not wait, even on a terminal
    #[arg(long)]
    #[serde(default)]
    no_prompt: bool,
}

impl Command for Install {
    const SPEC: Spec = Spec::new("install", Effect::Terminal);
    type Output = Installed;

    async fn run(self, cx: &Context) -> Result<Installed> {
        let (home, bundle) = (files::home()?, Bundle::load()?);
        let options =
            InstallOptions { user_data_dirs: self.user_data_dir, browsers: self.browser, dry_run: self.dry_run };
        let report = installer::install(&home, &options, &bundle.binary, &bundle.extension)?;
        let reload = if self.dry_run { None } else { reload::after(&report, &home).await? };
        let mut installed = Installed {
            dry_run: self.dry_run,
            changes: Change::all(report.changes.clone()),
            registered: report.registered.clone(),
            skipped: report.confined.clone(),
            extension: home.extension(),
            reload_extension: report.extension_updated,
            reload,
            last_words: None,
        };
        if !self.dry_run && !self.no_prompt && first_run::is_attended(cx) {
            installed.last_words = Some(first_run::guide(&home, &options, &report, &installed.summary(), cx).await?);
        }
        Ok(installed)
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Uninstalled {
    dry_run: bool,
    changes: Vec<Change>,
    /// Your own data, and manifests that another installation took over.
    kept: Vec<PathBuf>,
    /// Programs that Windows does not delete while they run. The next `uninstall` does.
    running: Vec<PathBuf>,
}

impl Output for Uninstalled {
    fn text(&self) -> String {
        let mut text = Change::lines(&self.changes, self.dry_run);
        text.extend(self.kept.iter().map(|path| format!("kept {}\n", path.display())));
        text.extend(self.running.iter().map(|path| format!("still running: {}\n", path.display())));
        match (self.changes.is_empty(), self.dry_run) {
            _ if !self.running.is_empty() => {
                text + "\nRemove tabwire at chrome://extensions and close the agents that use it. Then run this again."
            }
            (true, _) => text + "nothing is installed",
            (false, true) => text,
            (false, false) => text + "\nRemove tabwire at chrome://extensions too. That also ends a running host.",
        }
    }
}

/// Remove what `install` wrote. Launched profiles and saved output stay.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Uninstall {
    /// Say what would be removed, and remove nothing
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
}

impl Command for Uninstall {
    const SPEC: Spec = Spec::new("uninstall", Effect::Terminal);
    type Output = Uninstalled;

    async fn run(self, _: &Context) -> Result<Uninstalled> {
        let home = files::home()?;
        for (file, host) in announcements(&home) {
            if !self.dry_run && !transport::is_running(host.host_pid) {
                let _ = std::fs::remove_file(file);
                let _ = std::fs::remove_file(host.socket);
            }
        }
        let installer::Removal { mut changes, kept, running } = installer::uninstall(&home, self.dry_run)?;
        changes.extend(installer::agents::remove_servers(&System::current()?, &home, self.dry_run)?);
        Ok(Uninstalled { dry_run: self.dry_run, changes: Change::all(changes), kept, running })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Folder {
    path: PathBuf,
}

impl Output for Folder {
    fn text(&self) -> String {
        self.path.display().to_string()
    }
}

/// Print the folder to load at chrome://extensions.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtensionPath {}

impl Command for ExtensionPath {
    const SPEC: Spec = Spec::new("extension path", Effect::Terminal);
    type Output = Folder;

    async fn run(self, _: &Context) -> Result<Folder> {
        let path = files::home()?.extension();
        if !path.join("manifest.json").is_file() {
            return Err(Error::new(Code::SetupFailed, "The extension is not installed.").hint("Run `tabwire install`."));
        }
        Ok(Folder { path })
    }
}
