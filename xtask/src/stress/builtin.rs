//! The inputs of a problem that has a specification: its samples, then many random inputs to find
//! a wrong answer, and then its workloads to find an exceeded limit.

use super::driver::{Cost, Driver, InputSource, ShrinkResult, StressInput};
use super::report::Report;
use super::shrink::{compute_min_cpu_time, select_slowest_cases, shrink_cases, SHRINK_TIMEOUT};
use crate::runner::interrupt::check_interrupt;
use anyhow::{Context, Result};
use judge::samples::SampleSet;
use judge::verdict::Verdict;
use problems::input::Input;
use problems::rng::{SizedRng, FULL_SCALE, MEDIUM_SCALE};
use problems::spec::ProblemSpec;
use std::cmp::Reverse;
use std::ops::Range;
use std::time::{Duration, Instant};

/// This many inputs come first, in ascending size, so that a common bug fails on a tiny one.
const ASCENDING_INPUT_COUNT: usize = 40;
/// The minimum scale of the inputs after those.
const MIN_SCALE: usize = 5;
/// A case of up to this many bytes is never skipped, so that the search always has some to run.
const SMALL_CASE_LENGTH: usize = 40;
/// The number of inputs from each workload, if an input is a single case.
const SINGLE_CASE_INPUT_COUNT: u64 = 3;

pub struct BuiltinSource {
    spec: &'static ProblemSpec,
    seed: u64,
    /// The samples that remain, the shortest last.
    pub samples: Vec<String>,
    /// The indices of the random inputs that remain.
    pub indices: Range<usize>,
    workload_inputs: Box<dyn Iterator<Item = Input>>,
    /// Fast and slow runs each have this time budget, so that slow runs cannot starve the search.
    duration: Duration,
    fast_time: Duration,
    slow_time: Duration,
    /// The time up to which `fast_time` and `slow_time` account for the search.
    last_update: Option<Instant>,
    /// While the search is throttled, longer cases are skipped. Each slow run lowers it.
    max_case_length: usize,
}

impl BuiltinSource {
    pub fn new(spec: &'static ProblemSpec, seed: u64, duration: Duration) -> BuiltinSource {
        // An input of many cases is a sufficient sample of its workload.
        let input_count = if spec.max_cases.is_some() { 1 } else { SINGLE_CASE_INPUT_COUNT };
        let workloads = (spec.list_workloads)().into_iter().filter(|workload| workload.is_valid);
        let inputs =
            workloads.flat_map(move |workload| workload.generate_inputs(seed, input_count));
        BuiltinSource {
            spec,
            seed,
            samples: Vec::new(),
            indices: 0..usize::MAX,
            workload_inputs: Box::new(inputs),
            duration,
            fast_time: Duration::ZERO,
            slow_time: Duration::ZERO,
            last_update: None,
            max_case_length: usize::MAX,
        }
    }

    pub fn add_samples(&mut self, sample_set: &SampleSet) -> Result<()> {
        for sample in &sample_set.samples {
            self.samples.extend(String::from_utf8(sample.load()?.input));
        }
        self.samples.sort_by_key(|text| Reverse(text.len()));
        Ok(())
    }

    /// Returns the next valid input, which may be empty or repeat an earlier one.
    fn generate_input(&mut self, report: &Report) -> Option<Input> {
        while let Some(text) = self.samples.pop() {
            if let Some(input) = (self.spec.parse_valid_input)(&text) {
                return Some(input);
            }
        }
        // Large cases are skipped while slow runs have taken over a quarter of the time.
        let is_throttled = self.slow_time > (self.fast_time + self.slow_time) / 4;
        while self.fast_time.max(self.slow_time) < self.duration {
            let Some(index) = self.indices.next() else { break };
            let rng = create_rng(self.seed, index);
            if !is_throttled || rng.scale < MEDIUM_SCALE {
                let mut input = (self.spec.generate_input)(rng, index);
                input.cases.retain(|case| !is_throttled || case.len() <= self.max_case_length);
                return Some(input);
            }
        }
        if report.counterexample.is_some() {
            return None;
        }
        Some(self.spec.fill_input(&self.workload_inputs.next()?))
    }

    /// Returns the time since the previous call.
    fn take_elapsed_time(&mut self) -> Duration {
        self.last_update.replace(Instant::now()).map_or(Duration::ZERO, |time| time.elapsed())
    }
}

impl InputSource for BuiltinSource {
    fn next_input(&mut self, report: &Report) -> Result<Option<StressInput>> {
        while !report.is_conclusive() {
            check_interrupt()?;
            let elapsed_time = self.take_elapsed_time();
            self.fast_time += elapsed_time;
            let Some(input) = self.generate_input(report) else { break };
            let Some(size) = input.cases.iter().map(String::len).max() else { continue };
            let text = input.to_string();
            if !report.has_passed(&text) {
                return Ok(Some(StressInput::new(text, size)));
            }
        }
        Ok(None)
    }

    fn record_cost(&mut self, input: &StressInput, cost: Cost) {
        let Some(wall_time) = cost.slow_run_time else { return };
        let elapsed_time = self.take_elapsed_time();
        self.slow_time += wall_time.max(elapsed_time);
        // `input.size` is the length of the longest case, which is the likeliest to be the slow one.
        self.max_case_length = self.max_case_length.min(input.size * 3 / 4).max(SMALL_CASE_LENGTH);
        // From here on the timeout is short, and the search for a wrong answer needs the budget.
        if cost.is_first_failure {
            self.slow_time = Duration::ZERO;
        }
    }

    fn shrink_counterexample(&mut self, driver: &mut Driver) -> Result<()> {
        let parse_counterexample = |driver: &Driver| {
            let counterexample = driver.report.counterexample.as_ref();
            let input = counterexample
                .and_then(|counterexample| (self.spec.parse_input)(&counterexample.decode_input()));
            input.context("cannot parse the counterexample")
        };
        let verdict = driver.report.verdict();
        // A mistyped command crashes on every input, so shrinking would destroy the saved one.
        if driver.report.is_counterexample_saved && verdict == Some(Verdict::RuntimeError) {
            return Ok(());
        }
        let mut input = parse_counterexample(driver)?;
        let min_cpu_time = compute_min_cpu_time(driver);
        if verdict == Some(Verdict::TimeLimitExceeded) {
            select_slowest_cases(&input, driver.config.judge.limits.time, |input| {
                driver.try_shrunk_input(&StressInput::new(input.to_string(), 0), Duration::ZERO)
            })?;
            input = parse_counterexample(driver)?;
            if min_cpu_time >= SHRINK_TIMEOUT / 2 || input.cases.len() > 1 {
                return Ok(());
            }
        }
        shrink_cases(self.spec, input, |input| {
            let result =
                driver.try_shrunk_input(&StressInput::new(input.to_string(), 0), min_cpu_time)?;
            Ok(matches!(result, ShrinkResult::Reproduced))
        })
    }

    fn describe_inputs(&self) -> String {
        format!("seed {}", self.seed)
    }
}

/// Returns the generator of input number `index`, which depends only on that and on `seed`.
pub fn create_rng(seed: u64, index: usize) -> SizedRng {
    let mut rng = SizedRng::new(SizedRng::new(seed, 0).u64(..).wrapping_add(index as u64), 0);
    rng.scale = match rng.usize(0..8) {
        _ if index < ASCENDING_INPUT_COUNT => index / 2,
        0 => FULL_SCALE,
        1 | 2 => rng.usize(MEDIUM_SCALE..FULL_SCALE),
        _ => rng.usize(MIN_SCALE..MEDIUM_SCALE),
    };
    rng
}
