//! Generates Kakuro puzzles by filling a grid with digits and computing its sums.

use super::{Digits, Grid, Hint, Position, Puzzle};
use crate::rng::SizedRng;
use crate::shrink::clone_with;
use itertools::{iproduct, Itertools};

/// Returns the other non-zero cells of the run through `(y, x)`, across (`direction` 0) or down
/// (1).
fn find_run_through(digits: &Digits, (y, x): Position, direction: usize) -> Vec<Position> {
    let walk = |sign: isize| {
        let step = move |count: isize| {
            [(y, x.wrapping_add_signed(sign * count)), (y.wrapping_add_signed(sign * count), x)]
                [direction]
        };
        (1..).map(step).take_while(|&position| digits.get(position).is_some_and(|digit| digit != 0))
    };
    walk(-1).chain(walk(1)).collect()
}

/// Assigns to `position` a random digit that neither of its runs has, or returns `None`. A higher
/// `skew` favors digits far from 5, whose sums have fewer combinations.
fn assign_digit(
    digits: &mut Digits,
    position: Position,
    skew: i32,
    rng: &mut SizedRng,
) -> Option<()> {
    let lines = [0, 1].map(|direction| {
        find_run_through(digits, position, direction).iter().map(|&cell| digits[cell]).collect_vec()
    });
    lines.iter().all(|line| line.iter().all_unique()).then_some(())?;
    let free = (1..=9_u8).filter(|digit| !lines.iter().any(|line| line.contains(digit)));
    let weighted =
        free.map(|digit| (rng.f64() * f64::from(1 + digit.abs_diff(5)).powi(skew), digit));
    digits[position] = weighted.max_by(|a, b| a.0.total_cmp(&b.0))?.1;
    Some(())
}

/// Makes cells black until no run has length 1.
pub fn remove_single_cell_runs(mut digits: Digits) -> Digits {
    loop {
        let mut isolated = digits.find(|digit| digit != 0);
        isolated.retain(|&position| {
            (0..2).any(|direction| find_run_through(&digits, position, direction).is_empty())
        });
        if isolated.is_empty() {
            return digits;
        }
        for position in isolated {
            digits[position] = 0;
        }
    }
}

/// Generates a puzzle with no uniqueness constraint. It nearly always has many solutions.
pub fn generate_unconstrained(rng: &mut SizedRng, side: usize) -> Puzzle {
    Puzzle::from_digits(&generate_digits(rng, side))
}

/// Generates a random layout, filled with random digits.
pub fn generate_digits(rng: &mut SizedRng, side: usize) -> Digits {
    let black = rng.choose(&[0.0, 0.1, 0.2, 0.25]);
    let skew = rng.i32(0..=2);
    let mut digits = Grid::from_fn(side, side, |_| 0);
    for position in iproduct!(1..side, 1..side) {
        if !rng.gen_bool(black) {
            // A cell that no digit fits stays black.
            assign_digit(&mut digits, position, skew, rng);
        }
    }
    if rng.bool() {
        remove_single_cell_runs(digits)
    } else {
        digits
    }
}

/// Generates a puzzle that backtracking proves unique within `max_decisions`. It adds 2 by 2
/// squares, so that no run has length 1, and keeps each square that preserves uniqueness.
pub fn generate_unique(rng: &mut SizedRng, side: usize, max_decisions: usize) -> Puzzle {
    let mut digits = Grid::from_fn(side, side, |_| 0);
    let skew = rng.i32(0..=2);
    for _ in 0..3 * side.saturating_sub(2).pow(2) + usize::from(side == 3) * 10 {
        let corner = (rng.usize(1..side - 1), rng.usize(1..side - 1));
        add_square(&mut digits, corner, max_decisions, skew, rng);
    }
    Puzzle::from_digits(&digits)
}

/// Generates a unique puzzle, attempting a run of nine cells in the last row or column.
pub fn generate_with_longest_run(rng: &mut SizedRng, side: usize) -> Puzzle {
    let mut digits = Grid::from_fn(side, side, |_| 0);
    let is_across = rng.bool();
    // Squares alternate between the sides of the run, because two adjacent long runs could exchange
    // digits.
    for (step, start) in [0, 2, 4, 6, 7].into_iter().enumerate() {
        let run_offset = side - 9 + start;
        let side_offset = side - 2 - step % 2;
        let corner = if is_across { (side_offset, run_offset) } else { (run_offset, side_offset) };
        (0..60).any(|_| add_square(&mut digits, corner, 12, 1, rng));
    }
    Puzzle::from_digits(&digits)
}

fn add_square(
    digits: &mut Digits,
    (y, x): Position,
    max_decisions: usize,
    skew: i32,
    rng: &mut SizedRng,
) -> bool {
    let mut extended = digits.clone();
    let mut black = iproduct!(y..y + 2, x..x + 2).filter(|&position| digits[position] == 0);
    let is_filled =
        black.all(|position| assign_digit(&mut extended, position, skew, rng).is_some());
    let is_kept = is_filled
        && extended != *digits
        && Puzzle::from_digits(&extended)
            .find_solutions(max_decisions)
            .is_some_and(|solutions| solutions.len() == 1);
    if is_kept {
        *digits = extended;
    }
    is_kept
}

impl Puzzle {
    /// Changes two sums so that the totals across and down stay equal.
    pub fn perturb_sums(&self, rng: &mut SizedRng) -> Puzzle {
        let is_feasible = |hint: &Hint| {
            let length = self.find_run(hint).len() as u32;
            ((1..=length).sum()..=(10 - length..=9).sum()).contains(&hint.sum)
        };
        let attempts = (0..100).filter(|_| self.hints.len() > 1).map(|_| {
            let hint_indices = rng.sample_distinct(2, self.hints.len());
            let error = rng.choose(&[-6, -3, -2, -1, 1, 2, 3, 6]);
            clone_with(self, |puzzle| {
                let are_parallel =
                    self.hints[hint_indices[0]].direction == self.hints[hint_indices[1]].direction;
                for (&index, error) in
                    hint_indices.iter().zip([error, if are_parallel { -error } else { error }])
                {
                    puzzle.hints[index].sum = self.hints[index].sum.saturating_add_signed(error);
                }
                puzzle.is_planted = false;
            })
        });
        { attempts }
            .find(|puzzle| puzzle.hints.iter().all(is_feasible))
            .unwrap_or_else(|| self.clone())
    }
}
