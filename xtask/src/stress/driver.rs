//! The stress loop: replay the saved counterexample, test new inputs, shrink, and retry.

use super::report::Report;
use crate::console::{format_count, Console};
use crate::counterexample::store::CounterexampleStore;
use crate::counterexample::Counterexample;
use crate::problem_config::ProblemConfig;
use crate::runner::interrupt::Interrupted;
use anyhow::{anyhow, bail, ensure, Context, Result};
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

/// Supplies the inputs of a search, and decides when it ends.
pub trait InputSource {
    /// Returns the next input, or `None` to end the search.
    fn next_input(&mut self, report: &Report) -> Result<Option<StressInput>>;
    /// Receives the cost of `input`, which `next_input` has just returned.
    fn record_cost(&mut self, input: &StressInput, cost: Cost);
    /// Passes smaller variants of the counterexample to [`Driver::try_shrunk_input`].
    fn shrink_counterexample(&mut self, driver: &mut Driver) -> Result<()>;
    /// Describes the inputs so far, such as `seed 0`.
    fn describe_inputs(&self) -> String;
}

pub struct StressInput {
    pub text: String,
    /// The size parameter that produced the input, on the source's own scale.
    pub size: usize,
    /// How to generate the input again, such as `seed 1 and size 2`.
    pub origin: Option<String>,
    /// A further limit on the reference's time. Zero runs the candidate alone.
    pub reference_timeout: Duration,
}

impl StressInput {
    pub fn new(text: String, size: usize) -> StressInput {
        StressInput { text, size, origin: None, reference_timeout: Duration::MAX }
    }
}

/// What testing one input cost, so that a source can avoid expensive sizes.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The candidate's wall time, if its run was slow or killed.
    pub slow_run_time: Option<Duration>,
    pub reference_exceeded_limit: bool,
    /// Whether the input gave the first counterexample of the search.
    pub is_first_failure: bool,
}

pub enum ShrinkResult {
    Reproduced,
    /// The candidate did not fail in the same way. It took this CPU time beyond its start-up.
    NotReproduced(Duration),
}

pub struct Driver<'a> {
    pub config: &'a ProblemConfig,
    candidate: &'a Program<'a>,
    reference: Option<&'a Program<'a>>,
    store: &'a CounterexampleStore,
    console: &'a Console,
    /// Holds the best counterexample at all times, so that Ctrl-C loses nothing.
    pub report: Report,
    /// The minimum CPU time of any successful run of the candidate.
    startup_time: Option<Duration>,
    /// The judge error from the saved input. It is deferred, since a faulty generator may have
    /// written that input.
    saved_input_error: Option<anyhow::Error>,
    /// Whether a TLE occurred again during shrinking, which makes an expensive retry unnecessary.
    is_timeout_confirmed: bool,
}

