//! One test for each solution and each of its samples.
//!
//! The samples are known only at run time, so this program prints its own results, in the format of
//! the standard test harness.

use judge::comparator::Comparator;
use judge::file_names::CHECKER_FILE;
use judge::limits::Limits;
use judge::process::run_with_timeout;
use judge::samples::{Sample, SampleSet};
use judge::solution::Solution;
use judge::verdict::{Judge, Verdict};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::Mutex;
use std::{env, thread};

/// The result of one test. A failure holds its report.
enum Outcome {
    Passed,
    Failed(String),
    JudgeError(String),
}

/// A solution, and its samples.
struct Job<'a> {
    solution: &'a Solution,
    executable: &'a Path,
    sample_set: SampleSet,
}

fn main() -> ExitCode {
    let filter = Filter::from_arguments();
    let mut outcomes = Vec::new();
    let mut jobs = Vec::new();
    let solutions = build_solutions();
    for (solution, executable) in &solutions {
        let name = &solution.name;
        let test_name = format!("{name}::has_samples");
        let sample_set = match solution.find_samples(Path::new("")) {
            Ok(sample_set) => sample_set,
            Err(error) => {
                // The filter may name one of the samples that could not be listed.
                if filter.matches(&test_name) || filter.names_sample_of(name) {
                    outcomes.push((test_name, Outcome::JudgeError(format!("{error:#}"))));
                }
                continue;
            }
        };
        let lacks_outputs = !sample_set.has_expected_outputs() && solution.requires_samples();
        let can_check =
            sample_set.config_paths.contains_key(CHECKER_FILE) && !sample_set.samples.is_empty();
        if lacks_outputs && !can_check && filter.matches(&test_name) {
            let cause = format!("nothing verified {name}: {}", solution.format_samples_advice());
            outcomes.push((test_name, Outcome::JudgeError(cause)));
        }
        if sample_set.samples.iter().any(|sample| filter.selects_sample(solution, sample)) {
            jobs.push(Job { solution, executable, sample_set });
        }
    }
    if filter.is_list_only {
        for (test_name, _) in &outcomes {
            println!("{test_name}: test");
        }
        for Job { solution, sample_set, .. } in &jobs {
            for sample in
                sample_set.samples.iter().filter(|sample| filter.selects_sample(solution, sample))
            {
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
                    let new_outcomes = run_samples(job, &filter, &solutions);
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

/// Runs the samples of `job` that `filter` selects. A checker may be any of the `solutions`.
fn run_samples(
    job: Job,
    filter: &Filter,
    solutions: &[(Solution, PathBuf)],
) -> Vec<(String, Outcome)> {
    let Job { solution, executable, mut sample_set } = job;
    let mut outcomes = Vec::new();
    let program = |input: &[u8], limits| run_with_timeout(Command::new(executable), input, limits);
    let find_target = |name: &str| {
        let target = solutions.iter().find(|(solution, _)| solution.name == name);
        Ok(target.map(|(_, executable)| executable.clone()))
    };
    let comparator = sample_set.load_comparator(Comparator::Lines, run_with_timeout, &find_target);
    let must_verify = !sample_set.has_expected_outputs() && solution.requires_samples();
    // A checker may need a sample that is not selected, so it was loaded first.
    sample_set.samples.retain(|sample| filter.selects_sample(solution, sample));
    let tally = comparator.and_then(|comparator| {
        let checker_advice = comparator.get_checker_advice(true);
        let judge = Judge { comparator, limits: Limits::DEFAULT };
        sample_set.run_all(&judge, &program, |sample, test_case, result| {
            let test_name = format!("{}::{}", solution.name, sample.name);
            let outcome = match result.verdict {
                Verdict::Accepted => Outcome::Passed,
                Verdict::NotCompared if must_verify && !checker_advice.is_empty() => {
                    let advice = solution.format_samples_advice();
                    Outcome::JudgeError(format!("nothing verified it: {advice}{checker_advice}"))
                }
                Verdict::NotCompared => {
                    let reason = "it ran but has no expected output";
                    println!("test {test_name} ... ignored, {reason}{checker_advice}");
                    return Ok(());
                }
                _ => Outcome::Failed(result.format_failure(test_case)),
            };
            let status = if matches!(outcome, Outcome::Passed) { "ok" } else { "FAILED" };
            println!("test {test_name} ... {status}");
            outcomes.push((test_name, outcome));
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
            outcomes.push((solution.name.clone(), Outcome::JudgeError(format!("{error:#}"))))
        }
    }
    outcomes
}

/// Prints each report, and returns the exit status: 1 if a solution failed, and otherwise 2 after a
/// judge error.
fn print_summary(outcomes: &[(String, Outcome)]) -> ExitCode {
    let mut passed_count = 0;
    for (test_name, outcome) in outcomes {
        match outcome {
            Outcome::Passed => passed_count += 1,
            Outcome::Failed(report) => println!("\n---- {test_name} ----\n{report}"),
            Outcome::JudgeError(cause) => println!("\n---- {test_name} ----\njudge error: {cause}"),
        }
    }
    let failed_count = outcomes.len() - passed_count;
    let status = if failed_count == 0 { "ok" } else { "FAILED" };
    println!("\ntest result: {status}. {passed_count} passed; {failed_count} failed\n");
    if outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Failed(_))) {
        return ExitCode::from(1);
    }
    ExitCode::from(if failed_count == 0 { 0 } else { 2 })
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

    fn selects_sample(&self, solution: &Solution, sample: &Sample) -> bool {
        self.matches(&format!("{}::{}", solution.name, sample.name))
    }

    /// Returns whether a pattern has the form `solution_name::sample`.
    fn names_sample_of(&self, solution_name: &str) -> bool {
        let prefix = format!("{solution_name}::");
        self.included_patterns.iter().any(|pattern| pattern.starts_with(&prefix))
    }
}
