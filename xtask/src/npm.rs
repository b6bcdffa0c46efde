//! Packs the npm packages: `tabwire`, which is `npm/`, and one with the binary for each platform.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::dist::{LICENCES, VERSION};
use crate::platform::Platform;
use crate::shell::{self, Run};

/// Stands for the version in `npm/package.json`.
const NO_VERSION: &str = "0.0.0";

pub fn main_package(dist: &Path) -> Result {
    let source = shell::root().join("npm");
    let manifest = fs::read_to_string(source.join("package.json"))?.replace(NO_VERSION, VERSION);
    let files = [
        (&*source.join("bin/tabwire.js"), "bin/tabwire.exe"),
        (&*source.join("binary.js"), "binary.js"),
        (&*source.join("skip-node.js"), "skip-node.js"),
        (&*shell::root().join("README.md"), "README.md"),
    ];
    pack(dist, &manifest, &files)
}

pub fn platform_package(dist: &Path, platform: Platform, binary: &Path) -> Result {
    let (name, Platform { os, cpu, .. }) = (platform.name(), platform);
    let manifest = format!(
        r#"{{
  "name": "tabwire-{name}",
  "version": "{VERSION}",
  "description": "The binary of tabwire for {name}",
  "license": "{}",
  "os": ["{os}"],
  "cpu": [{}],
  "preferUnplugged": true
}}
"#,
        env!("CARGO_PKG_LICENSE"),
        // Windows on Arm runs x64 programs.
        if os == "win32" { r#""x64", "arm64""#.to_owned() } else { format!("{cpu:?}") },
    );
    pack(dist, &manifest, &[(binary, platform.program())])
}

fn pack(dist: &Path, manifest: &str, files: &[(&Path, &str)]) -> Result {
    let (staged, packed) = (dist.join("package"), dist.join("npm"));
    for (from, name) in files {
        shell::copy(from, &staged.join(name))?;
    }
    for licence in LICENCES {
        shell::copy(&shell::root().join(licence), &staged.join(licence))?;
    }
    fs::write(staged.join("package.json"), manifest)?;
    fs::create_dir_all(&packed)?;
    let mut npm = shell::command("npm");
    npm.current_dir(&staged)
        .args(["pack", "--offline", "--loglevel=error", "--pack-destination"])
        .arg(packed)
        .read()?;
    Ok(fs::remove_dir_all(staged)?)
}
