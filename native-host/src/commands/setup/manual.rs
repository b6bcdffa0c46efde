//! Shell completions, the man page and the command reference, all from the registry.

use clap::{Args, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::registry::{self, Entry, Group};
use crate::text::one_line;

const EXIT_STATUS: &str = "0 done, 1 failed, 2 bad usage, 3 no browser connected, 4 refused by policy or by the user.";

#[derive(Serialize, JsonSchema)]
pub struct Document {
    text: String,
}

impl Output for Document {
    fn text(&self) -> String {
        self.text.clone()
    }
}

/// Print a script that completes tabwire's commands and flags in a shell.
#[derive(Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Completions {
    /// The shell
    #[arg(value_parser = ["bash", "zsh", "fish", "powershell", "elvish"])]
    shell: String,
}

impl Command for Completions {
    const SPEC: Spec = Spec::new("completions", Effect::Terminal);
    type Output = Document;

    async fn run(self, _: &Context) -> Result<Document> {
        let shell = Shell::from_str(&self.shell, true).map_err(Error::usage)?;
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut with_subcommands(root(), ""), "tabwire", &mut script);
        Ok(Document { text: String::from_utf8(script).map_err(Error::internal)? })
    }
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Man,
    Markdown,
    ContractConstants,
    ContractTypes,
    CollectorFlags,
}

/// Print the reference of every command.
#[derive(Args, Serialize, Deserialize, JsonSchema)]
#[command(hide = true)]
#[serde(deny_unknown_fields)]
pub struct Manual {
    /// A man page, Markdown, or a part of the extension's contract
    format: Format,
}

impl Command for Manual {
    const SPEC: Spec = Spec::new("manual", Effect::Terminal);
    type Output = Document;

    async fn run(self, _: &Context) -> Result<Document> {
        let text = match self.format {
            Format::Man => man_page().map_err(Error::internal)?,
            Format::Markdown => markdown(),
            Format::ContractConstants => crate::contract::generate::constants(),
            Format::ContractTypes => crate::contract::generate::types(),
            Format::CollectorFlags => crate::contract::generate::collector_flags(),
        };
        Ok(Document { text })
    }
}

fn root() -> clap::Command {
    Options::augment_args(clap::Command::new("tabwire"))
        .mut_args(|option| option.global(true))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_subcommand(true)
}

fn shown(group: &Group) -> impl Iterator<Item = &Entry> {
    group.entries.iter().filter(|entry| !entry.parser().is_hide_set())
}

/// Nests the commands whose names start with `prefix`, word by word.
fn with_subcommands(mut parent: clap::Command, prefix: &str) -> clap::Command {
    let names = registry::groups().iter().flat_map(shown).flat_map(Entry::names);
    for word in names.filter_map(|name| name.strip_prefix(prefix)?.split(' ').next()) {
        if parent.find_subcommand(word).is_none() {
            let name = format!("{prefix}{word}");
            let augment = registry::find(&name).map_or(std::convert::identity as fn(_) -> _, |entry| entry.augment);
            parent = parent.subcommand(with_subcommands(augment(clap::Command::new(word)), &format!("{name} ")));
        }
    }
    parent
}

/// What the reference says about one command.
struct Page {
    usage: String,
    paragraphs: Vec<String>,
    /// Each argument's spelling and help.
    arguments: Vec<(String, String)>,
}

impl Page {
    fn of(entry: &Entry) -> Self {
        let mut parser = entry.parser().disable_help_flag(true);
        let about = parser.get_long_about().or(parser.get_about()).map(ToString::to_string).unwrap_or_default();
        let mut paragraphs: Vec<String> = about.split("\n\n").map(one_line).collect();
        // clap drops the full stop of a lone paragraph.
        if let [only] = &mut paragraphs[..]
            && !only.ends_with('.')
        {
            only.push('.');
        }
        if !entry.spec.aliases.is_empty() {
            paragraphs.push(format!("Also spelled `{}`.", entry.spec.aliases.join("`, `")));
        }
        let usage = parser.render_usage().to_string();
        Self { usage: one_line(usage.trim_start_matches("Usage:")), paragraphs, arguments: arguments(parser) }
    }
}

