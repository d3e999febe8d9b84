//! The command line of `cargo xtask`.

use anyhow::Result;
use clap::Parser;
use std::env;
use std::process::ExitCode;
use xtask::console::{Console, Status};
use xtask::runner::interrupt::{self, Interrupted};
use xtask::runner::launcher;
use xtask::workspace::Workspace;
use xtask::{bench, bundle, new, stress, test};

/// Tools for the solutions in src/bin and examples
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Subcommand {
    /// Create a solution from the template, optionally with the samples from its web page
    New(new::Arguments),
    /// Run one solution, or any command, on a problem's samples
    Test(test::Arguments),
    /// Search for a small input on which a program fails
    Stress(stress::Arguments),
    /// Combine a solution and its libraries into one file that a judge can compile
    Bundle(bundle::Arguments),
    /// Time the release binaries, and verify their answers
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    // The launcher starts once for each run, so it skips the cost of clap.
    let result = match env::args_os().nth(1) {
        Some(argument) if argument == launcher::SUBCOMMAND => {
            launcher::run_and_record(env::args_os().skip(2)).map(|()| Status::Passed)
        }
        _ => run_subcommand(Subcommand::parse()),
    };
    let status = result.unwrap_or_else(|error| {
        // The context of an interruption would wrongly suggest that some step failed.
        let error = if error.is::<Interrupted>() { Interrupted.into() } else { error };
        Console::without_progress().print_stderr(&format!("xtask: {error:#}"));
        Status::JudgeError
    });
    ExitCode::from(status as u8)
}

fn run_subcommand(subcommand: Subcommand) -> Result<Status> {
    interrupt::install_handlers()?;
    let workspace = Workspace::locate(".".as_ref())?;
    let console = Console::with_progress()?;
    let status = match subcommand {
        Subcommand::New(arguments) => new::run(&arguments, &workspace, &console),
        Subcommand::Test(arguments) => test::run(&arguments, &workspace, &console),
        Subcommand::Stress(arguments) => stress::run(&arguments, &workspace, &console),
        Subcommand::Bundle(arguments) => bundle::run(&arguments, &workspace, &console),
        Subcommand::Bench(arguments) => bench::run(&arguments, &workspace, &console),
    }?;
    if status == Status::Passed {
        console.check_stdout()?;
    }
    Ok(status)
}
