//! Counts the bugs that the default stress search finds, with simulated programs on a mock clock.

use super::mocks::{mock_run, with_cpu_time, StressSetup};
use anyhow::Result;
use fastrand::Rng;
use itertools::{iproduct, Itertools};
use judge::limits::Limits;
use std::time::Duration;
use xtask::stress::driver::{Driver, InputSource, StressInput};
use xtask::stress::schedule::{Request, Schedule};

const SEED_COUNT: u64 = 20;
/// The last size at which the factorial reference finishes. It takes 2 s there.
const FACTORIAL_MAX_SIZE: usize = 11;
/// The value of `--max-size` for a bug at the largest size, if the reference has no such size.
const STATEMENT_MAX_SIZE: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    /// It fails if every value is negative: 22% of the inputs of size 1, and 5% of size 2.
    TinySizes,
    /// It fails on 1 input in 200, from size 4.
    Rare,
    LargestSize,
}

/// The time of one input.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cost {
    Milliseconds(u64),
    /// 5 ms, and a reference that tries every permutation.
    Factorial,
}

/// Generates as many values from -9 to 30 as the size.
struct ValueSource {
    seed: u64,
}

impl InputSource for ValueSource {
    fn generate_input(&mut self, request: Request) -> Result<Option<StressInput>> {
        let mut rng = Rng::with_seed(request.derive_seed(self.seed));
        let text = (0..request.size).map(|_| rng.i64(-9..=30)).join(" ");
        let reference_timeout = request.reference_timeout;
        Ok(Some(StressInput { reference_timeout, ..StressInput::new(text) }))
    }

    fn shrink_counterexample(&mut self, _: &mut Driver) -> Result<()> {
        Ok(())
    }

    fn describe_inputs(&self) -> String {
        String::new()
    }
}

fn parse_values(input: &[u8]) -> Vec<i64> {
    str::from_utf8(input).unwrap().split(' ').flat_map(str::parse).collect()
}

fn is_bug_found(bug: Bug, cost: Cost, seed: u64) -> bool {
    let (milliseconds, largest_size) = match cost {
        Cost::Milliseconds(milliseconds) => (milliseconds, STATEMENT_MAX_SIZE),
        Cost::Factorial => (5, FACTORIAL_MAX_SIZE),
    };
    let candidate = |input: &[u8], _| {
        let values = parse_values(input);
        let is_wrong = match bug {
            Bug::TinySizes => values.iter().all(|&value| value < 0),
            Bug::Rare => values.len() >= 4 && crc32fast::hash(input).is_multiple_of(200),
            Bug::LargestSize => values.len() == largest_size,
        };
        Ok(mock_run(if is_wrong { "0" } else { "1" }))
    };
    let reference = |input: &[u8], limits| {
        if cost != Cost::Factorial {
            return Ok(mock_run("1"));
        }
        let compute_factorial =
            |size: usize| (1..=size).map(|factor| factor as f64).product::<f64>();
        let ratio = compute_factorial(parse_values(input).len()) / compute_factorial(largest_size);
        with_cpu_time(Duration::from_secs_f64(2.0 * ratio), limits, mock_run("1"))
    };
    let mut setup = StressSetup::new("custom");
    setup.config.reference_limits = Limits::STRESS;
    setup.time_per_input = Duration::from_millis(milliseconds);
    let needs_max_size = bug == Bug::LargestSize && cost != Cost::Factorial;
    let schedule = Schedule::new(Duration::from_secs(20), needs_max_size.then_some(largest_size));
    let report = setup.run_search(ValueSource { seed }, schedule, &candidate, Some(&reference));
    report.unwrap().counterexample.is_some()
}

#[test]
fn default_search_finds_each_bug_on_almost_every_seed() {
    let bugs = [Bug::TinySizes, Bug::Rare, Bug::LargestSize];
    let costs = [Cost::Milliseconds(5), Cost::Milliseconds(130), Cost::Factorial];
    for (bug, cost) in iproduct!(bugs, costs) {
        // Only 150 inputs fit the search, which is too few for this bug under any schedule.
        if (bug, cost) == (Bug::Rare, Cost::Milliseconds(130)) {
            continue;
        }
        let found_count = (0..SEED_COUNT).filter(|&seed| is_bug_found(bug, cost, seed)).count();
        println!("{bug:?} with {cost:?}: found on {found_count} of {SEED_COUNT} seeds");
        assert!(found_count as u64 >= SEED_COUNT - 1);
    }
}
