//! A host's socket, and the file by which clients find it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use tabwire_installer::Home;
use tempfile::NamedTempFile;
use tokio::task::JoinHandle;

use super::clients::Clients;
use crate::client::announcements;
use crate::protocol::{Announcement, Hello};
use crate::transport::{self, Listener};

const FIRST_RETRY: Duration = Duration::from_millis(10);
const LAST_RETRY: Duration = Duration::from_secs(2);

pub struct Presence {
    posting: Posting,
    retrying: Option<JoinHandle<()>>,
}

#[derive(Clone)]
struct Posting {
    folder: PathBuf,
    file: PathBuf,
    announcement: Announcement,
}

impl Presence {
    pub fn start(home: &Home, hello: Hello, clients: Clients) -> io::Result<Self> {
        // Hosts take turns to choose a socket. Windows opens no folder, and its pipes' names cannot clash.
        let _turn = File::open(home.private_folder("run")?).and_then(|folder| folder.lock().map(|()| folder));
        let browser_pid = transport::browser_pid();
        let mut taken = Vec::new();
        for (file, other) in announcements(home) {
            // An announcement outlives its host, to tell clients that the host is about to return.
            if !transport::is_running(other.browser_pid) {
                let _ = fs::remove_file(file);
                let _ = fs::remove_file(other.socket);
            } else if other.browser_pid != browser_pid {
                taken.push(other.socket);
            }
        }
        let id: String = hello.profile_id.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
        let name = format!("{id}-{browser_pid}");
        // A name that lasts is one that a sandbox can allow. But a copy of a profile has the same id.
        let lasting = transport::socket_path(home, &id)?;
        let socket = if taken.contains(&lasting) { transport::socket_path(home, &name)? } else { lasting };
        tokio::spawn(clients.accept_from(Listener::bind(&socket)?));

        let host_version = env!("CARGO_PKG_VERSION").to_owned();
        let announcement = Announcement { hello, host_version, host_pid: std::process::id(), browser_pid, socket };
        let posting = Posting { file: home.run().join(format!("{name}.json")), folder: home.run(), announcement };
        tabwire_installer::persist(posting.draft()?, &posting.file)?;
        Ok(Self { posting, retrying: None })
    }

    /// Windows replaces no file that a client is reading, and a disk may be full. Neither may end or stall the host,
    /// and the old announcement still leads to it.
    pub fn announce(&mut self, hello: Hello) {
        self.retrying.take().inspect(JoinHandle::abort);
        self.posting.announcement.hello = hello;
        if self.posting.write().is_err() {
            self.retrying = Some(tokio::spawn(self.posting.clone().retry()));
        }
    }
}

impl Posting {
    fn draft(&self) -> io::Result<NamedTempFile> {
        let mut draft = NamedTempFile::new_in(&self.folder)?;
        draft.write_all(&serde_json::to_vec(&self.announcement)?)?;
        Ok(draft)
    }

    fn write(&self) -> io::Result<()> {
        Ok(self.draft()?.into_temp_path().persist(&self.file)?)
    }

    async fn retry(self) {
        let mut pause = FIRST_RETRY;
        while self.write().is_err() {
            tokio::time::sleep(pause).await;
            pause = LAST_RETRY.min(pause * 2);
        }
    }
}
