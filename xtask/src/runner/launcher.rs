//! Measures a program exactly, by starting it from a new xtask process: the launcher.
//!
//! The operating system reports the CPU time and peak memory of a child when it exits. On Linux
//! that peak starts at the parent's, so the parent must be a small, new process.

use super::{backstop, run_monitored, supervise_process};
use anyhow::{bail, Context, Result};
use judge::command::{spawn, CommandLine, SpawnError};
use judge::limits::{Bytes, Limits, Usage, MEGABYTE};
use judge::run::{Run, Termination};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};
use wait4::Wait4;

/// The first argument that makes xtask act as the launcher.
pub const SUBCOMMAND: &str = "launch";

/// An upper bound on the launcher's own memory, which could fail a program under a lower limit.
const MAX_LAUNCHER_MEMORY: Bytes = 16 * MEGABYTE;
/// A reading without the launcher may be xtask's own peak. One above this is too inexact to print.
const MAX_INEXACT_MEMORY: Bytes = 32 * MEGABYTE;

/// What the launcher writes to its record file, unless the program cannot start.
#[derive(Serialize, Deserialize)]
struct Measurement {
    exit_code: Option<i32>,
    exit_description: String,
    cpu_time: Duration,
    wall_time: Duration,
    memory: Bytes,
}

/// The path of the xtask executable.
pub struct Launcher(pub PathBuf);

impl Launcher {
    pub fn from_current_executable() -> Result<Launcher> {
        Ok(Launcher(env::current_exe()?))
    }

    /// Returns `command` as a [`Program`](judge::run::Program).
    pub fn wrap_command(&self, command: CommandLine) -> impl Fn(&[u8], Limits) -> Result<Run> + '_ {
        move |input, limits| self.run_command(&command, input, limits)
    }

    /// Like [`Launcher::run_command`], but for many short runs, whose time the launcher would double.
    /// It is used only if xtask's own peak memory is high, or could decide a verdict.
    pub fn run_lazily(&self, command: &CommandLine, input: &[u8], limits: Limits) -> Result<Run> {
        // Half of the limit is a margin for what xtask allocates before the program starts.
        let max_memory = MAX_INEXACT_MEMORY.min(limits.memory / 2);
        if read_inherited_memory().is_some_and(|memory| memory <= max_memory) {
            return run_monitored(command.to_command()?, input, limits);
        }
        self.run_command(command, input, limits)
    }

    pub fn run_command(&self, command: &CommandLine, input: &[u8], limits: Limits) -> Result<Run> {
        let record_path = tempfile::NamedTempFile::new()?.into_temp_path();
        let mut launcher = CommandLine::from_path(&self.0).to_command()?;
        launcher.arg(SUBCOMMAND).arg(&record_path);
        launcher
            .args([limits.time.as_secs().to_string(), limits.memory.to_string()])
            .args(&command.0);
        let (mut run, _launcher_usage) = supervise_process(launcher, input, limits)?;
        if run.is_success() {
            let record: Result<Measurement, String> =
                serde_json::from_slice(&fs::read(&record_path)?)?;
            let Measurement { exit_code, exit_description, cpu_time, wall_time, memory } =
                record.map_err(SpawnError)?;
            run.termination = Termination::from_exit_status(exit_code, exit_description)?;
            run.wall_time = wall_time;
            // The monitor also sees the children that the program did not wait for. But a small
            // process that it sampled may be the launcher.
            if run.usage.memory < MAX_LAUNCHER_MEMORY {
                run.usage.memory = 0;
            }
            run.usage = run.usage.max(Usage { cpu_time, memory });
        } else if let Termination::Exited { code: Some(_), .. } = run.termination {
            let message = run.stderr.lines().last().unwrap_or_default();
            bail!("the launcher failed ({}): {message}", run.termination);
        }
        Ok(backstop::detect_timeout(run, limits.time))
    }
}

/// Returns the peak memory that a child of this process starts with. It is `None` on a Unix other
/// than Linux, which needs the launcher anyway, to set the kernel's CPU time limit.
fn read_inherited_memory() -> Option<Bytes> {
    if !cfg!(target_os = "linux") {
        return cfg!(windows).then_some(0);
    }
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<Bytes>().ok()? * 1024)
}

/// The launcher's `main`. `arguments` are the record path, the time limit in seconds, the memory
/// limit in bytes, and the command.
pub fn run_and_record(mut arguments: impl Iterator<Item = OsString>) -> Result<()> {
    let record_path = arguments.next().context("expected a record path")?;
    let mut read_number = || arguments.next()?.to_str()?.parse::<u64>().ok();
    #[cfg_attr(not(unix), expect(unused_variables))]
    let seconds = read_number().context("expected a time limit in seconds")?;
    let memory_limit = read_number().context("expected a memory limit in bytes")?;
    #[cfg(unix)]
    backstop::limit_current_process(Duration::from_secs(seconds));
    let measurement = measure_command(&CommandLine(arguments.collect()), memory_limit);
    let record = measurement.map_err(|error| format!("{error:#}"));
    fs::write(record_path, serde_json::to_vec(&record)?).context("cannot write the record file")
}

fn measure_command(command: &CommandLine, memory_limit: Bytes) -> Result<Measurement> {
    let mut command = command.to_command()?;
    if memory_limit < MAX_LAUNCHER_MEMORY {
        // Setting the group ID, even to its current value, makes Rust use `fork`. That is slower
        // than `posix_spawn`, but the child's peak memory then excludes the launcher's code.
        #[cfg(target_os = "linux")]
        std::os::unix::process::CommandExt::gid(&mut command, rustix::process::getgid().as_raw());
    }
    let start_time = Instant::now();
    let wait4::ResUse { status, rusage } = spawn(&mut command)?.wait4()?;
    Ok(Measurement {
        wall_time: start_time.elapsed(),
        exit_code: status.code(),
        exit_description: status.to_string(),
        cpu_time: rusage.utime + rusage.stime,
        memory: rusage.maxrss,
    })
}
