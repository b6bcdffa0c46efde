//! The systems that a release has a binary for, and how to build each on Linux.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use crate::product::{self, Profile};
use crate::shell::{self, Run};
use crate::toolchain::Toolchain;
use crate::{Result, needs};

const OLDEST_MACOS: &str = "11.0";
const ZIG_PACKAGES: [&str; 2] = ["ziglang==0.17.1", "cargo-zigbuild==0.24.1"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Platform {
    /// As Node names it.
    pub os: &'static str,
    /// As Node names it.
    pub cpu: &'static str,
    pub target: &'static str,
}

pub const WINDOWS: Platform = Platform { os: "win32", cpu: "x64", target: "x86_64-pc-windows-gnu" };
pub const ALL: [Platform; 5] = [
    Platform { os: "linux", cpu: "x64", target: "x86_64-unknown-linux-musl" },
    Platform { os: "linux", cpu: "arm64", target: "aarch64-unknown-linux-musl" },
    Platform { os: "darwin", cpu: "arm64", target: "aarch64-apple-darwin" },
    Platform { os: "darwin", cpu: "x64", target: "x86_64-apple-darwin" },
    WINDOWS,
];

impl Platform {
    pub fn named(name: &str) -> Result<Self> {
        let unknown = || format!("{name:?} is not a platform ({}, or all)", ALL.map(Self::name).join(", ")).into();
        ALL.into_iter().find(|platform| platform.name() == name).ok_or_else(unknown)
    }

    pub fn of_this_machine() -> Option<Self> {
        let os = if OS == "macos" { "darwin" } else { OS };
        ALL.into_iter().find(|platform| platform.target.starts_with(ARCH) && platform.target.contains(os))
    }

    pub fn name(self) -> String {
        format!("{}-{}", self.os, self.cpu)
    }

    pub fn program(self) -> &'static str {
        if self == WINDOWS { "tabwire.exe" } else { "tabwire" }
    }

    /// Returns the binary's path.
    pub fn build(self, profile: Profile) -> Result<PathBuf> {
        let (toolchain, has_std) = Toolchain::for_linking(self.target)?;
        let mut cargo = if self == WINDOWS {
            needs::packages(&[needs::MINGW])?;
            toolchain.cargo()
        } else {
            // Zig brings a C compiler, a linker and the system's library stubs, so macOS needs no SDK.
            let zig = zig_folder()?;
            let mut cargo = toolchain.in_place_of_cargo(zig.join("cargo-zigbuild"));
            cargo.env("CARGO_ZIGBUILD_PYTHON_PATH", zig.join("python3"));
            cargo
        };
        cargo.args(["rustc", "--locked", "--package", "tabwire", "--target", self.target]).args(product::FEATURES);
        cargo.args((profile == Profile::Release).then_some("--release"));
        if self.os == "darwin" {
            cargo.env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS);
        }
        if !has_std {
            cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std=std,panic_unwind");
            if self.os == "linux" {
                // musl's start-up files come with a ready-made standard library. Here Zig's are used.
                cargo.args(["--", "-C", "link-self-contained=no"]);
            }
        }
        cargo.run()?;
        Ok(Toolchain::output(self.target).join(profile.folder()).join(self.program()))
    }
}

fn zig_folder() -> Result<PathBuf> {
    let environment = shell::target().join("zig");
    let folder = environment.join("bin");
    if !folder.join("cargo-zigbuild").exists() {
        shell::confirm_install(&format!("{} with pip, under target", ZIG_PACKAGES.join(" and ")))?;
        needs::packages(&[needs::PYTHON_VENV])?;
        shell::command("python3").args(["-m", "venv"]).arg(&environment).run()?;
        shell::command(folder.join("pip")).args(["install", "--quiet"]).args(ZIG_PACKAGES).run()?;
    }
    Ok(folder)
}
