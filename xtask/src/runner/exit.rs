//! Detects the exit of a child without reaping it, so that `wait4` can still report its usage.

use judge::process::POLL_INTERVAL;
use std::io;
use std::process::Child;

/// Returns a function that waits for up to `POLL_INTERVAL`, and returns whether `child` has exited.
#[cfg(unix)]
pub fn watch_exit(child: &mut Child) -> impl FnMut() -> io::Result<bool> {
    use rustix::process::{waitid, Pid, WaitId, WaitIdOptions};

    let pid = Pid::from_child(child);
    let (sender, receiver) = std::sync::mpsc::channel();
    // `waitid` has no timeout, so it blocks another thread.
    std::thread::spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let result = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), options));
        let _ = sender.send(result.map(drop));
    });
    move || Ok(receiver.recv_timeout(POLL_INTERVAL).ok().transpose()?.is_some())
}

/// Returns a function that waits for up to `POLL_INTERVAL`, and returns whether `child` has exited.
/// Windows keeps a process's usage until its handle is closed.
#[cfg(not(unix))]
pub fn watch_exit(child: &mut Child) -> impl FnMut() -> io::Result<bool> + '_ {
    move || Ok(wait_timeout::ChildExt::wait_timeout(child, POLL_INTERVAL)?.is_some())
}
