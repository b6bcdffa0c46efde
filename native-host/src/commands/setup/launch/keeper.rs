//! The process that outlives `launch` and holds the browser's pipe open. It passes nothing on to that pipe.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwire_installer::Home;
use tokio::io::AsyncReadExt;
use tokio::process::Child;

use super::{Browser, Profile, process};
use crate::command::{Command, Effect, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::files;
use crate::transport::{self, Listener};

/// Locked for as long as the keeper lives.
const LOCK: &str = "keeper.lock";
/// Names the socket on which any connection means "stop".
const ADDRESS: &str = "keeper.json";
const STOP_WAIT: Duration = Duration::from_secs(30);

/// Hold a launched browser open. `launch` starts this.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(hide = true)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct KeepBrowser {
    /// The browser's program
    program: PathBuf,
    /// A folder that `launch` has prepared
    profile_dir: PathBuf,
    /// Show no window
    #[arg(long)]
    #[serde(default)]
    headless: bool,
}

impl Command for KeepBrowser {
    const SPEC: Spec = Spec::new("keep-browser", Effect::Terminal);
    type Output = ();

    async fn run(self, _: &Context) -> Result<()> {
        let profile = Profile::at(&self.profile_dir)?;
        let failed = |cause| Error::file("keep a browser on", profile.folder(), cause);
        let lock = File::create(profile.own_file(LOCK)).map_err(failed)?;
        lock.try_lock().map_err(|cause| failed(cause.into()))?;
        let socket = transport::socket_path(&files::home()?, &format!("keeper-{}", profile.id())).map_err(failed)?;
        let listener = Listener::bind(&socket).map_err(failed)?;
        fs::write(profile.own_file(ADDRESS), json!({ "format": 1, "socket": socket }).to_string()).map_err(failed)?;

        let mut browser = Browser::start(&self.program, &profile, self.headless, &[]).await?;
        let stopper = tokio::select! {
            Ok(stopper) = listener.accept() => Some(stopper),
            () = async { while browser.next_message().await.is_ok() {} } => None,
        };
        browser.close().await;
        // The stopper hears last, so that it can launch again at once.
        drop((listener, lock, stopper));
        Ok(())
    }
}

pub fn is_running(profile: &Profile) -> bool {
    File::open(profile.own_file(LOCK)).is_ok_and(|lock| lock.try_lock().is_err())
}

pub fn start(home: &Home, profile: &Profile, program: &Path, headless: bool) -> Result<Child> {
    let mut command = tokio::process::Command::new(home.binary());
    command
        .args([KeepBrowser::SPEC.name, "--json"])
        .args(headless.then_some("--headless"))
        .arg("--")
        .args([program, profile.folder()])
        .env("TABWIRE_HOME", home.root())
        .current_dir(profile.folder())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    process::spawn_detached(command).map_err(|cause| Error::file("start", &home.binary(), cause))
}

/// Resolves when the keeper exits, with its reason.
pub async fn failure(keeper: &mut Child) -> Error {
    let mut reply = String::new();
    if let Some(stdout) = &mut keeper.stdout {
        let _ = stdout.read_to_string(&mut reply).await;
    }
    let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
    let error = Error::new(Code::SetupFailed, reply["error"].as_str().unwrap_or("The browser exited."));
    Error { hint: reply["hint"].as_str().map(String::from), ..error }
}

/// Returns once the browser has exited, and says whether one ran.
pub async fn stop(profile: &Profile) -> Result<bool> {
    if !is_running(profile) {
        return Ok(false);
    }
    let address: Value =
        serde_json::from_str(&files::read_text(Some(&profile.own_file(ADDRESS)))?).map_err(Error::internal)?;
    let socket = Path::new(address["socket"].as_str().unwrap_or_default());
    let (mut reader, _writer) =
        transport::connect(socket).await.map_err(|cause| Error::file("reach", socket, cause))?;
    match tokio::time::timeout(STOP_WAIT, reader.read_u8()).await {
        Ok(_) => Ok(true),
        Err(_) => Err(Error::new(Code::Timeout, "The browser did not exit in time.")),
    }
}
