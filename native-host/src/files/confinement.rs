//! Holds an MCP server's files to a few folders. Its agent may have no other way to the disk, and its client's sandbox
//! does not cover it. The limit is the whole process's, so that no command, script or batch can be without it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::SystemTime;

use crate::error::{Code, Error, Result};

static CONFINEMENT: Mutex<Option<Confinement>> = Mutex::new(None);

fn current() -> MutexGuard<'static, Option<Confinement>> {
    CONFINEMENT.lock().unwrap()
}

/// From now on, files stay within these folders and the home's `output`. Folders that are too wide do not count.
pub fn confine(folders: impl IntoIterator<Item = PathBuf>) {
    let home = super::home().ok().and_then(|home| resolve(home.root()));
    let output = home.as_ref().map(|home| home.join("output"));
    let folders = folders.into_iter().filter_map(|folder| narrow_folder(&folder).ok());
    let mut confinement = current();
    let confinement = confinement.get_or_insert_default();
    confinement.folders = folders.filter(|folder| !is_within(folder, home.as_deref())).chain(output).collect();
    confinement.home = home;
}

/// The folder with its links resolved, unless it holds all of the user's files.
pub fn narrow_folder(folder: &Path) -> Result<PathBuf> {
    let real = folder.canonicalize().map_err(|cause| Error::file("open", folder, cause))?;
    if !real.is_dir() {
        return Err(Error::file("open", folder, "it is not a folder"));
    }
    let users_home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    if real.parent().is_none() || users_home.is_some_and(|home| home.starts_with(&real)) {
        return Err(
            Error::usage(format!("{} holds a whole home or disk.", folder.display())).hint("Name a folder inside it.")
        );
    }
    Ok(real)
}

/// The path to read in place of `path`.
pub(super) fn readable(path: &Path) -> Result<PathBuf> {
    current().as_ref().map_or_else(|| Ok(path.to_owned()), |confinement| confinement.readable(path))
}

/// The path to write in place of `path`.
pub(super) fn writable(path: &Path) -> Result<PathBuf> {
    current().as_ref().map_or_else(|| Ok(path.to_owned()), |confinement| confinement.writable(path))
}

pub(super) fn may_replace(path: &Path) -> bool {
    current().as_ref().is_none_or(|confinement| confinement.is_own(path))
}

pub(super) fn note_written(path: &Path) {
    if let Some(confinement) = current().as_mut() {
        confinement.note_written(path);
    }
}

/// Tells a file from a later version of it.
type Stamp = (u64, SystemTime);

#[derive(Default)]
struct Confinement {
    folders: Vec<PathBuf>,
    /// tabwire's own, which holds the extension and the audit log.
    home: Option<PathBuf>,
    written: HashMap<PathBuf, Stamp>,
}

impl Confinement {
    fn readable(&self, path: &Path) -> Result<PathBuf> {
        let refuse = |why: &str| Error::new(Code::OutOfScope, format!("{} {why}.", path.display()));
        let outside = || {
            let folders: Vec<_> = self.folders.iter().map(|folder| folder.display().to_string()).collect();
            refuse("is outside the folders that this server may use").hint(format!(
                "Use a path in {}. The user can add a folder with `tabwire mcp --allow-dir DIR`.",
                folders.join(" or ")
            ))
        };
        let real = resolve(path).ok_or_else(outside)?;
        if self.is_own(&real) {
            return Ok(real);
        }
        let is_in_home = |path: &Path| is_within(path, self.home.as_deref());
        let folders = self.folders.iter().filter(|folder| is_in_home(folder) == is_in_home(&real));
        let shortest =
            folders.filter_map(|folder| real.strip_prefix(folder).ok()).min_by_key(|rest| rest.iter().count());
        if shortest.ok_or_else(outside)?.iter().any(|name| name.as_encoded_bytes().starts_with(b".")) {
            return Err(
                refuse("is a dotfile, or is in a dot folder").hint("This server uses none. Choose another path.")
            );
        }
        Ok(real)
    }

    fn writable(&self, path: &Path) -> Result<PathBuf> {
        let real = self.readable(path)?;
        if real.exists() && !self.is_own(&real) {
            let message = format!("{} exists, and is not as this server wrote it.", path.display());
            return Err(Error::new(Code::OutOfScope, message).hint("Choose a new name."));
        }
        Ok(real)
    }

    fn is_own(&self, path: &Path) -> bool {
        stamped(path).is_some_and(|(real, stamp)| self.written.get(&real) == Some(&stamp))
    }

