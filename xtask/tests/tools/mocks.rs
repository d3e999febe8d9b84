//! Simulated programs, which report their own usage so that no test depends on a clock, and a
//! stress search over them.

use super::common::{capture_output, find_solver, CONSOLE};
use anyhow::Result;
use judge::limits::{Limits, Usage};
use judge::run::{Program, Run, Termination};
use judge::samples::SampleSet;
use judge::verdict::Judge;
use problems::case::Case;
use problems::input::parse_cases;
use problems::subset_sum::Values;
use std::cell::Cell;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use xtask::counterexample::store::CounterexampleStore;
use xtask::problem_config::ProblemConfig;
use xtask::stress::driver::{Driver, InputSource};
use xtask::stress::report::Report;
use xtask::stress::schedule::Schedule;

/// Longer than every time limit in these tests.
pub const LONG_DURATION: Duration = Duration::from_secs(600);
/// The default of `StressSetup::time_per_input`.
pub const TIME_PER_INPUT: Duration = Duration::from_millis(10);

pub fn mock_run(stdout: impl Into<String>) -> Run {
    Run {
        termination: Termination::Exited { code: Some(0), description: String::new() },
        stdout: stdout.into(),
        stderr: String::new(),
        wall_time: Duration::ZERO,
        usage: Usage::default(),
        build_note: None,
        other_outputs: Vec::new(),
    }
}

pub fn mock_crash() -> Run {
    let termination = Termination::Exited { code: Some(2), description: String::new() };
    Run { termination, ..mock_run("") }
}

/// Returns a run with the output of the crate's solver for `C`.
pub fn run_reference<C: Case>(input: impl AsRef<[u8]>) -> Run {
    mock_run(capture_output(&find_solver(C::NAME), input).1)
}

/// Returns `run` as it would be under `limits` if it needed `cpu_time`.
pub fn with_cpu_time(cpu_time: Duration, limits: Limits, run: Run) -> Result<Run> {
    let termination = if cpu_time > limits.time { Termination::TimedOut } else { run.termination };
    let cpu_time = cpu_time.min(limits.time);
    Ok(Run { termination, wall_time: cpu_time, usage: Usage { cpu_time, ..run.usage }, ..run })
}

pub fn parse_input<C: Case>(input: &[u8]) -> Vec<C> {
    parse_cases(str::from_utf8(input).unwrap()).unwrap()
}

/// Counts the values in an input of `subset_sum`.
pub fn count_values(input: &[u8]) -> usize {
    parse_input::<Values>(input)[0].0.len()
}

/// A problem with no samples, and a temporary store for its counterexamples.
pub struct StressSetup {
    pub config: ProblemConfig,
    pub store: CounterexampleStore,
    /// The simulated time of one input, apart from the wall time of its runs.
    pub time_per_input: Duration,
    _directory: TempDir,
}

impl StressSetup {
    /// A problem with no specification gets 2 s and 64 MB, for the reference too.
    pub fn new(problem_name: &str) -> StressSetup {
        let directory = tempfile::tempdir().unwrap();
        let spec = problems::find_spec(problem_name);
        let limits = spec.map_or(Limits::new(2, 64), |spec| spec.limits);
        let config = ProblemConfig {
            spec,
            sample_set: SampleSet::scan(directory.path()).unwrap(),
            judge: Judge::with_limits(limits),
            reference_limits: limits,
        };
        let store = CounterexampleStore::new(problem_name, directory.path());
        StressSetup { config, store, time_per_input: TIME_PER_INPUT, _directory: directory }
    }

    /// Runs a search on a mock clock.
    pub fn run_search(
        &self,
        mut source: impl InputSource,
        schedule: Schedule,
        candidate: &Program,
        reference: Option<&Program>,
    ) -> Result<Report> {
        let now = Cell::new(Instant::now());
        // The driver reads the clock before and after each input.
        let clock = || now.replace(now.get() + self.time_per_input);
        let run_timed = |program: &Program, input: &[u8], limits| {
            program(input, limits).inspect(|run| now.set(now.get() + run.wall_time))
        };
        let timed_reference = reference
            .map(|reference| move |input: &[u8], limits| run_timed(reference, input, limits));
        let driver = Driver {
            config: &self.config,
            candidate: &|input, limits| run_timed(candidate, input, limits),
            reference: timed_reference.as_ref().map(|reference| reference as &Program),
            store: &self.store,
            console: &CONSOLE,
            schedule,
            max_saved_size: None,
            report: Report::default(),
        };
        driver.run_search(&mut source, &clock)
    }
}
