//! Runs a problem's checker, and trusts each of its results only with evidence that it works.
//!
//! A *probe* is an output that is almost surely wrong. Passed as the output, it shows whether the
//! checker can reject. Passed as the expected output, it shows whether the checker needs that file.

use crate::command::CommandLine;
use crate::comparison::{Comparison, Mismatch};
use crate::excerpt::{format_excerpt, format_section};
use crate::limits::Limits;
use crate::run::{Run, Runner, Termination};
use crate::temp_file::TempFile;
use crate::test_case::TestCase;
use crate::text::{format_relative_path, normalize_pasted_text, read_config_line};
use anyhow::{anyhow, ensure, Result};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The exit code with which a testlib checker reports an internal error or an invalid input.
const INTERNAL_ERROR_CODE: i32 = 3;
/// The integer comes first, because on letters `file >> count` reads 0, and a loop until `fscanf`
/// returns `EOF` never ends.
const PROBES: [&str; 2] = ["7919\n", "these words are not an answer\n"];
/// A probe may hang the checker. So its timeout is this many times the checker's time on the real
/// output, plus `PROBE_TIMEOUT_MARGIN` for timing noise.
const PROBE_TIMEOUT_FACTOR: u32 = 3;
const PROBE_TIMEOUT_MARGIN: Duration = Duration::from_secs(1);
const PROTOCOL: &str = "A checker receives three paths in this order: the input, the output and \
    the expected output. (Baekjoon's order has the last two swapped.) It must exit with status 0 \
    to accept, 1 or 2 to reject, and 3 on an internal error.";

/// Returns the executable of the binary or example with the given name, or `None` if there is none.
pub type TargetFinder<'a> = &'a dyn Fn(&str) -> Result<Option<PathBuf>>;

/// A program that judges an output, with the protocol of testlib and online-judge-tools.
pub struct Checker {
    command: CommandLine,
    config_path: PathBuf,
    runner: Runner,
    /// A sample with an expected output, which a working checker accepts.
    known_sample: Option<Box<TestCase>>,
    /// Whether the checker has accepted a program's output.
    has_accepted: Cell<bool>,
    /// Whether it has rejected a program's output, or a probe in that position.
    has_rejected: Cell<bool>,
}

impl Checker {
    /// Reads the `checker.txt` at `path`. The checker runs in that file's directory.
    pub fn read(
        path: &Path,
        known_sample: Option<TestCase>,
        runner: Runner,
        find_target: TargetFinder,
    ) -> Result<Checker> {
        let config_path = std::path::absolute(path)?;
        let mut command = CommandLine::parse(&read_config_line(path)?)?;
        ensure!(!command.0.is_empty(), "expected a command, such as python3 check.py");
        if let Some(executable) = find_target(&command.0[0].to_string_lossy())? {
            command.0[0] = executable.into();
        }
        Ok(Checker {
            command: command.resolve_against(&config_path.with_file_name("")),
            config_path,
            runner,
            known_sample: known_sample.map(Box::new),
            has_accepted: Cell::new(false),
            has_rejected: Cell::new(false),
        })
    }

    /// Judges the output `actual` for `test_case`, and fails if the checker is broken. An
    /// acceptance counts only once [`Checker::ensure_can_reject`] succeeds.
    pub fn check_output(&self, test_case: &TestCase, actual: &str) -> Result<Comparison> {
        let input = &test_case.input;
        let expected = test_case.expected.as_deref().map(normalize_pasted_text);
        let answer = expected.as_deref().unwrap_or(actual);
        let run = self.run_on(input, actual, answer, Limits::DEFAULT.time)?;
        if !run.is_success() {
            return self.confirm_rejection(test_case, actual, &run);
        }
        self.has_accepted.set(true);
        let timeout = PROBE_TIMEOUT_FACTOR * run.wall_time + PROBE_TIMEOUT_MARGIN;
        if !self.has_rejected.get() {
            let run_as_output = |probe| self.run_on(input, probe, answer, timeout);
            self.has_rejected.set(!accepts_every_probe(run_as_output)?);
        }
        let run_as_answer = |probe| self.run_on(input, actual, probe, timeout);
        match expected.is_some() || accepts_every_probe(run_as_answer)? {
            true => Ok(Comparison::Correct),
            false => Ok(Comparison::Unverified),
        }
    }

