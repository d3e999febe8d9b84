//! [Algospot KAKURO2](https://algospot.com/judge/problem/read/KAKURO2), 카쿠로: fill the white cells
//! so that each run holds distinct digits from 1 to 9 that add up to its hint.
//!
//! **The plain method** keeps a mask of the digits used in each run, selects the cell with the
//! fewest digits that can still complete both its runs, and tries them. A wrong decision may cause
//! a conflict only many decisions later, and some 20×20 puzzles then exceed the time limit.
//!
//! **The key idea** is to detect conflicts early, and to learn from them, as a constraint solver
//! does. Read the modules in this order. Each depends only on those before it.
//!
//! 1. `puzzle`, `parse`, `combinations`, `trail`, `run_constraint`: *one run*. Each cell has a
//!    *domain* of candidate digits, and each run a domain of candidate digit combinations. Each
//!    filters the other.
//! 2. `steps`, `reasons`, `clauses`, `propagation`, `analysis`: *several runs*. Filtering them to a
//!    fixed point is [constraint propagation], which solves most easy puzzles. A conflict is
//!    resolved back to the few assignments that caused it, and a learned clause excludes them. This
//!    is [conflict-driven clause learning].
//! 3. `regions`, `flow`, `mdd`, `lagrangian`: *the whole grid*. A part of it may need more across
//!    than down, in its total or in the count of some digits. No single run can detect that.
//!    You can skip `mdd` and `lagrangian`: no known puzzle within the statement reaches them.
//! 4. `decision`, `search`: the *decision heuristic*, and the main loop.
//!
//! **The complexity** is O(9^W) for W white cells in the worst case, as for the plain method, so
//! the search has a step limit. A puzzle that needs no decision takes O(W).
//!
//! [constraint propagation]: https://en.wikipedia.org/wiki/Local_consistency
//! [conflict-driven clause learning]: https://en.wikipedia.org/wiki/Conflict-driven_clause_learning

mod analysis;
mod clauses;
mod combinations;
mod decision;
mod flow;
mod lagrangian;
mod mdd;
mod parse;
mod propagation;
mod puzzle;
mod reasons;
mod regions;
mod run_constraint;
mod search;
mod steps;
mod trail;

use self::parse::parse;
use self::puzzle::{Puzzle, Solution, ACROSS, DOWN};
use self::regions::find_unbalanced_region;
use self::search::{find_solution, Unsolved};
use self::steps::MAX_STEPS;
use bitsolve::program::{Cases, NoAnswer, Program};

const HELP: &str = "\
Algospot KAKURO2: fill each run with distinct digits from 1 to 9 that add up to its hint.

Input: T, then for each case: N (up to 64), N rows of N numbers (1 white, 0 otherwise), Q, and
Q hints \"y x direction sum\". y and x locate the hint's own cell, counted from 1. Direction 0
is the run to its right, and 1 the run below it.";

fn main() {
    Program {
        name: "kakuro",
        help: HELP,
        cases: Cases::Counted,
        parse,
        solve,
        answer: format_answer,
        explain,
    }
    .run();
}

fn solve(puzzle: &Puzzle) -> Result<Solution, NoAnswer> {
    find_solution(puzzle, None, MAX_STEPS).map_err(|cause| describe_failure(puzzle, cause))
}

/// Returns the error for `puzzle`, whose search ended with `cause`.
fn describe_failure(puzzle: &Puzzle, cause: Unsolved) -> NoAnswer {
    // The flow detects unequal totals at the first restart, but does not identify the region.
    if let Some((cell, [across, down])) = find_unbalanced_region(puzzle) {
        let region = puzzle.describe_cell(cell);
        let found = format!("{across} across and {down} down in the region of {region}");
        return NoAnswer { expected: "equal totals across and down", found };
    }
    match cause {
        Unsolved::Unsatisfiable => {
            NoAnswer { expected: "a solution", found: "none; a sum may be mistyped".into() }
        }
        Unsolved::Unknown => NoAnswer {
            expected: "a puzzle that the search can decide",
            found: "one that is undecided at the step limit, and may still have a solution".into(),
        },
    }
}

fn format_answer(puzzle: &Puzzle, solution: &Solution) -> String {
    // Start from a grid of zeros, where each square takes two bytes.
    let zeros = "0 ".repeat(puzzle.side - 1) + "0\n";
    let mut text = zeros.repeat(puzzle.side).into_bytes();
    for (&square, digit) in puzzle.square_by_cell.iter().zip(solution) {
        text[2 * square] += digit;
    }
    text.pop();
    String::from_utf8(text).expect("digits and spaces are valid UTF-8")
}

fn explain(puzzle: &Puzzle, solution: &Solution) -> String {
    let other = find_solution(puzzle, Some(solution), MAX_STEPS);
    let conclusion = describe_uniqueness(puzzle, solution, other);
    format!("{}\nHints read down\\across. {conclusion}", format_grid(puzzle, solution))
}

/// Describes `other`, the result of the search for a solution different from `solution`.
fn describe_uniqueness(
    puzzle: &Puzzle,
    solution: &Solution,
    other: Result<Solution, Unsolved>,
) -> String {
    match other {
        Ok(other) => {
            let cell = (0..other.len()).find(|&cell| other[cell] != solution[cell]);
            let cell = cell.expect("another solution differs somewhere");
            let name = puzzle.describe_cell(cell);
            format!("The solution is not unique: another has {} in {name}.", other[cell])
        }
        Err(Unsolved::Unsatisfiable) => "The solution is unique.".into(),
        Err(Unsolved::Unknown) => {
            "Uniqueness is unsettled: the search for another solution reached its limit.".into()
        }
    }
}

fn format_grid(puzzle: &Puzzle, solution: &Solution) -> String {
    let mut hints = vec![[String::new(), String::new()]; puzzle.side * puzzle.side];
    for run in &puzzle.runs {
        hints[run.hint_square][run.direction] = run.sum.to_string();
    }
    let format_hint = |hint: &[String; 2]| match (&hint[DOWN][..], &hint[ACROSS][..]) {
        ("", "") => "  #  ".to_string(),
        (down, across) => format!("{down:>2}\\{across:<2}"),
    };
    let mut squares: Vec<String> = hints.iter().map(format_hint).collect();
    for (&square, digit) in puzzle.square_by_cell.iter().zip(solution) {
        squares[square] = format!("  {digit}  ");
    }
    let rows = squares.chunks(puzzle.side);
    rows.map(|row| row.join(" ").trim_end().to_string() + "\n").collect()
}

#[cfg(test)]
mod tests;
