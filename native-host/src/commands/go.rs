//! Commands that move a tab between pages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::registry::{Entry, entry};
use crate::text::one_line;

pub fn entries() -> Vec<Entry> {
    vec![entry::<Open>(), entry::<Back>(), entry::<Forward>(), entry::<Reload>()]
}

/// The page that a tab now shows.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Arrival {
    pub tab_id: String,
    pub url: String,
    pub title: String,
    /// The HTTP status, where the page came from the network.
    pub status: Option<u16>,
    /// False where the page is usable but still loads parts of itself.
    pub loaded: bool,
}

impl Output for Arrival {
    fn text(&self) -> String {
        let mut text = match one_line(&self.title) {
            title if title.is_empty() => self.url.clone(),
            title => format!("{title} · {}", self.url),
        };
        if let Some(status @ 400..) = self.status {
            text += &format!(" (HTTP {status})");
        }
        if !self.loaded {
            text += " (still loading)";
        }
        text
    }
}

/// Go to a URL in the session's current tab, or in a new background tab if it has none.
///
/// A tab that holds the user's unsaved edits stays as it is, and so does a lent one that you have not looked at: the
/// page opens in a new tab.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// The address; without a scheme it gets https://, or http:// on loopback
    pub url: String,
}

op!(Open = "open", Navigate -> Arrival);

impl Command for Open {
    const SPEC: Spec = Spec::new("open", Effect::Navigates).aliases(&["goto", "navigate"]);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Arrival;

    async fn run(self, cx: &Context) -> Result<Arrival> {
        cx.call(&self).await
    }
}

/// Go back one page in the tab's history.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Back {
    /// Go on although the user's unsaved edits are lost
    #[arg(long)]
    #[serde(default)]
    discard: bool,
}

op!(Back = "back", Navigate -> Arrival);

impl Command for Back {
    const SPEC: Spec = Spec::new("back", Effect::Navigates);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Arrival;

    async fn run(self, cx: &Context) -> Result<Arrival> {
        cx.call(&self).await
    }
}

/// Go forward one page in the tab's history.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forward {
    /// Go on although the user's unsaved edits are lost
    #[arg(long)]
    #[serde(default)]
    discard: bool,
}

op!(Forward = "forward", Navigate -> Arrival);

impl Command for Forward {
    const SPEC: Spec = Spec::new("forward", Effect::Navigates);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Arrival;

    async fn run(self, cx: &Context) -> Result<Arrival> {
        cx.call(&self).await
    }
}

/// Load the page again. This also revives a crashed tab.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reload {
    /// Where the page is the answer to a form, send that form again
    #[arg(long)]
    #[serde(default)]
    resubmit: bool,
    /// Go on although the user's unsaved edits are lost
    #[arg(long)]
    #[serde(default)]
    discard: bool,
}

op!(struct Refresh { discard: bool } = "reload", Navigate -> Arrival);
op!(struct Resubmit { discard: bool } = "resubmit", Act -> Arrival);

impl Command for Reload {
    const SPEC: Spec = Spec::new("reload", Effect::Navigates).acts_with(&["resubmit"]);
    const OPS: &[Declaration] = &[Refresh::OP, Resubmit::OP];
    type Output = Arrival;

    async fn run(self, cx: &Context) -> Result<Arrival> {
        let Self { resubmit, discard } = self;
        if resubmit { cx.call(&Resubmit { discard }).await } else { cx.call(&Refresh { discard }).await }
    }
}