    fn note_written(&mut self, path: &Path) {
        self.written.extend(stamped(path));
    }
}

fn is_within(path: &Path, folder: Option<&Path>) -> bool {
    folder.is_some_and(|folder| path.starts_with(folder))
}

fn stamped(path: &Path) -> Option<(PathBuf, Stamp)> {
    let found = path.metadata().ok()?;
    Some((path.canonicalize().ok()?, (found.len(), found.modified().ok()?)))
}

/// Where a path leads, which need not exist yet. Nothing where that cannot be told, as past a broken link.
fn resolve(path: &Path) -> Option<PathBuf> {
    // With a slash at its end, a broken link would pass for a name that is free.
    let path: PathBuf = std::path::absolute(path).ok()?.components().collect();
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let mut real = existing.canonicalize().ok()?;
    for part in path.strip_prefix(existing).ok()?.components() {
        let Component::Normal(name) = part else { return None };
        // On Windows a colon names a stream inside another file.
        if cfg!(windows) && name.as_encoded_bytes().contains(&b':') {
            return None;
        }
        real.push(name);
    }
    Some(real)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    /// A project that holds tabwire's home, beside a private file, with links of every kind.
    fn project() -> (tempfile::TempDir, PathBuf, Confinement) {
        let top = tempfile::tempdir().unwrap();
        let project = top.path().canonicalize().unwrap().join("project");
        for folder in ["sub", ".git", "home/output", "../project-two"] {
            fs::create_dir_all(project.join(folder)).unwrap();
        }
        for file in ["notes", ".env", ".git/config", "home/audit", "../private"] {
            fs::write(project.join(file), "the user's").unwrap();
        }
        for (link, goal) in [("up", ".."), ("out", "../private"), ("env", ".env"), ("broken", "../new"), ("in", "sub")]
        {
            symlink(goal, project.join(link)).unwrap();
        }
        let folders = vec![project.clone(), project.join("home/output")];
        (top, project.clone(), Confinement { folders, home: Some(project.join("home")), ..Confinement::default() })
    }

    #[test]
    fn only_plain_paths_inside_a_folder_pass() {
        let (_top, project, confinement) = project();
        for path in ["notes", "new", "a/b/new", "sub/../notes", "in/new", "up/project/notes", "home/output/new"] {
            assert!(confinement.readable(&project.join(path)).is_ok(), "{path}");
        }
        let outside = ["../private", "../project-two/new", "up/new", "out", "broken", "none/../../new", "home/audit"];
        for path in outside.into_iter().chain([".env", "env", ".git/config", ".git/new", "sub/.new", ".new/file"]) {
            assert_eq!(confinement.readable(&project.join(path)).unwrap_err().code, Code::OutOfScope, "{path}");
        }
    }

    #[test]
    fn a_file_is_replaced_only_while_it_is_as_the_server_wrote_it() {
        let (_top, project, mut confinement) = project();
        assert!(confinement.writable(&project.join("notes")).is_err());
        let path = confinement.writable(&project.join("in/shot")).unwrap();
        fs::write(&path, "ours").unwrap();
        confinement.note_written(&path);
        assert_eq!(confinement.writable(&project.join("sub/shot")).unwrap(), path);
        fs::write(&path, "edited since").unwrap();
        assert!(confinement.writable(&path).is_err());
    }

    #[test]
    fn no_spelling_of_a_path_writes_elsewhere() {
        let (_top, project, confinement) = project();
        let words =
            ["..", ".", "", "sub", "up", "in", "out", "broken", "env", "project", "new", "notes", ".git", "home"];
        let mut random = fastrand::Rng::with_seed(13);
        for _ in 0..5000 {
            let path: PathBuf = (0..random.usize(1..6)).map(|_| words[random.usize(..words.len())]).collect();
            let Ok(real) = confinement.writable(&project.join(&path)) else { continue };
            let rest = real.strip_prefix(&project).unwrap().to_str().unwrap();
            assert!(!real.exists() && !rest.contains('.') && !rest.starts_with("home"), "{path:?}");
            assert!(real.ancestors().all(|part| !part.is_symlink()), "{path:?}");
        }
    }

    #[test]
    fn a_home_or_a_root_is_too_wide() {
        let home = std::env::home_dir().unwrap();
        assert!(home.ancestors().all(|folder| narrow_folder(folder).is_err()));
    }
}
