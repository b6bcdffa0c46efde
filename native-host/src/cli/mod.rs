//! The command line: argv in, text or JSON and an exit status out.

mod foreign;
mod help;
mod parse;
mod print;

use std::ffi::OsString;
use std::process::ExitCode;

#[cfg(test)]
pub use parse::parser_with_options;
pub use parse::{Parsed, parse};
pub use print::{is_printing, print, warn};

use crate::command::Effect;
use crate::error::Error;
use crate::pipeline::{self, Outcome};

pub async fn run(arguments: Vec<OsString>) -> ExitCode {
    let status = run_command(arguments).await;
    let Some(error) = print::lost_output() else { return ExitCode::from(status) };
    warn(&error.to_string());
    ExitCode::from(status.max(error.code.exit_status()))
}

async fn run_command(arguments: Vec<OsString>) -> u8 {
    let wants_json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    let words: Result<Vec<String>, _> = arguments.into_iter().map(OsString::into_string).collect();
    let parsed = words
        .map_err(|word| Error::usage(format!("The argument {word:?} is not valid Unicode.")))
        .and_then(|words| parse(&words));
    match parsed {
        Err(error) => report(&Outcome::failed(error), wants_json, Effect::Terminal),
        Ok(Parsed::Help(help)) => {
            print(help.trim_end());
            0
        }
        Ok(Parsed::Run(mut invocation)) => {
            invocation.options.lends_stdin = true;
            let (spec, json) = (invocation.entry.spec, invocation.options.json);
            let outcome = pipeline::execute(invocation, &Default::default()).await;
            report(&outcome, json && !(spec.owns_stdout && outcome.output.failure.is_none()), spec.effect)
        }
    }
}

fn report(outcome: &Outcome, json: bool, effect: Effect) -> u8 {
    let failure = outcome.output.failure.as_ref();
    if json {
        // The escapes that `inert` writes are JSON's own.
        print(&outcome.to_json().to_string());
    } else {
        print(&outcome.output.text);
        // The output of a reading command may be piped on, so notes stay out of it.
        let notes_are_output = failure.is_none() && matches!(effect, Effect::Acts | Effect::Navigates);
        for note in outcome.note_lines() {
            if notes_are_output { print(&note) } else { warn(&note) }
        }
        if let Some(error) = failure {
            warn(&error.to_string());
        }
    }
    failure.map_or(0, |error| error.code.exit_status())
}
