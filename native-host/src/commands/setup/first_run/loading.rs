//! The one step that only the user can take: loading the extension.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tabwire_installer::{self as installer, Home, InstallOptions, Report, System};
use tokio::process::Command;

use super::terminal::{Terminal, say};
use crate::commands::setup::launch::{Profile, choose_program, everyday_hosts, has_display, spawn_detached};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::protocol::Announcement;

const PAGE: &str = include_str!("steps.html");
const EXTENSIONS_PAGE: &str = "chrome://extensions";
const CONNECT_WAIT: Duration = Duration::from_secs(600);
const RETRY_EVERY: Duration = Duration::from_millis(250);

/// Says whether a browser has the extension in the end.
pub async fn see_to_it(
    system: &System,
    home: &Home,
    options: &InstallOptions,
    report: &Report,
    terminal: &mut Terminal,
    cx: &Context,
) -> Result<bool> {
    let folder = installer::visible_extension(system, home)?;
    let launched = Profile::all(home)?;
    let is_everyday = |folder: &&PathBuf| launched.iter().all(|profile| profile.folder() != *folder);
    let earlier = everyday_hosts(home, &launched).await;
    let names_one = !options.browsers.is_empty() || !options.user_data_dirs.is_empty();
    let is_saved = report.data_dirs.iter().filter(is_everyday).any(|folder| installer::has_extension(folder));
    if is_saved || !(names_one || earlier.is_empty()) {
        say(&format!("The extension is loaded. For another profile, load {} at {EXTENSIONS_PAGE}.", folder.display()));
        return Ok(true);
    }

    say(&format!(
        "\nOne step is yours, once for each browser profile:\n\n  \
         1. Go to {EXTENSIONS_PAGE}\n  \
         2. Switch on Developer mode\n  \
         3. Press \"Load unpacked\" and choose {}\n",
        folder.display()
    ));
    // The steps are on the terminal, whether or not a browser can be opened.
    if has_display() && open_browser(home, options, &folder).is_ok() {
        say("Your browser is opening with these steps.");
    }
    say("Waiting for the extension to connect. Press Enter to skip.");
    let newcomer = async {
        loop {
            let is_new = |host: &Announcement| earlier.iter().all(|known| known.host_pid != host.host_pid);
            if let Some(host) = everyday_hosts(home, &launched).await.into_iter().find(is_new) {
                return host.hello;
            }
            tokio::time::sleep(RETRY_EVERY).await;
        }
    };
    tokio::select! {
        hello = newcomer => {
            say(&format!("Connected: {}, profile {:?}.", hello.browser, hello.profile_name));
            Ok(true)
        }
        _ = terminal.line() => Ok(false),
        () = tokio::time::sleep(cx.options.timeout.map_or(CONNECT_WAIT, Duration::from_millis)) => {
            say("It has not connected. If it is loaded, `tabwire doctor` says why.");
            Ok(false)
        }
    }
}

/// A browser opens no chrome:// address from its command line, so it gets a page from which to copy that.
fn open_browser(home: &Home, options: &InstallOptions, folder: &Path) -> Result<()> {
    let page = home.steps_page();
    let folder = folder.to_string_lossy().replace('&', "&amp;").replace('<', "&lt;");
    std::fs::write(&page, PAGE.replace("{folder}", &folder)).map_err(|cause| Error::file("write", &page, cause))?;

    let program = choose_program(options.browsers.first().map(String::as_str))?;
    let application = program.ancestors().find(|folder| folder.extension().is_some_and(|ending| ending == "app"));
    let mut command = Command::new(&program);
    if let Some(data_dir) = options.user_data_dirs.first() {
        command.arg(OsString::from_iter(["--user-data-dir=".as_ref(), data_dir.as_os_str()])).arg(page);
    } else if let Some(application) = application.filter(|_| cfg!(target_os = "macos")) {
        // macOS hands addresses over in an event, which may carry that one too.
        command = Command::new("open");
        command.arg("-a").arg(application).arg(page).arg(EXTENSIONS_PAGE);
    } else {
        command.arg(page);
    }
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    spawn_detached(command).map(drop).map_err(|cause| Error::file("start", &program, cause))
}
