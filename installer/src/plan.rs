//! Decides where the host is registered. Nothing here touches the disk.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browsers::{self, BROWSERS, Browser};
use crate::system::{self, Found, Os, System};
use crate::{EXTENSION_ID, Error, HOST_NAME, Home, InstallOptions};

/// One place in which a browser looks for the host.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registration {
    /// The browser's id, or none for a data folder that the user named.
    pub browser: Option<String>,
    pub data_dir: PathBuf,
    pub manifest: PathBuf,
    /// Keys under `HKCU` that point to the manifest.
    pub registry_keys: Vec<String>,
}

impl Registration {
    pub fn name(&self) -> String {
        let browser = self.browser.as_deref().and_then(|id| browsers::by_id(id).ok());
        browser.map_or_else(|| self.data_dir.display().to_string(), |browser| browser.name.into())
    }
}

/// What the options name, or else every browser found that can run the host.
pub fn registrations(
    system: &System,
    found: &[Found],
    home: &Home,
    options: &InstallOptions,
) -> Result<Vec<Registration>, Error> {
    let mut plan = Vec::new();
    for id in &options.browsers {
        plan.push(for_browser(system, home, browsers::by_id(id)?)?);
    }
    plan.extend(options.user_data_dirs.iter().map(|folder| for_data_dir(system, home, folder)));
    if plan.is_empty() {
        for usable in found.iter().filter(|found| !found.is_confined()) {
            plan.push(for_browser(system, home, usable.browser)?);
        }
    }
    if plan.is_empty() { Err(system::nothing_usable(found)) } else { Ok(plan) }
}

pub fn for_browser(system: &System, home: &Home, browser: &'static Browser) -> Result<Registration, Error> {
    let data_dir = system.data_dir(browser).ok_or(Error::UnsupportedBrowser(browser.name))?;
    let (manifest, registry_keys) = match (system.os, &browser.mac, &browser.windows) {
        (Os::Windows, _, Some(windows)) => (home.root().join(manifest_name()), vec![registry_key(windows.hosts)]),
        (Os::Mac, Some(mac), _) => (manifest_in(&system.data.join(mac.hosts)), Vec::new()),
        _ => (manifest_in(&data_dir), Vec::new()),
    };
    Ok(Registration { browser: Some(browser.id.into()), data_dir, manifest, registry_keys })
}

fn for_data_dir(system: &System, home: &Home, data_dir: &Path) -> Registration {
    let mut manifest = manifest_in(data_dir);
    let mut registry_keys = Vec::new();
    // Windows browsers ask only the registry, and the folder does not say which browser will use it.
    if system.os == Os::Windows {
        manifest = home.root().join(manifest_name());
        let windows = BROWSERS.iter().filter_map(|browser| browser.windows.as_ref());
        registry_keys.extend(windows.map(|windows| registry_key(windows.hosts)));
        registry_keys.sort();
        registry_keys.dedup();
    }
    Registration { browser: None, data_dir: data_dir.into(), manifest, registry_keys }
}

fn manifest_name() -> String {
    format!("{HOST_NAME}.json")
}

fn manifest_in(data_dir: &Path) -> PathBuf {
    data_dir.join("NativeMessagingHosts").join(manifest_name())
}

fn registry_key(vendor: &str) -> String {
    format!(r"Software\{vendor}\NativeMessagingHosts\{HOST_NAME}")
}

/// The file that tells a browser which program to start, and for which extension.
pub fn host_manifest(home: &Home) -> Result<Vec<u8>, Error> {
    let manifest = json!({
        "name": HOST_NAME,
        "description": "tabwire's native host",
        "path": unicode(&home.binary())?,
        "type": "stdio",
        "allowed_origins": [format!("chrome-extension://{EXTENSION_ID}/")],
    });
    Ok(format!("{manifest:#}\n").into_bytes())
}

/// The program that a host manifest names.
pub fn program_in(manifest: &[u8]) -> Option<PathBuf> {
    let manifest: serde_json::Value = serde_json::from_slice(manifest).ok()?;
    Some(manifest["path"].as_str()?.into())
}

pub fn unicode(path: &Path) -> Result<&str, Error> {
    path.to_str().ok_or_else(|| Error::NotUnicode(path.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(os: Os, browser: &str) -> Result<Registration, Error> {
        let system =
            System { os, root: "/".into(), user_home: "/u".into(), data: "/data".into(), program_folders: Vec::new() };
        for_browser(&system, &Home::at("/u/.tabwire"), browsers::by_id(browser)?)
    }

    #[test]
    fn linux_and_mac_get_a_manifest_where_the_browser_looks() {
        for (os, browser, folder) in [
            (Os::Linux, "chrome", "google-chrome"),
            (Os::Linux, "Chromium", "chromium"),
            (Os::Linux, "edge", "microsoft-edge"),
            (Os::Linux, "brave", "BraveSoftware/Brave-Browser"),
            (Os::Linux, "vivaldi", "vivaldi"),
            (Os::Mac, "chrome", "Google/Chrome"),
            (Os::Mac, "chromium", "Chromium"),
            (Os::Mac, "edge", "Microsoft Edge"),
            (Os::Mac, "brave", "Google/Chrome"),
            (Os::Mac, "vivaldi", "Vivaldi"),
            (Os::Mac, "arc", "Arc/User Data"),
        ] {
            let registration = plan(os, browser).unwrap();
            let expected = format!("/data/{folder}/NativeMessagingHosts/org.tabwire.host.json");
            assert_eq!(registration.manifest, Path::new(&expected));
            assert!(registration.registry_keys.is_empty());
        }
    }

    #[test]
    fn windows_gets_one_manifest_and_a_key_for_each_vendor() {
        for (browser, vendor) in [
            ("chrome", r"Google\Chrome"),
            ("chromium", "Chromium"),
            ("edge", r"Microsoft\Edge"),
            ("brave", r"Google\Chrome"),
            ("vivaldi", r"Google\Chrome"),
        ] {
            let registration = plan(Os::Windows, browser).unwrap();
            assert_eq!(registration.manifest, Path::new("/u/.tabwire/org.tabwire.host.json"));
            assert_eq!(
                registration.registry_keys,
                [format!(r"Software\{vendor}\NativeMessagingHosts\org.tabwire.host")]
            );
        }
    }

    #[test]
    fn unknown_and_unavailable_browsers_are_errors() {
        assert!(matches!(plan(Os::Linux, "netscape"), Err(Error::UnknownBrowser(_))));
        assert!(matches!(plan(Os::Linux, "arc"), Err(Error::UnsupportedBrowser("Arc"))));
    }
}
