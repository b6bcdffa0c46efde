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
        if let Some(ready) = Self::installed(|toolchain| toolchain.has(targets))? {
            return Ok(ready);
        }
        shell::confirm_install(&format!("Rust's standard library for {}", targets.join(", ")))?;
        let libraries = targets.iter().map(|target| format!("rust-std-{target}"));
        Self::from_rustup(targets).map_or_else(|| Self::from_conda(targets, libraries), Ok)
    }

    /// A compiler for a target that conda-forge may have no standard library for, and whether it has that library.
    /// If not, it has the library's source.
    pub fn for_linking(target: &str) -> Result<(Self, bool)> {
        if let Some(ready) = Self::installed(|toolchain| toolchain.has(&[target]))? {
            return Ok((ready, true));
        }
        // rustup's compiler may have the source too, but can simply fetch the library.
        let has_source = |toolchain: &Self| {
            toolchain.prefix.as_ref().is_some_and(|prefix| prefix.join("lib/rustlib/src/rust/library").is_dir())
        };
        if let Some(ready) = Self::installed(has_source)? {
            return Ok((ready, false));
        }
        shell::confirm_install(&format!("Rust's standard library for {target}"))?;
        match Self::from_rustup(&[target]) {
            Some(toolchain) => Ok((toolchain, true)),
            None => Ok((Self::from_conda(&[target], ["rust-src".to_owned()])?, false)),
        }
    }

    fn installed(is_wanted: impl Fn(&Self) -> bool) -> Result<Option<Self>> {
        let chosen = env::var_os(PREFIX_VARIABLE).filter(|prefix| !prefix.is_empty());
        let chosen = chosen.map(std::path::absolute).transpose()?;
        if let Some(prefix) = chosen.as_ref().filter(|prefix| !prefix.join("bin").is_dir()) {
            return Err(format!("{PREFIX_VARIABLE} names {}, which has no bin folder", prefix.display()).into());
        }
        let prefixes = chosen.map(Some).into_iter().chain([None, Some(Self::conda_prefix())]);
        Ok(prefixes.map(|prefix| Self { prefix }).find(is_wanted))
    }

    fn from_rustup(targets: &[&str]) -> Option<Self> {
        let mut rustup = shell::command("rustup");
        rustup.args(["target", "add"]).args(targets).env("RUSTUP_MAX_RETRIES", "0");
        (rustup.works() && Self::ON_PATH.has(targets)).then_some(Self::ON_PATH)
    }

    fn conda_prefix() -> PathBuf {
        shell::target().join("conda-rust")
    }

    fn from_conda(targets: &[&str], packages: impl IntoIterator<Item = String>) -> Result<Self> {
        if !shell::on_path("micromamba") {
            let names = targets.join(", ");
            return Err(format!("rustup could not add {names}; add them by hand, or install micromamba").into());
        }
        let conda = Self::conda_prefix();
        let verb = if conda.join("conda-meta").is_dir() { "install" } else { "create" };
        shell::command("micromamba")
            .args([verb, "--yes", "--quiet", "--override-channels", "-c", "conda-forge", "-p"])
            .arg(&conda)
            .arg(format!("rust={CONDA_RUST}"))
            .args(packages.into_iter().map(|package| format!("{package}={CONDA_RUST}")))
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
        self.in_place_of_cargo(self.program("cargo"))
    }

    /// The same for a program that goes on to run cargo.
    pub fn in_place_of_cargo(&self, program: PathBuf) -> Command {
        let mut cargo = shell::command(program);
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
