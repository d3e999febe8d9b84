//! Runs a problem's checker, and detects one that accepts or rejects everything.

use crate::command::CommandLine;
use crate::excerpt::format_excerpt;
use crate::limits::Limits;
use crate::run::{Run, Runner, Termination};
use crate::temp_file::TempFile;
use crate::test_case::TestCase;
use crate::text::{format_relative_path, normalize_pasted_text, read_config_line};
use anyhow::{bail, ensure, Context, Result};
use std::cell::Cell;
use std::path::{Path, PathBuf};

/// The exit code with which a testlib checker reports an internal error.
const INTERNAL_ERROR_CODE: i32 = 3;
/// An output that is wrong for every problem.
const GARBAGE_OUTPUT: &str = "?? garbage output, which the checker must reject ??\n";
const PROTOCOL: &str = "A checker receives three paths in this order: the input, the output and \
    the expected output. (Baekjoon's order has the last two swapped.) It must exit with status 0 \
    to accept, 1 or 2 to reject, and 3 on an internal error.";

/// A program that judges an output, with the protocol of testlib and online-judge-tools.
pub struct Checker {
    command: CommandLine,
    config_path: PathBuf,
    runner: Runner,
    /// A sample with an expected output, which a working checker accepts.
    known_sample: Option<Box<TestCase>>,
    has_rejected_garbage: Cell<bool>,
}

impl Checker {
    /// Reads the `checker.txt` at `path`. The checker runs in that file's directory.
    pub fn read(path: &Path, known_sample: Option<TestCase>, runner: Runner) -> Result<Checker> {
        let config_path = std::path::absolute(path)?;
        let command = CommandLine::parse(&read_config_line(path)?)?;
        ensure!(!command.0.is_empty(), "expected a command, such as python3 check.py");
        Ok(Checker {
            command: command.resolve_against(&config_path.with_file_name("")),
            config_path,
            runner,
            known_sample: known_sample.map(Box::new),
            has_rejected_garbage: Cell::new(false),
        })
    }

    /// Returns the checker's message if it rejects `actual`, and fails if the checker is broken.
    /// If `test_case` has no expected output, `actual` is passed in its position too.
    pub fn check_output(&self, test_case: &TestCase, actual: &str) -> Result<Option<String>> {
        let rejection = self.find_rejection(test_case, actual).and_then(|rejection| {
            match rejection {
                Some(_) => self.ensure_can_accept(test_case, actual)?,
                None => self.ensure_can_reject(test_case, actual)?,
            }
            Ok(rejection.map(|message| format!("the checker rejects the output {message}")))
        });
        let path = &self.config_path;
        rejection.with_context(|| format!("{}: the checker failed", format_relative_path(path)))
    }

    /// Fails if the checker, which has accepted `actual`, also accepts garbage. One trial suffices.
    fn ensure_can_reject(&self, test_case: &TestCase, actual: &str) -> Result<()> {
        // A checker that expects no token may ignore the output, so wait for another test case.
        let is_trivial =
            actual.trim().is_empty() && select_answer(test_case, actual).trim().is_empty();
        if self.has_rejected_garbage.get() || is_trivial {
            return Ok(());
        }
        let run =
            self.run_on(&test_case.input, GARBAGE_OUTPUT, &select_answer(test_case, actual))?;
        ensure!(!run.is_success(), "it accepts the output {:?}. {PROTOCOL}", GARBAGE_OUTPUT.trim());
        self.has_rejected_garbage.set(true);
        Ok(())
    }

    /// Fails if the checker, which has rejected `actual`, rejects everything. A missing or broken
    /// script does so, with the same exit statuses as a working one.
    fn ensure_can_accept(&self, test_case: &TestCase, actual: &str) -> Result<()> {
        for known_case in [Some(test_case), self.known_sample.as_deref()].into_iter().flatten() {
            let Some(expected) = &known_case.expected else { continue };
            return match self.find_rejection(known_case, &normalize_pasted_text(expected))? {
                Some(message) => bail!("it rejects even the expected output {message}"),
                None => Ok(()),
            };
        }
        if self.has_rejected_garbage.get() {
            return Ok(());
        }
        // No correct output is known. A checker that reads its files fails differently without them.
        let with_files = format_result(&self.run_on(&test_case.input, actual, actual)?);
        let without_files = format_result(&self.run_with_paths([Path::new("missing-file"); 3])?);
        ensure!(
            with_files != without_files,
            "it gives the same result when its files are missing {with_files}\nIf this is a \
             rejection, add a sample with an expected output, which shows that the checker works."
        );
        Ok(())
    }

    /// Returns the exit status and the message of the checker, unless it accepts `actual`.
    fn find_rejection(&self, test_case: &TestCase, actual: &str) -> Result<Option<String>> {
        let run = self.run_on(&test_case.input, actual, &select_answer(test_case, actual))?;
        let result = format_result(&run);
        match run.termination {
            Termination::Exited { code: Some(0), .. } => Ok(None),
            Termination::Exited { code: Some(INTERNAL_ERROR_CODE), .. } => {
                let note = match test_case.expected {
                    Some(_) => "",
                    None => "\nThe output also served as the expected output, so it may be wrong.",
                };
                bail!("it reports an internal error {result}{note}")
            }
            // A crash is a signal on Unix, and on Windows a code far below the -1 of `exit(-1)`.
            Termination::Exited { code: Some(-1..), .. } => Ok(Some(result)),
            _ => bail!("it did not exit normally {result}"),
        }
    }

    fn run_on(&self, input: &[u8], actual: &str, expected: &str) -> Result<Run> {
        let input_file = TempFile::with_contents(input)?;
        let actual_file = TempFile::with_contents(actual.as_bytes())?;
        let expected_file = TempFile::with_contents(expected.as_bytes())?;
        self.run_with_paths([&input_file.path, &actual_file.path, &expected_file.path])
    }

    fn run_with_paths(&self, paths: [&Path; 3]) -> Result<Run> {
        let mut command = self.command.to_command()?;
        command.args(paths).current_dir(self.config_path.with_file_name(""));
        (self.runner)(command, &[], Limits::DEFAULT)
    }
}

/// Returns the checker's third file: the expected output of `test_case`, or else `actual`.
fn select_answer(test_case: &TestCase, actual: &str) -> String {
    test_case.expected.as_deref().map_or_else(|| actual.to_string(), normalize_pasted_text)
}

fn format_result(run: &Run) -> String {
    format!("({}):\n{}", run.termination, format_excerpt(&format!("{}{}", run.stdout, run.stderr)))
}