    /// Fails if the checker has accepted an output, but has rejected nothing so far. One test case
    /// cannot decide this, since a working checker may ignore the output of a trivial one.
    pub fn ensure_can_reject(&self) -> Result<()> {
        if self.has_accepted.get() && !self.has_rejected.get() {
            let [number, words] = PROBES.map(str::trim);
            let cause = format!("it accepts every output, even {number:?} and {words:?}");
            return Err(self.create_error(&format!("{cause}. {PROTOCOL}")));
        }
        Ok(())
    }

    /// Returns the rejection of `actual`, which ended `run`, or fails if the checker is at fault.
    fn confirm_rejection(
        &self,
        test_case: &TestCase,
        actual: &str,
        run: &Run,
    ) -> Result<Comparison> {
        let mut result = format_result(run);
        if test_case.expected.is_none() {
            result += "\nThere is no expected output, so the output was also passed as that file.";
        }
        let fault = match run.termination {
            Termination::Exited { code: Some(INTERNAL_ERROR_CODE), .. } => {
                format!("it reports an internal error {result}")
            }
            // A crash is a signal on Unix, and on Windows a code far below the -1 of `exit(-1)`.
            Termination::Exited { code: Some(-1..), .. } => {
                let Some(evidence) = self.find_false_rejection(test_case, run)? else {
                    self.has_rejected.set(true);
                    return Ok(Comparison::Wrong(Mismatch {
                        message: format!("the checker rejects the output {result}"),
                        expected_position: None,
                        actual_position: None,
                    }));
                };
                format!("it rejects the output {result}\n{evidence}")
            }
            _ => format!("it did not exit normally {result}"),
        };
        Err(self.create_error(&(fault + &format_section("Actual output", actual))))
    }

    /// Returns the evidence, if any, that `rejection` on `test_case` does not depend on the output.
    /// A missing or broken script rejects everything, with the exit status of a working one.
    fn find_false_rejection(
        &self,
        test_case: &TestCase,
        rejection: &Run,
    ) -> Result<Option<String>> {
        if test_case.expected.is_none() && self.has_accepted.get() {
            return Ok(None);
        }
        let timeout = Limits::DEFAULT.time;
        for known_case in [Some(test_case), self.known_sample.as_deref()].into_iter().flatten() {
            let Some(expected) = &known_case.expected else { continue };
            let expected = normalize_pasted_text(expected);
            let run = self.run_on(&known_case.input, &expected, &expected, timeout)?;
            let evidence = format!(
                "It rejects even the expected output {}\nAn expected output must be one that a \
                 correct program could print.",
                format_result(&run)
            );
            return Ok((!run.is_success()).then_some(evidence));
        }
        // No correct output is known. A checker that reads its files fails differently without them.
        let timeout = PROBE_TIMEOUT_FACTOR * rejection.wall_time + PROBE_TIMEOUT_MARGIN;
        let without_files = self.run_with_paths([Path::new("missing-file"); 3], timeout)?;
        let evidence = "It gives the same result when its files are missing. If this is a \
            rejection, add a sample with an expected output, which shows that the checker works.";
        Ok((format_result(&without_files) == format_result(rejection)).then(|| evidence.into()))
    }

    fn run_on(&self, input: &[u8], output: &str, answer: &str, timeout: Duration) -> Result<Run> {
        let input_file = TempFile::with_contents(input)?;
        let output_file = TempFile::with_contents(output.as_bytes())?;
        let answer_file = TempFile::with_contents(answer.as_bytes())?;
        self.run_with_paths([&input_file.path, &output_file.path, &answer_file.path], timeout)
    }

    fn run_with_paths(&self, paths: [&Path; 3], timeout: Duration) -> Result<Run> {
        let mut command = self.command.to_command()?;
        command.args(paths).current_dir(self.config_path.with_file_name(""));
        let run = (self.runner)(command, &[], Limits { time: timeout, ..Limits::DEFAULT });
        run.map_err(|error| error.context(self.format_heading()))
    }

    fn create_error(&self, cause: &str) -> anyhow::Error {
        anyhow!("{}: {cause}", self.format_heading())
    }

    fn format_heading(&self) -> String {
        format!("{}: the checker failed", format_relative_path(&self.config_path))
    }
}

/// Returns whether `run_checker` succeeds on each probe. A crash or a timeout is not a judge error
/// here, since a checker need not handle such an output.
fn accepts_every_probe(run_checker: impl Fn(&'static str) -> Result<Run>) -> Result<bool> {
    for probe in PROBES {
        if !run_checker(probe)?.is_success() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn format_result(run: &Run) -> String {
    format!("({}):\n{}", run.termination, format_excerpt(&format!("{}{}", run.stdout, run.stderr)))
}
