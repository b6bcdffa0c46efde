//! A Unix socket, mode 0600 in a 0700 folder, whose peers are checked by uid on both sides.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use tabwire_installer::Home;
use tokio::net::{UnixListener, UnixStream};

use super::{Reader, Writer};

/// `sun_path` holds 104 bytes on macOS and 108 on Linux.
const MAX_SOCKET_PATH: usize = 100;

fn own_uid() -> u32 {
    // SAFETY: geteuid takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}

/// Where a socket of this name goes: in the home or, where that path is too long, under `/tmp`.
pub fn socket_path(home: &Home, name: &str) -> io::Result<PathBuf> {
    let in_home = home.private_folder("run")?.join(format!("{name}.sock"));
    // A colon would end the path in a `ws+unix://` address, and a URL parser would escape the rest.
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-".contains(byte);
    let bytes = in_home.as_os_str().as_encoded_bytes();
    if bytes.len() <= MAX_SOCKET_PATH && bytes.iter().all(is_plain) {
        return Ok(in_home);
    }
    let folder = PathBuf::from(format!("/tmp/tabwire-{}", own_uid()));
    fs::DirBuilder::new().mode(0o700).recursive(true).create(&folder)?;
    let found = fs::symlink_metadata(&folder)?;
    if !found.is_dir() || found.uid() != own_uid() || found.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!("{} is not this user's private folder", folder.display())));
    }
    let mut hasher = DefaultHasher::new();
    in_home.hash(&mut hasher);
    Ok(folder.join(format!("{:016x}.sock", hasher.finish())))
}

pub struct Listener {
    socket: UnixListener,
    path: PathBuf,
    inode: u64,
}

impl Listener {
    /// Takes the place of whatever listened there before.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let _ = fs::remove_file(path);
        let socket = UnixListener::bind(path)?;
        fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
        Ok(Self { socket, path: path.to_owned(), inode: fs::metadata(path)?.ino() })
    }

    pub async fn accept(&self) -> io::Result<(Reader, Writer)> {
        halves_if_own(self.socket.accept().await?.0)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // A successor may already listen under the same name.
        if fs::metadata(&self.path).is_ok_and(|found| found.ino() == self.inode) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

pub async fn connect(path: &Path) -> io::Result<(Reader, Writer)> {
    halves_if_own(UnixStream::connect(path).await?)
}

fn halves_if_own(stream: UnixStream) -> io::Result<(Reader, Writer)> {
    if stream.peer_cred()?.uid() != own_uid() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the other end is another user's"));
    }
    let (reader, writer) = stream.into_split();
    Ok((Box::new(reader), Box::new(writer)))
}

/// The browser that started this host.
pub fn browser_pid() -> u32 {
    std::os::unix::process::parent_id()
}

/// This process's parent, its parent and so on, as far as the system tells.
pub fn ancestor_pids() -> impl Iterator<Item = u32> {
    std::iter::successors(Some(std::os::unix::process::parent_id()), |&pid| parent_of(pid)).take_while(|&pid| pid > 1)
}

#[cfg(not(target_os = "macos"))]
fn parent_of(pid: u32) -> Option<u32> {
    // The name before these fields may hold spaces and brackets.
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
}

#[cfg(target_os = "macos")]
fn parent_of(pid: u32) -> Option<u32> {
    let size = size_of::<libc::proc_bsdinfo>() as i32;
    // SAFETY: the struct is plain numbers, and the call writes at most `size` bytes of it.
    unsafe {
        let mut info: libc::proc_bsdinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(pid as i32, libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size);
        (written == size).then_some(info.pbi_ppid)
    }
}

pub fn is_running(pid: u32) -> bool {
    // SAFETY: signal 0 only asks whether the process exists.
    i32::try_from(pid).is_ok_and(|pid| pid > 0 && unsafe { libc::kill(pid, 0) } == 0)
}
