//! Handles Ctrl-C and the other termination signals. A program under test has its own process
//! group, so it does not receive the signal. The handler sets a flag, and the runner then kills the
//! program and returns [`Interrupted`].

use crate::console::{Console, Status};
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{fmt, process, thread};

/// A command that computes without checking the flag is terminated within two of these periods.
/// One period is enough to finish generating an input and to save a counterexample.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The error of every run after a termination signal.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Fails if a termination signal has arrived.
pub fn check_interrupt() -> Result<(), Interrupted> {
    if IS_INTERRUPTED.load(Relaxed) {
        return Err(Interrupted);
    }
    Ok(())
}

pub fn install_handlers() -> Result<()> {
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, IS_INTERRUPTED.clone())?;
    }
    #[cfg(unix)]
    if !is_hangup_ignored() {
        signal_hook::flag::register(signal_hook::consts::SIGHUP, IS_INTERRUPTED.clone())?;
    }
    thread::spawn(|| {
        while check_interrupt().is_ok() {
            thread::sleep(GRACE_PERIOD);
        }
        thread::sleep(GRACE_PERIOD);
        Console::without_progress().print_stderr(&format!("xtask: {Interrupted}"));
        process::exit(Status::JudgeError as i32);
    });
    Ok(())
}

/// Returns whether SIGHUP is ignored, as under `nohup`. A child inherits that, and signals itself.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    let status = process::Command::new("sh").args(["-c", "kill -HUP $$"]).status();
    status.is_ok_and(|status| status.success())
}
