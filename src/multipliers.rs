//! The [augmented Lagrangian method], or method of multipliers, for the linear programming
//! relaxation of set packing and set cover. It estimates the dual prices that a Lagrangian bound
//! needs. `docs/techniques.md` introduces it, with an example to follow by hand.
//!
//! The *primal* problem has a variable `primal[s] >= 0` for each set `s`, the fraction of it that
//! is chosen. Each element `e` has a constraint on `coverage[e]`, the sum of `primal[s]` over the
//! sets that contain it. The *dual* problem has a variable `price[e] >= 0` for each constraint:
//!
//! ```text
//!          primal                                    dual
//! packing  maximize sum(primal), coverage[e] <= 1    minimize sum(price), each set costs >= 1
//! cover    minimize sum(primal), coverage[e] >= 1    maximize sum(price), each set costs <= 1
//! ```
//!
//! The method moves the constraints into the objective, as a price and a quadratic penalty on each
//! violation. With `penalty` positive for a packing and negative for a cover:
//!
//! ```text
//! dual[e]   = max(0, price[e] + penalty * (coverage[e] - 1))    rises while e is violated
//! cost[s]   = the sum of dual[e] over the elements of s
//! primal[s] = max(0, primal[s] + (1 - cost[s]) / (penalty * size[s]))
//! ```
//!
//! The last line is a step of coordinate descent. It brings `cost[s]` to 1, or only towards 1 if
//! `primal[s]` or a `dual[e]` is clamped to 0. An iteration takes that step for each set, and then
//! makes the multiplier update `price[e] = dual[e]`. The prices usually come close to an optimal
//! solution of the dual problem. But the textbook method repeats the descent until it converges, and
//! with this single pass they may oscillate forever.
//!
//! [augmented Lagrangian method]: https://en.wikipedia.org/wiki/Augmented_Lagrangian_method

use crate::bits::Mask;
use std::ops::Range;

/// The penalty parameter: the change in a price for a violation of 1. Prices are at most about 1,
/// so a much larger value overshoots, and a smaller one needs more iterations.
const PENALTY: f32 = 0.2;

/// The constraint on how many of the chosen sets contain each element.
pub enum Rule {
    /// Set packing: choose as many disjoint sets as possible. Prices of at least 0 are dual feasible if
    /// every set costs at least 1.
    AtMostOnce,
    /// Set cover: choose as few sets as possible. Prices of at least 0 are dual feasible if every
    /// set costs at most 1.
    AtLeastOnce,
}

/// Runs `iteration_count` iterations of the method on `sets`, starting from and updating `prices`.
///
/// The result is an estimate, which may be dual infeasible. Before using it in a bound, the caller
/// must repair each set whose cost is on the wrong side of 1.
///
/// ```
/// # use bitsolve::multipliers::{improve, Rule};
/// // Two of a triangle's three edges cover its vertices. The prices sum to 1.5, so one cannot.
/// let mut prices = [0.0; 3];
/// improve(&mut prices, [0b011_u8, 0b101, 0b110], Rule::AtLeastOnce, 50);
/// assert!(prices.iter().all(|price| (price - 0.5).abs() < 0.01));
/// ```
///
/// # Panics
///
/// In debug and release builds, if an iteration reaches an element that is not an index of
/// `prices`.
///
/// # Complexity
///
/// O(`iteration_count` × (the total size of `sets` + the length of `prices`)).
pub fn improve<M: Mask>(
    prices: &mut [f32],
    sets: impl IntoIterator<Item = M>,
    rule: Rule,
    iteration_count: usize,
) {
    let penalty = match rule {
        Rule::AtMostOnce => PENALTY,
        Rule::AtLeastOnce => -PENALTY,
    };
    // Every iteration reads the elements of every set, so store them in one flat array.
    let mut elements = Vec::new();
    let mut columns = Vec::new();
    for set in sets.into_iter().filter(|&set| set != M::EMPTY) {
        columns.push(Column { elements: elements.len()..elements.len() + set.size(), primal: 0.0 });
        elements.extend(set.members());
    }
    // The invariant is `price + penalty * (coverage - 1)`. Initially every coverage is 0.
    let mut unclamped_duals: Vec<f32> = prices.iter().map(|price| price - penalty).collect();
    for _ in 0..iteration_count {
        for column in &mut columns {
            let elements = &elements[column.elements.clone()];
            let cost: f32 =
                elements.iter().map(|&element| clamp_to_zero(unclamped_duals[element])).sum();
            let primal_step = (1.0 - cost) * (penalty * elements.len() as f32).recip();
            let primal = clamp_to_zero(column.primal + primal_step);
            for &element in elements {
                unclamped_duals[element] += penalty * (primal - column.primal);
            }
            column.primal = primal;
        }
        for (price, unclamped_dual) in prices.iter_mut().zip(&mut unclamped_duals) {
            let dual = clamp_to_zero(*unclamped_dual);
            *unclamped_dual += dual - *price;
            *price = dual;
        }
    }
}

