//! Runs a problem's checker on the files that `checker.txt` declares, and confirms each result.
//!
//! The *control run* gives the checker a correct output, which shows how it accepts. A *probe* is an
//! output that is almost surely wrong, which shows that it can reject.

use crate::command::CommandLine;
use crate::comparison::{Comparison, Mismatch};
use crate::excerpt::{format_excerpt, format_section};
use crate::limits::Limits;
use crate::run::{Run, Runner};
use crate::temp_file::TempFile;
use crate::test_case::TestCase;
use crate::text::{format_relative_path, normalize_pasted_text, read_config_line};
use anyhow::{bail, ensure, Context, Result};
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The placeholders for the checker's files, in testlib's order, which is the default.
const PLACEHOLDERS: [&str; 3] = ["{input}", "{output}", "{expected}"];
/// The integer comes first, because on letters `file >> count` reads 0, and a loop until `fscanf`
/// returns `EOF` never ends.
const PROBES: [&str; 2] = ["7919\n", "these words are not an answer\n"];
/// A probe may hang the checker. So its timeout is this many times the checker's time on the real
/// output, plus `PROBE_TIMEOUT_MARGIN` for timing noise.
const PROBE_TIMEOUT_FACTOR: u32 = 3;
const PROBE_TIMEOUT_MARGIN: Duration = Duration::from_secs(1);

const DECLARE_FILES: &str = "End its command with the files that it takes: `{input} {output}`, \
    `{input} {output} {expected}`, or for Baekjoon's order `{input} {expected} {output}`.";
const USE_STATUS: &str = "It must exit with status 0 to accept, and with 1 to reject.";
const USE_STDERR: &str = "It must reject by exit status 1, and print any details to stderr.";
const ADD_SAMPLE: &str = "Add a sample with an expected output, to show that the checker works.";
const FIX_EXPECTED: &str = "The expected output must be one that a correct program could print.";

/// Returns the executable of the binary or example with the given name, or `None` if there is none.
pub type TargetFinder<'a> = &'a dyn Fn(&str) -> Result<Option<PathBuf>>;

/// A program that judges an output, and reports the verdict by its exit status.
pub struct Checker {
    command: CommandLine,
    /// Whether `checker.txt` has placeholders. If not, `command` ends with the default ones.
    is_declared: bool,
    pub takes_expected_output: bool,
    directory: PathBuf,
    error_heading: String,
    runner: Runner,
    /// A sample with an expected output, for the control run of a test case that has none.
    control_sample: Option<Box<TestCase>>,
    /// What the checker printed to stdout when it last accepted a program's output.
    accepted_stdout: RefCell<Option<String>>,
    /// Whether it has rejected a program's output or a probe.
    has_rejected: Cell<bool>,
    /// The error to report if it never does.
    probe_error: RefCell<Option<String>>,
}

impl Checker {
    /// Reads the `checker.txt` at `path`. The checker runs in that file's directory.
    pub fn read(
        path: &Path,
        control_sample: Option<TestCase>,
        runner: Runner,
        find_target: TargetFinder,
    ) -> Result<Checker> {
        let directory = std::path::absolute(path)?.with_file_name("");
        let mut command = CommandLine::parse(&read_config_line(path)?)?;
        ensure!(!command.0.is_empty(), "expected a command, such as python3 check.py");
        if let Some(executable) = find_target(&command.0[0].to_string_lossy())? {
            command.0[0] = executable.into();
        }
        Ok(Checker {
            is_declared: complete_placeholders(&mut command)?,
            takes_expected_output: command.0.contains(&"{expected}".into()),
            command: command.resolve_against(&directory),
            directory,
            error_heading: format!("{}: the checker failed", format_relative_path(path)),
            runner,
            control_sample: control_sample.map(Box::new),
            accepted_stdout: RefCell::default(),
            has_rejected: Cell::default(),
            probe_error: RefCell::default(),
        })
    }

    /// Judges the output `actual` for `test_case`, and fails if the checker's result is unconfirmed.
    /// An acceptance counts only once [`Checker::ensure_can_reject`] succeeds.
    pub fn check_output(&self, test_case: &TestCase, actual: &str) -> Result<Comparison> {
        if test_case.expected.is_none() && self.takes_expected_output {
            return Ok(Comparison::Unverified);
        }
        let input = &test_case.input;
        let expected = normalize_pasted_text(test_case.expected.as_deref().unwrap_or_default());
        let run = self.run_on(input, actual, &expected, Limits::DEFAULT.time)?;
        self.confirm_result(test_case, actual, &run)?;
        if !run.is_success() {
            self.has_rejected.set(true);
            let message = format!("the checker rejects the output {}", format_result(&run));
            return Ok(Comparison::Wrong(Mismatch { message, ..Mismatch::default() }));
        }
        if !self.is_declared && actual != expected {
            let swapped = self.run_on(input, &expected, actual, Limits::DEFAULT.time)?;
            if !swapped.is_success() || swapped.stdout != run.stdout {
                let cause = format!("it rejects the swapped outputs {}", format_result(&swapped));
                bail!(self.format_error(&cause, actual, DECLARE_FILES));
            }
        }
        let timeout = PROBE_TIMEOUT_FACTOR * run.wall_time + PROBE_TIMEOUT_MARGIN;
        for probe in PROBES.into_iter().take_while(|_| !self.has_rejected.get()) {
            // A crash or a timeout is a rejection here, since a checker need not handle a probe.
            let probed = self.run_on(input, probe, &expected, timeout)?;
            self.has_rejected.set(!probed.is_success());
            let cause = format!("it accepts every output, even this {}", format_result(&probed));
            let may_ignore_output = !self.is_declared && probed.stdout.is_empty();
            let fix = if may_ignore_output { DECLARE_FILES } else { USE_STATUS };
            self.probe_error.replace(Some(self.format_error(&cause, probe, fix)));
        }
        self.accepted_stdout.replace(Some(run.stdout));
        Ok(Comparison::Correct)
    }

