//! Removes what the record lists, and nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use crate::record::Record;
use crate::{Action, Change, Error, Home, files, plan, registry, shortcut};

#[derive(Debug, Clone, Default)]
pub struct Removal {
    /// What was removed, or in a dry run would be.
    pub changes: Vec<Change>,
    /// What stays: the user's own data, and manifests that another installation took over.
    pub kept: Vec<PathBuf>,
    /// Programs that Windows does not delete while they run. The next `uninstall` does.
    pub running: Vec<PathBuf>,
}

impl Removal {
    fn note(&mut self, place: String) {
        let change = Change { action: Action::Remove, place };
        if !self.changes.contains(&change) {
            self.changes.push(change);
        }
    }
}

pub fn uninstall(home: &Home, dry_run: bool) -> Result<Removal, Error> {
    let mut removal = Removal::default();
    let installed = Record::path(home).exists();
    let lock = (installed && !dry_run).then(|| files::lock(home)).transpose()?;
    let Some(record) = Record::load(home)? else {
        return Ok(removal);
    };
    let remove = |path: &Path, top: &Path| {
        if dry_run { Ok(()) } else { files::remove(path, top) }
    };

    for registration in &record.registrations {
        let manifest = &registration.manifest;
        let points_here = |key: &&String| registry::read(key).is_some_and(|value| Path::new(&value) == manifest);
        for key in registration.registry_keys.iter().filter(points_here) {
            let place = registry::display(key);
            if !dry_run {
                registry::remove(key).map_err(Error::io("remove", place.as_ref()))?;
            }
            removal.note(place);
        }
        let Ok(held) = fs::read(manifest) else {
            continue;
        };
        if plan::program_in(&held).is_some_and(|program| program != home.binary()) {
            removal.kept.push(manifest.clone());
        } else {
            remove(manifest, manifest)?;
            removal.note(manifest.display().to_string());
        }
    }

    let (extension, binary) = (home.extension(), home.binary());
    if extension.exists() {
        removal.note(extension.display().to_string());
    }
    for name in &record.extension_files {
        remove(&extension.join(name), &extension)?;
    }
    let shortcut = record.shortcut.filter(|link| shortcut::leads_to_extension(link, home));
    for file in shortcut.into_iter().chain(Some(home.steps_page()).filter(|page| page.exists())) {
        remove(&file, &file)?;
        removal.note(file.display().to_string());
    }
    for program in files::old_copies(&binary).into_iter().chain(binary.exists().then_some(binary)) {
        match remove(&program, home.root()) {
            Ok(()) => removal.note(program.display().to_string()),
            Err(_) if cfg!(windows) => removal.running.push(program),
            Err(error) => return Err(error),
        }
    }
    if dry_run {
        return Ok(removal);
    }

    // In reverse order a folder comes before its parent; one that holds anything stays.
    for folder in record.created_folders.iter().rev().chain([&home.run()]) {
        fs::remove_dir(folder).ok();
    }
    if !removal.running.is_empty() {
        Record::default().save(home)?;
        return Ok(removal);
    }
    remove(&Record::path(home), home.root())?;
    drop(lock);
    remove(&files::lock_path(home), home.root())?;
    let leftovers = fs::read_dir(home.root()).into_iter().flatten().flatten();
    removal.kept.extend(leftovers.map(|entry| entry.path()).filter(|path| *path != home.run()));
    removal.kept.sort();
    removal.kept.dedup();
    Ok(removal)
}
