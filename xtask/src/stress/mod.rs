//! `cargo xtask stress`: searches for an input on which a program, the candidate, fails.
//!
//! [`driver`] has the loop. Its inputs come from the problem's specification ([`builtin`]) or from
//! the user's generator ([`generator`]), and [`report`] prints the result.

pub mod builtin;
pub mod driver;
pub mod generator;
pub mod report;
mod shrink;

use self::builtin::BuiltinSource;
use self::driver::{Driver, InputSource};
use self::generator::GeneratorSource;
use crate::console::{Console, Status};
use crate::counterexample::store::CounterexampleStore;
use crate::problem_config::{require_spec, InputKind, LimitOptions, ProblemConfig};
use crate::programs::ProgramLoader;
use crate::runner::run_monitored;
use crate::workspace::{Profile, Workspace};
use anyhow::{Context, Result};
use judge::command::CommandLine;
use judge::run::Program;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of a binary
    problem: String,
    /// How long to search for a wrong answer
    #[arg(long, value_name = "N", default_value_t = 20)]
    seconds: u32,
    /// Take the inputs from this program, such as foo_gen or "python3 gen.py". It receives a seed
    /// and a size
    #[arg(long = "gen", value_name = "COMMAND", value_parser = CommandLine::parse)]
    generator: Option<CommandLine>,
    /// Grow the generator's size geometrically, up to N
    #[arg(long, value_name = "N", requires = "generator")]
    max_size: Option<NonZeroUsize>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    limit_options: LimitOptions,
    /// The program under test for a built-in problem, or else the reference. Such as foo_brute, or
    /// python3 mine.py
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments, workspace: &Workspace, console: &Console) -> Result<Status> {
    let name = arguments.problem.as_str();
    let solution = &workspace.find_target(name)?.solution;
    let config = ProblemConfig::load(
        workspace,
        solution,
        InputKind::Generated,
        &arguments.limit_options,
        console,
    )?;
    let loader = ProgramLoader::new(workspace, console)?;
    let binary = CommandLine(vec![name.into()]);
    let command = Some(CommandLine(arguments.command.clone())).filter(|words| !words.0.is_empty());
    let duration = Duration::from_secs(arguments.seconds.into());

    // The solver of a built-in problem is the reference. Any other binary is the candidate.
    let (candidate, reference) = match config.spec {
        Some(_) => (command.context("expected the program under test after --")?, Some(binary)),
        None => (binary, command),
    };
    let mut source: Box<dyn InputSource> = match &arguments.generator {
        Some(generator) => {
            let generator = loader.resolve_command(generator, Profile::Checked)?;
            let max_size = arguments.max_size.map(usize::from);
            Box::new(GeneratorSource::new(
                generator,
                config.spec,
                arguments.seed,
                duration,
                max_size,
            ))
        }
        None => {
            let spec = require_spec(name)?;
            let mut source = BuiltinSource::new(spec, arguments.seed, duration);
            source.add_samples(&config.sample_set)?;
            Box::new(source)
        }
    };
    console.print_stdout(&match &reference {
        Some(reference) => format!("Testing `{candidate}` against the reference `{reference}`."),
        None => format!("Testing `{candidate}` with no reference."),
    });

    let candidate = loader.load_program(&candidate, InputKind::Generated)?;
    let mut solver = None;
    let reference: Option<Box<Program>> = match reference {
        // A solver need not be measured, which saves starting the launcher for each input.
        Some(reference) if config.spec.is_some() => {
            let command = loader.resolve_command(&reference, Profile::Checked)?;
            solver = Some(command.clone()).filter(|_| !solution.is_example);
            Some(Box::new(move |input, limits| run_monitored(command.to_command()?, input, limits)))
        }
        reference => reference
            .map(|reference| loader.load_program(&reference, InputKind::Generated))
            .transpose()?,
    };
    let store = CounterexampleStore::new(name, &workspace.target_directory);
    let driver = Driver::new(&config, &candidate, reference.as_deref(), &store, console);
    let mut report = driver.run_search(source.as_mut())?;
    if let Some(solver) = solver {
        report.add_explanation(&solver);
    }
    report.print(&config.judge, &store, console)
}
