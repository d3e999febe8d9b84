//! The inputs of a problem that has a specification: its samples and many random inputs to find a
//! wrong answer, and then its workloads to find an exceeded limit.

use super::driver::{Driver, InputSource, ShrinkResult, StressInput};
use super::report::MAX_SMALL_INPUT_LENGTH;
use super::schedule::{Request, Schedule};
use super::shrink::{compute_min_cpu_time, select_slowest_cases, shrink_cases, SHRINK_TIMEOUT};
use anyhow::{Context, Result};
use judge::samples::SampleSet;
use judge::verdict::Verdict;
use problems::input::Input;
use problems::rng::{SizedRng, FULL_SCALE};
use problems::spec::ProblemSpec;
use std::cmp::Reverse;
use std::time::Duration;

/// The scale of each of the schedule's sizes. Most bugs show on small cases, and some only at the
/// statement's limits.
pub const SCALES: [usize; 16] =
    [0, 2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 40, 55, 75, FULL_SCALE, FULL_SCALE];
/// Any scale has some large edge cases. So that a slow program finishes the first sizes, a case may
/// have only this many bytes, doubled for each size.
const BASE_CASE_LENGTH: usize = 16;
/// The number of inputs from each workload, if an input is a single case.
const SINGLE_CASE_INPUT_COUNT: u64 = 3;

pub struct BuiltinSource {
    spec: &'static ProblemSpec,
    seed: u64,
    /// The samples that remain, the shortest last.
    pub samples: Vec<String>,
    workload_inputs: Box<dyn Iterator<Item = Input>>,
}

impl BuiltinSource {
    pub fn new(spec: &'static ProblemSpec, seed: u64) -> BuiltinSource {
        // An input of many cases is a sufficient sample of its workload.
        let input_count = if spec.max_cases.is_some() { 1 } else { SINGLE_CASE_INPUT_COUNT };
        let workloads = (spec.list_workloads)().into_iter().filter(|workload| workload.is_valid);
        let inputs =
            workloads.flat_map(move |workload| workload.generate_inputs(seed, input_count));
        BuiltinSource { spec, seed, samples: Vec::new(), workload_inputs: Box::new(inputs) }
    }

    pub fn add_samples(&mut self, sample_set: &SampleSet) -> Result<()> {
        for sample in &sample_set.samples {
            self.samples.extend(String::from_utf8(sample.load()?.input));
        }
        self.samples.sort_by_key(|text| Reverse(text.len()));
        Ok(())
    }
}

impl InputSource for BuiltinSource {
    fn take_fixed_input(&mut self, schedule: &Schedule, has_failed: bool) -> Option<String> {
        // A large sample may be impossible to shrink, so it waits for the small random inputs.
        let is_due = |text: &mut String| {
            text.len() <= MAX_SMALL_INPUT_LENGTH || schedule.has_reached_max_size()
        };
        while let Some(text) = self.samples.pop_if(is_due) {
            if let Some(input) = (self.spec.parse_valid_input)(&text) {
                return Some(input.to_string());
            }
        }
        if has_failed || !schedule.is_finished() {
            return None;
        }
        Some(self.spec.fill_input(&self.workload_inputs.next()?).to_string())
    }

    fn generate_input(&mut self, request: Request) -> Result<Option<StressInput>> {
        let rng = SizedRng::new(request.derive_seed(self.seed), SCALES[request.size - 1]);
        // Only the first inputs of the first sizes have fewer cases.
        let number = request.size * (request.index as usize + 1);
        let mut input = (self.spec.generate_input)(rng, number);
        input.cases.retain(|case| case.len() <= BASE_CASE_LENGTH << request.size);
        Ok((!input.cases.is_empty()).then(|| StressInput::new(input.to_string())))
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
                driver.try_shrunk_input(&StressInput::new(input.to_string()), Duration::ZERO)
            })?;
            input = parse_counterexample(driver)?;
            if min_cpu_time >= SHRINK_TIMEOUT / 2 || input.cases.len() > 1 {
                return Ok(());
            }
        }
        shrink_cases(self.spec, input, |input| {
            let result =
                driver.try_shrunk_input(&StressInput::new(input.to_string()), min_cpu_time)?;
            Ok(matches!(result, ShrinkResult::Reproduced))
        })
    }

    fn describe_inputs(&self) -> String {
        format!("seed {}", self.seed)
    }
}
