//! Derives the verdict of a run. `cargo test` and every command get their verdicts here.

use crate::comparator::Comparator;
use crate::comparison::{Comparison, Mismatch};
use crate::excerpt::{format_excerpt_around, format_section};
use crate::limits::{Bytes, Limits, MEGABYTE};
use crate::run::{Program, Run, Termination};
use crate::test_case::TestCase;
use crate::text::{format_relative_path, normalize_newlines};
use anyhow::Result;

/// Extra decimals or spaces can make a correct output this many times as long as the expected one.
const OUTPUT_LIMIT_FACTOR: Bytes = 4;
/// The output limit has this margin in addition, for debug logging.
const OUTPUT_LIMIT_MARGIN: Bytes = 32 * MEGABYTE;

/// The failures are ordered by how informative they are, the most informative first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    WrongAnswer,
    RuntimeError,
    OutputLimitExceeded,
    MemoryLimitExceeded,
    TimeLimitExceeded,
    /// The run succeeded within the limits, but nothing could verify its output.
    NotCompared,
    Accepted,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::NotCompared | Verdict::Accepted)
    }

    /// Returns whether this is TLE or MLE, so that the program may be correct under higher limits.
    pub fn is_resource_failure(self) -> bool {
        matches!(self, Verdict::MemoryLimitExceeded | Verdict::TimeLimitExceeded)
    }

    pub fn abbreviation(self) -> &'static str {
        self.names().0
    }

    pub fn full_name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Verdict::WrongAnswer => ("WA", "Wrong answer"),
            Verdict::RuntimeError => ("RE", "Runtime error"),
            Verdict::OutputLimitExceeded => ("OLE", "Output limit exceeded"),
            Verdict::MemoryLimitExceeded => ("MLE", "Memory limit exceeded"),
            Verdict::TimeLimitExceeded => ("TLE", "Time limit exceeded"),
            Verdict::NotCompared => ("RAN", "Not compared"),
            Verdict::Accepted => ("AC", "Accepted"),
        }
    }

    /// Returns the failure that `run` has under `limits`, whatever its output.
    pub fn from_run(run: &Run, limits: Limits) -> Option<Verdict> {
        Some(match run.termination {
            Termination::TimedOut | Termination::Idle => Verdict::TimeLimitExceeded,
            Termination::MemoryLimitExceeded => Verdict::MemoryLimitExceeded,
            Termination::OutputLimitExceeded => Verdict::OutputLimitExceeded,
            Termination::Exited { .. } if !run.is_success() => Verdict::RuntimeError,
            _ if run.usage.memory > limits.memory => Verdict::MemoryLimitExceeded,
            _ if run.usage.cpu_time > limits.time => Verdict::TimeLimitExceeded,
            _ => return None,
        })
    }
}

/// A problem's comparator and limits.
pub struct Judge {
    pub comparator: Comparator,
    pub limits: Limits,
}

impl Judge {
    /// Returns a judge that compares tokens.
    pub const fn with_limits(limits: Limits) -> Judge {
        Judge { comparator: Comparator::Tokens, limits }
    }

    /// Runs `program` on `test_case`, and judges the run.
    pub fn run_test(&self, program: &Program, test_case: &TestCase) -> Result<TestResult> {
        let mut limits = self.limits;
        if let Some(expected) = &test_case.expected {
            limits.output = OUTPUT_LIMIT_FACTOR * expected.len() as Bytes + OUTPUT_LIMIT_MARGIN;
        }
        let mut run = program(&test_case.input, limits)?;
        let mut comparison = Comparison::Unverified;
        if run.is_success() {
            comparison = self.comparator.compare_output(test_case, &run.stdout)?;
        }
        while let (Comparison::Correct, Some(stdout)) = (&comparison, run.other_outputs.pop()) {
            comparison = self.comparator.compare_output(test_case, &stdout)?;
            run.stdout = stdout;
        }
        let (verdict, mismatch) = match (comparison, Verdict::from_run(&run, limits)) {
            (Comparison::Wrong(mismatch), _) => (Verdict::WrongAnswer, Some(mismatch)),
            (_, Some(failure)) => (failure, None),
            (Comparison::Correct, None) => (Verdict::Accepted, None),
            (Comparison::Unverified, None) => (Verdict::NotCompared, None),
        };
        Ok(TestResult { verdict, run, limits, mismatch })
    }
}

/// A judged run.
#[derive(Debug)]
pub struct TestResult {
    pub verdict: Verdict,
    pub run: Run,
    pub limits: Limits,
    /// Why the output is wrong, if the verdict is `WrongAnswer`.
    pub mismatch: Option<Mismatch>,
}

impl TestResult {
    /// Formats the verdict's full name, followed by the mismatch or the measurement behind it.
    pub fn format_summary(&self) -> String {
        let TestResult { verdict, run, limits, .. } = self;
        if let Some(mismatch) = &self.mismatch {
            return format!("{}: {}", verdict.full_name(), mismatch.message);
        }
        let time = limits.format_time_usage(run.usage);
        let cause = match (verdict, &run.termination) {
            (Verdict::RuntimeError, termination) => termination.to_string(),
            (Verdict::OutputLimitExceeded, _) => format!("limit {} MB", limits.output / MEGABYTE),
            (Verdict::MemoryLimitExceeded, _) => limits.format_memory_usage(run.usage),
            (_, Termination::Exited { .. }) => time,
            (_, Termination::Idle) => {
                format!("idle and killed after {:.0?}, with {time}", run.wall_time)
            }
            _ if run.usage.cpu_time >= limits.time => format!("killed at {time}"),
            // `cargo test` limits the wall time, and does not measure CPU time.
            _ => format!("killed after {:.0?}", run.wall_time),
        };
        let build_note = run.build_note.map_or(String::new(), |note| format!(" ({note})"));
        format!("{}: {cause}{build_note}", verdict.full_name())
    }

    /// Formats the summary, the input, both outputs and stderr. `test_case` is the one that was run.
    pub fn format_failure(&self, test_case: &TestCase) -> String {
        let expected_position =
            self.mismatch.as_ref().and_then(|mismatch| mismatch.expected_position);
        let actual_position = self.mismatch.as_ref().and_then(|mismatch| mismatch.actual_position);
        let input = Some(String::from_utf8_lossy(&test_case.input).into_owned());
        let expected = test_case.expected.as_deref().map(normalize_newlines);
        let mut report = self.format_summary();
        for (title, path, text, focus) in [
            ("Input", &test_case.input_path, input.as_ref(), None),
            ("Expected output", &test_case.expected_path, expected.as_ref(), expected_position),
            ("Actual output", &None, Some(&self.run.stdout), actual_position),
        ] {
            let Some(text) = text else { continue };
            let path = path.as_deref().map(|path| format!(" ({})", format_relative_path(path)));
            let excerpt = format_excerpt_around(text, focus);
            report += &format!("\n\n{title}{}:\n{excerpt}", path.unwrap_or_default());
        }
        report + &self.format_stderr()
    }

    /// Formats the program's stderr as a section, or as an empty string if there is none.
    pub fn format_stderr(&self) -> String {
        match self.run.stderr.as_str() {
            "" => String::new(),
            stderr => format_section("Stderr", stderr),
        }
    }
}
