//! Finds or installs a Rust compiler that can build for other targets.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::shell::{self, Run};

/// The release for which conda-forge has the standard library of every target we use.
const CONDA_RUST: &str = "1.96.0";
const PREFIX_VARIABLE: &str = "TABWIRE_WASM_TOOLCHAIN";

/// The compiler under a prefix, or else the one on `PATH`.
pub struct Toolchain {
    prefix: Option<PathBuf>,
}

impl Toolchain {
    pub const ON_PATH: Self = Self { prefix: None };

    pub fn for_targets(targets: &[&str]) -> Result<Self> {
        let conda = shell::target().join("conda-rust");
        let chosen = env::var_os(PREFIX_VARIABLE).filter(|prefix| !prefix.is_empty());
        let chosen = chosen.map(std::path::absolute).transpose()?;
        if let Some(prefix) = chosen.as_ref().filter(|prefix| !prefix.join("bin").is_dir()) {
            return Err(format!("{PREFIX_VARIABLE} names {}, which has no bin folder", prefix.display()).into());
        }
        let prefixes = chosen.map(Some).into_iter().chain([None, Some(conda.clone())]);
        let mut candidates = prefixes.map(|prefix| Self { prefix });
        if let Some(ready) = candidates.find(|toolchain| toolchain.has(targets)) {
            return Ok(ready);
        }

        let names = targets.join(", ");
        shell::confirm_install(&format!("Rust's standard library for {names}"))?;
        let mut rustup = shell::command("rustup");
        rustup.args(["target", "add"]).args(targets).env("RUSTUP_MAX_RETRIES", "0");
        if rustup.works() && Self::ON_PATH.has(targets) {
            return Ok(Self::ON_PATH);
        }
        if !shell::on_path("micromamba") {
            return Err(format!("rustup could not add {names}; add them by hand, or install micromamba").into());
        }
        let verb = if conda.join("conda-meta").is_dir() { "install" } else { "create" };
        shell::command("micromamba")
            .args([verb, "--yes", "--quiet", "--override-channels", "-c", "conda-forge", "-p"])
            .arg(&conda)
            .arg(format!("rust={CONDA_RUST}"))
            .args(targets.iter().map(|target| format!("rust-std-{target}={CONDA_RUST}")))
            .run()?;
        Ok(Self { prefix: Some(conda) })
    }

    fn has(&self, targets: &[&str]) -> bool {
        self.sysroot().is_ok_and(|sysroot| {
            let libraries = sysroot.join("lib/rustlib");
            targets.iter().all(|target| libraries.join(target).join("lib").is_dir())
        })
    }

    fn program(&self, name: &str) -> PathBuf {
        let folder = self.prefix.as_ref().map(|prefix| prefix.join("bin"));
        folder.unwrap_or_default().join(name)
    }

    pub fn sysroot(&self) -> Result<PathBuf> {
        let mut rustc = shell::command(self.program("rustc"));
        Ok(rustc.args(["--print", "sysroot"]).read()?.trim().into())
    }

    /// One field of `rustc -vV`, such as `release` or `host`.
    pub fn describe(&self, field: &str) -> Result<String> {
        let version = shell::command(self.program("rustc")).arg("-vV").read()?;
        let value = version.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(": "));
        Ok(value.ok_or(format!("rustc -vV has no {field}"))?.to_owned())
    }

    /// A cargo that builds under `target/cross`, so that two compilers never evict each other's work.
    pub fn cargo(&self) -> Command {
        let mut cargo = shell::command(self.program("cargo"));
        cargo.env("RUSTC", self.program("rustc")).env("CARGO_TARGET_DIR", Self::output(""));
        if let Some(prefix) = &self.prefix {
            // Otherwise cargo looks for `cargo-clippy` in its home, and finds rustup's.
            let path = env::var_os("PATH").unwrap_or_default();
            let folders = [prefix.join("bin")].into_iter().chain(env::split_paths(&path));
            cargo.env("PATH", env::join_paths(folders).unwrap_or_else(|_| path.clone()));
            cargo.env("CARGO", self.program("cargo"));
        }
        cargo
    }

    pub fn output(path: impl AsRef<Path>) -> PathBuf {
        shell::target().join("cross").join(path)
    }
}
