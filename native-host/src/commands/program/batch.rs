//! `batch`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::steps::{self, Words};
use crate::cli::{self, Parsed};
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::nested;
use crate::options::Options;
use crate::pipeline::{self, Invocation, Outcome};

const MAX_STEPS: usize = 10_000;
const MAX_OUTPUT: usize = 64 << 20;

#[derive(Default, Serialize, JsonSchema)]
pub struct Results {
    /// For each step that ran, what `--json` prints for it, with its `command`.
    steps: Vec<Value>,
    /// How many steps did not run.
    skipped: usize,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Output for Results {
    fn text(&self) -> String {
        self.text.clone()
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}

/// Run several commands in order, with a result for each.
///
/// Without arguments it reads stdin: a JSON array of argv arrays, or one command a line. Options given to the batch
/// hold for each step.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    /// Each a whole command, as in "click e2"
    #[serde(default)]
    commands: Vec<String>,
    /// Stop at the first step that fails
    #[arg(long)]
    #[serde(default)]
    bail: bool,
}

impl Command for Batch {
    const SPEC: Spec = Spec::new("batch", Effect::Terminal);
    type Output = Results;

    async fn run(self, cx: &Context) -> Result<Results> {
        let steps = self.steps(cx)?;
        let mut results = Results::default();
        let mut failures = Vec::new();
        let (mut input_sent, mut kept_bytes) = (false, 0);
        let mut outer = cx.options.clone();
        for (words, number) in steps.iter().zip(1..) {
            let (name, outcome) = match invocation(words, &outer) {
                Ok(invocation) => {
                    let spec = invocation.entry.spec;
                    let acts = spec.effect_with(|name| invocation.arguments.get(name)) == Effect::Acts;
                    if outer.allowed_domains.is_some() {
                        // A step's narrower list sticks, and the session would refuse the wider one after it.
                        outer.allowed_domains.clone_from(&invocation.options.allowed_domains);
                    }
                    let outcome = pipeline::execute(invocation, &cx.link).await;
                    input_sent |= outcome.output.failure.as_ref().map_or(acts, |e| e.input_sent);
                    (spec.name, outcome)
                }
                Err(error) => (words.first().map_or("", String::as_str), Outcome::failed(error)),
            };
            let mut step = outcome.to_json();
            step["command"] = name.into();
            let text = step_text(number, name, &outcome);
            if cx.options.prints_text() {
                cli::print(&text);
                step = Value::Null;
            } else {
                kept_bytes += step.to_string().len();
                results.text += &text;
            }
            results.steps.push(step);
            failures.extend(outcome.output.failure.map(|error| (number, error)));
            if kept_bytes > MAX_OUTPUT {
                let message = format!("The results are over the limit of {} MiB.", MAX_OUTPUT >> 20);
                failures.insert(0, (number, Error::new(Code::TooLarge, message)));
                break;
            }
            if self.bail && !failures.is_empty() {
                break;
            }
        }
        results.skipped = steps.len() - results.steps.len();
        results.failure = failures.first().map(|(number, first)| {
            let mut message = format!("Step {number} of {} failed", steps.len());
            if failures.len() > 1 {
                message += &format!(", as did {} more", failures.len() - 1);
            }
            if results.skipped > 0 {
                message += &format!(", and {} did not run", results.skipped);
            }
            Error { message: format!("{message}: {}", first.message), input_sent, ..first.clone() }
        });
        Ok(results)
    }
}

impl Batch {
    fn steps(&self, cx: &Context) -> Result<Vec<Words>> {
        let missing = || Error::usage("The batch has no steps.").hint("Give them as arguments or on stdin.");
        let steps = if self.commands.is_empty() {
            steps::read(&super::piped_text(cx, missing())?)?
        } else {
            let split = |(line, number): (&String, usize)| steps::split(line, &format!("Step {number}"));
            self.commands
                .iter()
                .zip(1..)
                .filter(|(line, _)| !line.trim().is_empty())
                .map(split)
                .collect::<Result<_>>()?
        };
        if steps.is_empty() {
            return Err(missing());
        }
        if steps.len() > MAX_STEPS {
            return Err(Error::new(Code::TooLarge, format!("A batch has at most {MAX_STEPS} steps.")));
        }
        Ok(steps)
    }
}

fn invocation(words: &[String], outer: &Options) -> Result<Invocation> {
    let words = if words.first().is_some_and(|first| first == "tabwire") { &words[1..] } else { words };
    let Parsed::Run(step) = cli::parse(words)? else {
        return Err(Error::usage("The step is empty, or asks for help."));
    };
    nested::check_offered(step.entry)?;
    Ok(Invocation { options: nested::inherit(outer, step.options)?, ..step })
}

/// Only a step's first line starts at the margin, so a page cannot forge a step.
fn step_text(number: usize, name: &str, outcome: &Outcome) -> String {
    let failure = outcome.output.failure.as_ref();
    let body: Vec<String> = (failure.map(ToString::to_string).into_iter())
        .chain([outcome.output.text.clone()])
        .chain(outcome.note_lines())
        .flat_map(|part| part.lines().map(str::to_owned).collect::<Vec<_>>())
        .collect();
    let head = format!("{number}. {}{}", crate::text::one_line(name), if failure.is_some() { " failed" } else { "" });
    match body.as_slice() {
        [] => format!("{head}\n"),
        [line] => format!("{head}: {line}\n"),
        lines => format!("{head}:\n  {}\n", lines.join("\n  ")),
    }
}