/// One set, as a column of the linear program.
struct Column {
    /// The range of the set's elements in the flat array.
    elements: Range<usize>,
    /// The set's primal variable.
    primal: f32,
}

/// Returns `max(value, 0)`. Unlike `f32::max`, it needs no instructions for NaN.
#[inline]
fn clamp_to_zero(value: f32) -> f32 {
    if value > 0.0 {
        value
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row of the manual's table has an iteration count, the fractions of the three dishes, the
    /// three prices, and their sum.
    #[test]
    fn documented_iterations_are_correct() {
        let (_, section) = include_str!("../docs/techniques.md").split_once("| Iteration").unwrap();
        let rows: Vec<_> = section.lines().skip(2).take_while(|row| !row.is_empty()).collect();
        assert!(rows.len() >= 3);
        let compute_prices = |iteration_count| {
            let mut prices = [0.0; 3];
            improve(&mut prices, [0b011_u8, 0b101, 0b110], Rule::AtLeastOnce, iteration_count);
            prices
        };
        for row in rows {
            let numbers: Vec<f32> = row.split([' ', '|']).flat_map(str::parse).collect();
            let [count, ab, ac, bc, a, b, c, sum] = numbers[..] else { panic!("{row}") };
            let old_prices = compute_prices(count as usize - 1);
            let prices = compute_prices(count as usize);
            assert!((a + b + c - sum).abs() < 1e-3, "{row}");
            // The fractions are private, but each price's change gives its friend's coverage.
            for (friend, price, coverage) in [(0, a, ab + ac), (1, b, ab + bc), (2, c, ac + bc)] {
                let change = prices[friend] - old_prices[friend];
                assert!((prices[friend] - price).abs() < 1e-3, "{row}");
                assert!((1.0 - change / PENALTY - coverage).abs() < 1e-3, "{row}");
            }
        }
    }

    /// The manual gives this ring as a case in which the prices do not converge.
    #[test]
    fn prices_of_a_ring_oscillate() {
        let sets = [0b00111_u8, 0b01110, 0b11100, 0b11001, 0b10011];
        let is_far_from_optimum = |iteration_count| {
            let mut prices = [0.0; 5];
            improve(&mut prices, sets, Rule::AtLeastOnce, iteration_count);
            prices.iter().any(|price| (price - 1.0 / 3.0).abs() > 0.01)
        };
        assert!((5000..5010).any(is_far_from_optimum));
    }

    /// Two sets share element 0. That element limits a packing to one set, and the other two
    /// elements force a cover to use both.
    #[test]
    fn only_binding_constraints_get_a_price() {
        for (rule, expected) in
            [(Rule::AtMostOnce, [1.0, 0.0, 0.0]), (Rule::AtLeastOnce, [0.0, 1.0, 1.0])]
        {
            let mut prices = [0.5; 3];
            improve(&mut prices, [0b011_u8, 0b101], rule, 50);
            assert!(prices
                .iter()
                .zip(expected)
                .all(|(price, expected)| (price - expected).abs() < 0.01));
        }
    }
}
