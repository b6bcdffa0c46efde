//! Writes the binary, the extension and the registrations, skipping whatever is already right.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files::{self, Kind};
use crate::plan::{self, Registration};
use crate::record::Record;
use crate::{BUILD_FILE, Error, Home, System, registry};

#[derive(Debug, Clone, Default)]
pub struct InstallOptions {
    /// Data folders of browsers that are started with `--user-data-dir`.
    pub user_data_dirs: Vec<PathBuf>,
    /// Browser ids. With neither these nor data folders, every browser found is used.
    pub browsers: Vec<String>,
    pub dry_run: bool,
}

/// What gets installed.
#[derive(Clone, Copy)]
pub struct Payload<'a> {
    pub binary: &'a Path,
    /// Relative paths with their contents.
    pub extension: &'a [(String, Vec<u8>)],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Remove,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub action: Action,
    /// A file, a folder or a registry key.
    pub place: String,
}

#[derive(Debug, Clone, Default)]
pub struct Report {
    /// What was changed, or in a dry run would be.
    pub changes: Vec<Change>,
    /// The browsers and data folders that can now start the host.
    pub registered: Vec<String>,
    /// The data folders of those.
    pub data_dirs: Vec<PathBuf>,
    /// Browsers that were passed over because they cannot.
    pub confined: Vec<String>,
    /// A browser that has the extension loaded must reload it.
    pub extension_updated: bool,
    /// It does so by itself, as it finds another build named in its folder.
    pub reloads_itself: bool,
}

pub fn install(
    home: &Home,
    options: &InstallOptions,
    binary: &Path,
    extension: &[(String, Vec<u8>)],
) -> Result<Report, Error> {
    install_on(&System::current()?, home, options, Payload { binary, extension })
}

pub fn install_on(system: &System, home: &Home, options: &InstallOptions, payload: Payload) -> Result<Report, Error> {
    let mut options = options.clone();
    for folder in &mut options.user_data_dirs {
        *folder = std::path::absolute(&folder).map_err(Error::io("find", folder))?;
        plan::unicode(folder)?;
    }
    let found = system.browsers();
    let automatic = options.browsers.is_empty() && options.user_data_dirs.is_empty();
    let planned = plan::registrations(system, &found, home, &options);
    // A plain `install` is also the upgrade, so it renews what earlier ones registered.
    let earlier = Record::load(home)?.filter(|_| automatic).unwrap_or_default().registrations;
    let mut registrations = match planned {
        Err(Error::NoBrowser | Error::Confined(_)) if !earlier.is_empty() => Vec::new(),
        planned => planned?,
    };
    add_missing(&mut registrations, &earlier);

    let mut report = apply(home, &registrations, payload, options.dry_run)?;
    let confined = found.iter().filter(|found| automatic && found.is_confined());
    report.confined = confined.map(|found| found.name()).collect();
    Ok(report)
}

/// Writes again whatever was installed, and no more; with nothing installed, installs.
pub fn repair(system: &System, home: &Home, payload: Payload) -> Result<Report, Error> {
    match Record::load(home)?.filter(|record| !record.registrations.is_empty()) {
        Some(record) => apply(home, &record.registrations, payload, false),
        None => install_on(system, home, &InstallOptions::default(), payload),
    }
}

fn add_missing(list: &mut Vec<Registration>, more: &[Registration]) {
    for registration in more {
        if !list.contains(registration) {
            list.push(registration.clone());
        }
    }
}

