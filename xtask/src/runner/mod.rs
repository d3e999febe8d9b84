//! Runs a process tree under resource limits, and guarantees that all of it terminates.
//!
//! [`monitor`] samples the tree while it runs, and [`launcher`] measures its memory exactly.
//! [`interrupt`] handles Ctrl-C, and `backstop` the cases that xtask cannot handle. The verdict on a
//! run comes from [`judge::verdict`].

mod backstop;
mod exit;
pub mod interrupt;
pub mod launcher;
pub mod monitor;

use self::interrupt::check_interrupt;
use self::monitor::Monitor;
use anyhow::Result;
use judge::command::CommandLine;
use judge::limits::{Bytes, Limits, Usage, MEGABYTE};
use judge::process::{start_process, Streams};
use judge::run::{Run, Termination};
use std::process::{Child, Command};
use std::time::Duration;
use wait4::{ResUse, Wait4};

/// An idle process is killed after its time limit, or after this long, which covers a slow start.
const MIN_IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// A process is killed only this far above its memory limit, so that most such runs finish and
/// show their peak memory and their output.
const MEMORY_MARGIN: Bytes = 1024 * MEGABYTE;

/// Runs `command` as a [`Runner`](judge::run::Runner). Fails if it cannot start, and on Ctrl-C.
/// On Linux the memory reading is an upper bound, since it is never below the peak of xtask itself.
pub fn run_monitored(command: Command, input: &[u8], limits: Limits) -> Result<Run> {
    let (mut run, exit_usage) = supervise_process(command, input, limits)?;
    run.usage = run.usage.max(exit_usage);
    Ok(backstop::detect_timeout(run, limits.time))
}

/// Returns the run of `command` with the sampled usage, and the usage that the system reports at its
/// exit.
#[cfg_attr(not(unix), expect(unused_mut))]
fn supervise_process(mut command: Command, input: &[u8], limits: Limits) -> Result<(Run, Usage)> {
    check_interrupt()?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (mut child, streams) = start_process(command, input, limits)?;
    #[cfg(target_os = "linux")]
    backstop::limit_child(&child, limits.time);
    let mut monitor = Monitor::new(&child);
    let exceeded_limit = wait_for_exit_or_limit(&mut child, &streams, &mut monitor, limits);
    if !matches!(exceeded_limit, Ok(None)) {
        monitor.kill_process_tree();
        let _ = child.kill();
    }
    // The process group also contains the orphans, which are no longer in the tree.
    #[cfg(unix)]
    {
        use rustix::process::{kill_process_group, Pid, Signal};
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    }
    let ResUse { status, rusage } = child.wait4()?;
    let termination = match exceeded_limit? {
        Some(termination) => termination,
        None => Termination::from_exit_status(status.code(), status.to_string())?,
    };
    let exit_usage = Usage { cpu_time: rusage.utime + rusage.stime, memory: rusage.maxrss };
    Ok((streams.into_run(termination, monitor.usage)?, exit_usage))
}

/// Returns the reason to kill `child`, or `None` if it exits first.
fn wait_for_exit_or_limit(
    child: &mut Child,
    streams: &Streams,
    monitor: &mut Monitor,
    limits: Limits,
) -> Result<Option<Termination>> {
    let mut poll_exit = exit::watch_exit(child);
    loop {
        let has_exited = poll_exit()?;
        check_interrupt()?;
        if streams.exceeds_output_limit()? {
            return Ok(Some(Termination::OutputLimitExceeded));
        }
        if has_exited {
            return Ok(None);
        }
        monitor.poll();
        if monitor.usage.cpu_time > limits.time {
            return Ok(Some(Termination::TimedOut));
        }
        if monitor.idle_time() > limits.time.max(MIN_IDLE_TIMEOUT) {
            return Ok(Some(Termination::Idle));
        }
        if monitor.usage.memory > limits.memory.saturating_add(MEMORY_MARGIN) {
            return Ok(Some(Termination::MemoryLimitExceeded));
        }
    }
}

/// Runs one of the crate's own solvers on `input`.
pub fn run_solver(solver: &CommandLine, input: &str) -> Result<Run> {
    run_monitored(solver.to_command()?, input.as_bytes(), Limits::REFERENCE)
}
