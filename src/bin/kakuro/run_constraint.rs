//! Domain filtering for the constraint of one run.
//!
//! Within one combination, a digit that is a cell's only candidate (a *naked single*) is removed
//! from the other cells, and a digit that fits only one cell (a *hidden single*) is assigned to it.
//! A candidate remains if some combination supports it. Take three cells that add up to 9:
//!
//! ```text
//! domains              1 2   1 2 3   3 4 5 6
//! combination 1 2 6    1 2   1 2     6         6 is a naked single
//! combination 1 3 5    1     3       5         1 is a naked single, and 5 a hidden single
//! combination 2 3 4    2     3       4         2 is a naked single, and 4 a hidden single
//! filtered domains     1 2   1 2 3   4 5 6
//! ```
//!
//! A combination is removed if some cell has none of its digits, if one of its digits fits no cell,
//! or if two cells have the same naked single in it.

use super::combinations::{get_combinations, Digits, Values, LANE_COUNT};
use super::puzzle::{Run, RunId, Variable};
use super::trail::{Reason, Trail};
use bitsolve::bits::Mask;

/// The error when filtering would remove every value of this variable.
pub struct DomainWipeout(pub Variable);

/// Removes the combinations and digits that are inconsistent with `run`, whose index is `id`.
///
/// It computes all rows of the table above in parallel, with one combination in each lane of an
/// array. The loops over the lanes are branchless, so each compiles to a few SIMD instructions.
pub fn filter_domains(run: &Run, id: RunId, trail: &mut Trail) -> Result<(), DomainWipeout> {
    let combinations = get_combinations(run);
    // In each lane: the digits that fit at least one cell, those that fit two, and the naked
    // singles.
    let mut in_one_cell = [0; LANE_COUNT];
    let mut in_two_cells = [0; LANE_COUNT];
    let mut naked_singles = [0; LANE_COUNT];
    // Nonzero if a cell has no digit of the combination, or two cells have the same naked single.
    let mut violations = [0; LANE_COUNT];
    for cell in run.cells() {
        let digits = trail.domains[cell];
        for lane in 0..LANE_COUNT {
            let candidates = digits & combinations[lane];
            violations[lane] |= broadcast_bool(candidates == 0)
                | (keep_if_singleton(candidates) & naked_singles[lane]);
            naked_singles[lane] |= keep_if_singleton(candidates);
            in_two_cells[lane] |= in_one_cell[lane] & candidates;
            in_one_cell[lane] |= candidates;
        }
    }

    // Filter the combinations first, since the reason for a digit may refer to a removed one.
    let run_domain = trail.domains[run.variable];
    let mut feasible = [0; LANE_COUNT];
    let mut new_run_domain = 0;
    for lane in 0..LANE_COUNT {
        let feasible_mask =
            broadcast_bool((violations[lane] == 0) & (in_one_cell[lane] == combinations[lane]));
        let value = run_domain & Values::only(lane) & feasible_mask;
        feasible[lane] = combinations[lane] & broadcast_bool(value != 0);
        new_run_domain |= value;
    }
    if new_run_domain == 0 {
        return Err(DomainWipeout(run.variable));
    }
    trail.enforce((run.variable, new_run_domain), Reason::Run(id));

    for cell in run.cells() {
        let digits = trail.domains[cell];
        let mut supported = 0;
        for lane in 0..LANE_COUNT {
            let candidates = digits & feasible[lane];
            let candidates = (candidates & !naked_singles[lane]) | keep_if_singleton(candidates);
            // A cell with one hidden single takes it. With two it has no support, and with none it
            // keeps its candidates.
            let hidden_singles = candidates & !in_two_cells[lane];
            supported |= keep_if_singleton(hidden_singles)
                | (candidates & broadcast_bool(hidden_singles == 0));
        }
        if supported == 0 {
            return Err(DomainWipeout(cell));
        }
        trail.enforce((cell, supported), Reason::Run(id));
    }
    Ok(())
}

/// Returns `digits` if it has at most one member, and otherwise the empty set.
fn keep_if_singleton(digits: Digits) -> Digits {
    digits & broadcast_bool(digits.without_lowest() == 0)
}

/// Returns all ones if `condition` holds and otherwise 0, to select with an AND instead of a
/// branch.
fn broadcast_bool(condition: bool) -> Digits {
    Digits::from(condition).wrapping_neg()
}
