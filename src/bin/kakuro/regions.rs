//! Compares the across and down totals of each connected region, which locates a mistyped sum.

use super::puzzle::{Cell, Puzzle, ACROSS, DOWN};

/// Returns a cell of a connected region whose across and down totals differ, with the two
/// totals. Both totals count the same digits, so such a puzzle has no solution.
pub fn find_unbalanced_region(puzzle: &Puzzle) -> Option<(Cell, [usize; 2])> {
    let mut visited = vec![false; puzzle.runs.len()];
    for (first_cell, runs) in puzzle.runs_by_cell.iter().enumerate() {
        // A flood fill. If the region has already been visited, both totals stay 0.
        let mut totals = [0; 2];
        let mut stack = runs.to_vec();
        while let Some(id) = stack.pop() {
            if !visited[id] {
                visited[id] = true;
                let run = &puzzle.runs[id];
                totals[run.direction] += run.sum;
                stack.extend(run.cells().map(|cell| puzzle.get_crossing_run(run, cell)));
            }
        }
        if totals[ACROSS] != totals[DOWN] {
            return Some((first_cell, totals));
        }
    }
    None
}
