//! A browser that this process started, with its debugging pipe.
//!
//! Branded Chrome ignores `--load-extension`, so the extension is loaded over the pipe. It is a pair of
//! inherited descriptors and no port. The browser exits when it closes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::process::{Child, Command};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::{Profile, process};
use crate::error::{Code, Error, Result};

const ANSWER_WAIT: Duration = Duration::from_secs(60);
const EXIT_WAIT: Duration = Duration::from_secs(10);
const QUEUED_MESSAGES: usize = 64;

pub struct Browser {
    process: Child,
    pipe: PipeWriter,
    messages: mpsc::Receiver<Value>,
    last_id: u64,
}

impl Browser {
    /// Starts the browser and loads the profile's extension.
    pub async fn start(program: &Path, profile: &Profile, headless: bool, flags: &[&str]) -> Result<Self> {
        let mut data_dir = OsString::from("--user-data-dir=");
        data_dir.push(profile.folder());
        let mut command = Command::new(program);
        command
            .arg(data_dir)
            .args(["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"])
            .args(["--no-first-run", "--no-default-browser-check"])
            .args(if headless { &["--headless", "--window-size=1280,900"][..] } else { &[] })
            // Chromium does not start as root with its sandbox.
            .args(process::is_root().then_some("--no-sandbox"))
            // There an elevated Chrome, and Edge, would start themselves again, and without the pipe.
            .args(if cfg!(windows) { &["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"][..] } else { &[] })
            .args(flags)
            .arg("about:blank");
        let mut browser = Self::spawn(command, &profile.log()).map_err(|cause| {
            Error::new(Code::SetupFailed, format!("Could not start {}: {cause}.", program.display()))
                .hint("Name a browser with --browser, or its program in TABWIRE_BROWSER.")
        })?;
        match browser.call("Extensions.loadUnpacked", json!({ "path": profile.extension() })).await {
            Ok(_) => Ok(browser),
            Err(error) => {
                browser.close().await;
                let log = fs::read_to_string(profile.log()).unwrap_or_default();
                Err(match log.lines().rfind(|line| !line.trim().is_empty()) {
                    Some(line) => error.hint(format!("Its last words were: {line}")),
                    None => error,
                })
            }
        }
    }

    fn spawn(mut command: Command, log: &Path) -> io::Result<Self> {
        let ((browser_reads, pipe), (we_read, browser_writes)) = (io::pipe()?, io::pipe()?);
        let log = File::create(log)?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).kill_on_drop(true);
        let process = process::spawn_with_pipe(command, browser_reads, browser_writes)?;
        let (sender, messages) = mpsc::channel(QUEUED_MESSAGES);
        std::thread::spawn(move || {
            let texts = BufReader::new(we_read).split(0).map_while(io::Result::ok);
            texts
                .filter_map(|text| serde_json::from_slice(&text).ok())
                .try_for_each(|message| sender.blocking_send(message))
        });
        Ok(Self { process, pipe, messages, last_id: 0 })
    }

    /// Sends a CDP command without waiting for its result.
    pub fn send(&mut self, method: &str, params: Value) -> Result<()> {
        self.last_id += 1;
        let message = json!({ "id": self.last_id, "method": method, "params": params });
        self.pipe.write_all(format!("{message}\0").as_bytes()).map_err(|_| exited())
    }

    /// Sends a CDP command and returns its result. Events that arrive meanwhile are dropped.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(method, params)?;
        let answer = timeout(ANSWER_WAIT, async {
            loop {
                let message = self.next_message().await?;
                if message["id"] == self.last_id {
                    return Ok::<_, Error>(message);
                }
            }
        });
        let silent = |_| Error::new(Code::Timeout, format!("The browser did not answer {method}."));
        let mut answer = answer.await.map_err(silent)??;
        match answer["error"]["message"].as_str() {
            Some(cause) => Err(Error::new(Code::SetupFailed, format!("The browser refused {method}: {cause}."))),
            None => Ok(answer["result"].take()),
        }
    }

    /// Fails once the browser has exited.
    pub async fn next_message(&mut self) -> Result<Value> {
        tokio::select! {
            biased;
            message = self.messages.recv() => message.ok_or_else(exited),
            _ = self.process.wait() => Err(exited()),
        }
    }

    /// Lets the browser save its profile, and kills it only if it will not exit.
    pub async fn close(mut self) {
        let _ = self.send("Browser.close", json!({}));
        if timeout(EXIT_WAIT, self.process.wait()).await.is_err() {
            let _ = self.process.kill().await;
        }
    }
}

fn exited() -> Error {
    Error::new(Code::SetupFailed, "The browser exited.")
}
