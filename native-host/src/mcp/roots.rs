//! The folders that a server's files may be in: the client's roots or else the working folder, and `--allow-dir`.

use std::path::PathBuf;
use std::time::Duration;

use rmcp::{Peer, RoleServer};
use tokio::sync::Mutex;

use crate::error::Result;
use crate::files::confinement::{confine, narrow_folder};

const ANSWER_WAIT: Duration = Duration::from_secs(5);

pub struct Folders {
    allowed: Vec<PathBuf>,
    /// Held while the client is asked, so that calls which come together all wait for its answer.
    are_current: Mutex<bool>,
}

impl Folders {
    pub fn new(allowed: &[PathBuf]) -> Result<Self> {
        let allowed = allowed.iter().map(|folder| narrow_folder(folder)).collect::<Result<_>>()?;
        Ok(Self { allowed, are_current: Mutex::new(false) })
    }

    pub async fn outdate(&self) {
        *self.are_current.lock().await = false;
    }

    /// Puts the folders in force. It comes before every call.
    pub async fn enforce(&self, client: &Peer<RoleServer>) {
        let mut are_current = self.are_current.lock().await;
        if !*are_current {
            let mut folders = roots_of(client).await.unwrap_or_default();
            if folders.is_empty() {
                folders.extend(std::env::current_dir());
            }
            confine(folders.into_iter().chain(self.allowed.iter().cloned()));
            *are_current = true;
        }
    }
}

#[expect(deprecated, reason = "today's clients name their project in this way")]
async fn roots_of(client: &Peer<RoleServer>) -> Option<Vec<PathBuf>> {
    client.peer_info()?.capabilities.roots.as_ref()?;
    let answer = tokio::time::timeout(ANSWER_WAIT, client.list_roots()).await.ok()?.ok()?;
    Some(answer.roots.iter().filter_map(|root| local_path(&root.uri)).collect())
}

fn local_path(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://")?.trim_start_matches("localhost");
    let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
    // A drive's letter follows the slash.
    let path = PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path });
    path.is_absolute().then_some(path)
}
