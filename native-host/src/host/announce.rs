//! A host's socket, and the file by which clients find it.

use std::io::{self, Write};
use std::path::PathBuf;

use tabwire_installer::Home;

use super::clients::Clients;
use crate::client::announcements;
use crate::protocol::{Announcement, Hello};
use crate::transport::{self, Listener};

pub struct Presence {
    folder: PathBuf,
    file: PathBuf,
    socket: PathBuf,
    browser_pid: u32,
}

impl Presence {
    pub fn start(home: &Home, hello: &Hello, clients: Clients) -> io::Result<Self> {
        // An announcement outlives its host, to tell clients that the host is about to return.
        for (file, old) in announcements(home) {
            if !transport::is_running(old.browser_pid) {
                let _ = std::fs::remove_file(file);
                let _ = std::fs::remove_file(old.socket);
            }
        }
        // A copy of a profile has the same id, but not the same browser.
        let browser_pid = transport::browser_pid();
        let id: String = hello.profile_id.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
        let name = format!("{id}-{browser_pid}");
        let folder = home.private_folder("run")?;
        let socket = transport::socket_path(home, &name)?;
        tokio::spawn(clients.accept_from(Listener::bind(&socket)?));
        Ok(Self { file: folder.join(format!("{name}.json")), folder, socket, browser_pid })
    }

    pub fn announce(&self, hello: Hello) -> io::Result<()> {
        let announcement = Announcement {
            hello,
            host_version: env!("CARGO_PKG_VERSION").to_owned(),
            host_pid: std::process::id(),
            browser_pid: self.browser_pid,
            socket: self.socket.clone(),
        };
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(&serde_json::to_vec(&announcement)?)?;
        draft.persist(&self.file)?;
        Ok(())
    }
}
