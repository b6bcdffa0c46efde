//! Type-checks the code for macOS and Windows. Nothing is linked or run.

use crate::Result;
use crate::shell::{self, Run};
use crate::toolchain::Toolchain;

pub const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];

pub fn check() -> Result {
    let mut cargo = Toolchain::for_targets(&TARGETS)?.cargo();
    cargo.args(["check", "--quiet", "--locked", "--package", "tabwire"]);
    let stand_in = shell::root().join("xtask/skip-c.sh");
    for target in TARGETS {
        cargo.args(["--target", target]);
        cargo.env(format!("CC_{target}"), &stand_in).env(format!("AR_{target}"), &stand_in);
    }
    cargo.run()
}
