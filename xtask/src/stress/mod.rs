//! `cargo xtask stress`: searches for an input on which a program, the candidate, fails.
//!
//! [`driver`] has the loop. [`schedule`] selects each size, the input comes from the problem's
//! specification ([`builtin`]) or the user's [`generator`], and [`report`] prints the result.

pub mod builtin;
pub mod driver;
pub mod generator;
pub mod report;
pub mod schedule;
mod shrink;

use self::builtin::{BuiltinSource, SCALES};
use self::driver::{Driver, InputSource};
use self::generator::GeneratorSource;
use self::report::Report;
use self::schedule::Schedule;
use crate::console::{Console, Status};
use crate::counterexample::store::CounterexampleStore;
use crate::problem_config::{find_solution, require_spec, InputKind, LimitOptions, ProblemConfig};
use crate::programs::ProgramLoader;
use crate::runner::run_monitored;
use crate::workspace::{Profile, Workspace};
use anyhow::{anyhow, bail, Result};
use judge::command::CommandLine;
use judge::run::Program;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

const NO_SOURCE_ADVICE: &str =
    "With no Rust source, pass the program under test as --candidate, and the reference after --";

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of a binary, or with --candidate, of any problem
    problem: String,
    /// How long to search for a wrong answer
    #[arg(long, value_name = "N", default_value_t = 20)]
    seconds: u32,
    /// Take the inputs from this program, such as foo_gen or "python3 gen.py". It receives a seed
    /// and a size
    #[arg(long = "gen", value_name = "COMMAND", value_parser = CommandLine::parse)]
    generator: Option<CommandLine>,
    /// Test this program instead of the problem's binary, such as "python3 mine.py"
    #[arg(long, value_name = "COMMAND", value_parser = CommandLine::parse)]
    candidate: Option<CommandLine>,
    /// Reach the generator's size N, and never exceed it
    #[arg(long, value_name = "N", requires = "generator")]
    max_size: Option<NonZeroUsize>,
    /// Run the reference only up to size N, and the candidate alone from there to --max-size
    #[arg(long, value_name = "N", requires = "generator")]
    reference_max_size: Option<NonZeroUsize>,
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
    let solution = find_solution(workspace, name, arguments.candidate.is_some());
    let solution = solution.map_err(|error| anyhow!("{error}. {NO_SOURCE_ADVICE}"))?;
    let options = &arguments.limit_options;
    let config = ProblemConfig::load(workspace, &solution, InputKind::Generated, options, console)?;
    let loader = ProgramLoader::new(workspace, console)?;
    let binary = CommandLine(vec![name.into()]);
    let command = Some(CommandLine(arguments.command.clone())).filter(|words| !words.0.is_empty());
    // The solver of a built-in problem is the reference. Any other binary is the candidate.
    let (candidate, reference) = match (config.spec, arguments.candidate.clone(), command) {
        (None, candidate, reference) => (candidate.unwrap_or(binary), reference),
        (_, Some(candidate), None) | (_, None, Some(candidate)) => (candidate, Some(binary)),
        _ => bail!("expected the program under test once: after --, or as --candidate"),
    };
    let (mut source, max_size): (Box<dyn InputSource>, _) = match &arguments.generator {
        Some(generator) => {
            let generator = loader.resolve_command(generator, Profile::Checked)?;
            let source = GeneratorSource::new(generator, config.spec, arguments.seed);
            (Box::new(source), arguments.max_size.map(usize::from))
        }
        None => {
            let mut source = BuiltinSource::new(require_spec(name)?, arguments.seed);
            source.add_samples(&config.sample_set)?;
            (Box::new(source), Some(SCALES.len()))
        }
    };
    let mut schedule = Schedule::new(Duration::from_secs(arguments.seconds.into()), max_size);
    schedule.reference_max_size = arguments.reference_max_size.map(usize::from);
    let advice = config.judge.comparator.get_checker_advice(reference.is_none());
    console.print_stdout(&match &reference {
        Some(reference) => format!("Testing `{candidate}` against the reference `{reference}`."),
        None => format!("Testing `{candidate}` with no reference.{advice}"),
    });

    let candidate = loader.load_program(&candidate, InputKind::Generated)?;
    // The reference gets no verdict, so it needs neither the launcher nor a release build.
    let reference = reference.map(|command| loader.resolve_command(&command, Profile::Checked));
    let reference = reference.transpose()?;
    let reference_program = reference.clone().map(|command| -> Box<Program> {
        Box::new(move |input, limits| run_monitored(command.to_command()?, input, limits))
    });
    let store = CounterexampleStore::new(name, &workspace.target_directory);
    let driver = Driver {
        config: &config,
        candidate: &candidate,
        reference: reference_program.as_deref(),
        store: &store,
        console,
        schedule,
        max_saved_size: arguments.max_size.map(usize::from),
        report: Report::default(),
    };
    let mut report = driver.run_search(source.as_mut(), &Instant::now)?;
    if let Some(solver) = reference.filter(|_| config.spec.is_some() && !solution.is_example) {
        report.add_explanation(name, &solver, &store);
    }
    report.print(&config.judge, &store, console)
}
