//! Builds the `tabwire` binary, and the chores that only build and start something.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use crate::shell::{self, Run};
use crate::{Result, needs};

/// The binary carries its extension, as an installed one does.
pub const FEATURES: [&str; 2] = ["--features", "tabwire/embedded"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Debug,
    Release,
}

impl Profile {
    pub fn folder(self) -> &'static str {
        if self == Self::Release { "release" } else { "debug" }
    }
}

pub fn path(profile: Profile, name: &str) -> PathBuf {
    shell::target().join(profile.folder()).join(format!("{name}{EXE_SUFFIX}"))
}

pub fn build(profile: Profile) -> Result<PathBuf> {
    let release = (profile == Profile::Release).then_some("--release");
    shell::cargo().args(["build", "--locked", "--package", "tabwire"]).args(FEATURES).args(release).run()?;
    Ok(path(profile, "tabwire"))
}

pub fn demo(flags: &[&str]) -> Result {
    needs::packages(&[needs::ANY_BROWSER, needs::FONT])?;
    shell::command(build(Profile::Debug)?).arg("demo").args(flags).run()
}

/// Runs `tests/SCRIPT/main.js` against a release build. Paths among the arguments are relative to the checkout.
pub fn measure(script: &str, arguments: &[&str]) -> Result {
    needs::packages(needs::FOR_BROWSER_TESTS)?;
    needs::node_modules()?;
    let binary = build(Profile::Release)?;
    shell::command("node").arg(format!("tests/{script}/main.js")).args(arguments).env("TABWIRE_BIN", binary).run()
}
