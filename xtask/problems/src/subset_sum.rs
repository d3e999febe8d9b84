//! The specification of Baekjoon 14225.

use crate::case::{Case, WorkloadGenerator};
use crate::rng::SizedRng;
use crate::shrink::{clone_with, remove_chunks};
use crate::tokens::{extract_integers, Tokens};
use anyhow::{ensure, Result};
use itertools::Itertools;
use judge::limits::Limits;
use std::fmt;

pub const MAX_COUNT: usize = 20;
pub const MAX_VALUE: u64 = 100_000;

#[derive(Clone)]
pub struct Values(pub Vec<u64>);

impl fmt::Display for Values {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}\n{}", self.0.len(), self.0.iter().join(" "))
    }
}

/// Generates `count` values up to `max_value`. In sorted order, each is equal to, one above, or
/// below the smallest sum that the earlier values cannot form.
pub fn generate_chain(rng: &mut SizedRng, count: usize, max_value: u64) -> Values {
    let doubling_probability = rng.choose(&[0.3, 0.8, 1.0]);
    let gap_index = rng.usize(0..2 * count);
    let mut total = 0;
    let mut values = Vec::new();
    for index in 0..count {
        let value = match index == gap_index {
            true => total + 2,
            false if rng.gen_bool(doubling_probability) => total + 1,
            false => rng.u64(1..=total + 1),
        };
        values.push(value.min(max_value));
        total += value.min(max_value);
    }
    rng.shuffle(&mut values);
    Values(values)
}

impl Case for Values {
    const NAME: &'static str = "subset_sum";
    const JUDGE_ID: Option<&'static str> = Some("14225");
    const LIMITS: Limits = Limits::for_baekjoon(2, 512);
    const WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("small", |rng| vec![generate_chain(rng, 4, MAX_VALUE)]),
        ("largest", |rng| vec![generate_chain(rng, MAX_COUNT, MAX_VALUE)]),
    ];
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] =
        &[("million", |rng| vec![generate_chain(rng, 1_000_000, 1_000_000_000_000)])];

    fn parse(tokens: &mut Tokens) -> Option<Self> {
        tokens.read_list().map(Values)
    }

    fn generate(rng: &mut SizedRng) -> Values {
        // The maximum answer requires all twenty values.
        let count = if rng.scale >= 50 { MAX_COUNT } else { rng.gen_size(1..=MAX_COUNT) };
        let max = rng.choose(&[1, 2, 5, 30, MAX_VALUE]);
        match rng.usize(0..6) {
            0 => Values(vec![MAX_VALUE; count]),
            1 => Values(vec![max; count]),
            2 => Values(rng.generate_vec(count, |rng| rng.u64(1..=max))),
            _ => generate_chain(rng, count, MAX_VALUE),
        }
    }

    fn is_valid(&self) -> bool {
        (1..=MAX_COUNT).contains(&self.0.len())
            && self.0.iter().all(|value| (1..=MAX_VALUE).contains(value))
    }

    fn shrink(&self) -> Vec<Values> {
        let with_smaller_value = self.0.iter().enumerate().flat_map(|(index, &value)| {
            let smaller_value = [1, value / 2, value - 1]
                .into_iter()
                .unique()
                .filter(move |&smaller_value| smaller_value < value);
            smaller_value.map(move |smaller_value| {
                clone_with(&self.0, |values| values[index] = smaller_value)
            })
        });
        remove_chunks(&self.0).into_iter().chain(with_smaller_value).map(Values).collect()
    }

    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()> {
        let mut remaining = self.0.iter().copied().sorted().peekable();
        let mut max_reachable = 0;
        for line in explanation.lines() {
            let numbers = extract_integers(line);
            let taken_count =
                if line.starts_with("...") { numbers[0] } else { line.starts_with("Take").into() };
            for value in remaining.by_ref().take(taken_count as usize) {
                ensure!(value <= max_reachable + 1, "{value} leaves a gap");
                max_reachable += value;
                ensure!(taken_count > 1 || numbers == [value, max_reachable], "{line:?} is wrong");
            }
        }
        ensure!(
            remaining.peek().is_none_or(|&next| next > max_reachable + 1),
            "the next value extends the range"
        );
        ensure!(answer == (max_reachable + 1).to_string(), "the range ends at {max_reachable}");
        Ok(())
    }
}
