//! Baekjoon 14225, by the plain method: find the smallest positive integer that no subset adds up to.
//!
//! Each integer from 0 to 2^N - 1 is a subset: bit `i` says whether value `i` is in it. Enumerating
//! them marks every sum, in about 2^N * N steps.

use bitsolve::bits::Mask;
use proconio::input;

fn main() {
    input! {
        value_count: usize,
        values: [u64; value_count],
    }
    assert!(value_count < 32, "the number of subsets must fit a u32");
    println!("{}", find_first_missing_sum(&values));
}

fn find_first_missing_sum(values: &[u64]) -> usize {
    let subset_count = 1_u32 << values.len();
    // There are at most 2^N sums, so one of the integers from 0 to 2^N is missing. Larger sums can
    // be ignored.
    let mut is_reachable = vec![false; subset_count as usize + 1];
    for subset in 0..subset_count {
        let sum: u64 = subset.members().map(|index| values[index]).sum();
        if sum <= u64::from(subset_count) {
            is_reachable[sum as usize] = true;
        }
    }
    // The empty subset has the sum 0, so the first missing sum is positive.
    is_reachable.iter().take_while(|&&is_reachable| is_reachable).count()
}
