//! Executes a command with a given stdin, and captures its stdout and stderr.

use crate::command::spawn;
use crate::limits::{Bytes, Limits, Usage};
use crate::run::{Run, Termination};
use crate::temp_file::{check_free_space, create_anonymous_file};
use anyhow::Result;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

/// The longest that [`Process::poll`] blocks. Most runs end within the first interval.
const POLL_INTERVAL: Duration = Duration::from_millis(40);

/// A running program, which is killed when this is dropped.
pub struct Process {
    pub child: Child,
    start_time: Instant,
    output_limit: Bytes,
    // Unlike a pipe, a file never blocks the writer.
    stdout: File,
    stderr: File,
    /// Held open, because closing it would free disk space and hide that the disk was full.
    _stdin: File,
}

impl Process {
    pub fn start(mut command: Command, input: &[u8], output_limit: Bytes) -> Result<Process> {
        let stdout = create_anonymous_file(&[])?;
        let stderr = create_anonymous_file(&[])?;
        let stdin = create_anonymous_file(input)?;
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let start_time = Instant::now();
        let child = spawn(&mut command)?;
        Ok(Process { child, start_time, output_limit, stdout, stderr, _stdin: stdin })
    }

    /// Waits up to `POLL_INTERVAL`, and returns the termination if the run is over.
    pub fn poll(&mut self) -> Result<Option<Termination>> {
        let status = self.child.wait_timeout(POLL_INTERVAL)?;
        if self.stdout.metadata()?.len() + self.stderr.metadata()?.len() > self.output_limit {
            return Ok(Some(Termination::OutputLimitExceeded));
        }
        let Some(status) = status else { return Ok(None) };
        Ok(Some(Termination::from_exit_status(status.code(), status.to_string())?))
    }

    /// Kills the program if it is still running, and reads its output.
    pub fn finish(mut self, termination: Termination, usage: Usage) -> Result<Run> {
        let wall_time = self.start_time.elapsed();
        self.kill();
        let stdout = self.read_output(&self.stdout)?;
        let stderr = self.read_output(&self.stderr)?;
        // On a full disk, a correct program crashes or its output is truncated.
        if termination != Termination::OutputLimitExceeded {
            check_free_space(&self.stdout)?;
            check_free_space(&self.stderr)?;
        }
        Ok(Run { termination, stdout, stderr, wall_time, usage, build_note: None })
    }

    fn read_output(&self, mut file: &File) -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(self.output_limit).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs `command` without measuring it, so `limits.time` applies to the wall time.
pub fn run_with_timeout(command: Command, input: &[u8], limits: Limits) -> Result<Run> {
    raise_stack_limit(limits.memory);
    let mut process = Process::start(command, input, limits.output)?;
    let termination = loop {
        match process.poll()? {
            Some(termination) => break termination,
            None if process.start_time.elapsed() > limits.time => break Termination::TimedOut,
            None => {}
        }
    };
    process.finish(termination, Usage::default())
}

/// Raises the stack limit of future child processes to `size`, as judges do, or to the system's
/// maximum. On Windows the stack size is fixed at link time.
pub fn raise_stack_limit(size: Bytes) {
    #[cfg(unix)]
    if let Ok((soft_limit, hard_limit)) = rlimit::Resource::STACK.get() {
        let _ = rlimit::Resource::STACK.set(size.clamp(soft_limit, hard_limit), hard_limit);
    }
    #[cfg(not(unix))]
    let _ = size;
}
