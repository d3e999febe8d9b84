//! The stress loop: replay the saved counterexample, test new inputs, shrink, and retry.

use super::report::Report;
use super::schedule::{Outcome, Request, Schedule};
use crate::console::{format_count, Console};
use crate::counterexample::store::CounterexampleStore;
use crate::counterexample::Counterexample;
use crate::problem_config::ProblemConfig;
use crate::runner::interrupt::{check_interrupt, Interrupted};
use anyhow::{bail, ensure, Context, Result};
use judge::command::SpawnError;
use judge::excerpt::format_section;
use judge::limits::Limits;
use judge::run::Program;
use judge::test_case::TestCase;
use judge::text::format_relative_path;
use judge::verdict::{Judge, TestResult, Verdict};
use std::time::{Duration, Instant};

/// A run is slow once it takes this many times the candidate's start-up, plus `SLOW_RUN_MARGIN`.
const SLOW_RUN_FACTOR: u32 = 3;
const SLOW_RUN_MARGIN: Duration = Duration::from_millis(200);
/// The start-up time to assume until a run has succeeded: that of a Java virtual machine.
const DEFAULT_STARTUP_TIME: Duration = Duration::from_millis(300);
/// A counterexample is rerun this many times, or for this long, to detect a flaky failure.
const MAX_RETRIES: usize = 8;
const MAX_RETRY_TIME: Duration = Duration::from_secs(1);

/// Returns the current time. A test passes a mock.
pub type Clock<'a> = &'a dyn Fn() -> Instant;

/// Supplies the inputs of a search.
pub trait InputSource {
    /// Returns a sample or a workload, if one is due before the next input of `schedule`.
    fn take_fixed_input(&mut self, _schedule: &Schedule, _has_failed: bool) -> Option<String> {
        None
    }
    /// Returns the random input for `request`, or `None` if it is invalid or has no case.
    fn generate_input(&mut self, request: Request) -> Result<Option<StressInput>>;
    /// Passes smaller variants of the counterexample to [`Driver::try_shrunk_input`].
    fn shrink_counterexample(&mut self, driver: &mut Driver) -> Result<()>;
    /// Describes the inputs so far, such as `seed 0`.
    fn describe_inputs(&self) -> String;
}

pub struct StressInput {
    pub text: String,
    /// The size that the user's generator received.
    pub size: Option<usize>,
    /// How to generate the input again, such as `seed 1 and size 2`.
    pub origin: Option<String>,
    /// A further limit on the reference's time. Zero runs the candidate alone.
    pub reference_timeout: Duration,
}

impl StressInput {
    pub fn new(text: String) -> StressInput {
        StressInput { text, size: None, origin: None, reference_timeout: Duration::MAX }
    }
}

pub enum ShrinkResult {
    Reproduced,
    /// The candidate did not fail in the same way. It took this CPU time beyond its start-up.
    NotReproduced(Duration),
}

pub struct Driver<'a> {
    pub config: &'a ProblemConfig,
    pub candidate: &'a Program<'a>,
    pub reference: Option<&'a Program<'a>>,
    pub store: &'a CounterexampleStore,
    pub console: &'a Console,
    pub schedule: Schedule,
    /// The value of `--max-size`, above which a saved input is skipped.
    pub max_saved_size: Option<usize>,
    /// Holds the best counterexample at all times, so that Ctrl-C loses nothing.
    pub report: Report,
}

