//! Installs what a chore needs and the machine lacks.

use std::fs;
use std::process::Command;

use crate::Result;
use crate::shell::{self, Run};

/// A Debian package, and how to tell that it, or something as good, is there.
pub struct Package {
    name: &'static str,
    present: fn() -> bool,
}

const BROWSERS: [&str; 4] = ["chromium", "google-chrome", "microsoft-edge", "brave-browser"];

/// Elsewhere browsers are not on `PATH`; `tabwire` finds them itself.
pub const ANY_BROWSER: Package =
    Package { name: "chromium", present: || !cfg!(target_os = "linux") || BROWSERS.into_iter().any(shell::on_path) };
pub const FONT: Package =
    Package { name: "fonts-dejavu-core", present: || !cfg!(target_os = "linux") || has_font(":") };
pub const ZIP: Package = Package { name: "zip", present: || shell::on_path("zip") };
pub const NPM: Package = Package { name: "npm", present: || shell::command("npm").arg("--version").works() };
pub const MINGW_GCC: &str = "x86_64-w64-mingw32-gcc";
pub const MINGW: Package = Package { name: "gcc-mingw-w64-x86-64-win32", present: || shell::on_path(MINGW_GCC) };
pub const WINE: &[Package] = &[
    Package { name: "wine", present: || shell::on_path("wine") },
    Package { name: "wine64", present: || shell::on_path("wine") },
];
pub const PYTHON_VENV: Package =
    Package { name: "python3-venv", present: || shell::command("python3").args(["-c", "import ensurepip"]).works() };
pub const FOR_BROWSER_TESTS: &[Package] = &[
    Package { name: "chromium", present: || shell::on_path("chromium") },
    Package { name: "xvfb", present: || shell::on_path("Xvfb") },
    Package { name: "openbox", present: || shell::on_path("openbox") },
    Package { name: "xdotool", present: || shell::on_path("xdotool") },
    Package { name: "ffmpeg", present: || shell::on_path("ffmpeg") },
    Package { name: "x11-utils", present: || shell::on_path("xprop") },
    Package { name: "pass", present: || shell::on_path("pass") },
    FONT,
    Package { name: "fonts-noto-cjk", present: || has_font(":lang=ja") },
];

fn has_font(pattern: &str) -> bool {
    let fonts = shell::command("fc-list").arg(pattern).output();
    fonts.is_ok_and(|fonts| !fonts.stdout.is_empty())
}

pub fn packages(needed: &[Package]) -> Result {
    let missing = needed.iter().filter(|package| !(package.present)());
    let missing: Vec<_> = missing.map(|package| package.name).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    if !shell::on_path("apt-get") {
        return Err(format!("install your system's counterparts of these Debian packages: {names}").into());
    }
    shell::confirm_install(&format!("{names} with apt-get"))?;
    // One unreachable source fails the update, though the others may have all we need.
    if let Err(error) = apt_get()?.arg("update").read() {
        eprintln!("xtask: {error}");
    }
    apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(missing).read().map(drop)
}

fn apt_get() -> Result<Command> {
    let is_root = shell::command("id").arg("-u").read()?.trim() == "0";
    let mut command = shell::command(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    command.args(["-o", "DPkg::Lock::Timeout=120", "-o", "Acquire::Retries=3"]);
    Ok(command)
}

pub fn node_modules() -> Result {
    if !shell::on_path("node") {
        packages(&[Package { name: "nodejs", present: || false }, NPM])?;
    }
    let version = shell::command("node").arg("--version").read()?;
    let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok());
    if major < Some(20) {
        return Err(format!("the tests need Node 20 or later, and this is {}", version.trim()).into());
    }
    let complete =
        fs::exists(shell::root().join("node_modules"))? && shell::command("npm").args(["ls", "--depth=0"]).works();
    if complete {
        return Ok(());
    }
    shell::confirm_install("the test tools with npm ci")?;
    shell::command("npm").args(["ci", "--no-audit", "--no-fund", "--loglevel=error"]).run()
}
