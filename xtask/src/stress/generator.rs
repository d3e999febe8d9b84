//! The inputs of the user's generator (`--gen`), which receives a seed and a size.

use super::driver::{Driver, InputSource, ShrinkResult, StressInput};
use super::schedule::{Request, MAX_DENSE_SIZE, MAX_SMALL_SIZE};
use super::shrink::{compute_min_cpu_time, SHRINK_TIMEOUT};
use crate::runner::run_monitored;
use anyhow::{ensure, Context, Result};
use judge::command::CommandLine;
use judge::excerpt::{format_excerpt, format_section};
use judge::limits::Limits;
use judge::text::normalize_newlines;
use problems::spec::ProblemSpec;
use std::time::Instant;

/// The first sizes may be too small to satisfy the constraints, but not this many inputs.
const MAX_INVALID_INPUTS: usize = 50;
/// The number of inputs tried at each size up to that of a failure.
const SHRINK_ROUNDS: u64 = 50;

pub struct GeneratorSource {
    command: CommandLine,
    /// The specification that each input is validated against, if the problem has one.
    spec: Option<&'static ProblemSpec>,
    seed: u64,
    max_valid_size: usize,
    invalid_count: usize,
}

impl GeneratorSource {
    pub fn new(command: CommandLine, spec: Option<&'static ProblemSpec>, seed: u64) -> Self {
        GeneratorSource { command, spec, seed, max_valid_size: 0, invalid_count: 0 }
    }

    fn run_generator(&self, seed: u64, size: usize) -> Result<String> {
        let command = self.command.with_argument(seed.to_string()).with_argument(size.to_string());
        let run = run_monitored(command.to_command()?, &[], Limits::GENERATOR)?;
        ensure!(run.is_success(), "{}\n{}", run.termination, format_excerpt(&run.stderr));
        ensure!(!run.stdout.trim().is_empty(), "expected an input on stdout, found none");
        Ok(normalize_newlines(&run.stdout))
    }

    /// Returns whether the input of `size` for the shrinking `round` is shorter than the
    /// counterexample, and fails like it.
    fn reproduces_failure(&mut self, size: usize, round: u64, driver: &mut Driver) -> Result<bool> {
        // The search counts its indices up from 0, so these inputs are new.
        let request = driver.schedule.create_request(size, u64::MAX - round);
        let Some(input) = self.generate_input(request)? else { return Ok(false) };
        let counterexample = driver.report.counterexample.as_ref();
        if counterexample.is_some_and(|found| input.text.len() >= found.test_case.input.len()) {
            return Ok(false);
        }
        let result = driver.try_shrunk_input(&input, compute_min_cpu_time(driver))?;
        Ok(matches!(result, ShrinkResult::Reproduced))
    }
}

impl InputSource for GeneratorSource {
    fn generate_input(&mut self, request: Request) -> Result<Option<StressInput>> {
        let Request { size, reference_timeout, .. } = request;
        let seed = request.derive_seed(self.seed);
        let origin = format!("seed {seed} and size {size}");
        let text = self.run_generator(seed, size);
        let text = text.with_context(|| format!("the generator failed with {origin}"))?;
        if self.spec.is_some_and(|spec| (spec.parse_valid_input)(&text).is_none()) {
            self.invalid_count += 1;
            ensure!(
                self.max_valid_size > 0 || self.invalid_count < MAX_INVALID_INPUTS,
                "no input from the generator satisfies the constraints in docs/input.md{}",
                format_section(&format!("Input ({origin})"), &text)
            );
            return Ok(None);
        }
        self.max_valid_size = self.max_valid_size.max(size);
        Ok(Some(StressInput { text, size: Some(size), origin: Some(origin), reference_timeout }))
    }

    fn shrink_counterexample(&mut self, driver: &mut Driver) -> Result<()> {
        let found = driver
            .report
            .counterexample
            .as_ref()
            .filter(|_| !driver.report.is_counterexample_saved);
        let Some(mut failing_size) = found.and_then(|found| found.size) else { return Ok(()) };
        let deadline = Instant::now() + SHRINK_TIMEOUT;
        // Geometric growth skips most sizes, so search for the threshold.
        let mut passing_size = MAX_SMALL_SIZE;
        while failing_size > passing_size + 1 && Instant::now() < deadline {
            let size = passing_size.midpoint(failing_size);
            match self.reproduces_failure(size, 0, driver)? {
                true => failing_size = size,
                false => passing_size = size,
            }
        }
        // Such a failure has a threshold, so sampling every smaller size would be futile.
        let min_size = if failing_size > MAX_DENSE_SIZE { failing_size } else { 1 };
        for round in 1..=SHRINK_ROUNDS {
            // The failing size is included, since a generator may ignore its size.
            for size in (min_size..=failing_size).take_while(|_| Instant::now() < deadline) {
                if self.reproduces_failure(size, round, driver)? {
                    failing_size = size;
                    break;
                }
            }
        }
        Ok(())
    }

    fn describe_inputs(&self) -> String {
        let skipped = if self.invalid_count > 0 { "; invalid inputs were skipped" } else { "" };
        format!("seed {}, sizes up to {}{skipped}", self.seed, self.max_valid_size)
    }
}
