//! The kernel's CPU time limit, which stops a program even if xtask is suspended or killed.

use judge::run::{Run, Termination};
use std::time::Duration;

/// Returns the kernel's limit for a program whose own limit is `time_limit`.
#[cfg(unix)]
fn compute_rlimit(time_limit: Duration) -> rustix::process::Rlimit {
    // The kernel counts whole seconds, and the monitor should act first even on a loaded machine.
    const MARGIN_SECONDS: u64 = 3;
    let seconds = time_limit.as_secs().checked_add(MARGIN_SECONDS);
    rustix::process::Rlimit { current: seconds, maximum: seconds }
}

/// Limits this process and each of its future children. It fails only if the limit is already lower.
#[cfg(unix)]
pub fn limit_current_process(time_limit: Duration) {
    let _ = rustix::process::setrlimit(rustix::process::Resource::Cpu, compute_rlimit(time_limit));
}

/// Limits a running `child`, which only Linux can do.
#[cfg(target_os = "linux")]
pub fn limit_child(child: &std::process::Child, time_limit: Duration) {
    use rustix::process::{prlimit, Pid, Resource};
    let _ = prlimit(Some(Pid::from_child(child)), Resource::Cpu, compute_rlimit(time_limit));
}

/// Marks `run` as timed out if it failed after exceeding `time_limit`. The kernel's kill would
/// otherwise be a runtime error, and the monitor would have killed any such run.
pub fn detect_timeout(mut run: Run, time_limit: Duration) -> Run {
    let has_crashed = matches!(run.termination, Termination::Exited { .. }) && !run.is_success();
    if has_crashed && run.usage.cpu_time > time_limit {
        run.termination = Termination::TimedOut;
    }
    run
}
