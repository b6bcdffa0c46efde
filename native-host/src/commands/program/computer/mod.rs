//! `computer`: the actions of computer-use models, as the commands that they stand for.

mod actions;
mod anthropic;
mod keys;
mod openai;
mod plan;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::plan::{Plan, Screen, Step};
use crate::command::{Command, Effect, Output, Spec};
use crate::commands::page::screenshot::{Capture, Picture, Region};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};
use crate::files::{OutputFile, decode_base64};
use crate::options::Options;
use crate::pipeline::{self, Outcome};
use crate::{nested, registry};

const MIN_WIDTH: u32 = 100;
/// A zoom past this shows nothing new.
const MAX_ZOOM: f64 = 4.0;

#[derive(Serialize, JsonSchema)]
pub struct Screened {
    /// What the actions did and set off.
    done: Vec<String>,
    /// The PNG file.
    path: PathBuf,
    width: u32,
    height: u32,
}

impl Output for Screened {
    fn text(&self) -> String {
        let saved = format!("saved {} ({}×{})", self.path.display(), self.width, self.height);
        self.done.iter().chain([&saved]).map(|line| format!("{line}\n")).collect()
    }

    fn image(&self) -> Option<PathBuf> {
        Some(self.path.clone())
    }
}

/// Apply the actions of OpenAI's or Anthropic's computer-use tool to the tab, then take a screenshot.
///
/// Coordinates are pixels of that screenshot. The whole list is checked before any input is sent.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Computer {
    /// JSON: an action, a list of them, or the model's whole tool call; by default from stdin
    #[arg(value_name = "JSON", value_parser = |text: &str| Ok::<_, String>(Value::from(text)))]
    actions: Option<Value>,
    /// The PNG file to write; by default a new one in tabwire's home
    #[arg(long)]
    path: Option<PathBuf>,
    /// Reduce the screenshot to at most this many pixels across; give the same in every call
    #[arg(long, value_name = "PX")]
    max_width: Option<u32>,
}

op!(struct MeasureViewport {} = "viewport", Read -> Screen);

impl Command for Computer {
    const SPEC: Spec = Spec::new("computer", Effect::Acts);
    const OPS: &[Declaration] = &[MeasureViewport::OP, Capture::OP];
    type Output = Screened;

    async fn run(self, cx: &Context) -> Result<Screened> {
        let parse = |text: &str| {
            serde_json::from_str(text).map_err(|cause| Error::usage(format!("The actions are not JSON: {cause}.")))
        };
        let missing = Error::usage("There are no actions.").hint(r#"Start with '{"type":"screenshot"}'."#);
        let given = match self.actions {
            Some(Value::String(text)) => parse(&text)?,
            Some(given) => given,
            None => parse(&super::piped_text(cx, missing)?)?,
        };
        if self.max_width.is_some_and(|width| width < MIN_WIDTH) {
            return Err(Error::usage(format!("--max-width takes at least {MIN_WIDTH}.")));
        }
        let actions = actions::read(given)?;
        let mut screen = cx.call(&MeasureViewport {}).await?;
        screen.scale = screen.scale.min(f64::from(crate::mcp::pictures::MAX_SIDE) / screen.width.max(screen.height));
        screen.scale = self.max_width.map_or(screen.scale, |width| screen.scale.min(f64::from(width) / screen.width));
        let plans = actions::plan(&actions, screen)?;
        let mut file = OutputFile::create_or_default(self.path.as_deref(), "screenshot", "png")?;

        let mut progress = Progress::default();
        let pictured = async {
            for (plan, number) in plans.iter().zip(1..) {
                let place = |error: Error| Error {
                    message: format!("Action {number} of {} failed: {}", plans.len(), error.message),
                    ..error
                };
                progress.follow(plan, cx).await.map_err(place)?;
            }
            picture(plans.last().and_then(|plan| plan.zoom), screen, cx).await.map_err(|error| Error {
                message: format!("The actions are done, but the screenshot failed: {}", error.message),
                ..error
            })
        };
        let picture = pictured.await;
        let picture =
            picture.map_err(|error| Error { input_sent: error.input_sent || progress.input_sent, ..error })?;
        file.append(&decode_base64(&picture.data)?)?;
        Ok(Screened { done: progress.done, path: file.finish()?, width: picture.width, height: picture.height })
    }
}

async fn picture(zoom: Option<Region>, screen: Screen, cx: &Context) -> Result<Picture> {
    let closer = zoom.map_or(1.0, |region| (screen.width / region.width).min(screen.height / region.height));
    let max_scale = Some((screen.scale * closer).min(MAX_ZOOM));
    cx.call(&Capture { region: zoom, max_scale, ..Capture::default() }).await
}

#[derive(Default)]
struct Progress {
    done: Vec<String>,
    input_sent: bool,
}

impl Progress {
    async fn follow(&mut self, plan: &Plan, cx: &Context) -> Result<()> {
        let mut outcome = Ok(());
        for step in &plan.steps {
            outcome = self.take(step, cx).await;
            if outcome.is_err() {
                break;
            }
        }
        // No key or button may stay down after a failure.
        for release in plan.releases.iter().rev() {
            outcome = outcome.and(self.take(release, cx).await);
        }
        self.done.extend(plan.answer.clone());
        outcome
    }

    async fn take(&mut self, step: &Step, cx: &Context) -> Result<()> {
        let entry = registry::find(step.command).expect("plans name commands that exist");
        let mut arguments = step.arguments.as_object().cloned().unwrap_or_default();
        if entry.spec.effect == Effect::Acts {
            // The screenshot shows what changed.
            arguments.insert("quiet".into(), true.into());
        }
        let invocation = nested::from_json(entry, arguments, &Options { json: false, ..cx.options.clone() })?;
        let Outcome { output, notes } = pipeline::execute(invocation, &cx.link).await;
        cx.add_notes(notes);
        output.failure.map_or(Ok(()), Err)?;
        self.input_sent |= entry.spec.effect == Effect::Acts;
        self.done.push(output.text);
        Ok(())
    }
}
