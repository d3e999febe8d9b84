//! Algospot KAKURO2, by the plain method: fill the white cells so that each run holds distinct
//! digits from 1 to 9 that add up to its hint.
//!
//! The digits that a run can still take depend only on its length, its sum and the digits that it
//! has used. A precomputed table gives them in one lookup, and a cell's candidates are the
//! intersection for its two runs. The search fills the cell with the fewest candidates first, which
//! is the minimum remaining values heuristic.

use bitsolve::bits::{submasks, Mask};
use itertools::Itertools;
use proconio::{input, marker::Usize1};

/// A set of digits, with digit `d` at bit `d`.
type Digits = usize;
const ALL_DIGITS: Digits = 0b11_1111_1110;

/// `candidates[length][sum][used]`: the digits that such a run can take next.
type Table = Vec<Vec<[u16; ALL_DIGITS + 1]>>;

struct Run<'a> {
    /// The row of the table for this run's length and sum.
    candidates: &'a [u16],
    used: Digits,
}

fn main() {
    let candidates = build_candidate_table();
    input! { case_count: usize }
    for _ in 0..case_count {
        input! {
            side: usize,
            is_white: [u8; side * side],
            hints: [(Usize1, Usize1, usize, usize)],
        }
        // For each cell, the indices of its run across and its run down.
        let mut runs_by_cell = vec![[0; 2]; side * side];
        let mut runs = Vec::new();
        for (y, x, direction, sum) in hints {
            let (stride, distance_to_edge) =
                if direction == 0 { (1, side - x) } else { (side, side - y) };
            let following_cells = (1..distance_to_edge).map(|step| y * side + x + step * stride);
            let cells = following_cells.take_while(|&cell| is_white[cell] == 1).collect_vec();
            assert!(
                cells.len() <= 9 && sum <= 45,
                "a run must have at most 9 cells and a sum of at most 45"
            );
            for &cell in &cells {
                runs_by_cell[cell][direction] = runs.len();
            }
            runs.push(Run { candidates: &candidates[cells.len()][sum], used: 0 });
        }
        let mut empty_cells = (0..side * side).filter(|&cell| is_white[cell] == 1).collect_vec();
        let mut search = Search { runs, runs_by_cell, digits: vec![0; side * side] };
        assert!(search.fill_cells(&mut empty_cells), "the puzzle has no solution");
        for row in search.digits.chunks(side) {
            println!("{}", row.iter().join(" "));
        }
    }
}

/// Builds the table. A run whose digits will be `set`, and that has used a submask of it, can take
/// the rest of `set`.
fn build_candidate_table() -> Table {
    let mut table = vec![vec![[0; ALL_DIGITS + 1]; 46]; 10];
    for set in submasks(ALL_DIGITS) {
        let row = &mut table[set.size()][set.members().sum::<usize>()];
        for used in submasks(set) {
            row[used] |= (set & !used) as u16;
        }
    }
    table
}

struct Search<'a> {
    runs: Vec<Run<'a>>,
    runs_by_cell: Vec<[usize; 2]>,
    digits: Vec<usize>,
}

impl Search<'_> {
    fn get_candidates(&self, cell: usize) -> u16 {
        let [across, down] = self.runs_by_cell[cell].map(|id| &self.runs[id]);
        across.candidates[across.used] & down.candidates[down.used]
    }

    /// Fills the `empty_cells`, and returns whether that is possible.
    fn fill_cells(&mut self, empty_cells: &mut Vec<usize>) -> bool {
        let most_constrained = (0..empty_cells.len())
            .min_by_key(|&index| self.get_candidates(empty_cells[index]).size());
        let Some(index) = most_constrained else { return true };
        let cell = empty_cells.remove(index);
        for digit in self.get_candidates(cell).members() {
            self.digits[cell] = digit;
            self.toggle_digit(cell, digit);
            if self.fill_cells(empty_cells) {
                return true;
            }
            self.toggle_digit(cell, digit);
        }
        empty_cells.insert(index, cell);
        false
    }

    /// Toggles `digit` in the used digits of both runs of `cell`.
    fn toggle_digit(&mut self, cell: usize, digit: usize) {
        for &id in &self.runs_by_cell[cell] {
            self.runs[id].used ^= Digits::only(digit);
        }
    }
}
