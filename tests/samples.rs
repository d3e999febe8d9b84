//! One test for each solution and each of its samples.
//!
//! The samples are known only at run time, so this program prints its own results, in the format of
//! the standard test harness.

use judge::comparator::Comparator;
use judge::file_names::CHECKER_FILE;
use judge::limits::Limits;
use judge::process::run_with_timeout;
use judge::samples::SampleSet;
use judge::solution::Solution;
use judge::verdict::{Judge, Verdict};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::Mutex;
use std::{env, thread};

/// A test's name, and its failure report if it failed.
type Outcome = (String, Option<String>);

/// A solution, and the selected samples to run it on.
struct Job<'a> {
    solution: &'a Solution,
    executable: &'a Path,
    sample_set: SampleSet,
    /// Whether a checker is the only evidence, so that an output that it cannot verify fails.
    must_verify_all: bool,
}

fn main() -> ExitCode {
    let filter = Filter::from_arguments();
    let mut outcomes = Vec::new();
    let mut jobs = Vec::new();
    let solutions = build_solutions();
    for (solution, executable) in &solutions {
        let name = &solution.name;
        let test_name = format!("{name}::has_samples");
        let mut sample_set = match solution.find_samples(Path::new("")) {
            Ok(sample_set) => sample_set,
            Err(error) => {
                // The filter may name one of the samples that could not be listed.
                if filter.matches(&test_name) || filter.names_sample_of(name) {
                    outcomes.push((test_name, Some(format!("judge error: {error:#}"))));
                }
                continue;
            }
        };
        let lacks_outputs = !sample_set.has_expected_outputs() && solution.requires_samples();
        let can_check =
            sample_set.config_paths.contains_key(CHECKER_FILE) && !sample_set.samples.is_empty();
        if lacks_outputs && !can_check && filter.matches(&test_name) {
            outcomes.push((test_name, Some(solution.format_samples_advice())));
        }
        sample_set.samples.retain(|sample| filter.matches(&format!("{name}::{}", sample.name)));
        if !sample_set.samples.is_empty() {
            let must_verify_all = lacks_outputs && can_check;
            jobs.push(Job { solution, executable, sample_set, must_verify_all });
        }
    }
    if filter.is_list_only {
        for (test_name, _) in &outcomes {
            println!("{test_name}: test");
        }
        for Job { solution, sample_set, .. } in &jobs {
            for sample in &sample_set.samples {
                println!("{}::{}: test", solution.name, sample.name);
            }
        }
        return ExitCode::SUCCESS;
    }

    let jobs = Mutex::new(jobs.into_iter());
    let take_job = || jobs.lock().unwrap().next();
    let outcomes = Mutex::new(outcomes);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(job) = take_job() {
                    let new_outcomes = run_samples(job, &solutions);
                    outcomes.lock().unwrap().extend(new_outcomes);
                }
            });
        }
    });
    print_summary(&outcomes.into_inner().unwrap())
}

