//! The native-messaging host: it carries messages between clients and the extension, and grants nothing.

mod announce;
pub mod audit;
mod clients;
mod secrets;

use std::process::ExitCode;

use serde::Deserialize;
use serde_json::value::RawValue;
use tabwire_installer::Home;
use tokio::io::BufReader;
use tokio::sync::mpsc;

use crate::framing::{chunks, read_frame, write_frame};
use crate::protocol::Hello;
use announce::Presence;
use clients::Clients;

/// Messages that wait for Chrome to read them, before clients are made to wait in turn.
const QUEUED_FOR_CHROME: usize = 16;

#[derive(Deserialize)]
struct FromExtension<'a> {
    hello: Option<Hello>,
    audit: Option<audit::Entry>,
    secret: Option<secrets::Request>,
    client: Option<u64>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

pub async fn run() -> ExitCode {
    match serve().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            let report = serde_json::json!({ "fault": cause.to_string() }).to_string();
            let _ = write_frame(&mut tokio::io::stdout(), report.as_bytes()).await;
            ExitCode::FAILURE
        }
    }
}

/// Serves until Chrome closes the port.
async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let home = Home::of_installed_binary()?;
    let (to_chrome, queue) = mpsc::channel(QUEUED_FOR_CHROME);
    tokio::spawn(write_to_chrome(queue));
    let clients = Clients::new(to_chrome.clone());
    let mut presence: Option<Presence> = None;
    let audit = audit::Writer::start(audit::Log::in_home(home.clone()));
    let mut profile = String::new();
    let mut stdin = BufReader::with_capacity(1 << 16, tokio::io::stdin());
    while let Some(frame) = read_frame(&mut stdin).await? {
        let Ok(received) = serde_json::from_slice::<FromExtension>(&frame) else {
            continue;
        };
        if let (Some(client), Some(message)) = (received.client, received.message) {
            clients.deliver(client, message.get());
        }
        if let Some(entry) = received.audit {
            audit.record(entry, &profile);
        }
        if let Some(request) = received.secret {
            let to_chrome = to_chrome.clone();
            tokio::spawn(async move { to_chrome.send(secrets::answer(request).await).await });
        }
        if let Some(hello) = received.hello {
            profile.clone_from(&hello.profile_name);
            if let Some(presence) = &mut presence {
                presence.announce(hello);
            } else {
                presence = Some(Presence::start(&home, hello, clients.clone())?);
                let ready = serde_json::json!({ "ready": { "hostVersion": env!("CARGO_PKG_VERSION") } });
                to_chrome.send(ready.to_string()).await?;
            }
        }
    }
    Ok(())
}

async fn write_to_chrome(mut queue: mpsc::Receiver<String>) {
    let mut stdout = tokio::io::stdout();
    while let Some(message) = queue.recv().await {
        for chunk in chunks(&message) {
            if write_frame(&mut stdout, chunk.as_bytes()).await.is_err() {
                return;
            }
        }
    }
}
