//! Finds the administrator's policies that keep tabwire from working.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value};

use crate::browsers::Browser;
use crate::{EXTENSION_ID, HOST_NAME, Os, System};

type Policies = Map<String, Value>;

/// Each blocking policy's name with what it prevents.
pub fn obstacles(system: &System, browser: &Browser) -> Vec<(&'static str, &'static str)> {
    judge(&Value::Object(read(system, browser).unwrap_or_default()))
}

fn judge(policies: &Value) -> Vec<(&'static str, &'static str)> {
    // The registry has numbers where the other stores have booleans.
    let is = |name: &str, flag: bool| policies[name] == flag || policies[name] == u8::from(flag);
    let lists = |list: &Value, item: &str| list.as_array().is_some_and(|list| list.iter().any(|entry| entry == item));
    let blocks = |kind: &str, item: &str| {
        let blocked = &policies[format!("{kind}Blocklist")];
        (lists(blocked, "*") || lists(blocked, item)) && !lists(&policies[format!("{kind}Allowlist")], item)
    };
    let settings = &policies["ExtensionSettings"];
    let ours = settings.get(EXTENSION_ID).unwrap_or(&settings["*"]);
    let settings_block = ours["installation_mode"] == "blocked"
        || ours["installation_mode"] == "removed"
        || lists(&ours["blocked_permissions"], "debugger")
        || lists(&ours["blocked_permissions"], "nativeMessaging");
    let blocks_hosts = ours["runtime_blocked_hosts"].as_array().is_some_and(|hosts| !hosts.is_empty());

    const DEBUGGING: &str = "debugging by extensions";
    [
        (policies["DeveloperToolsAvailability"] == 2, "DeveloperToolsAvailability", DEBUGGING),
        (is("DeveloperToolsDisabled", true), "DeveloperToolsDisabled", DEBUGGING),
        // https://developer.chrome.com/blog/debugger-enterprise-policy-restrictions
        (is("DisableScreenshots", true), "DisableScreenshots", DEBUGGING),
        (blocks_hosts, "ExtensionSettings (runtime_blocked_hosts)", DEBUGGING),
        (is("NativeMessagingUserLevelHosts", false), "NativeMessagingUserLevelHosts", "the host"),
        (blocks("NativeMessaging", HOST_NAME), "NativeMessagingBlocklist", "the host"),
        (blocks("ExtensionInstall", EXTENSION_ID), "ExtensionInstallBlocklist", "the extension"),
        (settings_block, "ExtensionSettings", "the extension"),
        (policies["ExtensionDeveloperModeSettings"] == 1, "ExtensionDeveloperModeSettings", "unpacked extensions"),
    ]
    .into_iter()
    .filter_map(|(applies, name, prevents)| applies.then_some((name, prevents)))
    .collect()
}

fn read(system: &System, browser: &Browser) -> Option<Policies> {
    match system.os {
        Os::Linux => {
            let folders = browser.linux.as_ref()?.policies.iter();
            let folders = folders.map(|vendor| system.root.join("etc").join(vendor).join("policies/managed"));
            let entries = folders.flat_map(fs::read_dir).flatten().flatten();
            let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
            files.sort();
            Some(files.iter().flat_map(fs::read).flat_map(|json| parse(&json)).collect())
        }
        Os::Mac => {
            let managed = system.root.join("Library/Managed Preferences");
            let name = format!("{}.plist", browser.mac.as_ref()?.bundle_id);
            let files = [managed.join(&name), managed.join(system.user_home.file_name()?).join(&name)];
            Some(files.iter().filter(|file| file.is_file()).flat_map(|file| read_plist(file)).collect())
        }
        Os::Windows => Some(read_registry(browser.windows.as_ref()?.policies)),
    }
}

fn parse(json: &[u8]) -> Policies {
    serde_json::from_slice(json).unwrap_or_default()
}

fn read_plist(file: &Path) -> Policies {
    let converted = Command::new("/usr/bin/plutil").args(["-convert", "json", "-o", "-"]).arg(file).output();
    converted.map(|output| parse(&output.stdout)).unwrap_or_default()
}

/// Scalars are values, dictionaries are JSON text, and lists are subkeys.
#[cfg(windows)]
fn read_registry(vendor: &str) -> Policies {
    use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE};

    fn values(key: &Key) -> Vec<(String, Value)> {
        let names = key.values().into_iter().flatten().map(|(name, _)| name);
        let read = |name: String| {
            let text = |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
            let value = key.get_u32(&name).map(Value::from).or_else(|_| key.get_string(&name).map(text));
            Some((name, value.ok()?))
        };
        names.filter_map(read).collect()
    }

    let mut policies = Policies::new();
    for key in [CURRENT_USER, LOCAL_MACHINE].iter().flat_map(|hive| hive.open(format!(r"Software\Policies\{vendor}"))) {
        for name in key.keys().into_iter().flatten() {
            let items = key.open(&name).map(|list| values(&list)).unwrap_or_default();
            policies.insert(name, items.into_iter().map(|(_, item)| item).collect());
        }
        policies.extend(values(&key));
    }
    policies
}

#[cfg(not(windows))]
fn read_registry(_vendor: &str) -> Policies {
    Policies::new()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_policies_that_block_are_named() {
        for (policies, expected) in [
            (json!({}), None),
            (json!({"DeveloperToolsAvailability": 1, "DisableScreenshots": false}), None),
            (json!({"DeveloperToolsAvailability": 2}), Some("DeveloperToolsAvailability")),
            (json!({"DisableScreenshots": 1}), Some("DisableScreenshots")),
            (json!({"NativeMessagingUserLevelHosts": false}), Some("NativeMessagingUserLevelHosts")),
            (json!({"NativeMessagingBlocklist": ["*"]}), Some("NativeMessagingBlocklist")),
            (json!({"NativeMessagingBlocklist": ["*"], "NativeMessagingAllowlist": [HOST_NAME]}), None),
            (json!({"ExtensionSettings": {"*": {"blocked_permissions": ["debugger"]}}}), Some("ExtensionSettings")),
            (json!({"ExtensionSettings": {"*": {"installation_mode": "blocked"}, EXTENSION_ID: {}}}), None),
            (json!({"ExtensionSettings": "nonsense", "NativeMessagingBlocklist": 3}), None),
        ] {
            let names: Vec<_> = judge(&policies).into_iter().map(|(name, _)| name).collect();
            assert_eq!(names, Vec::from_iter(expected), "{policies}");
        }
    }
}
