//! The default values of keys under `HKEY_CURRENT_USER`. Only Windows plans name any.

pub use platform::{read, remove, write};

pub fn display(key: &str) -> String {
    format!(r"HKCU\{key}")
}

#[cfg(windows)]
mod platform {
    use std::io;

    use windows_registry::CURRENT_USER;

    pub fn read(key: &str) -> Option<String> {
        CURRENT_USER.open(key).ok()?.get_string("").ok()
    }

    pub fn write(key: &str, value: &str) -> io::Result<()> {
        let written = CURRENT_USER.create(key).and_then(|key| key.set_string("", value));
        written.map_err(|error| io::Error::other(error.to_string()))
    }

    pub fn remove(key: &str) -> io::Result<()> {
        CURRENT_USER.remove_tree(key).map_err(|error| io::Error::other(error.to_string()))
    }
}

#[cfg(not(windows))]
mod platform {
    use std::io;

    pub fn read(_key: &str) -> Option<String> {
        None
    }

    pub fn write(_key: &str, _value: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(_key: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
