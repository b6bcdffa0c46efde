//! Install, doctor, repair and uninstall on a machine made of temporary folders.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tabwire_installer::doctor::{self, Verdict};
use tabwire_installer::{Error, Home, InstallOptions, Os, Payload, Report, System, install_on, repair, uninstall};

const MANIFEST: &str = "user/.config/chromium/NativeMessagingHosts/org.tabwire.host.json";

struct Machine {
    root: tempfile::TempDir,
    system: System,
    home: Home,
    binary: PathBuf,
    extension: Vec<(String, Vec<u8>)>,
}

impl Machine {
    fn with(os: Os, files: &[&str]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let at = |name: &str| root.path().join(name);
        let machine = Self {
            system: System {
                os,
                root: at(""),
                user_home: at("user"),
                data: at("user/.config"),
                program_folders: vec![at("bin")],
            },
            home: Home::at(at("user/Zoë's home")),
            binary: at("user/download"),
            extension: vec![("manifest.json".into(), b"{}".into()), ("gate/a.js".into(), b"a".into())],
            root,
        };
        files.iter().chain(&["user/download"]).for_each(|name| machine.write(name, "x"));
        machine
    }

    fn at(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        fs::write(self.at(name), text).unwrap();
    }

    fn payload(&self) -> Payload<'_> {
        Payload { binary: &self.binary, extension: &self.extension }
    }

    fn install(&self, options: InstallOptions) -> Result<Report, Error> {
        install_on(&self.system, &self.home, &options, self.payload())
    }

    fn broken(&self) -> Vec<String> {
        let checks = doctor::examine(&self.system, &self.home, self.payload()).into_iter();
        let broken = checks.filter(|check| check.verdict == Verdict::Broken);
        broken.map(|check| format!("{}: {}", check.link, check.finding)).collect()
    }

    fn tree(&self) -> Vec<PathBuf> {
        fn walk(path: &Path) -> Vec<PathBuf> {
            let children = fs::read_dir(path).into_iter().flatten().flat_map(|entry| walk(&entry.unwrap().path()));
            children.chain([path.to_owned()]).collect()
        }
        let mut paths = walk(self.root.path());
        paths.sort();
        paths
    }
}

fn dry_run() -> InstallOptions {
    InstallOptions { dry_run: true, ..Default::default() }
}

#[test]
fn a_dry_run_predicts_install_and_uninstall_undoes_it() {
    let machine = Machine::with(
        Os::Linux,
        &["bin/chromium", "user/.config/vivaldi/Local State", "user/.config/vivaldi/NativeMessagingHosts/other.json"],
    );
    let before = machine.tree();
    let predicted = machine.install(dry_run()).unwrap();
    assert_eq!(machine.tree(), before);

    let done = machine.install(Default::default()).unwrap();
    assert_eq!(done.changes, predicted.changes);
    assert_eq!(done.registered, ["Chromium", "Vivaldi"]);
    assert_eq!(machine.install(Default::default()).unwrap().changes, []);
    assert_eq!(machine.broken(), [""; 0]);

    let predicted = uninstall(&machine.home, true).unwrap();
    assert_eq!(uninstall(&machine.home, false).unwrap().changes, predicted.changes);
    assert_eq!(machine.tree(), before);
}

