//! The parts of starting a process that differ between systems.

pub use platform::{is_root, spawn_detached, spawn_with_pipe};

#[cfg(unix)]
mod platform {
    use std::io::{self, PipeReader, PipeWriter};
    use std::os::fd::{AsRawFd, RawFd};

    use tokio::process::{Child, Command};

    /// Where Chromium expects to read and to write.
    const PIPE_DESCRIPTORS: [RawFd; 2] = [3, 4];

    fn check(result: libc::c_int) -> io::Result<libc::c_int> {
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
    }

    pub fn is_root() -> bool {
        // SAFETY: geteuid takes nothing and cannot fail.
        unsafe { libc::geteuid() == 0 }
    }

    /// The child survives this terminal.
    pub fn spawn_detached(mut command: Command) -> io::Result<Child> {
        // SAFETY: setsid may be called between fork and exec.
        unsafe { command.pre_exec(|| check(libc::setsid()).map(drop)) };
        command.spawn()
    }

    pub fn spawn_with_pipe(mut command: Command, reads: PipeReader, writes: PipeWriter) -> io::Result<Child> {
        let ends = [reads.as_raw_fd(), writes.as_raw_fd()];
        // SAFETY: fcntl and dup2 may be called between fork and exec, and both ends stay open until `spawn` returns.
        unsafe {
            command.pre_exec(move || {
                // Moved out of the way first, in case an end sits where the other belongs.
                let moved = ends.map(|end| libc::fcntl(end, libc::F_DUPFD_CLOEXEC, PIPE_DESCRIPTORS[1] + 1));
                for (end, place) in moved.into_iter().zip(PIPE_DESCRIPTORS) {
                    check(libc::dup2(check(end)?, place))?;
                }
                Ok(())
            })
        };
        command.spawn()
    }
}

#[cfg(windows)]
mod platform {
    use std::io::{self, PipeReader, PipeWriter};
    use std::os::windows::io::AsRawHandle;

    use tokio::process::{Child, Command};
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS};

    fn set_inherited(handle: &impl AsRawHandle, inherited: bool) -> io::Result<()> {
        let flags = if inherited { HANDLE_FLAG_INHERIT } else { 0 };
        // SAFETY: the handle is borrowed from its owner for the call.
        match unsafe { SetHandleInformation(handle.as_raw_handle(), HANDLE_FLAG_INHERIT, flags) } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }

    pub fn is_root() -> bool {
        false
    }

    /// The child survives this console.
    pub fn spawn_detached(mut command: Command) -> io::Result<Child> {
        // Whoever reads our output would otherwise wait for the child to close its inherited copy.
        let _ = set_inherited(&io::stdout(), false);
        let _ = set_inherited(&io::stderr(), false);
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP).spawn()
    }

    pub fn spawn_with_pipe(mut command: Command, reads: PipeReader, writes: PipeWriter) -> io::Result<Child> {
        set_inherited(&reads, true)?;
        set_inherited(&writes, true)?;
        let (reading, writing) = (reads.as_raw_handle() as usize, writes.as_raw_handle() as usize);
        command.arg(format!("--remote-debugging-io-pipes={reading},{writing}")).spawn()
    }
}
