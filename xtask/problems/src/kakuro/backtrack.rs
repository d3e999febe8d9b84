//! A backtracking search that counts solutions up to two, which the plain solution cannot do. It
//! decides whether a puzzle has no solution, one or several.

use super::{Digits, Grid, Puzzle};
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::LazyLock;

/// A set of digits, with digit `d` at bit `d`.
type DigitSet = u16;
const ALL_DIGITS: DigitSet = 0b11_1111_1110;
/// The candidates of a cell that is not white.
const ONLY_ZERO: DigitSet = 1;

/// The digit combinations, indexed by size and sum.
static COMBINATIONS: LazyLock<HashMap<(usize, u32), Vec<DigitSet>>> = LazyLock::new(|| {
    let entry = |digits: Vec<u32>| {
        let set = digits.iter().map(|digit| 1 << digit).sum::<DigitSet>();
        ((digits.len(), digits.iter().sum()), set)
    };
    (1..=9).powerset().map(entry).into_group_map()
});

struct Run {
    /// The run's cells, each as `y * side + x`.
    cells: Vec<usize>,
    combinations: &'static [DigitSet],
}

struct Backtracker {
    runs: Vec<Run>,
    /// The indices of each cell's run across and run down.
    runs_by_cell: Vec<[Option<usize>; 2]>,
    remaining_decisions: usize,
    /// The number of conflicts in each cell's runs. Cells with more are branched on first.
    conflict_counts: Vec<usize>,
    solutions: Vec<Vec<DigitSet>>,
}

struct DecisionLimitExceeded;

impl Puzzle {
    /// Returns up to two solutions, or `None` if the search needs more than `max_decisions`.
    pub fn find_solutions(&self, max_decisions: usize) -> Option<Vec<Digits>> {
        let side = self.colors.height();
        let mut search = Backtracker {
            runs: Vec::new(),
            runs_by_cell: vec![[None; 2]; side * side],
            remaining_decisions: max_decisions,
            conflict_counts: vec![1; side * side],
            solutions: Vec::new(),
        };
        for hint in &self.hints {
            let cells = self.find_run(hint).into_iter().map(|(y, x)| y * side + x).collect_vec();
            for &cell in &cells {
                search.runs_by_cell[cell][hint.direction] = Some(search.runs.len());
            }
            let combinations =
                COMBINATIONS.get(&(cells.len(), hint.sum)).map_or(&[][..], Vec::as_slice);
            search.runs.push(Run { cells, combinations });
        }
        let colors = self.colors.0.iter().flatten();
        let candidates = colors.map(|&color| if color == 1 { ALL_DIGITS } else { ONLY_ZERO });
        search.search(candidates.collect(), (0..self.hints.len()).collect()).ok()?;
        let grid = |cells: &Vec<DigitSet>| {
            Grid::from_fn(side, side, |(y, x)| cells[y * side + x].trailing_zeros() as u8)
        };
        Some(search.solutions.iter().map(grid).collect())
    }
}

fn is_singleton(digits: DigitSet) -> bool {
    digits & digits.wrapping_sub(1) == 0
}

impl Backtracker {
    /// Propagates `pending_runs`, whose cells have changed, and then branches on a cell.
    fn search(
        &mut self,
        mut candidates: Vec<DigitSet>,
        mut pending_runs: Vec<usize>,
    ) -> Result<(), DecisionLimitExceeded> {
        if self.solutions.len() == 2 {
            return Ok(());
        }
        while let Some(run) = pending_runs.pop() {
            if !self.filter_candidates(run, &mut candidates, &mut pending_runs) {
                for &cell in &self.runs[run].cells {
                    self.conflict_counts[cell] += 1;
                }
                return Ok(());
            }
        }
        let unassigned = candidates.iter().positions(|&digits| !is_singleton(digits));
        let priority = |&cell: &usize| {
            100 * self.conflict_counts[cell] / candidates[cell].count_ones() as usize
        };
        let Some(cell) = unassigned.max_by_key(priority) else {
            self.solutions.push(candidates);
            return Ok(());
        };
        if self.remaining_decisions == 0 {
            return Err(DecisionLimitExceeded);
        }
        self.remaining_decisions -= 1;
        let digits = candidates[cell];
        for digit in (1..=9).filter(|digit| digits >> digit & 1 == 1) {
            candidates[cell] = 1 << digit;
            self.search(
                candidates.clone(),
                self.runs_by_cell[cell].into_iter().flatten().collect(),
            )?;
        }
        Ok(())
    }

    /// Removes the candidates that are assigned elsewhere in `run`, or that are in none of its
    /// feasible combinations. Returns whether every cell still has a candidate.
    fn filter_candidates(
        &self,
        run: usize,
        candidates: &mut [DigitSet],
        pending_runs: &mut Vec<usize>,
    ) -> bool {
        let Run { cells, combinations } = &self.runs[run];
        let mut assigned = 0;
        let mut supported = 0;
        for &cell in cells {
            supported |= candidates[cell];
            if is_singleton(candidates[cell]) {
                if assigned & candidates[cell] != 0 {
                    return false;
                }
                assigned |= candidates[cell];
            }
        }
        let mut feasible = 0;
        for set in *combinations {
            if set & !supported == 0 && cells.iter().all(|&cell| candidates[cell] & set != 0) {
                feasible |= set;
            }
        }
        for &cell in cells {
            let before = candidates[cell];
            candidates[cell] &= if is_singleton(before) { feasible } else { feasible & !assigned };
            if candidates[cell] == 0 {
                return false;
            }
            for run in self.runs_by_cell[cell].into_iter().flatten() {
                if candidates[cell] != before && !pending_runs.contains(&run) {
                    pending_runs.push(run);
                }
            }
        }
        true
    }
}
