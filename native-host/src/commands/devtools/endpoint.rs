//! `get cdp-url`, and the process that serves its address for as long as the session lasts.
//!
//! It is a client like any other, so it works through `TABWIRE_VIA` and outlives a host.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::relay::relay;
use crate::client::announcements;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Code, Error, Result};
use crate::transport::{self, Listener};

const START_WAIT: Duration = Duration::from_secs(20);
/// A stopped worker returns within 30 s.
const RETURN_WAIT: Duration = Duration::from_secs(45);
const RETRY_EVERY: Duration = Duration::from_millis(10);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CdpUrl {
    cdp_url: String,
}

impl Output for CdpUrl {
    fn text(&self) -> String {
        self.cdp_url.clone()
    }
}

/// Print the address at which Playwright or Puppeteer can connect to this session's tabs.
///
/// It is a Unix socket for this user only, and lasts until the session closes.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetCdpUrl {
    /// Be the process that serves the endpoint with this id
    #[arg(long, hide = true)]
    #[schemars(skip)]
    serve: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Endpoint {
    id: String,
    profile_id: String,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct Ended {}

op!(struct OpenEndpoint {} = "cdpEndpoint", Read -> Endpoint);
// Its one event says that the extension has heard it.
op!(struct AwaitEnd { id: String } = "cdpAwaitEnd", Manage -> Ended, emits String);

impl Command for GetCdpUrl {
    const SPEC: Spec = Spec::new("get cdp-url", Effect::Reads).during_dialog();
    const OPS: &[Declaration] = &[OpenEndpoint::OP, AwaitEnd::OP];
    type Output = CdpUrl;

    async fn run(self, cx: &Context) -> Result<CdpUrl> {
        if cfg!(windows) {
            return Err(Error::new(Code::Unsupported, "The CDP endpoint needs a Unix socket, which Windows lacks.")
                .hint("Run the client in WSL, with TABWIRE_VIA=\"tabwire.exe pipe\"."));
        }
        if let Some(id) = self.serve.filter(|_| cx.options.lends_stdin) {
            return serve(cx, &id).await.map(|()| CdpUrl { cdp_url: String::new() });
        }
        let endpoint = cx.call(&OpenEndpoint {}).await?;
        let socket = socket_of(&endpoint.id)?;
        if transport::connect(&socket).await.is_err() {
            start_server(cx, &endpoint, &socket).await?;
        }
        Ok(CdpUrl { cdp_url: format!("ws+unix://{}:/devtools/browser", socket.display()) })
    }
}

fn cannot_serve(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::SetupFailed, format!("The CDP endpoint could not start: {cause}."))
        .hint("It needs to make a Unix socket in TABWIRE_HOME, and to leave a process running.")
}

fn socket_of(id: &str) -> Result<PathBuf> {
    let id: String = id.chars().filter(char::is_ascii_alphanumeric).collect();
    transport::socket_path(&crate::files::home()?, &format!("cdp-{id}")).map_err(cannot_serve)
}

async fn start_server(cx: &Context, endpoint: &Endpoint, socket: &Path) -> Result<()> {
    let mut command = tokio::process::Command::new(std::env::current_exe().map_err(cannot_serve)?);
    command.args(["get", "cdp-url", "--serve", &endpoint.id, "--profile", &endpoint.profile_id]);
    command.env("TABWIRE_SESSION", &cx.scope.session);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl-C in the terminal that asked for the address must not end it.
    #[cfg(unix)]
    command.process_group(0);
    // Binding here first gives the cause of a failure, which the other process could not report.
    drop(Listener::bind(socket.with_extension(std::process::id().to_string()).as_path()).map_err(cannot_serve)?);
    let mut server = command.spawn().map_err(cannot_serve)?;
    let started = Instant::now();
    while transport::connect(socket).await.is_err() {
        if let Some(status) = server.try_wait().map_err(cannot_serve)? {
            return Err(cannot_serve(format_args!("its process ended with {status}")));
        }
        if started.elapsed() > START_WAIT {
            let _ = server.start_kill();
            return Err(cannot_serve("its process did not listen in time"));
        }
        tokio::time::sleep(RETRY_EVERY).await;
    }
    Ok(())
}

async fn serve(cx: &Context, id: &str) -> Result<()> {
    let listener = Listener::bind(&socket_of(id)?).map_err(cannot_serve)?;
    let accept = async {
        loop {
            match listener.accept().await {
                Ok((reader, writer)) => drop(tokio::spawn(relay(cx.clone(), id.to_owned(), reader, writer))),
                Err(_) => tokio::time::sleep(RETRY_EVERY).await,
            }
        }
    };
    tokio::select! {
        ended = session_end(cx, id) => ended,
        () = accept => Ok(()),
    }
}

/// Ends with the session, or with its browser.
async fn session_end(cx: &Context, id: &str) -> Result<()> {
    let home = crate::files::home()?;
    let may_return = || {
        let is_remote = std::env::var_os("TABWIRE_VIA").is_some_and(|via| !via.is_empty());
        is_remote || announcements(&home).iter().any(|(_, host)| transport::is_running(host.browser_pid))
    };
    let mut away_since = None;
    loop {
        let heard = |_| {
            away_since = None;
            Ok(())
        };
        let Err(error) = cx.stream(&AwaitEnd { id: id.to_owned() }, heard).await else {
            return Ok(());
        };
        if !may_return() || away_since.get_or_insert_with(Instant::now).elapsed() > RETURN_WAIT {
            return Err(error);
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
