//! Commands that say which browsers are connected.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Result};
use crate::protocol::Hello;
use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![entry::<Status>(), entry::<Profiles>()]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    id: String,
    name: String,
    browser: String,
    extension_version: String,
    sessions: Vec<String>,
}

impl From<Hello> for Profile {
    fn from(hello: Hello) -> Self {
        Self {
            id: hello.profile_id,
            name: hello.profile_name,
            browser: hello.browser,
            extension_version: hello.extension_version,
            sessions: hello.sessions,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connected {
    connected: bool,
    profiles: Vec<Profile>,
}

impl Output for Connected {
    fn text(&self) -> String {
        if self.profiles.is_empty() {
            return "no browser is connected".to_owned();
        }
        let line = |profile: &Profile| {
            format!(
                "connected: {:?} (id {}), {}, extension {}, sessions: {}\n",
                profile.name,
                profile.id,
                profile.browser,
                profile.extension_version,
                if profile.sessions.is_empty() { "none".to_owned() } else { profile.sessions.join(", ") }
            )
        };
        self.profiles.iter().map(line).collect()
    }
}

/// Say whether a browser is connected. It exits 0 only if one is.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {}

op!(Status = "status", Manage -> Hello);

impl Command for Status {
    const SPEC: Spec = Spec::new("status", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Connected;

    async fn run(self, cx: &Context) -> Result<Connected> {
        match cx.call(&self).await {
            Ok(hello) => Ok(Connected { connected: true, profiles: vec![hello.into()] }),
            Err(error) if error.code == Code::Ambiguous => Profiles {}.run(cx).await,
            Err(error) => Err(error),
        }
    }
}

/// List the browser profiles that are connected.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profiles {}

impl Command for Profiles {
    const SPEC: Spec = Spec::new("profiles", Effect::Reads).during_dialog();
    type Output = Connected;

    async fn run(self, cx: &Context) -> Result<Connected> {
        let profiles = crate::client::profiles(&cx.options).await?;
        Ok(Connected { connected: !profiles.is_empty(), profiles: profiles.into_iter().map(Profile::from).collect() })
    }
}
