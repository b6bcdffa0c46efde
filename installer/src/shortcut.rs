//! A way to the extension that a file dialog shows. Outside Windows, dialogs hide folders whose names start with a dot.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::record::Record;
use crate::{Error, Home, Os, System, files};

const NAME: &str = "tabwire-extension";

/// The folder to choose: a link in the user's home folder, where one is needed and can be made.
/// Browsers note where a link leads, so it may be deleted afterwards.
pub fn visible_extension(system: &System, home: &Home) -> Result<PathBuf, Error> {
    let (extension, link) = (home.extension(), system.user_home.join(NAME));
    let is_hidden = extension.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    if system.os == Os::Windows || !is_hidden || !(leads_to_extension(&link, home) || make(&link, &extension).is_ok()) {
        return Ok(extension);
    }
    let _lock = files::lock(home)?;
    Record { shortcut: Some(link.clone()), ..Record::load(home)?.unwrap_or_default() }.save(home)?;
    Ok(link)
}

pub fn leads_to_extension(link: &Path, home: &Home) -> bool {
    fs::read_link(link).is_ok_and(|target| target == home.extension())
}

#[cfg(unix)]
fn make(link: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn make(_link: &Path, _target: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