    /// Fails if the checker has accepted an output, but has rejected nothing so far. One test case
    /// cannot decide this, since a working checker may ignore the output of a trivial one.
    pub fn ensure_can_reject(&self) -> Result<()> {
        match &*self.probe_error.borrow() {
            Some(error) if !self.has_rejected.get() => bail!("{error}"),
            _ => Ok(()),
        }
    }

    /// Fails unless the control run for `test_case` confirms `run`, the checker's run on `actual`.
    fn confirm_result(&self, test_case: &TestCase, actual: &str, run: &Run) -> Result<()> {
        let accepted_stdout = self.accepted_stdout.borrow();
        // Until it has accepted silently, the checker may be one that prints only to accept.
        if run.is_success() && run.stdout.is_empty() && accepted_stdout.as_deref() == Some("") {
            return Ok(());
        }
        let control = self.run_control(test_case)?;
        let acceptance = control.as_ref().filter(|control| control.is_success());
        let is_control_rejected = control.is_some() && acceptance.is_none();
        let fix = match run.is_success() {
            true if run.stdout == acceptance.map_or("", |control| &control.stdout) => return Ok(()),
            true => USE_STDERR,
            false if is_control_rejected && self.is_declared => FIX_EXPECTED,
            false if is_control_rejected => DECLARE_FILES,
            false if !run.is_rejection() => USE_STATUS,
            false if control.is_none() && accepted_stdout.is_none() => ADD_SAMPLE,
            false => return Ok(()),
        };
        let mut cause = format!("its verdict is unclear.\nOn the output {}", format_result(run));
        if let Some(control) = &control {
            cause += &format!("\nOn the expected output {}", format_result(control));
        }
        bail!(self.format_error(&cause, actual, fix))
    }

    /// Runs the checker on the expected output of `test_case`, or else on that of a sample, if any.
    fn run_control(&self, test_case: &TestCase) -> Result<Option<Run>> {
        for case in [Some(test_case), self.control_sample.as_deref()].into_iter().flatten() {
            let Some(text) = case.expected.as_deref().map(normalize_pasted_text) else { continue };
            return self.run_on(&case.input, &text, &text, Limits::DEFAULT.time).map(Some);
        }
        Ok(None)
    }

    fn run_on(&self, input: &[u8], output: &str, expected: &str, time: Duration) -> Result<Run> {
        let files = [input, output.as_bytes(), expected.as_bytes()].map(TempFile::with_contents);
        let files = files.into_iter().collect::<Result<Vec<_>>>()?;
        let mut command = Command::new(&self.command.0[0]);
        for word in &self.command.0[1..] {
            let index = PLACEHOLDERS.iter().position(|placeholder| word == placeholder);
            command.arg(index.map_or(Path::new(word), |index| &files[index].path));
        }
        command.current_dir(&self.directory);
        let run = (self.runner)(command, &[], Limits { time, ..Limits::DEFAULT });
        run.with_context(|| self.error_heading.clone())
    }

    fn format_error(&self, cause: &str, output: &str, fix: &str) -> String {
        format!("{}: {cause}{}\n\n{fix}", self.error_heading, format_section("Output", output))
    }
}

/// Returns whether `command` has placeholders, which must be valid. If not, appends the default ones.
fn complete_placeholders(command: &mut CommandLine) -> Result<bool> {
    let words = Vec::from_iter(command.0[1..].iter().map(|word| word.to_string_lossy()));
    if !words.iter().any(|word| PLACEHOLDERS.contains(&&**word)) {
        command.0.extend(PLACEHOLDERS.map(Into::into));
        return Ok(false);
    }
    for word in words.iter().filter(|word| word.starts_with('{') && word.ends_with('}')) {
        ensure!(PLACEHOLDERS.contains(&&**word), "expected one of {PLACEHOLDERS:?}, found {word}");
    }
    let count = words.iter().filter(|word| *word == "{output}").count();
    ensure!(count == 1, "expected the placeholder {{output}} once, found it {count} times");
    Ok(true)
}

fn format_result(run: &Run) -> String {
    format!("({}):\n{}", run.termination, format_excerpt(&format!("{}{}", run.stdout, run.stderr)))
}
