//! Times a solver on its workloads, beside the plain solution and the `--against` candidate.

use super::verify::verify_solver;
use crate::console::Console;
use crate::counterexample::Counterexample;
use anyhow::{bail, ensure, Context, Result};
use judge::command::CommandLine;
use judge::limits::Limits;
use judge::run::Program;
use judge::test_case::TestCase;
use judge::verdict::Judge;
use problems::spec::ProblemSpec;
use problems::workloads::Workload;
use std::time::Duration;

const INPUTS_PER_WORKLOAD: u64 = 5;
/// An input's time is the minimum of this many runs, or of as many as fit in `TIME_PER_INPUT`.
const RUNS_PER_INPUT: usize = 20;
const TIME_PER_INPUT: Duration = Duration::from_millis(200);

pub struct Benchmark<'a> {
    pub spec: &'a ProblemSpec,
    pub solver: CommandLine,
    pub timed_solver: &'a Program<'a>,
    pub plain: Option<&'a Program<'a>>,
    pub candidate: Option<&'a Program<'a>>,
    /// Judges the plain solution and the candidate.
    pub judge: &'a Judge,
    pub seed: u64,
    pub console: &'a Console,
}

/// A program's wall time, or the first input on which it fails.
type Timing = Result<Duration, Box<Counterexample>>;

pub fn format_header(has_candidate: bool) -> String {
    let mut columns = vec!["median", "worst", "--explain", "limit", "plain"];
    if has_candidate {
        columns.extend(["against", "ratio"]);
    }
    format_row("times in ms", &columns)
}

fn format_row(name: &str, cells: &[impl std::fmt::Display]) -> String {
    cells.iter().fold(format!("{name:30}"), |row, cell| format!("{row} {cell:>9}"))
}

impl Benchmark<'_> {
    /// Prints a row for each workload, and returns the candidate's counterexample if it has one. The
    /// table continues after a TLE or an MLE. Fails if an answer of the solver is wrong.
    pub fn run_workloads(&self) -> Result<Option<Counterexample>> {
        let mut first_failure = None;
        for workload in (self.spec.list_workloads)() {
            // Without a candidate there is no verdict, so the table is the only result.
            if self.console.has_stdout_error() && self.candidate.is_none() {
                break;
            }
            match self.run_workload(&workload)? {
                Some(failure) if !failure.verdict().is_resource_failure() => {
                    return Ok(Some(failure))
                }
                failure => first_failure = first_failure.or(failure),
            }
        }
        Ok(first_failure)
    }

    /// Prints the row of `workload`, and returns the candidate's counterexample if it has one.
    fn run_workload(&self, workload: &Workload) -> Result<Option<Counterexample>> {
        let name = format!("{}/{}", self.spec.name, workload.name);
        self.console.set_progress(name.clone());
        let mut test_cases = Vec::new();
        let mut times = Vec::new();
        let mut explain_time = Duration::ZERO;
        for input in workload.generate_inputs(self.seed, INPUTS_PER_WORKLOAD) {
            let oracle = |case: &str| Ok((self.spec.brute_force)(case));
            let verified =
                verify_solver(self.spec, &self.solver, &input, &oracle, &self.judge.comparator)
                    .with_context(|| format!("cannot verify the answers to {name}"))?;
            let test_case = TestCase::new(&input.to_string(), Some(&verified.answers));
            times.extend(measure_min_time(|| {
                // A rejected input is timed too, so the run is not judged. It must only repeat.
                let run = (self.timed_solver)(&test_case.input, Limits::REFERENCE)?;
                ensure!(
                    run.stdout == verified.answers,
                    "the answers to {name} differ between runs"
                );
                Ok(Ok(run.wall_time))
            })?);
            explain_time = explain_time.max(verified.explain_time);
            test_cases.push(test_case);
        }
        times.sort();
        let solver_time = times[times.len() / 2];
        let mut cells =
            [solver_time, times[times.len() - 1], explain_time].map(format_milliseconds).to_vec();
        let mut counterexample = None;
        if workload.is_valid {
            cells.push((self.judge.limits.time.as_secs_f64() * 1000.0).round().to_string());
            cells.push(self.format_plain_cell(&test_cases)?);
            if let Some(candidate) = self.candidate {
                match self.measure_median_time(candidate, &test_cases)? {
                    Ok(time) => {
                        cells.push(format_milliseconds(time));
                        cells.push(format!("{:.2}x", time.div_duration_f64(solver_time)));
                    }
                    Err(failure) => {
                        cells.push(failure.verdict().abbreviation().to_string());
                        counterexample = Some(*failure);
                    }
                }
            }
        } else {
            cells.push("beyond".to_string());
        }
        self.console.print_stdout(&format_row(&name, &cells));
        Ok(counterexample)
    }

    fn format_plain_cell(&self, test_cases: &[TestCase]) -> Result<String> {
        let Some(plain) = self.plain else { return Ok("-".to_string()) };
        match self.measure_median_time(plain, test_cases)? {
            Ok(time) => Ok(format_milliseconds(time)),
            Err(failure) if failure.verdict().is_resource_failure() => {
                Ok(failure.verdict().abbreviation().to_string())
            }
            Err(failure) => {
                bail!(
                    "the plain solution failed: {}",
                    failure.result.format_failure(&failure.test_case)
                )
            }
        }
    }

    fn measure_median_time(&self, program: &Program, test_cases: &[TestCase]) -> Result<Timing> {
        let mut times = Vec::new();
        for test_case in test_cases {
            let timing = measure_min_time(|| {
                let result = self.judge.run_test(program, test_case)?;
                Ok(match result.verdict.is_failure() {
                    true => Err(Box::new(Counterexample::new(test_case.clone(), result, None))),
                    false => Ok(result.run.wall_time),
                })
            })?;
            let Ok(time) = timing else { return Ok(timing) };
            times.push(time);
        }
        times.sort();
        Ok(Ok(times[times.len() / 2]))
    }
}

/// Returns the minimum over several calls of `measure_once`, or its first failure.
fn measure_min_time(measure_once: impl Fn() -> Result<Timing>) -> Result<Timing> {
    let mut min_time = Duration::MAX;
    let mut total_time = Duration::ZERO;
    for _ in 0..RUNS_PER_INPUT {
        let timing = measure_once()?;
        let Ok(time) = timing else { return Ok(timing) };
        min_time = min_time.min(time);
        total_time += time;
        if total_time > TIME_PER_INPUT {
            break;
        }
    }
    Ok(Ok(min_time))
}

fn format_milliseconds(time: Duration) -> String {
    format!("{:.2}", time.as_secs_f64() * 1000.0)
}