/// Returns every binary and example with its executable. `cargo test` has already built them,
/// unless it was asked for this test alone.
fn build_solutions() -> Vec<(Solution, PathBuf)> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--bins", "--examples"]);
    cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit());
    let output = cargo.output().expect("cannot start cargo");
    assert!(output.status.success(), "the solutions do not build");
    let mut solutions = Vec::new();
    // Two fields do not justify the compile time of a JSON parser.
    for message in String::from_utf8_lossy(&output.stdout).lines() {
        if let Some((_, rest)) = message.split_once(r#""executable":""#) {
            let executable = PathBuf::from(rest[..rest.find('"').unwrap()].replace(r"\\", r"\"));
            let name = executable.file_stem().unwrap().to_string_lossy().into_owned();
            let is_example = message.contains(r#""kind":["example"]"#);
            solutions.push((Solution { name, is_example }, executable));
        }
    }
    solutions.sort_by(|(left, _), (right, _)| left.name.cmp(&right.name));
    solutions
}

/// Runs `job`. A checker may be any of the `solutions`.
fn run_samples(job: Job, solutions: &[(Solution, PathBuf)]) -> Vec<Outcome> {
    let Job { solution, executable, sample_set, must_verify_all } = job;
    let mut outcomes = Vec::new();
    let program = |input: &[u8], limits| run_with_timeout(Command::new(executable), input, limits);
    let find_target = |name: &str| {
        let target = solutions.iter().find(|(solution, _)| solution.name == name);
        Ok(target.map(|(_, executable)| executable.clone()))
    };
    let comparator = sample_set.load_comparator(Comparator::Lines, run_with_timeout, &find_target);
    let tally = comparator.and_then(|comparator| {
        let judge = Judge { comparator, limits: Limits::DEFAULT };
        sample_set.run_all(&judge, &program, |sample, test_case, result| {
            let test_name = format!("{}::{}", solution.name, sample.name);
            let report = match result.verdict {
                Verdict::Accepted => None,
                Verdict::NotCompared if must_verify_all => Some(format!(
                    "the checker cannot verify the output alone: {}",
                    solution.format_samples_advice()
                )),
                Verdict::NotCompared => {
                    println!("test {test_name} ... ignored, it ran but has no expected output");
                    return Ok(());
                }
                _ => Some(result.format_failure(test_case)),
            };
            println!("test {test_name} ... {}", if report.is_none() { "ok" } else { "FAILED" });
            outcomes.push((test_name, report));
            Ok(())
        })
    });
    match tally {
        Ok(tally) => {
            for sample in tally.skipped_samples {
                println!("test {}::{} ... ignored, after a timeout", solution.name, sample.name);
            }
        }
        Err(error) => {
            outcomes.push((solution.name.clone(), Some(format!("judge error: {error:#}"))))
        }
    }
    outcomes
}

fn print_summary(outcomes: &[Outcome]) -> ExitCode {
    let mut failed_count = 0;
    for (test_name, report) in outcomes {
        if let Some(report) = report {
            println!("\n---- {test_name} ----\n{report}");
            failed_count += 1;
        }
    }
    let status = if failed_count == 0 { "ok" } else { "FAILED" };
    let passed_count = outcomes.len() - failed_count;
    println!("\ntest result: {status}. {passed_count} passed; {failed_count} failed\n");
    ExitCode::from(u8::from(failed_count > 0))
}

/// The tests that the command line selects.
#[derive(Default)]
struct Filter {
    included_patterns: Vec<String>,
    excluded_patterns: Vec<String>,
    is_exact: bool,
    is_ignored_only: bool,
    is_list_only: bool,
}

impl Filter {
    fn from_arguments() -> Filter {
        let mut filter = Filter::default();
        let mut arguments = env::args().skip(1);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--exact" => filter.is_exact = true,
                "--ignored" => filter.is_ignored_only = true,
                "--list" => filter.is_list_only = true,
                "--skip" => filter.excluded_patterns.extend(arguments.next()),
                "--color" | "--format" | "--test-threads" => _ = arguments.next(),
                _ if argument.starts_with("--skip=") => {
                    filter.excluded_patterns.push(argument.replacen("--skip=", "", 1))
                }
                _ if argument.starts_with('-') => {}
                _ => filter.included_patterns.push(argument),
            }
        }
        filter
    }

    fn matches(&self, test_name: &str) -> bool {
        let is_match = |pattern: &String| match self.is_exact {
            true => test_name == pattern,
            false => test_name.contains(pattern),
        };
        !self.is_ignored_only
            && (self.included_patterns.is_empty() || self.included_patterns.iter().any(is_match))
            && !self.excluded_patterns.iter().any(is_match)
    }

    /// Returns whether a pattern has the form `solution_name::sample`.
    fn names_sample_of(&self, solution_name: &str) -> bool {
        let prefix = format!("{solution_name}::");
        self.included_patterns.iter().any(|pattern| pattern.starts_with(&prefix))
    }
}
