//! Where each browser keeps its program, data and policies. Paths use `/` on every system.

pub struct Browser {
    pub id: &'static str,
    pub name: &'static str,
    pub linux: Option<Linux>,
    pub mac: Option<Mac>,
    pub windows: Option<Windows>,
}

pub struct Linux {
    /// Under `~/.config`.
    pub data: &'static str,
    /// On `PATH`.
    pub programs: &'static [&'static str],
    /// Under `/etc`; each has `policies/managed`.
    pub policies: &'static [&'static str],
    pub snap: Option<&'static str>,
    pub flatpak: &'static str,
}

pub struct Mac {
    /// Under `~/Library/Application Support`.
    pub data: &'static str,
    /// The data folder in which it looks for hosts, which is not always its own.
    pub hosts: &'static str,
    /// The name of both the bundle and the program in it.
    pub application: &'static str,
    pub bundle_id: &'static str,
}

pub struct Windows {
    /// Under `%LOCALAPPDATA%`.
    pub data: &'static str,
    /// Under `%LOCALAPPDATA%` or a Program Files folder.
    pub program: &'static str,
    /// Under `HKCU\Software`.
    pub hosts: &'static str,
    /// Under `Software\Policies`.
    pub policies: &'static str,
}

/// In the order in which `launch` prefers them.
pub const BROWSERS: [&Browser; 6] = [&CHROME, &CHROMIUM, &EDGE, &BRAVE, &VIVALDI, &ARC];

const CHROME: Browser = Browser {
    id: "chrome",
    name: "Chrome",
    linux: Some(Linux {
        data: "google-chrome",
        programs: &["google-chrome", "google-chrome-stable"],
        policies: &["opt/chrome"],
        snap: None,
        flatpak: "com.google.Chrome",
    }),
    mac: Some(Mac {
        data: "Google/Chrome",
        hosts: "Google/Chrome",
        application: "Google Chrome",
        bundle_id: "com.google.Chrome",
    }),
    windows: Some(Windows {
        data: "Google/Chrome/User Data",
        program: "Google/Chrome/Application/chrome.exe",
        hosts: r"Google\Chrome",
        policies: r"Google\Chrome",
    }),
};

const CHROMIUM: Browser = Browser {
    id: "chromium",
    name: "Chromium",
    linux: Some(Linux {
        data: "chromium",
        programs: &["chromium", "chromium-browser"],
        policies: &["chromium", "chromium-browser"],
        snap: Some("chromium"),
        flatpak: "org.chromium.Chromium",
    }),
    mac: Some(Mac { data: "Chromium", hosts: "Chromium", application: "Chromium", bundle_id: "org.chromium.Chromium" }),
    windows: Some(Windows {
        data: "Chromium/User Data",
        program: "Chromium/Application/chrome.exe",
        hosts: "Chromium",
        policies: "Chromium",
    }),
};

const EDGE: Browser = Browser {
    id: "edge",
    name: "Edge",
    linux: Some(Linux {
        data: "microsoft-edge",
        programs: &["microsoft-edge", "microsoft-edge-stable"],
        policies: &["opt/edge"],
        snap: None,
        flatpak: "com.microsoft.Edge",
    }),
    mac: Some(Mac {
        data: "Microsoft Edge",
        hosts: "Microsoft Edge",
        application: "Microsoft Edge",
        bundle_id: "com.microsoft.Edge",
    }),
    windows: Some(Windows {
        data: "Microsoft/Edge/User Data",
        program: "Microsoft/Edge/Application/msedge.exe",
        hosts: r"Microsoft\Edge",
        policies: r"Microsoft\Edge",
    }),
};

const BRAVE: Browser = Browser {
    id: "brave",
    name: "Brave",
    linux: Some(Linux {
        data: "BraveSoftware/Brave-Browser",
        programs: &["brave-browser", "brave"],
        policies: &["brave"],
        snap: Some("brave"),
        flatpak: "com.brave.Browser",
    }),
    mac: Some(Mac {
        data: "BraveSoftware/Brave-Browser",
        hosts: "Google/Chrome",
        application: "Brave Browser",
        bundle_id: "com.brave.Browser",
    }),
    windows: Some(Windows {
        data: "BraveSoftware/Brave-Browser/User Data",
        program: "BraveSoftware/Brave-Browser/Application/brave.exe",
        hosts: r"Google\Chrome",
        policies: r"BraveSoftware\Brave",
    }),
};

const VIVALDI: Browser = Browser {
    id: "vivaldi",
    name: "Vivaldi",
    linux: Some(Linux {
        data: "vivaldi",
        programs: &["vivaldi", "vivaldi-stable"],
        policies: &["vivaldi"],
        snap: Some("vivaldi"),
        flatpak: "com.vivaldi.Vivaldi",
    }),
    mac: Some(Mac { data: "Vivaldi", hosts: "Vivaldi", application: "Vivaldi", bundle_id: "com.vivaldi.Vivaldi" }),
    windows: Some(Windows {
        data: "Vivaldi/User Data",
        program: "Vivaldi/Application/vivaldi.exe",
        hosts: r"Google\Chrome",
        policies: "Vivaldi",
    }),
};

const ARC: Browser = Browser {
    id: "arc",
    name: "Arc",
    linux: None,
    mac: Some(Mac {
        data: "Arc/User Data",
        hosts: "Arc/User Data",
        application: "Arc",
        bundle_id: "company.thebrowser.Browser",
    }),
    windows: None,
};

pub fn by_id(id: &str) -> Result<&'static Browser, crate::Error> {
    let browser = BROWSERS.into_iter().find(|browser| browser.id.eq_ignore_ascii_case(id));
    browser.ok_or_else(|| crate::Error::UnknownBrowser(id.to_owned()))
}
