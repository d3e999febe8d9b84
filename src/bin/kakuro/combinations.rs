//! The *combinations* of a run: the sets of digits with its length and sum. Three cells that add up
//! to 9 contain 1 2 6, 1 3 5 or 2 3 4.

use super::puzzle::{Run, MAX_RUN_LENGTH, MAX_SUM};
use bitsolve::bits::Mask;

/// A set of digits, with digit `d` at bit `d`.
pub type Digits = u16;
pub const ALL_DIGITS: Digits = 0b11_1111_1110;
/// A set of values of one variable: digits for a cell, and combination indices for a run.
pub type Values = u16;

/// The maximum number of combinations of a run, which four cells with the sum 20 reach.
pub const MAX_COMBINATIONS: usize = 12;
/// A run's combinations are padded to this many SIMD lanes, which fill two vector registers.
pub const LANE_COUNT: usize = 16;

/// The combinations for each length and sum, padded with zeros. It is evaluated at compile time,
/// where `for` loops are not allowed.
static COMBINATIONS: [[[Digits; LANE_COUNT]; MAX_SUM + 1]; MAX_RUN_LENGTH + 1] = {
    let mut table = [[[0; LANE_COUNT]; MAX_SUM + 1]; MAX_RUN_LENGTH + 1];
    let mut combination = ALL_DIGITS;
    while combination != 0 {
        let mut sum = 0;
        let mut remaining = combination;
        while remaining != 0 {
            sum += remaining.trailing_zeros() as usize;
            remaining &= remaining - 1;
        }
        let length = combination.count_ones() as usize;
        let mut lane = 0;
        while table[length][sum][lane] != 0 {
            lane += 1;
        }
        table[length][sum][lane] = combination;
        combination = (combination - 1) & ALL_DIGITS;
    }
    table
};

/// Returns the combinations of `run`. The value `i` of its variable selects element `i`.
pub fn get_combinations(run: &Run) -> &'static [Digits; LANE_COUNT] {
    &COMBINATIONS[run.length][run.sum]
}

/// Returns the combinations that the `values` of the variable of `run` select.
pub fn iter_combinations(run: &Run, values: Values) -> impl Iterator<Item = Digits> {
    let combinations = get_combinations(run);
    values.members().map(move |lane| combinations[lane])
}

/// Returns the values of the variable of `run` whose combination contains one of `digits`.
pub fn find_combinations_with(run: &Run, digits: Digits) -> Values {
    let mut values = 0;
    for (lane, combination) in get_combinations(run).iter().enumerate() {
        values |= Values::from(combination & digits != 0) << lane;
    }
    values
}
