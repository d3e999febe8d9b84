//! The result of running a program on one input, before it is judged.

use crate::command::SpawnError;
use crate::limits::{Limits, Usage};
use anyhow::Result;
use std::fmt;
use std::process::Command;
use std::time::Duration;

/// The exit code with which Windows reports a missing program. Its `python3` is often only a link
/// to the Store, which exits with this code. No other system has a code above 255.
const WINDOWS_NOT_FOUND_CODE: i32 = 9009;
const WINDOWS_ABORT_CODE: i32 = 0xC000_0409_u32 as i32;

/// A program as a function of its input. It is killed soon after it exceeds the limits.
pub type Program<'a> = dyn Fn(&[u8], Limits) -> Result<Run> + 'a;

/// A function that runs a command on an input. `cargo test` uses
/// [`run_with_timeout`](crate::process::run_with_timeout). The one in xtask also measures the run
/// and handles Ctrl-C.
pub type Runner = fn(Command, &[u8], Limits) -> Result<Run>;

#[derive(Debug)]
pub struct Run {
    pub termination: Termination,
    pub stdout: String,
    pub stderr: String,
    pub wall_time: Duration,
    /// Zero, unless the runner measures it.
    pub usage: Usage,
    /// Says which build `usage` is from, if the program was run in more than one.
    pub build_note: Option<&'static str>,
    /// The stdout of the other runs on this input that succeeded, which is judged too.
    pub other_outputs: Vec<String>,
}

impl Run {
    pub fn is_success(&self) -> bool {
        matches!(self.termination, Termination::Exited { code: Some(0), .. })
    }

    /// Returns whether the run ended as a checker that rejects does: with a nonzero exit code, or
    /// with the abort of a failed assertion. Any other crash is an error.
    pub fn is_rejection(&self) -> bool {
        let Termination::Exited { code, description } = &self.termination else { return false };
        match *code {
            None => description.contains("SIGABRT"),
            // This is testlib's internal error, but on Windows a C program may abort with it too.
            Some(3) => cfg!(windows) && self.stderr.contains("Assertion failed"),
            // On Windows a crash has a code far below the -1 of `exit(-1)`.
            Some(code) => code >= -1 && code != 0 || code == WINDOWS_ABORT_CODE,
        }
    }
}

/// Why a run ended. In every case but `Exited`, the runner killed the program.
#[derive(Clone, Debug, PartialEq)]
pub enum Termination {
    /// `code` is `None` after a signal. `description` is the system's text for the status.
    Exited {
        code: Option<i32>,
        description: String,
    },
    TimedOut,
    /// The program was blocked, using no CPU time, for longer than the idle timeout.
    Idle,
    MemoryLimitExceeded,
    OutputLimitExceeded,
}

impl Termination {
    /// Fails if `code` means that the program never started.
    pub fn from_exit_status(code: Option<i32>, description: String) -> Result<Self, SpawnError> {
        if code == Some(WINDOWS_NOT_FOUND_CODE) {
            return Err(SpawnError(format!(
                "cannot start the command: exit code {WINDOWS_NOT_FOUND_CODE} means that Windows \
                 did not find the program. For Python, use `py` instead of `python3`"
            )));
        }
        Ok(Termination::Exited { code, description })
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Termination::Exited { description, .. } => description,
            Termination::TimedOut => "killed at the time limit",
            Termination::Idle => "killed at the idle timeout",
            Termination::MemoryLimitExceeded => "killed at the memory limit",
            Termination::OutputLimitExceeded => "killed at the output limit",
        })
    }
}
