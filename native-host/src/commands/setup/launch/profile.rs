//! A profile folder that `launch` made. All that tabwire keeps in it is in one folder, which also marks it.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tabwire_installer::{Home, InstallOptions};

use crate::commands::setup::bundle::Bundle;
use crate::error::{Code, Error, Result};

const OWN_FOLDER: &str = "tabwire-launch";

pub struct Profile(PathBuf);

impl Profile {
    pub fn at(folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder).map_err(|cause| Error::file("find", folder, cause))?;
        Ok(Self(folder.components().collect()))
    }

    /// Those that `launch` has made from this home.
    pub fn all(home: &Home) -> Result<Vec<Self>> {
        Ok(tabwire_installer::data_dirs(home)?
            .iter()
            .flat_map(|folder| Self::at(folder))
            .filter(Self::is_ours)
            .collect())
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn own_file(&self, name: &str) -> PathBuf {
        self.0.join(OWN_FOLDER).join(name)
    }

    pub fn extension(&self) -> PathBuf {
        self.own_file("extension")
    }

    pub fn log(&self) -> PathBuf {
        self.own_file("browser.log")
    }

    pub fn name(&self) -> String {
        self.0.file_name().map_or("launched".into(), |name| name.to_string_lossy().into_owned())
    }

    /// Tells this profile's host from others, a copy's included.
    pub fn id(&self) -> String {
        let mut hasher = DefaultHasher::new();
        fs::canonicalize(&self.0).as_ref().unwrap_or(&self.0).hash(&mut hasher);
        format!("{:08x}", hasher.finish() as u32)
    }

    fn is_ours(&self) -> bool {
        self.0.join(OWN_FOLDER).is_dir()
    }

    /// Makes the folder ours. No site is asked about in a launched profile, so it must not be one that has sign-ins already.
    pub fn claim(&self) -> Result<()> {
        let failed = |cause| Error::file("create", &self.0, cause);
        let is_used = fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_some());
        if is_used && !self.is_ours() {
            return Err(Error::new(Code::OutOfScope, format!("{} is not empty, and `launch` did not make it.", self.0.display()))
                .hint("Choose a new folder. To work in an existing profile, run `tabwire install` and load the extension there."));
        }
        Home::at(&self.0).private_folder(OWN_FOLDER).map(drop).map_err(failed)
    }

    /// Waits until no other `launch` is starting this profile, and keeps the next one waiting.
    pub fn take_turn(&self) -> Result<File> {
        let path = self.own_file("start.lock");
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        locked.map_err(|cause| Error::file("lock", &path, cause))
    }

    /// Registers the host, and writes the profile's own copy of the extension. `extension/gate/launched.js` reads its marker.
    pub fn equip(&self, home: &Home) -> Result<()> {
        let Bundle { binary, mut extension } = Bundle::load()?;
        let options = InstallOptions { user_data_dirs: vec![self.0.clone()], ..Default::default() };
        tabwire_installer::install(home, &options, &binary, &extension)?;
        let marker = json!({ "format": 1, "id": self.id(), "name": self.name() });
        rename_worker_by_content(&mut extension);
        extension.push(("launched.json".to_owned(), marker.to_string().into_bytes()));
        Ok(tabwire_installer::write_extension(&self.extension(), &extension)?)
    }
}

/// Chrome keeps a worker's scripts in the profile under their address, and would go on running them after an upgrade.
/// So each build of the extension starts from an address of its own.
fn rename_worker_by_content(extension: &mut Vec<(String, Vec<u8>)>) {
    let mut hasher = DefaultHasher::new();
    extension.hash(&mut hasher);
    let entry = format!("worker-{:016x}.js", hasher.finish());
    let Some((_, bytes)) = extension.iter_mut().find(|(name, _)| name == "manifest.json") else { return };
    let Ok(mut manifest) = serde_json::from_slice::<Value>(bytes) else { return };
    let Some(worker) = manifest.pointer_mut("/background/service_worker") else { return };
    let import = format!("import './{}';\n", worker.as_str().unwrap_or_default());
    *worker = json!(entry);
    *bytes = format!("{manifest:#}").into_bytes();
    extension.push((entry, import.into_bytes()));
}
