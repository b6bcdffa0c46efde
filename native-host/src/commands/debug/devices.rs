//! The devices that `set device` knows.

use crate::error::{Error, Result};
use crate::text::nearest;

pub struct Device {
    pub name: &'static str,
    /// The screen in CSS pixels.
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    pub system: System,
}

#[derive(Clone, Copy)]
pub enum System {
    IPhone,
    IPad,
    AndroidPhone,
    AndroidTablet,
}

const fn device(name: &'static str, width: u32, height: u32, scale: f64, system: System) -> Device {
    Device { name, width, height, scale, system }
}

const DEVICES: &[Device] = &[
    device("iPhone SE", 375, 667, 2.0, System::IPhone),
    device("iPhone 12", 390, 844, 3.0, System::IPhone),
    device("iPhone 13", 390, 844, 3.0, System::IPhone),
    device("iPhone 14", 390, 844, 3.0, System::IPhone),
    device("iPhone 14 Pro", 393, 852, 3.0, System::IPhone),
    device("iPhone 14 Pro Max", 430, 932, 3.0, System::IPhone),
    device("iPhone 15", 393, 852, 3.0, System::IPhone),
    device("iPhone 15 Pro", 393, 852, 3.0, System::IPhone),
    device("iPhone 16", 393, 852, 3.0, System::IPhone),
    device("iPhone 16 Pro", 402, 874, 3.0, System::IPhone),
    device("iPhone 17", 402, 874, 3.0, System::IPhone),
    device("iPad", 820, 1180, 2.0, System::IPad),
    device("iPad Air", 820, 1180, 2.0, System::IPad),
    device("iPad Mini", 768, 1024, 2.0, System::IPad),
    device("iPad Pro", 1024, 1366, 2.0, System::IPad),
    device("Pixel 5", 393, 851, 2.75, System::AndroidPhone),
    device("Pixel 7", 412, 915, 2.625, System::AndroidPhone),
    device("Pixel 9", 412, 923, 2.625, System::AndroidPhone),
    device("Galaxy S21", 360, 800, 3.0, System::AndroidPhone),
    device("Galaxy S25", 360, 780, 3.0, System::AndroidPhone),
    device("Galaxy Tab S4", 712, 1138, 2.25, System::AndroidTablet),
];

impl System {
    pub fn user_agent(self) -> String {
        let safari = |model| {
            format!(
                "Mozilla/5.0 ({model} OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                 Version/18.0 Mobile/15E148 Safari/604.1"
            )
        };
        let chrome = |form| {
            format!(
                "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) \
                 Chrome/140.0.0.0 {form}Safari/537.36"
            )
        };
        match self {
            Self::IPhone => safari("iPhone; CPU iPhone"),
            Self::IPad => safari("iPad; CPU"),
            Self::AndroidPhone => chrome("Mobile "),
            Self::AndroidTablet => chrome(""),
        }
    }

    /// What `navigator.platform` says.
    pub fn platform(self) -> &'static str {
        match self {
            Self::IPhone => "iPhone",
            Self::IPad => "iPad",
            Self::AndroidPhone | Self::AndroidTablet => "Linux armv81",
        }
    }
}

/// Case, spaces and punctuation do not matter.
pub fn find(name: &str) -> Result<&'static Device> {
    let key = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    DEVICES.iter().find(|device| key(device.name) == key(name)).ok_or_else(|| {
        let names: Vec<&str> = DEVICES.iter().map(|device| device.name).collect();
        let guess = nearest(name, names.iter().copied()).map(|guess| format!("Did you mean {guess:?}? "));
        Error::usage(format!("There is no device {name:?}.")).hint(format!(
            "{}The devices are: {}.",
            guess.unwrap_or_default(),
            names.join(", ")
        ))
    })
}
