//! The lists of commands that `--help` prints.

use clap::Args;

use crate::options::Options;
use crate::registry::{self, Entry};

fn line(entry: &Entry) -> String {
    format!("  {:<22}{}\n", entry.spec.name, entry.about())
}

pub fn overview() -> String {
    let mut text = format!(
        "{}.\n\nUsage: tabwire COMMAND [ARGUMENTS]\nAgents start with `tabwire skills get core`. Every command has --help.\n",
        env!("CARGO_PKG_DESCRIPTION")
    );
    for group in registry::groups() {
        text += &format!("\n{}:\n", group.title);
        text.extend(group.entries.iter().filter(|entry| !entry.parser().is_hide_set()).map(line));
    }
    let options = Options::augment_args(clap::Command::new("tabwire"));
    format!("{text}\n{}", options.disable_help_flag(true).help_template("{all-args}").render_help())
}

/// The commands whose names go on after these words.
pub fn family(words: &[&str]) -> Option<String> {
    let prefix = words.join(" ") + " ";
    let lines: String = registry::entries().filter(|entry| entry.spec.name.starts_with(&prefix)).map(line).collect();
    (!lines.is_empty()).then_some(lines)
}
