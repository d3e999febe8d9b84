//! A command's output: text, a progress line and an exit status.

use anyhow::{bail, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use judge::verdict::Verdict;
use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;
use std::time::Duration;

/// Often enough for the spinner to look animated.
const SPINNER_INTERVAL: Duration = Duration::from_millis(200);

/// The exit status of a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Passed = 0,
    /// The program under test failed.
    Failed = 1,
    /// The command could not complete.
    JudgeError = 2,
}

pub struct Console {
    spinner: ProgressBar,
    /// The first error from writing to stdout.
    stdout_error: OnceLock<io::Error>,
}

impl Console {
    /// Returns a console that shows progress if stderr is a terminal.
    pub fn with_progress() -> Result<Console> {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}")?;
        let spinner =
            ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(SPINNER_INTERVAL);
        Ok(Console { spinner, stdout_error: OnceLock::new() })
    }

    pub fn without_progress() -> Console {
        Console { spinner: ProgressBar::hidden(), stdout_error: OnceLock::new() }
    }

    pub fn set_progress(&self, message: String) {
        self.spinner.set_message(message);
    }

    /// Prints a line to stdout. An error is deferred to [`Console::check_stdout`], so that a closed
    /// pipe never changes a verdict.
    pub fn print_stdout(&self, text: &str) {
        if let Err(error) = self.spinner.suspend(|| writeln!(io::stdout(), "{text}")) {
            let _ = self.stdout_error.set(error);
        }
    }

    /// Prints a line to stderr, ignoring any error.
    pub fn print_stderr(&self, text: &str) {
        let _ = self.spinner.suspend(|| writeln!(io::stderr(), "{text}"));
    }

    pub fn has_stdout_error(&self) -> bool {
        self.stdout_error.get().is_some()
    }

    /// Fails if output was lost for any reason other than a closed pipe.
    pub fn check_stdout(&self) -> Result<()> {
        match self.stdout_error.get() {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => {
                bail!("cannot write to stdout: {error}")
            }
            _ => Ok(()),
        }
    }
}

/// Formats the abbreviation of `verdict` in three columns. It is colored if stdout is a terminal
/// and `NO_COLOR` is not set.
pub fn format_verdict(verdict: Verdict) -> String {
    let label = console::style(format!("{:3}", verdict.abbreviation())).bold();
    let label = match verdict {
        Verdict::Accepted => label.green(),
        Verdict::NotCompared => label.cyan(),
        _ if verdict.is_resource_failure() => label.yellow(),
        _ => label.red(),
    };
    label.to_string()
}

/// Formats `count` with `noun`, such as `1 input` or `2 inputs`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
