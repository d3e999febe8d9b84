//! The inputs of the user's generator (`--gen`), which receives a seed and a size.
//!
//! The search makes sweeps from size 1 upwards. A sweep ends at `--max-size`, or without that option
//! where the inputs become invalid or too large for the reference.

use super::driver::{Cost, Driver, InputSource, ShrinkResult, StressInput};
use super::report::Report;
use super::shrink::{compute_min_cpu_time, SHRINK_TIMEOUT};
use crate::runner::run_monitored;
use anyhow::{ensure, Context, Result};
use fastrand::Rng;
use judge::command::CommandLine;
use judge::excerpt::{format_excerpt, format_section};
use judge::limits::Limits;
use judge::text::normalize_newlines;
use judge::verdict::Verdict;
use problems::spec::ProblemSpec;
use std::time::{Duration, Instant};

/// The number of inputs at each size that grows by one, and at `--max-size`.
const INPUTS_PER_SIZE: usize = 5;
/// With `--max-size`, sizes grow by one up to this, and then by a factor of 1.5 to 2.
const MAX_SMALL_SIZE: usize = 10;
/// The first sizes may be too small to satisfy the constraints, but not the first ten.
const MAX_INVALID_INPUTS: u64 = 10 * INPUTS_PER_SIZE as u64;
/// The number of inputs tried at each smaller size after a failure.
const SHRINK_ROUNDS: usize = 50;
/// With `--max-size`, a failure that stays above this size has a threshold, so sampling every smaller
/// size would be futile.
const MAX_SIZE_TO_RESAMPLE: usize = 30;
/// No search runs this many inputs, so two values of `--seed` share no generator seed.
const INPUTS_PER_SEED: u64 = 1_000_000;
/// The reference's timeout while waiting for it would delay something more important. It covers the
/// start-up of any language.
const SHORT_REFERENCE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct GeneratorSource {
    command: CommandLine,
    /// The specification that each input is validated against, if the problem has one.
    spec: Option<&'static ProblemSpec>,
    seed: u64,
    duration: Duration,
    max_size: Option<usize>,
    start_time: Option<Instant>,
    rng: Rng,
    input_count: u64,
    /// The current size, and the number of inputs generated at it in this sweep.
    size: usize,
    count_at_size: usize,
    is_first_sweep: bool,
    max_valid_size: usize,
    has_invalid_input: bool,
    /// The minimum size at which the reference exceeded a limit.
    reference_ceiling: Option<usize>,
    /// After a failure, the minimum size at which the candidate was slow.
    slow_ceiling: Option<usize>,
    has_failed: bool,
}

impl GeneratorSource {
    pub fn new(
        command: CommandLine,
        spec: Option<&'static ProblemSpec>,
        seed: u64,
        duration: Duration,
        max_size: Option<usize>,
    ) -> GeneratorSource {
        GeneratorSource {
            command,
            spec,
            seed,
            duration,
            max_size,
            start_time: None,
            rng: Rng::with_seed(seed),
            input_count: 0,
            size: 1,
            count_at_size: 0,
            is_first_sweep: true,
            max_valid_size: 0,
            has_invalid_input: false,
            reference_ceiling: None,
            slow_ceiling: None,
            has_failed: false,
        }
    }

    /// Returns whether the search has yet to reach `--max-size`, which it does however long it takes.
    fn is_approaching_max_size(&self) -> bool {
        self.max_size.is_some() && self.is_first_sweep && !self.has_failed
    }

    /// Moves to the size of the next input. `elapsed_time` is the age of the search.
    fn advance_size(&mut self, elapsed_time: Duration) {
        let is_geometric = self.max_size.is_some() && self.size >= MAX_SMALL_SIZE;
        // Small sizes get at most a quarter of the time before the first large ones.
        let is_behind_schedule = self.is_approaching_max_size() && elapsed_time > self.duration / 4;
        let is_single = (is_geometric || is_behind_schedule) && Some(self.size) != self.max_size;
        let ceiling = match self.max_size {
            Some(_) => self.slow_ceiling,
            None => self.slow_ceiling.into_iter().chain(self.reference_ceiling).min(),
        };
        let is_below_ceiling = |size: usize| ceiling.is_none_or(|ceiling| size < ceiling);
        let input_count = if is_single { 1 } else { INPUTS_PER_SIZE };
        if self.count_at_size < input_count && is_below_ceiling(self.size) {
            return;
        }

        let max_step = if is_geometric { self.size } else { 1 };
        let next_size = self.size.saturating_add(self.rng.usize(max_step.div_ceil(2)..=max_step));
        let next_size = next_size.min(self.max_size.unwrap_or(usize::MAX));
        let exceeds_constraints =
            self.max_size.is_none() && (1..self.size).contains(&self.max_valid_size);
        self.count_at_size = 0;
        if next_size > self.size && is_below_ceiling(next_size) && !exceeds_constraints {
            self.size = next_size;
            return;
        }
        // That sweep gave the reference a short timeout, so it may manage larger sizes now.
        if self.is_approaching_max_size() {
            self.reference_ceiling = None;
        }
        self.size = 1;
        self.is_first_sweep = false;
    }

