//! Runs a process tree under resource limits, and guarantees that all of it terminates.
//!
//! [`monitor`] samples the tree while it runs, [`launcher`] measures it exactly when it exits, and
//! [`interrupt`] handles Ctrl-C. The verdict on a run comes from [`judge::verdict`].

pub mod interrupt;
pub mod launcher;
pub mod monitor;

use self::interrupt::check_interrupt;
use self::monitor::Monitor;
use anyhow::Result;
use judge::command::CommandLine;
use judge::limits::{Bytes, Limits, MEGABYTE};
use judge::process::Process;
use judge::run::{Run, Termination};
use std::process::Command;
use std::time::Duration;

/// An idle process is killed after its time limit, or after this long, which covers a slow start.
const MIN_IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// A process is killed only this far above its memory limit, so that most such runs finish and
/// show their peak memory and their output.
const MEMORY_MARGIN: Bytes = 1024 * MEGABYTE;

/// Runs `command` as a [`Runner`](judge::run::Runner). Fails if it cannot start, and on Ctrl-C.
/// The usage is sampled, so it is a lower bound.
#[cfg_attr(not(unix), expect(unused_mut))]
pub fn run_monitored(mut command: Command, input: &[u8], limits: Limits) -> Result<Run> {
    check_interrupt()?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut process = Process::start(command, input, limits.output)?;
    let mut monitor = Monitor::new(&process.child);
    let termination = wait_for_termination(&mut process, &mut monitor, limits);
    if let Ok(None) = process.child.try_wait() {
        monitor.kill_process_tree();
    }
    // The process group also contains the orphans, which are no longer in the tree.
    #[cfg(unix)]
    {
        use rustix::process::{kill_process_group, Pid, Signal};
        let _ = kill_process_group(Pid::from_child(&process.child), Signal::KILL);
    }
    process.finish(termination?, monitor.usage)
}

fn wait_for_termination(
    process: &mut Process,
    monitor: &mut Monitor,
    limits: Limits,
) -> Result<Termination> {
    loop {
        let termination = process.poll()?;
        check_interrupt()?;
        if let Some(termination) = termination {
            return Ok(termination);
        }
        monitor.poll();
        if monitor.usage.cpu_time > limits.time {
            return Ok(Termination::TimedOut);
        }
        if monitor.idle_time() > limits.time.max(MIN_IDLE_TIMEOUT) {
            return Ok(Termination::Idle);
        }
        if monitor.usage.memory > limits.memory.saturating_add(MEMORY_MARGIN) {
            return Ok(Termination::MemoryLimitExceeded);
        }
    }
}

/// Runs one of the crate's own solvers on `input`.
pub fn run_solver(solver: &CommandLine, input: &str) -> Result<Run> {
    run_monitored(solver.to_command()?, input.as_bytes(), Limits::REFERENCE)
}
