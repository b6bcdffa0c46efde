//! `wait`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::wait_download::{self, WaitForDownload};
use crate::command::{Command, Effect, Message, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

const MAX_SLEEP_MS: u64 = 60 * 60 * 1000;

#[derive(Clone, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    Visible,
    Hidden,
    Attached,
    Detached,
}

#[derive(Clone, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Load,
    Domcontentloaded,
    Networkidle,
}

/// Wait for a time, an element, some text, a URL, a condition or the page's load.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    /// An element, or a number of milliseconds
    target: Option<String>,
    /// What the element or the text must become [default: visible]
    #[arg(long)]
    state: Option<State>,
    /// Text that the page must show
    #[arg(long, short)]
    text: Option<String>,
    /// A part of the URL, or a glob for all of it: ** matches anything, * anything but a slash
    #[arg(long, short, value_name = "GLOB")]
    url: Option<String>,
    /// JavaScript that must give something truthy
    #[arg(long = "fn", short = 'f', value_name = "JS")]
    r#fn: Option<String>,
    /// A stage of loading
    #[arg(long, short, value_name = "STATE")]
    load: Option<Stage>,
    /// The tab's next download, or one that it has begun. With a path, the file is moved there
    #[arg(long, short, value_name = "PATH", num_args = 0..=1, default_missing_value = "")]
    download: Option<String>,
}

op!(Wait = "wait", Read -> Message);
op!(struct WaitForFunction { js: String } = "waitForFunction", Act + Scripts -> Message);

impl Command for Wait {
    const SPEC: Spec = Spec::new("wait", Effect::Reads).acts_with(&["fn"]);
    const OPS: &[Declaration] = &[Self::OP, WaitForFunction::OP, WaitForDownload::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let given = [&self.target, &self.text, &self.url, &self.r#fn, &self.download].map(Option::is_some);
        if given.iter().filter(|is_given| **is_given).count() + usize::from(self.load.is_some()) != 1 {
            return Err(Error::usage(
                "`wait` takes exactly one of MS, TARGET, --text, --url, --fn, --load and --download.",
            ));
        }
        if self.state.is_some() && self.target.is_none() && self.text.is_none() {
            return Err(Error::usage("--state goes with a target or with --text."));
        }
        if let Some(path) = &self.download {
            return wait_download::wait(cx, path).await;
        }
        if let Some(js) = self.r#fn {
            return cx.call(&WaitForFunction { js }).await;
        }
        match self.target.as_deref().and_then(|target| target.parse::<u64>().ok()) {
            Some(ms) if ms > MAX_SLEEP_MS => Err(Error::usage(format!("`wait` takes at most {MAX_SLEEP_MS} ms."))),
            Some(ms) => {
                tokio::time::sleep(Duration::from_millis(ms)).await;
                Ok(Message { message: format!("waited {ms} ms") })
            }
            None => cx.call(&self).await,
        }
    }
}