    /// Runs the generator with a new seed and `size`. The reference gets a short timeout if
    /// `has_short_timeout`. Returns `None` if the input violates the constraints.
    fn generate_input(
        &mut self,
        size: usize,
        has_short_timeout: bool,
    ) -> Result<Option<StressInput>> {
        self.input_count += 1;
        let seed = self.seed.wrapping_mul(INPUTS_PER_SEED).wrapping_add(self.input_count);
        let origin = format!("seed {seed} and size {size}");
        let text = self.run_generator(seed, size);
        let text = text.with_context(|| format!("the generator failed with {origin}"))?;
        if self.spec.is_some_and(|spec| (spec.parse_valid_input)(&text).is_none()) {
            ensure!(
                self.max_valid_size > 0 || self.input_count < MAX_INVALID_INPUTS,
                "no input from the generator satisfies the constraints in docs/input.md{}",
                format_section(&format!("Input ({origin})"), &text)
            );
            self.has_invalid_input = true;
            return Ok(None);
        }
        self.max_valid_size = self.max_valid_size.max(size);
        let reference_timeout = match self.reference_ceiling {
            Some(ceiling) if size >= ceiling => Duration::ZERO,
            _ if has_short_timeout && size > MAX_SMALL_SIZE => SHORT_REFERENCE_TIMEOUT,
            _ => Duration::MAX,
        };
        Ok(Some(StressInput { text, size, origin: Some(origin), reference_timeout }))
    }

    fn run_generator(&self, seed: u64, size: usize) -> Result<String> {
        let command = self.command.with_argument(seed.to_string()).with_argument(size.to_string());
        let run = run_monitored(command.to_command()?, &[], Limits::GENERATOR)?;
        ensure!(run.is_success(), "{}\n{}", run.termination, format_excerpt(&run.stderr));
        ensure!(!run.stdout.trim().is_empty(), "expected an input on stdout, found none");
        Ok(normalize_newlines(&run.stdout))
    }

    /// Returns whether a new input of `size` fails like the counterexample.
    fn reproduces_failure(&mut self, size: usize, driver: &mut Driver) -> Result<bool> {
        let needs_reference = driver.report.verdict() == Some(Verdict::WrongAnswer);
        let Some(input) = self.generate_input(size, !needs_reference)? else { return Ok(false) };
        let result = driver.try_shrunk_input(&input, compute_min_cpu_time(driver))?;
        Ok(matches!(result, ShrinkResult::Reproduced))
    }
}

impl InputSource for GeneratorSource {
    fn next_input(&mut self, report: &Report) -> Result<Option<StressInput>> {
        let start_time = *self.start_time.get_or_insert_with(Instant::now);
        self.has_failed = report.counterexample.is_some();
        // A faulty generator may have written the saved input, so new inputs are tested anyway.
        if report.is_conclusive() && !report.is_counterexample_saved || self.slow_ceiling == Some(1)
        {
            return Ok(None);
        }
        ensure!(
            self.reference_ceiling.is_none() || self.has_failed || report.count_compared_outputs() > 0,
            "the reference exceeds a limit on the smallest input; raise --time-limit or --memory-limit"
        );
        loop {
            self.advance_size(start_time.elapsed());
            let is_finished = start_time.elapsed() >= self.duration && self.max_valid_size > 0;
            if is_finished && !self.is_approaching_max_size() {
                return Ok(None);
            }
            self.count_at_size += 1;
            let has_short_timeout = self.is_approaching_max_size() || self.has_failed;
            if let Some(input) = self.generate_input(self.size, has_short_timeout)? {
                return Ok(Some(input));
            }
        }
    }

    fn record_cost(&mut self, input: &StressInput, cost: Cost) {
        if cost.reference_exceeded_limit {
            self.reference_ceiling = Some(input.size);
        }
        if cost.is_first_failure || self.has_failed && cost.slow_run_time.is_some() {
            self.slow_ceiling = Some(input.size);
        }
    }

    fn shrink_counterexample(&mut self, driver: &mut Driver) -> Result<()> {
        let Some(mut failing_size) = driver.report.counterexample_size else { return Ok(()) };
        let deadline = Instant::now() + SHRINK_TIMEOUT;
        // Geometric growth has skipped most sizes, so search for the threshold.
        if self.max_size.is_some() && failing_size > MAX_SMALL_SIZE {
            let mut passing_size = MAX_SMALL_SIZE;
            while failing_size - passing_size > 1 && Instant::now() < deadline {
                let size = passing_size.midpoint(failing_size);
                match self.reproduces_failure(size, driver)? {
                    true => failing_size = size,
                    false => passing_size = size,
                }
            }
        }
        if failing_size > MAX_SIZE_TO_RESAMPLE && self.max_size.is_some() {
            return Ok(());
        }
        for _ in 0..SHRINK_ROUNDS {
            for size in (1..failing_size).take_while(|_| Instant::now() < deadline) {
                if self.reproduces_failure(size, driver)? {
                    failing_size = size;
                    break;
                }
            }
        }
        Ok(())
    }

    fn describe_inputs(&self) -> String {
        let mut description = format!("seed {}, sizes up to {}", self.seed, self.max_valid_size);
        if let Some(size) = self.reference_ceiling {
            description += &format!("; the reference exceeds a limit at size {size}");
        }
        if self.has_invalid_input {
            description += "; invalid inputs were skipped";
        }
        description
    }
}
