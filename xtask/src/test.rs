//! `cargo xtask test`: runs one program on a problem's samples.

use crate::console::{format_count, format_verdict, Console, Status};
use crate::problem_config::{find_solution, InputKind, LimitOptions, ProblemConfig};
use crate::programs::{format_unchecked_count, ProgramLoader, UNCHECKED_NOTE};
use crate::workspace::Workspace;
use anyhow::{ensure, Result};
use itertools::Itertools;
use judge::command::CommandLine;
use judge::excerpt::format_section;
use judge::limits::{Limits, MEGABYTE};
use judge::samples::{Sample, SampleSet, Tally};
use judge::test_case::TestCase;
use judge::text::escape_invisible;
use judge::verdict::{TestResult, Verdict};
use problems::spec::ProblemSpec;
use std::ffi::OsString;

/// This many file names fit about one line.
const MAX_LISTED_FILES: usize = 8;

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
    let solution = find_solution(workspace, &arguments.problem, !arguments.command.is_empty())?;
    let options = &arguments.limit_options;
    let ProblemConfig { spec, mut sample_set, judge, .. } =
        ProblemConfig::load(workspace, &solution, InputKind::Samples, options, console)?;
    if !sample_set.other_files.is_empty() {
        console.print_stdout(&format_other_files(&sample_set.other_files));
    }
    select_samples(&mut sample_set, &arguments.sample_names)?;
    // The crate's solvers accept more than the statement allows, but another program need not.
    let assumes_constraints = !arguments.command.is_empty() && arguments.sample_names.is_empty();
    if let Some(spec) = spec.filter(|_| assumes_constraints) {
        remove_invalid_samples(&mut sample_set, spec, console)?;
    }
    let advice = solution.format_samples_advice();
    ensure!(!sample_set.samples.is_empty(), "no samples: {advice}");
    let command = match &arguments.command[..] {
        [] => CommandLine(vec![solution.name.clone().into()]),
        words => CommandLine(words.to_vec()),
    };
    let loader = ProgramLoader::new(workspace, console)?;
    let program = loader.load_program(&command, InputKind::Samples)?;

    let mut unchecked_count = 0;
    let tally = sample_set.run_all(&judge, &program, |sample, test_case, result| {
        unchecked_count += usize::from(result.run.build_note == Some(UNCHECKED_NOTE));
        console.print_stdout(&format_result(sample, test_case, result));
        Ok(())
    })?;
    let is_checked_build = loader.find_target_name(&command).is_some();
    let mut summary = format_summary(&tally, judge.limits, is_checked_build);
    summary += &format_unchecked_count(unchecked_count);
    summary += judge.comparator.get_checker_advice(tally.unverified_count > 0);
    console.print_stdout(&summary);
    if tally.failed_count > 0 {
        return Ok(Status::Failed);
    }
    let outputs = format_count(tally.unverified_count, "output");
    ensure!(tally.accepted_count > 0, "nothing verified {outputs}: {advice}");
    Ok(Status::Passed)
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

/// Removes the samples that violate the constraints in `spec`, and prints how many there are.
fn remove_invalid_samples(
    sample_set: &mut SampleSet,
    spec: &ProblemSpec,
    console: &Console,
) -> Result<()> {
    let mut invalid_count = 0;
    for sample in std::mem::take(&mut sample_set.samples) {
        match (spec.parse_valid_input)(&String::from_utf8_lossy(&sample.load()?.input)) {
            Some(_) => sample_set.samples.push(sample),
            None => invalid_count += 1,
        }
    }
    if invalid_count > 0 {
        console.print_stdout(&format!(
            "Left out {} outside the statement's constraints. Name a sample to run it anyway.",
            format_count(invalid_count, "sample")
        ));
    }
    Ok(())
}

/// Formats the line that names the unused `files`, any of which may be meant as a sample.
fn format_other_files(files: &[String]) -> String {
    let mut names = escape_invisible(&files.iter().take(MAX_LISTED_FILES).join(", "));
    if files.len() > MAX_LISTED_FILES {
        names += &format!(" and {} more", files.len() - MAX_LISTED_FILES);
    }
    format!("Not samples: {names}")
}

fn format_summary(tally: &Tally, limits: Limits, is_checked_build: bool) -> String {
    let Tally { accepted_count, unverified_count, failed_count, skipped_samples, .. } = *tally;
    let total_count = accepted_count + failed_count + skipped_samples.len();
    let seconds = limits.time.as_secs_f64();
    let megabytes = limits.memory / MEGABYTE;
    let build = if is_checked_build { "; built with overflow checks" } else { "" };
    let mut summary = format!(
        "{accepted_count} of {total_count} passed (limits: {seconds} s, {megabytes} MB{build})."
    );
    if unverified_count > 0 {
        let inputs = format_count(unverified_count, "input");
        summary += &format!(" There is no expected output for {inputs}.");
    }
    if !skipped_samples.is_empty() {
        let samples = format_count(skipped_samples.len(), "sample");
        summary += &format!(" Skipped {samples} after the timeout.");
    }
    summary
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
