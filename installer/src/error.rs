use std::io;
use std::path::{Path, PathBuf};

use crate::browsers::BROWSERS;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is not a browser that tabwire knows")]
    UnknownBrowser(String),
    #[error("tabwire does not know where {0} keeps its settings on this system")]
    UnsupportedBrowser(&'static str),
    #[error("no supported browser was found")]
    NoBrowser,
    #[error("{0} is confined, so it cannot start a program in your home folder")]
    Confined(String),
    #[error("no home folder is known")]
    NoUserHome,
    #[error("{} is not valid Unicode, which browsers require", .0.display())]
    NotUnicode(PathBuf),
    #[error("{} is damaged: {cause}", path.display())]
    DamagedRecord { path: PathBuf, cause: String },
    #[error("{} was written by a newer tabwire", .0.display())]
    NewerRecord(PathBuf),
    #[error("{} was left as it is, because it cannot be read: {cause}", path.display())]
    UnreadableSettings { path: PathBuf, cause: String },
    #[error("cannot {verb} {}: {source}", path.display())]
    Io { verb: &'static str, path: PathBuf, source: io::Error },
}

pub(crate) const CONFINED_REMEDY: &str = "Install the browser from its maker's or your distribution's own package.";

impl Error {
    /// What the user can do about it.
    pub fn hint(&self) -> String {
        match self {
            Self::UnknownBrowser(_) => format!("Choose from {}.", BROWSERS.map(|browser| browser.id).join(", ")),
            Self::UnsupportedBrowser(_) => "Name its data folder with `tabwire install --user-data-dir DIR`.".into(),
            Self::NoBrowser => {
                "Install Chrome or Chromium, or name yours with `tabwire install --browser NAME` or `--user-data-dir DIR`.".into()
            }
            Self::Confined(_) => CONFINED_REMEDY.into(),
            Self::NoUserHome => "Set HOME.".into(),
            Self::NotUnicode(_) => "Choose a folder with another name.".into(),
            Self::DamagedRecord { .. } => "Delete that file and run `tabwire install` again.".into(),
            Self::NewerRecord(_) => "Use the newer tabwire.".into(),
            Self::UnreadableSettings { .. } => "Mend that file and run `tabwire install` again.".into(),
            Self::Io { .. } => "Check that the folder is yours and that the disk has room.".into(),
        }
    }

    pub(crate) fn io(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { verb, path: path.to_owned(), source }
    }
}
