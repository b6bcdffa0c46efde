//! A named pipe that only its owner can open, and whose owner clients check.
//!
//! The host's stdio needs no binary mode: Rust writes to the handles directly, past the C runtime.

use std::ffi::c_void;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::{Duration, Instant};
use std::{io, mem, process, slice};

use tabwire_installer::Home;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeServer, ServerOptions};
use tokio::sync::Mutex;
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, INVALID_HANDLE_VALUE, LocalFree, WAIT_TIMEOUT};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo, SDDL_REVISION_1,
    SE_KERNEL_OBJECT,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenProcess, OpenProcessToken, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

use super::{Reader, Writer};

/// A pipe is busy between one client's arrival and the host's next instance.
const BUSY_WAIT: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_millis(5);

/// A pipe's name stays taken while any client holds it, so each process gets its own.
pub fn socket_path(_home: &Home, name: &str) -> io::Result<PathBuf> {
    Ok(format!(r"\\.\pipe\tabwire-{name}-{}", process::id()).into())
}

pub struct Listener {
    path: PathBuf,
    waiting: Mutex<NamedPipeServer>,
}

impl Listener {
    /// Fails where somebody else made a pipe of this name first.
    pub fn bind(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), waiting: Mutex::new(create_instance(path, true)?) })
    }

    pub async fn accept(&self) -> io::Result<(Reader, Writer)> {
        let mut waiting = self.waiting.lock().await;
        let connected = waiting.connect().await;
        let pipe = mem::replace(&mut *waiting, create_instance(&self.path, false)?);
        connected.map(|()| halves(pipe))
    }
}

fn create_instance(path: &Path, first: bool) -> io::Result<NamedPipeServer> {
    // Owned by this user, who has all access; nothing is inherited, and nobody else has any.
    let rules = format!("O:{0}D:P(A;;GA;;;{0})\0", own_sid()?);
    let rules: Vec<u16> = rules.encode_utf16().collect();
    let mut descriptor = LocalMemory(null_mut());
    // SAFETY: `rules` ends in a zero, and the descriptor outlives the call that reads it.
    unsafe {
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rules.as_ptr(),
            SDDL_REVISION_1,
            &raw mut descriptor.0,
            null_mut(),
        ))?;
        let mut attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        ServerOptions::new()
            .first_pipe_instance(first)
            .reject_remote_clients(true)
            .create_with_security_attributes_raw(path, (&raw mut attributes).cast())
    }
}

pub async fn connect(path: &Path) -> io::Result<(Reader, Writer)> {
    let started = Instant::now();
    let is_busy = |error: &io::Error| error.raw_os_error() == Some(ERROR_PIPE_BUSY as i32);
    let pipe = loop {
        match ClientOptions::new().open(path) {
            Err(error) if is_busy(&error) && started.elapsed() < BUSY_WAIT => {}
            opened => break opened?,
        }
        tokio::time::sleep(RETRY_EVERY).await;
    };
    if owner_sid(&pipe)? != own_sid()? {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the other end is another user's"));
    }
    Ok(halves(pipe))
}

fn halves(pipe: impl AsyncRead + AsyncWrite + Send + 'static) -> (Reader, Writer) {
    let (reader, writer) = tokio::io::split(pipe);
    (Box::new(reader), Box::new(writer))
}

/// Memory that Windows allocated for us.
struct LocalMemory(*mut c_void);

impl Drop for LocalMemory {
    fn drop(&mut self) {
        // SAFETY: the pointer is null or came from LocalAlloc.
        unsafe { LocalFree(self.0) };
    }
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn own_sid() -> io::Result<String> {
    // Aligned for TOKEN_USER, with room for the longest SID behind it.
    let mut buffer = [0_u64; 16];
    let (mut token, mut length) = (null_mut(), 0);
    // SAFETY: each call gets a buffer of the size it is told, and the SID lies inside `buffer`.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let size = size_of_val(&buffer) as u32;
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            buffer.as_mut_ptr().cast(),
            size,
            &raw mut length,
        ))?;
        sid_text((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid)
    }
}

fn owner_sid(pipe: &impl AsRawHandle) -> io::Result<String> {
    let (mut owner, mut descriptor) = (null_mut(), LocalMemory(null_mut()));
    // SAFETY: `owner` points into the descriptor, which lives to the end of this function.
    unsafe {
        match GetSecurityInfo(
            pipe.as_raw_handle(),
            SE_KERNEL_OBJECT,
            OWNER_SECURITY_INFORMATION,
            &raw mut owner,
            null_mut(),
            null_mut(),
            null_mut(),
            &raw mut descriptor.0,
        ) {
            0 => sid_text(owner),
            code => Err(io::Error::from_raw_os_error(code as i32)),
        }
    }
}

/// # Safety
/// `sid` must point to a valid SID.
unsafe fn sid_text(sid: PSID) -> io::Result<String> {
    let mut text = null_mut();
    // SAFETY: on success `text` is a string that ends in a zero.
    unsafe {
        check(ConvertSidToStringSidW(sid, &raw mut text))?;
        let _owned = LocalMemory(text.cast());
        let length = (0..).take_while(|&at| *text.add(at) != 0).count();
        Ok(String::from_utf16_lossy(slice::from_raw_parts(text, length)))
    }
}

/// The browser that started this host, which it may have done through `cmd.exe`.
pub fn browser_pid() -> u32 {
    let processes = processes();
    let find = |pid| processes.iter().find(|entry| entry.th32ProcessID == pid);
    let parent = find(process::id()).map_or(0, |own| own.th32ParentProcessID);
    let is_shell = |entry: &&PROCESSENTRY32W| {
        let name = entry.szExeFile.split(|&unit| unit == 0).next().unwrap_or_default();
        String::from_utf16_lossy(name).eq_ignore_ascii_case("cmd.exe")
    };
    find(parent).filter(is_shell).map_or(parent, |shell| shell.th32ParentProcessID)
}

/// This process's parent, its parent and so on. A reused id can close that into a circle.
pub fn ancestor_pids() -> impl Iterator<Item = u32> {
    let processes = processes();
    let parent_of =
        move |&pid: &u32| Some(processes.iter().find(|each| each.th32ProcessID == pid)?.th32ParentProcessID);
    std::iter::successors(Some(process::id()), parent_of).skip(1).take_while(|&pid| pid != 0)
}

fn processes() -> Vec<PROCESSENTRY32W> {
    let mut entries = Vec::new();
    let mut entry = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..Default::default() };
    // SAFETY: the handle is checked before use, and `entry` states its own size.
    unsafe {
        let snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
        if snapshot == INVALID_HANDLE_VALUE {
            return entries;
        }
        let snapshot = OwnedHandle::from_raw_handle(snapshot);
        let mut more = Process32FirstW(snapshot.as_raw_handle(), &raw mut entry);
        while more != 0 {
            entries.push(entry);
            more = Process32NextW(snapshot.as_raw_handle(), &raw mut entry);
        }
    }
    entries
}

pub fn is_running(pid: u32) -> bool {
    // SAFETY: the handle is checked before use.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
        !process.is_null() && {
            let process = OwnedHandle::from_raw_handle(process);
            WaitForSingleObject(process.as_raw_handle(), 0) == WAIT_TIMEOUT
        }
    }
}
