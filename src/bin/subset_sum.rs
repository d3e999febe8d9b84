//! [Baekjoon 14225](https://acmicpc.net/problem/14225), 부분수열의 합: find the smallest positive integer
//! that is not the sum of any subset of N given values.
//!
//! **The plain method** enumerates the masks from 0 to 2^N - 1, and marks the sum of each subset.
//! That is a million subsets for N = 20.
//!
//! **The key idea** is a greedy algorithm: below the answer, the subset sums form one interval.
//! Take the values in ascending order, and suppose that those taken so far form every sum from 0 to
//! `max_sum`:
//!
//! ```text
//! without the next value v:  0 ........ max_sum
//! with it:                         v ........ v + max_sum
//! ```
//!
//! If `v <= max_sum + 1`, the union of the two intervals is an interval. Otherwise `max_sum + 1` is
//! the answer: the values taken add up to less, and each remaining value alone is larger.
//!
//! **The complexity** is O(N log N), for the sort.

use bitsolve::input::{number, Input};
use bitsolve::program::{Cases, Program};
use itertools::Itertools;
use proconio::input;

const HELP: &str = "\
Baekjoon 14225: the smallest positive integer that is not the sum of any subset.

Input: N (up to 1000000), then N values from 1 to 10^12.";

fn main() {
    Program {
        name: "subset_sum",
        help: HELP,
        cases: Cases::One,
        parse,
        solve: |values| Ok(solve(values)),
        answer: |_, missing| missing.sum.to_string(),
        explain: |values, missing| explain(values, missing),
    }
    .run();
}

/// Within these two limits, the sum of all values fits a `u64`.
const MAX_COUNT: usize = 1_000_000;
const MAX_VALUE: u64 = 1_000_000_000_000;

/// The smallest positive integer that is not a subset sum.
struct MissingSum {
    sum: u64,
    /// The number of smallest values that together form every sum below `sum`.
    taken_count: usize,
}

/// Reads the values, and returns them in ascending order.
fn parse(input: &mut Input) -> Vec<u64> {
    input! {
        from input,
        value_count: with number("the number of values", 0..=MAX_COUNT),
        mut values: with number("a value", 1..=MAX_VALUE).times(value_count),
    }
    values.sort_unstable();
    values
}

fn solve(sorted_values: &[u64]) -> MissingSum {
    let mut missing = MissingSum { sum: 1, taken_count: 0 };
    for &value in sorted_values {
        if value > missing.sum {
            break;
        }
        missing.sum += value;
        missing.taken_count += 1;
    }
    missing
}

fn explain(sorted_values: &[u64], missing: &MissingSum) -> String {
    // A million lines would be unreadable. This omits nothing for an input within the statement.
    const LINES_AT_EACH_END: usize = 10;
    let (taken, remaining) = sorted_values.split_at(missing.taken_count);
    let omitted = LINES_AT_EACH_END..taken.len().saturating_sub(LINES_AT_EACH_END);
    let width = taken.last().map_or(0, |largest| largest.to_string().len());
    let mut lines = Vec::new();
    let mut max_sum = 0;
    for (index, value) in taken.iter().enumerate() {
        max_sum += value;
        if !omitted.contains(&index) || omitted.len() == 1 {
            lines.push(format!("Take {value:width$}: every sum up to {max_sum} can be made."));
        } else if index == omitted.start {
            lines.push(format!("... {} more values ...", omitted.len()));
        }
    }
    lines.push(match remaining.first() {
        Some(next) => {
            format!("The smallest value left is {next}, so nothing makes {}.", missing.sum)
        }
        None => format!("No value is left, so nothing makes {}.", missing.sum),
    });
    lines.iter().join("\n")
}
