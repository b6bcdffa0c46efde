//! Changes to the disk that a reader never sees half done.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::{Error, Home};

const IN_USE_WAIT: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Data,
    Program,
    /// Another program's, which may hold secrets. It keeps its mode, and a new one is for its owner alone.
    Settings,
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
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(bytes)?;
        let permissions = match kind {
            Kind::Settings => fs::metadata(path).ok().map(|file| file.permissions()),
            #[cfg(unix)]
            _ => Some(std::os::unix::fs::PermissionsExt::from_mode(if kind == Kind::Program { 0o755 } else { 0o644 })),
            #[cfg(not(unix))]
            _ => None,
        };
        if let Some(permissions) = permissions {
            if permissions.readonly() {
                return Err(ErrorKind::PermissionDenied.into());
            }
            draft.as_file().set_permissions(permissions)?;
        }
        if cfg!(windows) && kind == Kind::Program {
            step_aside(path)?;
        }
        persist(draft, path)
    };
    write().map_err(Error::io("write", path))
}

/// Gives a draft its name. Windows refuses while another process has either file open, as a virus scanner briefly does.
pub fn persist(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let (mut draft, started) = (draft.into_temp_path(), Instant::now());
    loop {
        match draft.persist(path) {
            Err(refused) if cfg!(windows) && started.elapsed() < IN_USE_WAIT => draft = refused.path,
            done => return Ok(done?),
        }
        std::thread::sleep(RETRY_EVERY);
    }
}

/// Windows lets a running program be renamed, but not replaced or deleted.
fn step_aside(program: &Path) -> io::Result<()> {
    for copy in old_copies(program) {
        // One that still runs stays until next time.
        fs::remove_file(copy).ok();
    }
    if program.exists() {
        let mut names = (0..).map(|number| program.with_extension(format!("{number}.old")));
        fs::rename(program, names.find(|name| !name.exists()).unwrap_or_default())?;
    }
    Ok(())
}

/// The copies that stepped aside.
pub fn old_copies(program: &Path) -> Vec<PathBuf> {
    let siblings = program.parent().and_then(|folder| fs::read_dir(folder).ok());
    let is_old = |name: &str| name.starts_with("tabwire.") && name.ends_with(".old");
    let copies = siblings.into_iter().flatten().flatten().filter(|file| is_old(&file.file_name().to_string_lossy()));
    copies.map(|file| file.path()).collect()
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
