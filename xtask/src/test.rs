//! `cargo xtask test`: runs one program on a problem's samples.

use crate::console::{format_count, format_verdict, Console, Status};
use crate::problem_config::{InputKind, LimitOptions, ProblemConfig};
use crate::programs::ProgramLoader;
use crate::workspace::Workspace;
use anyhow::{ensure, Result};
use itertools::Itertools;
use judge::command::CommandLine;
use judge::excerpt::format_section;
use judge::limits::MEGABYTE;
use judge::samples::{Sample, SampleSet};
use judge::solution::Solution;
use judge::test_case::TestCase;
use judge::verdict::{TestResult, Verdict};
use std::ffi::OsString;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of a binary or an example
    problem: String,
    /// Run only these samples, such as 2 or secret/1
    #[arg(value_name = "SAMPLE")]
    sample_names: Vec<String>,
    #[command(flatten)]
    limit_options: LimitOptions,
    /// Test this program instead, such as: python3 mine.py
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments, workspace: &Workspace, console: &Console) -> Result<Status> {
    let solution = find_solution(arguments, workspace)?;
    let ProblemConfig { mut sample_set, judge, .. } =
        ProblemConfig::load(workspace, &solution, InputKind::Samples, &arguments.limit_options)?;
    ensure!(!sample_set.samples.is_empty(), "no samples: {}", solution.format_samples_advice());
    select_samples(&mut sample_set, &arguments.sample_names)?;
    let command = match &arguments.command[..] {
        [] => CommandLine(vec![solution.name.clone().into()]),
        words => CommandLine(words.to_vec()),
    };
    let loader = ProgramLoader::new(workspace, console)?;
    let program = loader.load_program(&command)?;

    let mut verdicts = Vec::new();
    let skipped_samples = sample_set.run_all(&judge, &program, |sample, test_case, result| {
        verdicts.push(result.verdict);
        console.print_stdout(&format_result(sample, test_case, result));
        Ok(())
    })?;

    let accepted_count = verdicts.iter().filter(|&&verdict| verdict == Verdict::Accepted).count();
    let expected_count = sample_set.count_expected_outputs();
    let seconds = judge.limits.time.as_secs_f64();
    let megabytes = judge.limits.memory / MEGABYTE;
    let build = loader.find_target_name(&command).map_or("", |_| "; built with overflow checks");
    let mut summary = format!(
        "{accepted_count} of {expected_count} passed (limits: {seconds} s, {megabytes} MB{build})."
    );
    if expected_count < sample_set.samples.len() {
        let inputs = format_count(sample_set.samples.len() - expected_count, "input");
        summary += &format!(" There is no expected output for {inputs}.");
    }
    if !skipped_samples.is_empty() {
        let samples = format_count(skipped_samples.len(), "sample");
        summary += &format!(" Skipped {samples} after the timeout.");
    }
    console.print_stdout(&summary);
    if verdicts.into_iter().any(Verdict::is_failure) {
        return Ok(Status::Failed);
    }
    ensure!(accepted_count > 0, "no output was compared: {}", solution.format_samples_advice());
    Ok(Status::Passed)
}

/// Returns the solution whose samples are run. With a command, the problem needs no Rust source.
fn find_solution(arguments: &Arguments, workspace: &Workspace) -> Result<Solution> {
    let name = &arguments.problem;
    let has_samples = workspace.root.join("samples").join(name).is_dir();
    match workspace.find_target(name) {
        Err(_) if has_samples && !arguments.command.is_empty() => {
            Ok(Solution { name: name.clone(), is_example: false })
        }
        target => Ok(target?.solution.clone()),
    }
}

/// Keeps only the samples in `names`, unless that is empty. A sample's input path also names it.
fn select_samples(sample_set: &mut SampleSet, names: &[String]) -> Result<()> {
    let is_match = |sample: &Sample, name: &String| {
        sample.name == name.replace('\\', "/")
            || sample.input_path == sample_set.directory.join(name)
            || std::path::absolute(name).is_ok_and(|path| path == sample.input_path)
    };
    for name in names {
        ensure!(
            sample_set.samples.iter().any(|sample| is_match(sample, name)),
            "unknown sample {name:?}; expected one of {}",
            sample_set.samples.iter().map(|sample| &sample.name).join(", ")
        );
    }
    if !names.is_empty() {
        sample_set.samples.retain(|sample| names.iter().any(|name| is_match(sample, name)));
    }
    Ok(())
}

/// Formats a row with the verdict and the usage, followed by any details.
fn format_result(sample: &Sample, test_case: &TestCase, result: &TestResult) -> String {
    let TestResult { verdict, run, .. } = result;
    let label = format_verdict(*verdict);
    let milliseconds = run.usage.cpu_time.as_secs_f64() * 1000.0;
    let megabytes = run.usage.memory.div_ceil(MEGABYTE);
    let row = format!("{label} {milliseconds:>9.1} ms {megabytes:>5} MB  {}", sample.name);
    if verdict.is_failure() {
        return format!("{row}\n{}\n", result.format_failure(test_case));
    }
    let build_note = run.build_note.map_or(String::new(), |note| format!("  ({note})"));
    let mut details = result.format_stderr();
    if *verdict == Verdict::NotCompared {
        details = format_section("Output", &run.stdout) + &details;
    }
    match details.trim_start() {
        "" => format!("{row}{build_note}"),
        details => format!("{row}{build_note}\n{details}\n"),
    }
}
