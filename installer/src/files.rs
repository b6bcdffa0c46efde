//! Changes to the disk that a reader never sees half done.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Home};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Data,
    Program,
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    let same_size = fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64);
    same_size && fs::read(path).is_ok_and(|held| held == bytes)
}

#[cfg(unix)]
pub fn is_runnable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
pub fn is_runnable(path: &Path) -> bool {
    path.is_file()
}

/// Writes beside the file and renames over it, so a running program keeps its old copy.
pub fn replace(path: &Path, bytes: &[u8], kind: Kind) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(bytes)?;
        #[cfg(unix)]
        draft.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(match kind {
            Kind::Data => 0o644,
            Kind::Program => 0o755,
        }))?;
        if cfg!(windows) && kind == Kind::Program {
            step_aside(path)?;
        }
        Ok(draft.into_temp_path().persist(path)?)
    };
    write().map_err(Error::io("write", path))
}

/// Windows lets a running program be renamed, but not replaced or deleted.
fn step_aside(program: &Path) -> io::Result<()> {
    sweep_old_copies(program);
    if program.exists() {
        let mut names = (0..).map(|number| program.with_extension(format!("{number}.old")));
        fs::rename(program, names.find(|name| !name.exists()).unwrap_or_default())?;
    }
    Ok(())
}

/// Removes the copies that stepped aside, except those that still run.
pub fn sweep_old_copies(program: &Path) {
    let siblings = program.parent().and_then(|folder| fs::read_dir(folder).ok());
    for sibling in siblings.into_iter().flatten().flatten() {
        let name = sibling.file_name().to_string_lossy().into_owned();
        if name.starts_with("tabwire.") && name.ends_with(".old") {
            fs::remove_file(sibling.path()).ok();
        }
    }
}

/// Removes a file, and then the folders that this leaves empty, up to and including `top`.
pub fn remove(path: &Path, top: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(Error::io("remove", path)(error));
        }
        _ => {}
    }
    for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)) {
        fs::remove_dir(folder).ok();
    }
    Ok(())
}

pub fn lock_path(home: &Home) -> PathBuf {
    home.root().join("install.lock")
}

/// Keeps two installers from losing each other's entries in the record.
pub fn lock(home: &Home) -> Result<File, Error> {
    home.private_folder("").map_err(Error::io("create", home.root()))?;
    let path = lock_path(home);
    let file = File::create(&path).map_err(Error::io("create", &path))?;
    file.lock().map_err(Error::io("lock", &path))?;
    Ok(file)
}