#[test]
fn an_upgrade_drops_old_files_and_uninstall_keeps_what_is_not_ours() {
    let mut machine = Machine::with(Os::Linux, &["bin/chromium"]);
    machine.install(Default::default()).unwrap();
    machine.extension[1].0 = "b.js".into();
    assert!(machine.install(Default::default()).unwrap().extension_updated);
    assert!(!machine.home.extension().join("gate").exists());

    machine.write("user/Zoë's home/notes", "mine");
    machine.write(MANIFEST, r#"{"path": "/another/home/bin/tabwire"}"#);
    let kept = uninstall(&machine.home, false).unwrap().kept;
    assert_eq!(kept, [machine.at(MANIFEST), machine.at("user/Zoë's home/notes")]);
    assert!(kept.iter().all(|path| path.exists()));
}

#[test]
fn doctor_names_each_fault_and_repair_mends_it() {
    type Fault = fn(&Machine);
    let faults: [(&str, &str, Fault); 7] = [
        ("manifest", "is missing", |machine| fs::remove_file(machine.at(MANIFEST)).unwrap()),
        ("manifest", "was changed", |machine| machine.write(MANIFEST, "{")),
        ("manifest", "another program", |machine| machine.write(MANIFEST, r#"{"path": "/x"}"#)),
        ("binary", "is missing", |machine| fs::remove_file(machine.home.binary()).unwrap()),
        ("binary", "differs", |machine| machine.write("user/download", "newer")),
        ("binary", "not executable", |machine| {
            fs::set_permissions(machine.home.binary(), PermissionsExt::from_mode(0o644)).unwrap()
        }),
        ("extension", "gate/a.js", |machine| fs::remove_file(machine.home.extension().join("gate/a.js")).unwrap()),
    ];
    let machine = Machine::with(Os::Linux, &["bin/chromium"]);
    machine.install(Default::default()).unwrap();
    for (link, finding, cause) in faults {
        cause(&machine);
        let broken = machine.broken();
        assert!(matches!(&broken[..], [only] if only.starts_with(link) && only.contains(finding)), "{broken:?}");
        repair(&machine.system, &machine.home, machine.payload()).unwrap();
        assert_eq!(machine.broken(), [""; 0]);
    }
}

#[test]
fn doctor_names_a_blocking_policy_and_a_disabled_extension() {
    let machine = Machine::with(Os::Linux, &["bin/chromium"]);
    machine.install(Default::default()).unwrap();
    machine.write("etc/chromium/policies/managed/a.json", r#"{"DeveloperToolsAvailability": 2}"#);
    assert_eq!(
        machine.broken(),
        ["policy: Chromium's policy DeveloperToolsAvailability blocks debugging by extensions"]
    );

    assert_eq!(doctor::explain_silence(&machine.home).finding, "no browser has loaded the extension");
    let settings = serde_json::json!({"extensions": {"settings": {tabwire_installer::EXTENSION_ID: {"path": "x", "disable_reasons": [1]}}}});
    machine.write("user/.config/chromium/Profile 2/Preferences", &settings.to_string());
    assert_eq!(doctor::explain_silence(&machine.home).finding, "the extension is switched off in Chromium");
}

#[test]
fn confined_browsers_are_named_and_passed_over() {
    let machine = Machine::with(Os::Linux, &["snap/chromium/current"]);
    machine.write("bin/chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n");
    assert!(matches!(machine.install(Default::default()), Err(Error::Confined(name)) if name == "Chromium (Snap)"));
    assert!(machine.broken()[0].starts_with("browser: Chromium (Snap) is confined"));
    assert!(!machine.home.root().exists());

    let machine = Machine::with(Os::Linux, &["bin/chromium", "var/lib/flatpak/app/com.google.Chrome/current"]);
    assert_eq!(machine.install(Default::default()).unwrap().confined, ["Chrome (Flatpak)"]);
}

#[test]
fn a_named_data_folder_is_the_only_one_touched_and_is_forgotten_once_gone() {
    let machine = Machine::with(Os::Linux, &["bin/chromium"]);
    let options = InstallOptions { user_data_dirs: vec![machine.at("throwaway")], ..Default::default() };
    machine.install(options).unwrap();
    assert!(!machine.at(MANIFEST).exists());
    fs::remove_dir_all(machine.at("throwaway")).unwrap();
    assert_eq!(machine.install(Default::default()).unwrap().registered, ["Chromium"]);
    assert!(!machine.at("throwaway").exists());
}

#[test]
fn mac_and_windows_browsers_are_found_and_share_what_they_share() {
    let mac = Machine::with(
        Os::Mac,
        &["bin/Google Chrome.app/Contents/MacOS/Google Chrome", "bin/Brave Browser.app/Contents/MacOS/Brave Browser"],
    );
    let report = mac.install(dry_run()).unwrap();
    assert_eq!((report.registered, report.changes.len()), (vec!["Chrome".into(), "Brave".into()], 3));

    let windows = Machine::with(Os::Windows, &["bin/Microsoft/Edge/Application/msedge.exe"]);
    let changes = windows.install(dry_run()).unwrap().changes;
    assert_eq!(changes.last().unwrap().place, r"HKCU\Software\Microsoft\Edge\NativeMessagingHosts\org.tabwire.host");
}

#[test]
fn a_damaged_or_newer_record_stops_everything() {
    let machine = Machine::with(Os::Linux, &["bin/chromium"]);
    machine.install(Default::default()).unwrap();
    let record = "user/Zoë's home/install.json";
    let escaping = fs::read_to_string(machine.at(record)).unwrap().replace("gate/a.js", "../../download");
    let before = machine.tree();
    for (text, message) in
        [("{", "is damaged"), (&escaping, "outside the extension"), (r#"{"format": 2}"#, "newer tabwire")]
    {
        machine.write(record, text);
        assert!(uninstall(&machine.home, false).unwrap_err().to_string().contains(message));
        assert!(machine.install(Default::default()).unwrap_err().to_string().contains(message));
    }
    assert_eq!(machine.tree(), before);
}
