//! Executes a command with a given stdin, and captures its stdout and stderr.

use crate::command::spawn;
use crate::limits::{Bytes, Limits, Usage, MEGABYTE};
use crate::run::{Run, Termination};
use crate::temp_file::{check_free_space, create_anonymous_file};
use anyhow::Result;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

/// How often a runner checks the limits of a running program. Most runs end before the first check.
pub const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// glibc gives every thread a stack of the limit's size, which fails if that exceeds the memory.
const MAX_STACK_SIZE: Bytes = 1024 * MEGABYTE;

/// The standard streams of a running program.
pub struct Streams {
    start_time: Instant,
    output_limit: Bytes,
    // Unlike a pipe, a file never blocks the writer.
    stdout: File,
    stderr: File,
    /// Held open, because closing it would free disk space and hide that the disk was full.
    _stdin: File,
}

/// Starts `command` on `input`, with a stack that may grow to `limits.memory` or `MAX_STACK_SIZE`.
/// The caller must enforce the other limits, and terminate the child.
pub fn start_process(
    mut command: Command,
    input: &[u8],
    limits: Limits,
) -> Result<(Child, Streams)> {
    let stdout = create_anonymous_file(&[])?;
    let stderr = create_anonymous_file(&[])?;
    let stdin = create_anonymous_file(input)?;
    command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    // On Windows, Python would otherwise read and write files in a legacy code page.
    command.env("PYTHONUTF8", "1");
    let start_time = Instant::now();
    let child = with_stack_limit(limits.memory.min(MAX_STACK_SIZE), || spawn(&mut command))?;
    Ok((child, Streams { start_time, output_limit: limits.output, stdout, stderr, _stdin: stdin }))
}

impl Streams {
    pub fn exceeds_output_limit(&self) -> Result<bool> {
        Ok(self.stdout.metadata()?.len() + self.stderr.metadata()?.len() > self.output_limit)
    }

    /// Reads the output of the program, which must have terminated.
    pub fn into_run(self, termination: Termination, usage: Usage) -> Result<Run> {
        let wall_time = self.start_time.elapsed();
        let stdout = self.read_output(&self.stdout)?;
        let stderr = self.read_output(&self.stderr)?;
        // On a full disk, a correct program crashes or its output is truncated.
        if termination != Termination::OutputLimitExceeded {
            check_free_space(&self.stdout)?;
            check_free_space(&self.stderr)?;
        }
        Ok(Run {
            termination,
            stdout,
            stderr,
            wall_time,
            usage,
            build_note: None,
            other_outputs: Vec::new(),
        })
    }

    fn read_output(&self, mut file: &File) -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(self.output_limit).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Runs `command` without measuring it, so `limits.time` applies to the wall time.
pub fn run_with_timeout(command: Command, input: &[u8], limits: Limits) -> Result<Run> {
    let (mut child, streams) = start_process(command, input, limits)?;
    let termination = wait_for_termination(&mut child, &streams, limits.time);
    let _ = child.kill();
    let _ = child.wait();
    streams.into_run(termination?, Usage::default())
}

fn wait_for_termination(
    child: &mut Child,
    streams: &Streams,
    timeout: Duration,
) -> Result<Termination> {
    loop {
        let status = child.wait_timeout(POLL_INTERVAL)?;
        if streams.exceeds_output_limit()? {
            return Ok(Termination::OutputLimitExceeded);
        }
        if let Some(status) = status {
            return Ok(Termination::from_exit_status(status.code(), status.to_string())?);
        }
        if streams.start_time.elapsed() > timeout {
            return Ok(Termination::TimedOut);
        }
    }
}

/// Calls `start_child` while the stack limit, which a child inherits, is raised to `size` or to the
/// system's maximum. Judges raise it too.
#[cfg(unix)]
fn with_stack_limit<T>(size: Bytes, start_child: impl FnOnce() -> T) -> T {
    // All threads share the limit.
    static LOCK: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _guard = LOCK.lock();
    let stack = rlimit::Resource::STACK;
    let Ok((soft_limit, hard_limit)) = stack.get() else { return start_child() };
    let _ = stack.set(size.clamp(soft_limit, hard_limit), hard_limit);
    let child = start_child();
    let _ = stack.set(soft_limit, hard_limit);
    child
}

/// On Windows the stack size is fixed at link time.
#[cfg(not(unix))]
fn with_stack_limit<T>(_size: Bytes, start_child: impl FnOnce() -> T) -> T {
    start_child()
}
