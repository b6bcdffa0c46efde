//! The list of commands, with their types erased so that any front end can drive them.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::LazyLock;

use schemars::{Schema, schema_for};
use serde_json::Value;

use crate::command::{Command, Output, Spec};
use crate::context::Context;
use crate::contract::Declaration;
use crate::error::{Error, Result};

/// A finished command's output, in every form.
#[derive(Debug, Default)]
pub struct Rendered {
    pub data: Value,
    pub text: String,
    pub image: Option<PathBuf>,
    pub failure: Option<Error>,
}

type Running<'a> = Pin<Box<dyn Future<Output = Result<Rendered>> + Send + 'a>>;

pub struct Entry {
    pub spec: Spec,
    pub ops: &'static [Declaration],
    /// Adds the command's help and arguments to a parser.
    pub augment: fn(clap::Command) -> clap::Command,
    /// The parsed arguments in their JSON form.
    pub arguments: fn(&clap::ArgMatches) -> Result<Value>,
    pub input_schema: fn() -> Schema,
    pub output_schema: fn() -> Schema,
    pub run: for<'a> fn(Value, &'a Context) -> Running<'a>,
}

pub struct Group {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

pub fn entry<C: Command>() -> Entry {
    Entry {
        spec: C::SPEC,
        ops: C::OPS,
        augment: C::augment_args,
        arguments: |matches| {
            let parsed = C::from_arg_matches(matches).map_err(Error::internal)?;
            serde_json::to_value(parsed).map_err(|cause| Error::usage(format!("An argument is unusable: {cause}.")))
        },
        input_schema: || schema_for!(C),
        output_schema: || schema_for!(C::Output),
        run: |arguments, cx| {
            Box::pin(async move {
                let command: C = serde_json::from_value(arguments)
                    .map_err(|cause| Error::usage(format!("Bad arguments for {}: {cause}.", C::SPEC.name)))?;
                let output = command.run(cx).await?;
                let data = serde_json::to_value(&output).map_err(Error::internal)?;
                Ok(Rendered { data, text: output.text(), image: output.image(), failure: output.failure() })
            })
        },
    }
}

static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(crate::commands::groups);

pub fn groups() -> &'static [Group] {
    &GROUPS
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    groups().iter().flat_map(|group| &group.entries)
}

/// The command with this name or alias.
pub fn find(name: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.names().any(|known| known == name))
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.spec.name).chain(self.spec.aliases.iter().copied())
    }

    /// A parser for this command's own arguments.
    pub fn parser(&self) -> clap::Command {
        (self.augment)(clap::Command::new(self.spec.name)).bin_name(format!("tabwire {}", self.spec.name))
    }

    /// The first paragraph of its help.
    pub fn about(&self) -> String {
        self.parser().get_about().map(ToString::to_string).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_documented_and_means_the_same_in_argv_and_json() {
        for entry in entries() {
            let name = entry.spec.name;
            for spelling in entry.names() {
                assert_eq!(entries().filter(|other| other.names().any(|n| n == spelling)).count(), 1, "{spelling}");
            }
            assert!(!entry.about().is_empty(), "{name} has no help");
            crate::cli::parser_with_options(entry).debug_assert();

            let parser = entry.parser();
            let schema = (entry.input_schema)().to_value();
            assert_eq!(schema["additionalProperties"], false, "{name} must deny unknown fields");
            for argument in parser.get_arguments() {
                assert!(argument.get_help().is_some(), "{name}: {} has no help", argument.get_id());
            }
            for required in schema["required"].as_array().into_iter().flatten() {
                let same = |argument: &&clap::Arg| {
                    argument.get_id().as_str().replace('_', "") == required.as_str().unwrap().to_lowercase()
                };
                let argument = parser.get_arguments().find(same);
                assert!(argument.is_some_and(clap::Arg::is_required_set), "{name}: {required} needs a serde default");
            }
            for marked in entry.spec.acts_with {
                assert!(schema["properties"].get(marked).is_some(), "{name} has no argument {marked}");
            }
        }
    }
}
