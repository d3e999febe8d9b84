//! A bound by [Lagrangian relaxation], as in the other two searches: the constraint "the two runs
//! of a cell agree on its digit" is replaced by dual prices.
//!
//! Each digit in each cell has a price, which is added to the profit of its across run and
//! subtracted from that of its down run. In a solution these terms cancel. So maximize the profit
//! of each run independently: if the maxima sum to less than 0, there is no solution. If they would
//! with some digit forced, that digit is removed. Here the sums total 21 in both directions. But
//! give each 4 the price 1, and every other digit the price 0:
//!
//! ```text
//!       7  7  7      across 6   1 2 3 has no 4             profit  0
//!   6   .  .  .      across 7   1 2 4                      profit  1
//!   7   .  .  .      across 8   1 3 4 exceeds 1 2 5        profit  1
//!   8   .  .  .      down 7     1 2 4, three times         profit -3
//! ```
//!
//! The total is -1: the down runs need three 4s, and the across runs allow only two. On a large
//! grid such a counting argument may span many runs and several digits, and clause learning is slow
//! to derive it.
//!
//! Any prices give a valid bound, negative ones too. To find good ones, weight each assignment of a
//! run by `exp(profit)`, which gives each digit a *marginal* probability in each run, and update the
//! prices until the marginals across and down agree. Above they never can, so the price of 4 keeps
//! rising. The bound therefore uses the change of the prices in the last round. That direction is
//! only a heuristic, but the profits are summed exactly, so a poor one costs only time.
//!
//! [Lagrangian relaxation]: https://en.wikipedia.org/wiki/Lagrangian_relaxation

use super::combinations::Digits;
use super::mdd::{RunMdd, Table};
use super::puzzle::{Cell, Puzzle, RunId, ACROSS, DOWN, MAX_RUN_LENGTH};
use super::steps::Steps;
use super::trail::{Reason, RootLevelConflict, Trail};
use bitsolve::bits::Mask;
use std::collections::BTreeSet;

/// The number of price updates in a round, which is enough for the divergence to exceed the
/// oscillation.
const SWEEPS_PER_ROUND: usize = 20;
/// The fraction of its previous update that a price repeats. This *momentum* accelerates a steady
/// divergence.
const MOMENTUM: f64 = 0.9;
/// A digit whose probability is below this in both runs barely changes its price.
const NEGLIGIBLE_PROBABILITY: f64 = 0.001;
/// Nine prices sum to at most 630, and an `f64` can represent `exp(709)`, so no weight overflows. A
/// price at this limit stops changing and proves nothing more, so each call starts from 0.
const MAX_PRICE: f64 = 70.0;
const _: () = assert!(MAX_RUN_LENGTH as f64 * MAX_PRICE < 709.0);
/// The fixed-point value of a price of 1. Sums of integers are exact in an `f64`, so rounding
/// cannot make the bound unsound.
const UNITS_PER_PRICE: f64 = 1024.0;

/// The steps of a round: this many for each edge of a diagram, and the next constant for each
/// diagram.
const STEPS_PER_EDGE: Steps = 50;
const STEPS_PER_DIAGRAM: Steps = 5000;

/// Optimizes the prices of `cells` for about `steps` steps, and removes the digits that they
/// exclude. The decision level must be 0.
pub fn apply_lagrangian_bound(
    puzzle: &Puzzle,
    cells: &[Cell],
    steps: Steps,
    trail: &mut Trail,
) -> Result<(), RootLevelConflict> {
    // Every other cell has the price 0, so a run that contains none of `cells` has no profit.
    let run_ids: BTreeSet<RunId> =
        cells.iter().flat_map(|&cell| puzzle.runs_by_cell[cell]).collect();
    let mut diagrams = Vec::new();
    let mut steps_per_round = 0;
    for id in run_ids {
        let diagram = RunMdd::new(&puzzle.runs[id], &trail.domains);
        steps_per_round += STEPS_PER_DIAGRAM + STEPS_PER_EDGE * diagram.edges.len() as Steps;
        diagrams.push(diagram);
    }

    let mut prices = vec![[0.0; 10]; puzzle.cell_count()];
    let mut velocity = prices.clone();
    for _ in 0..steps.checked_div(steps_per_round).unwrap_or(0) {
        let previous = prices.clone();
        update_prices(&diagrams, cells, &mut prices, &mut velocity);
        let mut change = prices.clone();
        for (change, previous) in change.iter_mut().flatten().zip(previous.iter().flatten()) {
            *change = ((*change - previous) * UNITS_PER_PRICE).round();
        }
        filter_by_reduced_cost(&diagrams, &change, trail)?;
    }
    Ok(())
}

/// Runs one round of updates. It raises the price of each digit that is more probable down than
/// across, and lowers the others.
fn update_prices(diagrams: &[RunMdd], cells: &[Cell], prices: &mut Table, velocity: &mut Table) {
    // The weights and the marginals are indexed by direction.
    let mut weights = [vec![[1.0; 10]; prices.len()], vec![[1.0; 10]; prices.len()]];
    let mut marginals = weights.clone();
    for _ in 0..SWEEPS_PER_ROUND {
        for &cell in cells {
            weights[ACROSS][cell] = prices[cell].map(f64::exp);
            weights[DOWN][cell] = weights[ACROSS][cell].map(f64::recip);
        }
        for diagram in diagrams {
            let direction = diagram.run.direction;
            diagram.compute_marginals(&weights[direction], &mut marginals[direction]);
        }
        for &cell in cells {
            for digit in 1..=9 {
                let across = marginals[ACROSS][cell][digit];
                let down = marginals[DOWN][cell][digit];
                let velocity = &mut velocity[cell][digit];
                let price = &mut prices[cell][digit];
                let disagreement = (down - across) / (down + across + NEGLIGIBLE_PROBABILITY);
                *velocity = MOMENTUM * *velocity + disagreement;
                *price = (*price + *velocity).clamp(-MAX_PRICE, MAX_PRICE);
            }
        }
    }
}

/// Removes each digit whose *reduced cost*, the profit that its two runs lose by using it, exceeds
/// the total profit. If that total is negative, every digit does.
fn filter_by_reduced_cost(
    diagrams: &[RunMdd],
    prices: &Table,
    trail: &mut Trail,
) -> Result<(), RootLevelConflict> {
    let negated: Table = prices.iter().map(|row| row.map(|price| -price)).collect();
    let mut total_profit = 0.0;
    let mut reduced_cost = vec![[0.0; 10]; prices.len()];
    let mut max_marginals = reduced_cost.clone();
    for diagram in diagrams {
        let profits = if diagram.run.direction == ACROSS { prices } else { &negated };
        let max_profit = diagram.compute_max_marginals(profits, &mut max_marginals);
        total_profit += max_profit;
        for cell in diagram.run.cells() {
            for digit in 1..=9 {
                reduced_cost[cell][digit] += max_profit - max_marginals[cell][digit];
            }
        }
    }
    for (cell, costs) in reduced_cost.iter().enumerate() {
        let digits = trail.domains[cell].members();
        let remaining = Digits::of(digits.filter(|&digit| costs[digit] <= total_profit));
        if remaining == 0 {
            return Err(RootLevelConflict);
        }
        trail.enforce((cell, remaining), Reason::RootLevel);
    }
    Ok(())
}
