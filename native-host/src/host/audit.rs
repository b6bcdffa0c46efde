//! The audit log: JSON Lines that only their owner can read. The hosts of all profiles append to the same files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabwire_installer::Home;

const VERSION: u32 = 1;
const FOLDER: &str = "audit";
const MAX_FILE_BYTES: u64 = 8 << 20;
const OLD_FILES: usize = 4;
/// Entries that wait for a slow disk, before the host waits too.
const QUEUED: usize = 10_000;

/// There is no field for typed text, a path, a query or page content, so none can reach the log.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    #[serde(default)]
    pub version: u32,
    /// In UTC, as RFC 3339.
    pub time: String,
    #[serde(default)]
    pub profile: String,
    /// "agent" or "user".
    pub actor: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The agent's command, or the user's choice.
    pub action: String,
    /// What the command asked of the extension. Some commands ask several times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op: Option<String>,
    /// A ref or a CDP method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    /// Where the command worked, or was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The site that the user decided on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<String>,
    /// "ok", or an error's code.
    pub outcome: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub input_sent: bool,
}

pub struct Log {
    home: Home,
    max_file_bytes: u64,
}

impl Log {
    pub fn in_home(home: Home) -> Self {
        Self { home, max_file_bytes: MAX_FILE_BYTES }
    }

    /// The current file has age 0.
    pub fn file(&self, age: usize) -> PathBuf {
        let name = if age == 0 { "audit.jsonl".to_owned() } else { format!("audit.{age}.jsonl") };
        self.home.root().join(FOLDER).join(name)
    }

    fn append(&self, entry: &Entry) -> io::Result<()> {
        let lock = open_private(&self.home.private_folder(FOLDER)?.join("lock"))?;
        lock.lock()?;
        if self.file(0).metadata().is_ok_and(|file| file.len() >= self.max_file_bytes) {
            for age in (0..OLD_FILES).rev().filter(|age| self.file(*age).exists()) {
                fs::rename(self.file(age), self.file(age + 1))?;
            }
        }
        let mut file = open_private(&self.file(0))?;
        // A line that a full disk cut short must not spoil the next.
        let mut last = [b'\n'];
        if file.seek(SeekFrom::End(-1)).is_ok() {
            file.read_exact(&mut last)?;
        }
        let start = if last == [b'\n'] { "" } else { "\n" };
        file.write_all(format!("{start}{}\n", serde_json::to_string(entry)?).as_bytes())
    }

    /// The last `limit` entries that are wanted, oldest first.
    pub fn latest(&self, limit: usize, is_wanted: impl Fn(&Entry) -> bool) -> io::Result<Vec<Entry>> {
        let mut found = Vec::new();
        for age in 0..=OLD_FILES {
            if found.len() >= limit {
                break;
            }
            let bytes = match fs::read(self.file(age)) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                other => other?,
            };
            let entries = bytes.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
            let missing = limit - found.len();
            found.extend(entries.filter(&is_wanted).take(missing));
        }
        found.reverse();
        Ok(found)
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).read(true).append(true).open(path)
}

/// Writes on a thread of its own, so that the disk delays no command. Dropping it waits for the rest.
pub struct Writer(Option<(SyncSender<Entry>, JoinHandle<()>)>);

impl Writer {
    pub fn start(log: Log) -> Self {
        let (queue, queued) = sync_channel::<Entry>(QUEUED);
        let thread = std::thread::spawn(move || {
            for entry in queued {
                if let Err(cause) = log.append(&entry) {
                    let _ = writeln!(io::stderr(), "tabwire could not write {}: {cause}", log.file(0).display());
                }
            }
        });
        Self(Some((queue, thread)))
    }

    pub fn record(&self, entry: Entry, profile: &str) {
        if let Some((queue, _)) = &self.0 {
            let _ = queue.send(Entry { version: VERSION, profile: profile.to_owned(), ..entry });
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.0.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(number: usize) -> Entry {
        Entry { action: number.to_string(), ..Entry::default() }
    }

    fn numbers(log: &Log) -> Vec<usize> {
        log.latest(usize::MAX, |_| true).unwrap().iter().map(|entry| entry.action.parse().unwrap()).collect()
    }

    #[test]
    fn rotation_keeps_the_latest_entries_in_order_and_drops_the_oldest() {
        let folder = tempfile::tempdir().unwrap();
        let log = Log { home: Home::at(folder.path()), max_file_bytes: 500 };
        (0..100).for_each(|number| log.append(&numbered(number)).unwrap());
        let kept = numbers(&log);
        assert!(kept[0] > 0 && log.file(OLD_FILES).exists() && !log.file(OLD_FILES + 1).exists());
        assert_eq!(kept, (kept[0]..100).collect::<Vec<_>>());
    }

    #[test]
    fn two_hosts_lose_nothing_while_they_rotate() {
        let folder = tempfile::tempdir().unwrap();
        let log = || Log { home: Home::at(folder.path()), max_file_bytes: 8000 };
        let writers = [Writer::start(log()), Writer::start(log())];
        (0..300).for_each(|number| writers[number % 2].record(numbered(number), "work"));
        drop(writers);
        let mut kept = numbers(&log());
        kept.sort_unstable();
        assert!(log().file(1).exists());
        assert_eq!(kept, (0..300).collect::<Vec<_>>());
    }

    #[test]
    fn a_torn_line_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let log = Log::in_home(Home::at(folder.path()));
        log.append(&numbered(1)).unwrap();
        open_private(&log.file(0)).unwrap().write_all(b"{\"time\":\"20").unwrap();
        log.append(&numbered(2)).unwrap();
        assert_eq!(numbers(&log), [1, 2]);
    }
}
