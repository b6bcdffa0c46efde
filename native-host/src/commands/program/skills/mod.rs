//! `skills`: the guide for agents, which the binary serves so that it always matches.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::files::OutputFile;

/// Every agent reads `core`, so what few of them need goes in a topic that it names.
const GUIDES: &[(&str, &str)] = &[
    ("core", include_str!("core.md")),
    ("user", include_str!("user.md")),
    ("lists", include_str!("lists.md")),
    ("replay", include_str!("replay.md")),
    ("scripts", include_str!("scripts.md")),
    ("debug", include_str!("debug.md")),
];
const POINTER: &str = include_str!("SKILL.md");
/// In every version of the pointer, so that a file with it may be replaced.
const MARK: &str = "<!-- Written by `tabwire skills install`";

#[derive(Serialize, JsonSchema)]
pub struct Guide {
    /// Markdown.
    content: &'static str,
}

impl Output for Guide {
    fn text(&self) -> String {
        self.content.to_owned()
    }
}

/// Print the guide for agents.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Get {
    /// A topic that the core guide names [default: core]
    name: Option<String>,
}

impl Command for Get {
    const SPEC: Spec = Spec::new("skills get", Effect::Terminal);
    type Output = Guide;

    async fn run(self, _: &Context) -> Result<Guide> {
        let name = self.name.as_deref().unwrap_or("core");
        let (_, content) = GUIDES.iter().find(|(known, _)| *known == name).ok_or_else(|| {
            let names: Vec<&str> = GUIDES.iter().map(|(name, _)| *name).collect();
            Error::usage(format!("There is no guide {name:?}.")).hint(format!("There are {}.", names.join(", ")))
        })?;
        Ok(Guide { content })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Installed {
    paths: Vec<PathBuf>,
}

impl Output for Installed {
    fn text(&self) -> String {
        self.paths.iter().map(|path| format!("wrote {}\n", path.display())).collect()
    }
}

/// Write a small skill that points Claude Code and Codex to the guide.
///
/// It goes to ~/.claude/skills (or under CLAUDE_CONFIG_DIR) and to ~/.agents/skills.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Install {
    /// Write it to this folder of skills instead, such as a project's .claude/skills
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

impl Command for Install {
    const SPEC: Spec = Spec::new("skills install", Effect::Terminal);
    type Output = Installed;

    async fn run(self, _: &Context) -> Result<Installed> {
        let folders = self.dir.map_or_else(agents_folders, |dir| Ok(vec![dir]))?;
        let paths: Vec<PathBuf> = folders.iter().map(|folder| folder.join("tabwire").join("SKILL.md")).collect();
        let is_foreign =
            |path: &&PathBuf| std::fs::read(path).is_ok_and(|found| !String::from_utf8_lossy(&found).contains(MARK));
        if let Some(path) = paths.iter().find(is_foreign) {
            return Err(Error::file("replace", path, "tabwire did not write it").hint("Move it away, then try again."));
        }
        let write = |path: &PathBuf| {
            let mut file = OutputFile::create(path)?;
            file.append(POINTER.as_bytes())?;
            file.finish()
        };
        Ok(Installed { paths: paths.iter().map(write).collect::<Result<_>>()? })
    }
}

fn agents_folders() -> Result<Vec<PathBuf>> {
    let homeless = || Error::new(Code::SetupFailed, "This user has no home folder.").hint("Name a folder with --dir.");
    let home = std::env::home_dir().ok_or_else(homeless)?;
    let claude = std::env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    let claude = claude.map_or_else(|| home.join(".claude"), PathBuf::from);
    Ok(vec![claude.join("skills"), home.join(".agents").join("skills")])
}

#[test]
fn the_core_guide_names_every_topic_and_all_examples_parse() {
    for (name, content) in GUIDES {
        assert!(*name == "core" || GUIDES[0].1.contains(&format!("`skills get {name}`")), "{name}");
        for example in content.lines().filter_map(|line| line.strip_prefix("tabwire ")) {
            let words =
                shlex::split(example).unwrap().into_iter().take_while(|word| !word.starts_with(['<', '>', '|']));
            assert!(crate::cli::parse(&words.collect::<Vec<_>>()).is_ok(), "{name}: {example}");
        }
    }
}