fn apply(home: &Home, registrations: &[Registration], payload: Payload, dry_run: bool) -> Result<Report, Error> {
    let manifest = plan::host_manifest(home)?;
    let binary = fs::read(payload.binary).map_err(Error::io("read", payload.binary))?;
    let _lock = (!dry_run).then(|| files::lock(home)).transpose()?;

    let mut record = Record::load(home)?.unwrap_or_default();
    let current: BTreeSet<String> = payload.extension.iter().map(|(name, _)| name.clone()).collect();
    let obsolete: Vec<String> = record.extension_files.difference(&current).cloned().collect();
    record.extension_files.extend(current.iter().cloned());
    for registration in registrations {
        let missing = registration.manifest.ancestors().skip(1).take_while(|folder| !folder.exists());
        record.created_folders.extend(missing.map(Path::to_owned));
    }
    add_missing(&mut record.registrations, registrations);
    // Recorded before it is written, so that an interrupted install can still be removed.
    if !dry_run {
        record.save(home)?;
    }

    let build = payload.extension.iter().find(|(name, _)| name == BUILD_FILE);
    let earlier_build = fs::read(home.extension().join(BUILD_FILE)).ok();
    let reloads_itself = earlier_build.zip(build).is_some_and(|(earlier, (_, build))| earlier != *build);
    let mut writer = Writer { dry_run, changes: Vec::new() };
    writer.file(&home.binary(), &binary, Kind::Program)?;
    let extension_change = writer.extension(&home.extension(), payload.extension, &obsolete)?;
    for registration in registrations {
        writer.file(&registration.manifest, &manifest, Kind::Data)?;
        for key in &registration.registry_keys {
            writer.key(key, plan::unicode(&registration.manifest)?)?;
        }
    }

    if !dry_run {
        record.extension_files = current;
        record.version = Record::default().version;
        record.save(home)?;
    }
    Ok(Report {
        changes: writer.changes,
        registered: registrations.iter().map(Registration::name).collect(),
        data_dirs: registrations.iter().map(|registration| registration.data_dir.clone()).collect(),
        confined: Vec::new(),
        extension_updated: extension_change == Some(Action::Update),
        reloads_itself,
    })
}

/// Puts a copy of the extension in a folder that the record does not cover.
pub fn write_extension(folder: &Path, extension: &[(String, Vec<u8>)]) -> Result<(), Error> {
    let mut writer = Writer { dry_run: false, changes: Vec::new() };
    writer.extension(folder, extension, &[]).map(drop)
}

struct Writer {
    dry_run: bool,
    changes: Vec<Change>,
}

impl Writer {
    fn note(&mut self, existed: bool, place: String) -> Action {
        let action = if existed { Action::Update } else { Action::Create };
        // Browsers share manifests and keys, and a dry run meets each as missing again.
        if !self.changes.iter().any(|change| change.place == place) {
            self.changes.push(Change { action, place });
        }
        action
    }

    fn file(&mut self, path: &Path, bytes: &[u8], kind: Kind) -> Result<(), Error> {
        if files::holds(path, bytes) && (kind == Kind::Data || files::is_runnable(path)) {
            return Ok(());
        }
        self.note(path.exists(), path.display().to_string());
        if self.dry_run { Ok(()) } else { files::replace(path, bytes, kind) }
    }

    fn key(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let held = registry::read(key);
        if held.as_deref() == Some(value) {
            return Ok(());
        }
        let place = registry::display(key);
        self.note(held.is_some(), place.clone());
        if self.dry_run { Ok(()) } else { registry::write(key, value).map_err(Error::io("write", place.as_ref())) }
    }

    fn extension(
        &mut self,
        folder: &Path,
        extension: &[(String, Vec<u8>)],
        obsolete: &[String],
    ) -> Result<Option<Action>, Error> {
        let mut changed: Vec<_> =
            extension.iter().filter(|(name, bytes)| !files::holds(&folder.join(name), bytes)).collect();
        if changed.is_empty() && obsolete.is_empty() {
            return Ok(None);
        }
        let action = self.note(folder.exists(), folder.display().to_string());
        if !self.dry_run {
            // These go last, so that neither a browser nor the extension acts while files are still to come.
            changed.sort_by_key(|(name, _)| (name == BUILD_FILE, name == "manifest.json"));
            for (name, bytes) in changed {
                files::replace(&folder.join(name), bytes, Kind::Data)?;
            }
            for name in obsolete {
                files::remove(&folder.join(name), folder)?;
            }
        }
        Ok(Some(action))
    }
}
