//! The command reference, which the binary writes from its own registry.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::shell::{self, Run};

const REFERENCE: &str = "docs/commands.md";

fn reference(binary: &Path) -> Result<String> {
    shell::command(binary).args(["manual", "markdown"]).read()
}

pub fn update(binary: &Path) -> Result {
    fs::write(shell::root().join(REFERENCE), reference(binary)?)?;
    println!("{REFERENCE} is up to date");
    Ok(())
}

pub fn check(binary: &Path) -> Result {
    if fs::read_to_string(shell::root().join(REFERENCE)).ok() == Some(reference(binary)?) {
        Ok(())
    } else {
        Err(format!("{REFERENCE} is stale; run `cargo xtask docs`").into())
    }
}
