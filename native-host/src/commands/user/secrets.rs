//! The names of the user's secrets. Their values never reach a client.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

/// List the names that `fill --secret` takes on the sites that this session may use.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Secrets {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SecretName {
    name: String,
    sites: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SecretNames {
    secrets: Vec<SecretName>,
}

impl Output for SecretNames {
    fn text(&self) -> String {
        if self.secrets.is_empty() {
            return "no secrets for this session's sites; `fill TARGET --ask LABEL` has the user type one".to_owned();
        }
        self.secrets.iter().map(|SecretName { name, sites }| format!("{name}: {}\n", sites.join(", "))).collect()
    }
}

op!(Secrets = "secrets", Read -> SecretNames);

impl Command for Secrets {
    const SPEC: Spec = Spec::new("secrets", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[Self::OP];
    type Output = SecretNames;

    async fn run(self, cx: &Context) -> Result<SecretNames> {
        cx.call(&self).await
    }
}