fn arguments(mut parser: clap::Command) -> Vec<(String, String)> {
    parser.build();
    let describe = |argument: &clap::Arg| {
        let short = argument.get_short().filter(|_| argument.get_long().is_some());
        let spelling = format!("{}{argument}", short.map(|short| format!("-{short}, ")).unwrap_or_default());
        let mut help =
            one_line(&argument.get_long_help().or(argument.get_help()).map(ToString::to_string).unwrap_or_default());
        if argument.get_action().takes_values() {
            let values: Vec<_> =
                argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
            if !values.is_empty() {
                help += &format!(" (one of {})", values.join(", "));
            }
            help.extend(argument.get_default_values().iter().map(|value| format!(" (default {})", value.display())));
        }
        (spelling, help)
    };
    parser.get_arguments().filter(|argument| !argument.is_hide_set()).map(describe).collect()
}

fn markdown() -> String {
    // Outside code spans, help text may hold characters that Markdown would act on.
    let prose = |text: &str| {
        let escape = |(place, part): (usize, &str)| match place % 2 {
            0 => part.replace('<', "\\<").replace('*', "\\*"),
            _ => part.to_owned(),
        };
        text.split('`').enumerate().map(escape).collect::<Vec<_>>().join("`")
    };
    let list = |arguments: &[(String, String)]| -> String {
        let items = arguments.iter().map(|(spelling, help)| format!("- `{spelling}`: {}\n", prose(help)));
        items.collect()
    };
    let mut text = format!(
        "<!-- @generated from the commands' definitions by `cargo xtask docs`. Do not edit. -->\n\n\
         # Commands\n\nExit status: {EXIT_STATUS}\n\n## Options for every command\n\n{}",
        list(&arguments(root().disable_help_flag(true).disable_version_flag(true)))
    );
    for group in registry::groups() {
        text += &format!("\n## {}\n", group.title);
        for entry in shown(group) {
            let page = Page::of(entry);
            text += &format!("\n### {}\n\n`{}`\n", entry.spec.name, page.usage);
            text.extend(page.paragraphs.iter().map(|paragraph| format!("\n{}\n", prose(paragraph))));
            if !page.arguments.is_empty() {
                text += &format!("\n{}", list(&page.arguments));
            }
        }
    }
    text
}

fn man_page() -> std::io::Result<String> {
    let man = Man::new(root());
    let mut head = Vec::new();
    man.render_title(&mut head)?;
    man.render_name_section(&mut head)?;
    let mut synopsis = Roff::new();
    synopsis
        .control("SH", ["SYNOPSIS"])
        .text([bold("tabwire"), roman(" COMMAND [ARGUMENTS] [OPTIONS]")])
        .to_writer(&mut head)?;
    man.render_options_section(&mut head)?;

    let mut body = Roff::new();
    body.control("SH", ["COMMANDS"]);
    for group in registry::groups() {
        body.control("SS", [group.title]);
        for page in shown(group).map(Page::of) {
            body.control("TP", []).text([bold(page.usage)]).text([roman(page.paragraphs.join(" "))]);
            body.control("RS", []);
            for (spelling, help) in page.arguments {
                body.control("TP", []).text([bold(spelling)]).text([roman(help)]);
            }
            body.control("RE", []);
        }
    }
    body.control("SH", ["EXIT STATUS"]).text([roman(EXIT_STATUS)]);
    body.control("SH", ["FILES"]).text([roman("All state is under TABWIRE_HOME, by default ~/.tabwire.")]);
    Ok(String::from_utf8_lossy(&head).into_owned() + &body.render())
}