impl Driver<'_> {
    /// Tests the inputs of `source`. Fails on a judge error, unless there is a counterexample.
    pub fn run_search(mut self, source: &mut dyn InputSource, clock: Clock) -> Result<Report> {
        match self.run_phases(source, clock) {
            Err(error) if error.is::<Interrupted>() => self.report.is_interrupted = true,
            Err(error) => match &mut self.report.counterexample {
                Some(found) => found.notes.push(format!("The search stopped early: {error:#}")),
                None => return Err(error),
            },
            Ok(()) => {}
        }
        self.report.duration = self.schedule.elapsed_time;
        self.report.input_description = source.describe_inputs();
        if let Some(size) = self.schedule.reference_max_size {
            self.report.input_description += &format!("; the reference up to size {size}");
        }
        Ok(self.report)
    }

    fn run_phases(&mut self, source: &mut dyn InputSource, clock: Clock) -> Result<()> {
        let file = format_relative_path(&self.store.latest_path);
        let format_error = || format!("cannot judge the saved input (delete {file} to skip it)");
        self.replay_saved_input(&file).with_context(format_error)?;
        // Only a specification can show that the saved input is valid.
        let is_unvalidated = self.config.spec.is_none();
        while !self.report.is_conclusive() || self.report.is_counterexample_saved && is_unvalidated
        {
            check_interrupt()?;
            let has_failed = self.report.counterexample.is_some();
            if let Some(text) = source.take_fixed_input(&self.schedule, has_failed) {
                self.test_or_save_input(&StressInput::new(text))?;
                continue;
            }
            let Some(request) = self.schedule.select_request() else { break };
            let start_time = clock();
            let outcome = match source.generate_input(request)? {
                Some(input) => self.test_or_save_input(&input)?,
                None => Outcome::Skipped,
            };
            self.schedule.record_outcome(request, outcome, clock() - start_time);
            ensure!(
                self.schedule.reference_max_size != Some(0),
                "the reference exceeds a limit at size 1; raise --time-limit or --memory-limit"
            );
        }
        if self.report.counterexample.is_some() {
            source.shrink_counterexample(self)?;
        }
        self.detect_flakiness()
    }

    /// Tests the saved input, whose path is `file`, if there is one.
    fn replay_saved_input(&mut self, file: &str) -> Result<()> {
        let Some(saved) = self.store.load_latest()? else { return Ok(()) };
        let text = String::from_utf8(saved.input).context("it is not UTF-8")?;
        let size = self.store.load_size()?;
        let is_above = |max_size: Option<usize>| max_size.is_some() && size > max_size;
        let is_valid =
            self.config.spec.is_none_or(|spec| (spec.parse_valid_input)(&text).is_some());
        if !is_valid || is_above(self.max_saved_size) {
            let cause = if is_valid { "is above --max-size" } else { "violates the constraints" };
            self.console.print_stdout(&format!("The saved input {cause}, so it is skipped."));
            return Ok(());
        }
        // The reference may have been corrected since the output was saved. But an input with no
        // saved output may be outside the range of the user's reference.
        let is_in_range = saved.expected.is_some() || self.config.spec.is_some();
        let mut expected = None;
        if is_in_range && !is_above(self.schedule.reference_max_size) {
            expected = self.run_reference(&text, Duration::MAX)?.or(saved.expected);
        }
        let test_case = TestCase::new(&text, expected.as_deref());
        let result = self.run_candidate(&test_case, self.config.judge.limits.time)?;
        let status = match result.verdict {
            Verdict::Accepted => "passes".to_string(),
            Verdict::NotCompared => "runs, but has no expected output".to_string(),
            verdict => format!("still fails: {}", verdict.full_name()),
        };
        self.console.print_stdout(&format!("The saved input {status}."));
        if result.verdict.is_failure() {
            let mut counterexample = Counterexample::new(test_case, result, size);
            if self.config.spec.is_none() {
                let note = format!("If a faulty generator wrote this saved input, delete {file}.");
                counterexample.notes.push(note);
            }
            self.report.counterexample = Some(counterexample);
            self.report.is_counterexample_saved = true;
        }
        Ok(())
    }

    /// Tests `input`. If that causes a judge error, saves `input` and adds it to the message.
    fn test_or_save_input(&mut self, input: &StressInput) -> Result<Outcome> {
        let error = match self.test_input(input) {
            Err(error) if !error.is::<Interrupted>() && !error.is::<SpawnError>() => error,
            result => return result,
        };
        let message =
            self.store.save_apart(&input.text).unwrap_or_else(|error| format!("{error:#}"));
        let origin = input.origin.as_ref().map_or(String::new(), |origin| format!(" ({origin})"));
        bail!("{error:#}{}\n\n{message}", format_section(&format!("Input{origin}"), &input.text))
    }

    /// Tests a new input, and records the pass or the counterexample.
    fn test_input(&mut self, input: &StressInput) -> Result<Outcome> {
        if self.report.has_passed(&input.text) {
            self.report.duplicate_count += usize::from(input.origin.is_some());
            return Ok(Outcome::Skipped);
        }
        let time_limit = self.config.judge.limits.time;
        let slow_time = SLOW_RUN_FACTOR * self.report.startup_time.unwrap_or(DEFAULT_STARTUP_TIME)
            + SLOW_RUN_MARGIN;
        // After a failure the command fails anyway, so only fast runs are worth waiting for.
        let has_failed = self.report.counterexample.is_some();
        let timeout = if has_failed { slow_time.min(time_limit) } else { time_limit };

        let expected = self.run_reference(&input.text, input.reference_timeout)?;
        let reference_exceeded_limit =
            expected.is_none() && self.reference.is_some() && !input.reference_timeout.is_zero();
        let test_case = TestCase::new(&input.text, expected.as_deref());
        let result = self.run_candidate(&test_case, timeout)?;
        let outcome = match result.verdict {
            verdict if verdict.is_resource_failure() => Outcome::CandidateExceededLimit,
            _ if reference_exceeded_limit => Outcome::ReferenceExceededLimit,
            _ => Outcome::Tested,
        };
        match result.verdict {
            Verdict::TimeLimitExceeded if timeout < time_limit => {}
            verdict if verdict.is_failure() => self.record_failure(input, test_case, result),
            _ => self.report.record_pass(&input.text, &result),
        }
        let passed = format_count(self.report.count_passed_inputs(), "input");
        self.console.set_progress(match self.report.verdict() {
            Some(verdict) => format!("{passed} passed, and one got {}", verdict.abbreviation()),
            None => format!("{passed} passed"),
        });
        Ok(outcome)
    }

    /// Returns the reference's output for `input`, or `None` if it is skipped or exceeds a limit.
    fn run_reference(&self, input: &str, timeout: Duration) -> Result<Option<String>> {
        let Some(reference) = self.reference.filter(|_| !timeout.is_zero()) else {
            return Ok(None);
        };
        let limits = self.config.reference_limits;
        let judge = Judge::with_limits(Limits { time: limits.time.min(timeout), ..limits });
        let result = judge.run_test(reference, &TestCase::new(input, None))?;
        if result.run.is_success() {
            return Ok(Some(result.run.stdout));
        }
        ensure!(
            result.verdict.is_resource_failure(),
            "the reference failed: {}{}\n\nIf it supports only sizes up to N, pass \
             --reference-max-size N.",
            result.format_summary(),
            result.format_stderr()
        );
        Ok(None)
    }

    /// Judges the candidate on `test_case` by the usual limits, but kills it after `timeout`.
    fn run_candidate(&mut self, test_case: &TestCase, timeout: Duration) -> Result<TestResult> {
        let candidate =
            |input: &[u8], limits| (self.candidate)(input, Limits { time: timeout, ..limits });
        let result = self.config.judge.run_test(&candidate, test_case)?;
        if result.run.is_success() {
            let cpu_time = result.run.usage.cpu_time;
            let startup_time = self.report.startup_time.get_or_insert(cpu_time);
            *startup_time = cpu_time.min(*startup_time);
        }
        Ok(result)
    }

    /// Keeps the better of the new counterexample and the current one: the more informative verdict,
    /// then the shorter input, then the newer. A new WA, RE or OLE always replaces the saved input.
    fn record_failure(&mut self, input: &StressInput, test_case: TestCase, result: TestResult) {
        let mut new = Counterexample::new(test_case, result, input.size);
        new.notes.extend(input.origin.iter().map(|origin| format!("Generated with {origin}.")));
        let get_rank = |counterexample: &Counterexample| {
            (counterexample.verdict(), counterexample.test_case.input.len())
        };
        let replaces_saved =
            self.report.is_counterexample_saved && !new.verdict().is_resource_failure();
        if replaces_saved
            || self.report.counterexample.as_ref().is_none_or(|old| get_rank(&new) <= get_rank(old))
        {
            self.report.counterexample = Some(new);
            self.report.is_counterexample_saved = false;
        }
    }

    /// Runs the candidate on `input`. If it fails with the counterexample's verdict, and uses at
    /// least `min_cpu_time` or is killed, `input` is recorded as a counterexample.
    pub fn try_shrunk_input(
        &mut self,
        input: &StressInput,
        min_cpu_time: Duration,
    ) -> Result<ShrinkResult> {
        self.console
            .set_progress(format!("shrinking: trying {}", format_count(input.text.len(), "byte")));
        let expected = self.run_reference(&input.text, input.reference_timeout)?;
        let test_case = TestCase::new(&input.text, expected.as_deref());
        let result =
            self.run_candidate(&test_case, self.config.judge.limits.time.max(min_cpu_time))?;
        let cpu_time = result.run.usage.cpu_time;
        let has_margin = cpu_time >= min_cpu_time || !result.run.is_success();
        if !has_margin || Some(result.verdict) != self.report.verdict() {
            let startup_time = self.report.startup_time.unwrap_or_default();
            return Ok(ShrinkResult::NotReproduced(cpu_time.saturating_sub(startup_time)));
        }
        self.record_failure(input, test_case, result);
        Ok(ShrinkResult::Reproduced)
    }

    fn detect_flakiness(&mut self) -> Result<()> {
        let Some(counterexample) = &self.report.counterexample else { return Ok(()) };
        let start_time = Instant::now();
        for _ in 0..MAX_RETRIES {
            let result = self.config.judge.run_test(self.candidate, &counterexample.test_case)?;
            self.report.is_flaky = !result.verdict.is_failure();
            if self.report.is_flaky || start_time.elapsed() > MAX_RETRY_TIME {
                break;
            }
        }
        Ok(())
    }
}