impl<'a> Driver<'a> {
    pub fn new(
        config: &'a ProblemConfig,
        candidate: &'a Program<'a>,
        reference: Option<&'a Program<'a>>,
        store: &'a CounterexampleStore,
        console: &'a Console,
    ) -> Driver<'a> {
        Driver {
            config,
            candidate,
            reference,
            store,
            console,
            report: Report::default(),
            startup_time: None,
            saved_input_error: None,
            is_timeout_confirmed: false,
        }
    }

    /// Tests the inputs of `source`. Fails on a judge error, unless there is a counterexample.
    pub fn run_search(mut self, source: &mut dyn InputSource) -> Result<Report> {
        match self.run_phases(source) {
            Err(error) if error.is::<Interrupted>() => self.report.is_interrupted = true,
            Err(error) if self.report.counterexample.is_some() => {
                self.report.notes.push(format!("The search stopped early: {error:#}"));
            }
            result => result?,
        }
        self.report.input_description = source.describe_inputs();
        self.report.has_reference = self.reference.is_some();
        Ok(self.report)
    }

    fn run_phases(&mut self, source: &mut dyn InputSource) -> Result<()> {
        match self.replay_saved_input() {
            Err(error) if is_input_specific(&error) => self.saved_input_error = Some(error),
            result => result?,
        }
        while let Some(input) = source.next_input(&self.report)? {
            let cost = self.test_input(&input).map_err(|error| self.save_input(&input, error))?;
            source.record_cost(&input, cost);
        }
        if self.report.counterexample.is_some() {
            source.shrink_counterexample(self)?;
            return self.detect_flakiness();
        }
        let Some(error) = self.saved_input_error.take() else { return Ok(()) };
        let file = format_relative_path(&self.store.latest_path);
        bail!(
            "cannot judge the saved input: {error:#}\nEvery new input passes. If a faulty \
             generator wrote {file}, delete it."
        )
    }

    fn replay_saved_input(&mut self) -> Result<()> {
        let file = format_relative_path(&self.store.latest_path);
        let Some(saved) = self.store.load_latest()? else { return Ok(()) };
        let text = String::from_utf8(saved.input).context("it is not UTF-8")?;
        if self.config.spec.is_some_and(|spec| (spec.parse_valid_input)(&text).is_none()) {
            self.console
                .print_stdout("The saved input violates the constraints, so it is skipped.");
            return Ok(());
        }
        // The reference comes first, since it may have been corrected since the output was saved.
        let expected = self.run_reference(&text, Duration::MAX)?.or(saved.expected);
        let test_case = TestCase::new(&text, expected.as_deref());
        let result = self.run_candidate(&test_case, self.config.judge.limits.time)?;
        let status = match result.verdict {
            Verdict::Accepted => "passes".to_string(),
            Verdict::NotCompared => "runs, but has no expected output".to_string(),
            verdict => format!("still fails: {}", verdict.full_name()),
        };
        self.console.print_stdout(&format!("The saved input {status}."));
        if result.verdict.is_failure() {
            let mut counterexample = Counterexample::new(test_case, result);
            if self.config.spec.is_none() {
                let note = format!(
                    "This is the saved input. If a faulty generator wrote it, delete {file}."
                );
                counterexample.notes.push(note);
            }
            self.report.counterexample = Some(counterexample);
            self.report.is_counterexample_saved = true;
        }
        Ok(())
    }

    /// Tests a new input, and records the pass or the counterexample.
    fn test_input(&mut self, input: &StressInput) -> Result<Cost> {
        let time_limit = self.config.judge.limits.time;
        let slow_time =
            SLOW_RUN_FACTOR * self.startup_time.unwrap_or(DEFAULT_STARTUP_TIME) + SLOW_RUN_MARGIN;
        // After a failure the command fails anyway, so only fast runs are worth waiting for.
        let has_failed = self.report.counterexample.is_some();
        let timeout = if has_failed { slow_time.min(time_limit) } else { time_limit };

        let expected = self.run_reference(&input.text, input.reference_timeout)?;
        let reference_exceeded_limit =
            expected.is_none() && self.reference.is_some() && !input.reference_timeout.is_zero();
        let test_case = TestCase::new(&input.text, expected.as_deref());
        let result = self.run_candidate(&test_case, timeout)?;
        let is_slow =
            !result.run.is_success() || result.run.usage.cpu_time > slow_time.min(timeout);
        let cost = Cost {
            slow_run_time: is_slow.then_some(result.run.wall_time),
            reference_exceeded_limit,
            is_first_failure: !has_failed && result.verdict.is_failure(),
        };
        match result.verdict {
            Verdict::TimeLimitExceeded if timeout < time_limit => {}
            verdict if verdict.is_failure() => self.record_failure(input, test_case, result),
            _ => self.report.record_pass(&input.text, &result),
        }
        let passed = format_count(self.report.count_passed_inputs(), "input");
        self.console.set_progress(match &self.report.counterexample {
            Some(counterexample) => {
                format!("{passed} passed, and one got {}", counterexample.verdict().abbreviation())
            }
            None => format!("{passed} passed"),
        });
        Ok(cost)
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
            "the reference failed: {}{}",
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
            self.startup_time = Some(self.startup_time.unwrap_or(cpu_time).min(cpu_time));
        }
        Ok(result)
    }

    /// Keeps the better of the new counterexample and the current one: the more informative verdict,
    /// then the shorter input, then the newer. A new WA, RE or OLE always replaces the saved input.
    fn record_failure(&mut self, input: &StressInput, test_case: TestCase, result: TestResult) {
        let mut new = Counterexample::new(test_case, result);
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
            self.report.counterexample_size = Some(input.size);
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
            let startup_time = self.startup_time.unwrap_or_default();
            return Ok(ShrinkResult::NotReproduced(cpu_time.saturating_sub(startup_time)));
        }
        self.is_timeout_confirmed = result.verdict == Verdict::TimeLimitExceeded;
        self.record_failure(input, test_case, result);
        Ok(ShrinkResult::Reproduced)
    }

    fn detect_flakiness(&mut self) -> Result<()> {
        let counterexample = self.report.counterexample.as_ref();
        let Some(counterexample) = counterexample.filter(|_| !self.is_timeout_confirmed) else {
            return Ok(());
        };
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

    /// Saves `input`, which caused the judge error `error`, and adds it to the message. A mistyped
    /// command fails on every input, so it must not displace a saved counterexample.
    fn save_input(&self, input: &StressInput, error: anyhow::Error) -> anyhow::Error {
        let has_saved_failure =
            self.saved_input_error.is_some() || self.report.counterexample.is_some();
        if has_saved_failure || !is_input_specific(&error) {
            return error;
        }
        let saved = self.store.save(&TestCase::new(&input.text, None));
        let message = saved.unwrap_or_else(|error| format!("{error:#}"));
        let origin = input.origin.as_ref().map_or(String::new(), |origin| format!(" ({origin})"));
        anyhow!("{error:#}{}\n\n{message}", format_section(&format!("Input{origin}"), &input.text))
    }
}

/// Returns whether `error` may depend on the input that was being tested.
fn is_input_specific(error: &anyhow::Error) -> bool {
    !error.is::<Interrupted>() && !error.is::<SpawnError>()
}
