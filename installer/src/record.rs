//! `install.json`: everything that `install` has written outside of it.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::plan::Registration;
use crate::{Error, Home, files};

const FORMAT: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub format: u64,
    pub version: String,
    pub registrations: Vec<Registration>,
    /// Relative to the extension's folder.
    pub extension_files: BTreeSet<String>,
    /// Folders that did not exist until a host manifest needed them.
    pub created_folders: BTreeSet<PathBuf>,
    /// A link to the extension's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<PathBuf>,
}

/// The data folders of all browsers that the host is registered with.
pub fn data_dirs(home: &Home) -> Result<Vec<PathBuf>, Error> {
    Ok(Record::load(home)?.unwrap_or_default().registrations.into_iter().map(|entry| entry.data_dir).collect())
}

impl Default for Record {
    fn default() -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            registrations: Vec::new(),
            extension_files: BTreeSet::new(),
            created_folders: BTreeSet::new(),
            shortcut: None,
        }
    }
}

impl Record {
    pub fn path(home: &Home) -> PathBuf {
        home.root().join("install.json")
    }

    pub fn load(home: &Home) -> Result<Option<Self>, Error> {
        let path = Self::path(home);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::io("read", &path))?,
        };
        let damaged = |cause: &dyn ToString| Error::DamagedRecord { path: path.clone(), cause: cause.to_string() };
        let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return Err(Error::NewerRecord(path));
        }
        let mut record: Self = serde_json::from_value(value).map_err(|error| damaged(&error))?;
        let stays_inside =
            |name: &String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if !record.extension_files.iter().all(stays_inside) {
            return Err(damaged(&"it lists a file outside the extension"));
        }
        // A throwaway profile took its manifest with it, and must not be made again.
        record
            .registrations
            .retain(|entry| entry.browser.is_some() || entry.data_dir.is_dir() || !entry.registry_keys.is_empty());
        record.created_folders.retain(|folder| folder.is_dir());
        Ok(Some(record))
    }

    pub fn save(&self, home: &Home) -> Result<(), Error> {
        let path = Self::path(home);
        let json = serde_json::to_vec_pretty(self).map_err(|error| Error::io("write", &path)(error.into()))?;
        if files::holds(&path, &json) { Ok(()) } else { files::replace(&path, &json, files::Kind::Data) }
    }
}
