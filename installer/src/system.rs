//! The folders of one machine, and the browsers in them. It is a value so that tests can describe any system.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::browsers::{self, BROWSERS, Browser};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Linux,
    Mac,
    Windows,
}

#[derive(Debug, Clone)]
pub struct System {
    pub os: Os,
    /// What `/etc`, `/snap` and `/Library` are under.
    pub root: PathBuf,
    pub user_home: PathBuf,
    /// What browsers keep their data folders under.
    pub data: PathBuf,
    /// Where browsers' programs may be.
    pub program_folders: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packaging {
    Native,
    Snap,
    Flatpak,
}

/// A browser that is on this machine.
#[derive(Clone)]
pub struct Found {
    pub(crate) browser: &'static Browser,
    pub packaging: Packaging,
    pub program: Option<PathBuf>,
}

impl Found {
    pub fn name(&self) -> String {
        match self.packaging {
            Packaging::Native => self.browser.name.to_owned(),
            confined => format!("{} ({confined:?})", self.browser.name),
        }
    }

    pub fn is_confined(&self) -> bool {
        self.packaging != Packaging::Native
    }
}

impl System {
    pub fn current() -> Result<Self, Error> {
        let user_home = env::home_dir().ok_or(Error::NoUserHome)?;
        let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let (os, data, program_folders) = if cfg!(windows) {
            let data = folder("LOCALAPPDATA").unwrap_or_else(|| user_home.join(r"AppData\Local"));
            let programs = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"];
            (Os::Windows, data, programs.into_iter().filter_map(folder).collect())
        } else if cfg!(target_os = "macos") {
            let programs = vec!["/Applications".into(), user_home.join("Applications")];
            (Os::Mac, user_home.join("Library/Application Support"), programs)
        } else {
            let data = folder("CHROME_CONFIG_HOME").or_else(|| folder("XDG_CONFIG_HOME"));
            let path = env::var_os("PATH").unwrap_or_default();
            let programs = env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
            (Os::Linux, data.unwrap_or_else(|| user_home.join(".config")), programs)
        };
        Ok(Self { os, root: "/".into(), user_home, data, program_folders })
    }

    /// Every browser whose program or data folder exists.
    pub fn browsers(&self) -> Vec<Found> {
        let mut found = Vec::new();
        for browser in BROWSERS {
            let program = self.program(browser);
            if program.is_some() || self.data_dir(browser).is_some_and(|data| is_in_use(&data)) {
                found.push(Found { browser, packaging: Packaging::Native, program });
            }
            let confined = self.confined_packagings(browser).into_iter();
            found.extend(confined.map(|packaging| Found { browser, packaging, program: None }));
        }
        found
    }

    /// The program of the named browser, or of the first one that can run the host.
    pub fn program_to_launch(&self, id: Option<&str>) -> Result<PathBuf, Error> {
        let wanted = id.map(browsers::by_id).transpose()?;
        let mut found = self.browsers();
        found.retain(|found| wanted.is_none_or(|wanted| wanted.id == found.browser.id));
        let program = found.iter().find_map(|found| found.program.clone());
        program.ok_or_else(|| nothing_usable(&found))
    }

    pub(crate) fn data_dir(&self, browser: &Browser) -> Option<PathBuf> {
        let relative = match self.os {
            Os::Linux => browser.linux.as_ref()?.data,
            Os::Mac => browser.mac.as_ref()?.data,
            Os::Windows => browser.windows.as_ref()?.data,
        };
        Some(self.data.join(relative))
    }

    fn program(&self, browser: &Browser) -> Option<PathBuf> {
        let names: Vec<String> = match self.os {
            Os::Linux => browser.linux.as_ref()?.programs.iter().map(|&name| name.into()).collect(),
            Os::Mac => vec![format!("{0}.app/Contents/MacOS/{0}", browser.mac.as_ref()?.application)],
            Os::Windows => vec![browser.windows.as_ref()?.program.into()],
        };
        let in_folders = |name| self.program_folders.iter().map(move |folder| folder.join(name));
        names.iter().flat_map(in_folders).find(|program| program.is_file() && !starts_a_snap(program))
    }

    fn confined_packagings(&self, browser: &Browser) -> Vec<Packaging> {
        let Some(linux) = browser.linux.as_ref().filter(|_| self.os == Os::Linux) else {
            return Vec::new();
        };
        let snap = linux.snap.is_some_and(|name| self.root.join("snap").join(name).is_dir());
        let stores = [self.root.join("var/lib"), self.user_home.join(".local/share")];
        let flatpak = stores.iter().any(|store| store.join("flatpak/app").join(linux.flatpak).is_dir());
        [snap.then_some(Packaging::Snap), flatpak.then_some(Packaging::Flatpak)].into_iter().flatten().collect()
    }
}

/// Why none of these browsers will do.
pub(crate) fn nothing_usable(found: &[Found]) -> Error {
    let confined = found.iter().find(|found| found.is_confined());
    confined.map_or(Error::NoBrowser, |found| Error::Confined(found.name()))
}

/// Other programs' installers make data folders too; only a browser writes `Local State`.
fn is_in_use(data_dir: &Path) -> bool {
    data_dir.join("Local State").is_file()
}

/// Snaps are links to the `snap` program, and Ubuntu's `chromium-browser` is a script that calls one.
fn starts_a_snap(program: &Path) -> bool {
    if fs::canonicalize(program).is_ok_and(|real| real.ends_with("bin/snap")) {
        return true;
    }
    let mut start = String::new();
    let read = File::open(program).and_then(|file| file.take(8192).read_to_string(&mut start));
    read.is_ok() && start.starts_with("#!") && start.contains("exec /snap/bin/")
}
