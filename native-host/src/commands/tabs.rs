//! Commands for a session's tabs, and for the session itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::go::Arrival;
use crate::command::{Command, Effect, Message, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::options::unique_name;
use crate::registry::{Entry, entry};
use crate::text::one_line;

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<TabList>(),
        entry::<TabNew>(),
        entry::<TabSwitch>(),
        entry::<TabClose>(),
        entry::<Session>(),
        entry::<SessionNew>(),
        entry::<SessionList>(),
        entry::<Close>(),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    tab_id: String,
    label: Option<String>,
    title: String,
    url: String,
    /// Whether commands go to this tab by default.
    active: bool,
    /// Whether it is the user's, and goes back to them on `close`.
    lent: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tabs {
    tabs: Vec<TabInfo>,
}

impl Output for Tabs {
    fn text(&self) -> String {
        if self.tabs.is_empty() {
            return "no tabs".to_owned();
        }
        let line = |tab: &TabInfo| {
            format!(
                "{} {}{}{} {} · {}\n",
                if tab.active { '*' } else { ' ' },
                tab.tab_id,
                tab.label.as_ref().map(|label| format!(" [{label}]")).unwrap_or_default(),
                if tab.lent { " (lent)" } else { "" },
                one_line(&tab.title),
                tab.url
            )
        };
        self.tabs.iter().map(line).collect()
    }
}

/// List the session's tabs.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TabList {}

op!(TabList = "tabList", Read -> Tabs);

impl Command for TabList {
    const SPEC: Spec = Spec::new("tab list", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Tabs;

    async fn run(self, cx: &Context) -> Result<Tabs> {
        cx.call(&self).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewTab(Arrival);

impl Output for NewTab {
    fn text(&self) -> String {
        format!("{} {}", self.0.tab_id, self.0.text())
    }
}

/// Open another background tab, and make it the current one.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TabNew {
    /// The address to load
    url: Option<String>,
    /// A name to use in place of the tab's id
    #[arg(long)]
    label: Option<String>,
}

op!(TabNew = "tabNew", Navigate -> NewTab);

impl Command for TabNew {
    const SPEC: Spec = Spec::new("tab new", Effect::Navigates).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = NewTab;

    async fn run(self, cx: &Context) -> Result<NewTab> {
        cx.call(&self).await
    }
}

/// Make a tab the session's current one, and list the tabs. The user's view does not change.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TabSwitch {
    /// The tab's id or label; without it the tabs are only listed
    id: Option<String>,
}

op!(TabSwitch = "tabSwitch", Read -> Tabs);

impl Command for TabSwitch {
    const SPEC: Spec = Spec::new("tab", Effect::Navigates).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Tabs;

    async fn run(self, cx: &Context) -> Result<Tabs> {
        cx.call(&self).await
    }
}

/// Close a tab of the session. A lent tab goes back to the user instead.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TabClose {
    /// The tab's id or label; by default the current one
    id: Option<String>,
}

op!(TabClose = "tabClose", Navigate -> Message);

impl Command for TabClose {
    const SPEC: Spec = Spec::new("tab close", Effect::Navigates).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SessionName {
    session: String,
}

impl Output for SessionName {
    fn text(&self) -> String {
        self.session.clone()
    }
}

/// Print the name of this session.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Session {}

impl Command for Session {
    const SPEC: Spec = Spec::new("session", Effect::Reads).during_dialog();
    type Output = SessionName;

    async fn run(self, cx: &Context) -> Result<SessionName> {
        Ok(SessionName { session: cx.options.session_name() })
    }
}

/// Print a name for a session that no other agent has, to give as --session or TABWIRE_SESSION.
///
/// A subagent inherits its parent's session, and so would share its tabs, unless it takes a name of its own.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SessionNew {}

impl Command for SessionNew {
    const SPEC: Spec = Spec::new("session new", Effect::Reads).during_dialog();
    type Output = SessionName;

    async fn run(self, cx: &Context) -> Result<SessionName> {
        let session = unique_name("agent");
        cx.add_notes([format!("give `--session {session}` with each command")]);
        Ok(SessionName { session })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sessions {
    sessions: Vec<String>,
}

impl Output for Sessions {
    fn text(&self) -> String {
        if self.sessions.is_empty() { "no sessions".to_owned() } else { self.sessions.join("\n") }
    }
}

/// List the names of the browser's sessions.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SessionList {}

op!(SessionList = "sessionList", Manage -> Sessions);

impl Command for SessionList {
    const SPEC: Spec = Spec::new("session list", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Sessions;

    async fn run(self, cx: &Context) -> Result<Sessions> {
        cx.call(&self).await
    }
}

/// End the session: its own tabs close, lent ones go back, and the browser stays open.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Close {
    /// End every session
    #[arg(long)]
    #[serde(default)]
    all: bool,
}

op!(Close = "close", Navigate -> Message);

impl Command for Close {
    const SPEC: Spec = Spec::new("close", Effect::Navigates).aliases(&["quit", "exit"]).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await
    }
}
