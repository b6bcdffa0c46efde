//! The way to a browser on another machine: a command in `TABWIRE_VIA` that ends in `tabwire pipe`.

use std::process::Stdio;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::time::timeout;

use crate::error::{Code, Error, Result};
use crate::framing::{read_frame, write_frame};
use crate::options::Options;
use crate::protocol::{self, Hello};
use crate::text::one_line;
use crate::transport::{Reader, Writer};

/// Starts the pipe's first line, which ends in its protocol's version. A login script may print before it.
pub const GREETING: &str = "tabwire-pipe ";
const MAX_BANNER: u64 = 64 << 10;
const KEPT_STDERR: usize = 400;
const DEFAULT_WAIT_MS: u64 = 30_000;
const EXIT_WAIT: Duration = Duration::from_secs(1);

/// The client's first frame.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Opening {
    Connect { session: String, profile: Option<String> },
    ListProfiles,
}

/// The pipe's first frame. After `Connected`, it relays.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Connected,
    Profiles(Vec<Hello>),
    Error(Error),
}

pub fn command() -> Option<String> {
    std::env::var("TABWIRE_VIA").ok().filter(|command| !command.trim().is_empty())
}

pub async fn open(command: &str, options: &Options) -> Result<(Reader, Writer)> {
    let opening = Opening::Connect { session: options.session_name(), profile: options.profile_name() };
    let (_, reader, writer) = start(command, &opening, options).await?;
    Ok((reader, writer))
}

pub async fn profiles(command: &str, options: &Options) -> Result<Vec<Hello>> {
    match start(command, &Opening::ListProfiles, options).await? {
        (Answer::Profiles(profiles), ..) => Ok(profiles),
        _ => Err(Error::internal("the pipe did not list its profiles")),
    }
}

async fn start(command: &str, opening: &Opening, options: &Options) -> Result<(Answer, Reader, Writer)> {
    let failed = |what: String| {
        Error::new(Code::NotConnected, format!("The command in TABWIRE_VIA {what}."))
            .hint("It must run `tabwire pipe` on the browser's machine, with stdin open and no terminal.")
    };
    let words = shlex::split(&if cfg!(windows) { command.replace('\\', r"\\") } else { command.to_owned() });
    let Some((program, arguments)) = words.as_deref().and_then(<[String]>::split_first) else {
        return Err(Error::usage("TABWIRE_VIA is not a command.").hint("Check its quotes."));
    };
    let mut child = tokio::process::Command::new(program)
        .args(arguments)
        // Whatever it starts must not come this way again.
        .env_remove("TABWIRE_VIA")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .map_err(|cause| failed(format!("could not start {program:?}: {cause}")))?;
    let mut writer = child.stdin.take().expect("stdin is piped");
    let mut reader = BufReader::new(child.stdout.take().expect("stdout is piped"));
    let complaint = tokio::spawn(last_words(child.stderr.take().expect("stderr is piped")));

    let wait_ms = options.timeout.unwrap_or(DEFAULT_WAIT_MS);
    let what = match timeout(Duration::from_millis(wait_ms), greet(&mut reader, &mut writer, opening)).await {
        Ok(Some(Answer::Error(error))) => return Err(error),
        Ok(Some(answer)) => {
            // It ends by itself once its stdin closes.
            tokio::spawn(async move { child.wait().await });
            return Ok((answer, Box::new(reader), Box::new(writer)));
        }
        Ok(None) => match timeout(EXIT_WAIT, child.wait()).await {
            Ok(Ok(status)) => format!("ended ({status}) before `tabwire pipe` answered"),
            _ => "printed something other than the answer of `tabwire pipe`".to_owned(),
        },
        Err(_) => format!("did not answer within {wait_ms} ms"),
    };
    drop(child);
    let said = timeout(EXIT_WAIT, complaint).await.ok().and_then(Result::ok).filter(|said| !said.is_empty());
    Err(failed(said.map_or_else(|| what.clone(), |said| format!("{what}: {}", said.trim_end_matches('.')))))
}

/// `None` where the other end is not a pipe of ours.
async fn greet(reader: &mut BufReader<ChildStdout>, writer: &mut ChildStdin, opening: &Opening) -> Option<Answer> {
    let mut banner = (&mut *reader).take(MAX_BANNER);
    let version: u32 = loop {
        let mut line = Vec::new();
        banner.read_until(b'\n', &mut line).await.ok().filter(|&length| length > 0)?;
        if let Some(version) = line.strip_prefix(GREETING.as_bytes()) {
            break std::str::from_utf8(version).ok()?.strip_suffix('\n')?.parse().ok()?;
        }
    };
    if version != protocol::VERSION {
        let side = if version < protocol::VERSION { "the browser's machine" } else { "this machine" };
        let error = Error::new(Code::VersionMismatch, "The tabwire behind TABWIRE_VIA speaks another protocol.");
        return Some(Answer::Error(error.hint(format!("Update tabwire on {side}."))));
    }
    write_frame(writer, &serde_json::to_vec(opening).ok()?).await.ok()?;
    serde_json::from_slice(&read_frame(reader).await.ok()??).ok()
}

async fn last_words(mut stderr: ChildStderr) -> String {
    let (mut kept, mut piece) = (Vec::new(), [0; 4096]);
    while let Ok(length @ 1..) = stderr.read(&mut piece).await {
        kept.extend_from_slice(&piece[..length]);
        kept.drain(..kept.len().saturating_sub(KEPT_STDERR));
    }
    one_line(&String::from_utf8_lossy(&kept))
}
