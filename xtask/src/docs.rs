//! The files that the binary writes from its own registry: the command reference, and the extension's contract.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::shell::{self, Run};

/// Each file, and the format of `tabwire manual` that prints it.
const FILES: [(&str, &str); 4] = [
    ("docs/commands.md", "markdown"),
    ("extension/generated/contract.js", "contract-constants"),
    ("extension/generated/contract.d.ts", "contract-types"),
    ("extension/page/collector-flags.js", "collector-flags"),
];

fn fresh(binary: &Path, format: &str) -> Result<String> {
    shell::command(binary).args(["manual", format]).read()
}

pub fn update(binary: &Path) -> Result {
    for (file, format) in FILES {
        fs::write(shell::root().join(file), fresh(binary, format)?)?;
        println!("{file} is up to date");
    }
    Ok(())
}

pub fn check(binary: &Path) -> Result {
    for (file, format) in FILES {
        if fs::read_to_string(shell::root().join(file)).ok() != Some(fresh(binary, format)?) {
            return Err(format!("{file} is stale; run `cargo xtask docs`").into());
        }
    }
    Ok(())
}
