//! `pipe`: the far end of `TABWIRE_VIA`.

use std::io::IsTerminal;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWriteExt, BufReader};

use crate::client::via::{Answer, GREETING, Opening};
use crate::client::{local_profiles, open_host};
use crate::command::{Command, Effect, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::framing::{read_frame, write_frame};
use crate::nested::covers;
use crate::options::Options;
use crate::protocol;
use crate::transport::Writer;

/// Carry another machine's commands to this machine's browser, over stdin and stdout.
///
/// On the agent's machine, set TABWIRE_VIA to a command that starts this one, as in "ssh laptop tabwire pipe".
/// --session, --profile, --read-only and --allowed-domains given here bind every command that comes through.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pipe {}

impl Command for Pipe {
    const SPEC: Spec = Spec::new("pipe", Effect::Terminal).owns_stdout();
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        let misused = || {
            Error::usage("`pipe` talks only to another tabwire, with no terminal between them.")
                .hint("On the agent's machine, set TABWIRE_VIA=\"ssh HOST tabwire pipe\" and run any command.")
        };
        if std::io::stdin().is_terminal() {
            return Err(misused());
        }
        let (mut input, mut output) = (BufReader::with_capacity(1 << 16, tokio::io::stdin()), tokio::io::stdout());
        output.write_all(format!("\n{GREETING}{}\n", protocol::VERSION).as_bytes()).await.map_err(broken)?;
        output.flush().await.map_err(broken)?;
        let first = read_frame(&mut input).await.ok().flatten();
        let opening = first.and_then(|frame| serde_json::from_slice(&frame).ok()).ok_or_else(misused)?;

        let (answer, host) = match opening {
            Opening::ListProfiles => (local_profiles().await.map_or_else(Answer::Error, Answer::Profiles), None),
            Opening::Connect { session, profile } => {
                let session = cx.options.session.clone().or(Some(session));
                let profile = cx.options.profile.clone().or(profile);
                match open_host(&Options { session, profile, ..Options::default() }).await {
                    Ok(host) => (Answer::Connected, Some(host)),
                    Err(error) => (Answer::Error(error), None),
                }
            }
        };
        write_frame(&mut output, json!(answer).to_string().as_bytes()).await.map_err(broken)?;
        let Some((from_host, to_host)) = host else { return Ok(()) };
        let mut from_host = BufReader::with_capacity(1 << 18, from_host);
        tokio::select! {
            relayed = relay_requests(input, to_host, &cx.options) => relayed,
            copied = tokio::io::copy_buf(&mut from_host, &mut output) => copied.map(drop).map_err(broken),
        }
    }
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Disconnected, format!("The pipe broke: {cause}."))
}

async fn relay_requests(mut input: impl AsyncRead + Unpin, mut host: Writer, limits: &Options) -> Result<()> {
    let has_limits = limits.read_only || limits.allowed_domains.is_some() || limits.session.is_some();
    while let Some(mut frame) = read_frame(&mut input).await.map_err(broken)? {
        if has_limits {
            let mut request: Value = serde_json::from_slice(&frame).map_err(broken)?;
            if let Some(scope) = request.get_mut("scope").filter(|scope| scope.is_object()) {
                impose(limits, scope);
            }
            // `close --all` is the one request that reaches past the session that it names.
            if limits.session.is_some() && request["op"] == "close" {
                request["params"] = json!({ "all": false });
            }
            frame = request.to_string().into_bytes();
        }
        write_frame(&mut host, &frame).await.map_err(broken)?;
    }
    Ok(())
}

fn impose(limits: &Options, scope: &mut Value) {
    if limits.read_only {
        scope["readOnly"] = true.into();
    }
    if let Some(session) = &limits.session {
        scope["session"] = json!(session);
    }
    if let Some(ours) = &limits.allowed_domains {
        let theirs = Vec::<String>::deserialize(&scope["allowedDomains"]).unwrap_or_else(|_| ours.clone());
        let shared = theirs.iter().chain(ours).filter(|domain| covers(ours, domain) && covers(&theirs, domain));
        scope["allowedDomains"] = json!(shared.collect::<std::collections::BTreeSet<_>>());
    }
}
