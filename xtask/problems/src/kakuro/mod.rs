//! The specification of Algospot KAKURO2.

mod backtrack;
pub mod generate;

use crate::case::{Case, OracleResult, WorkloadGenerator};
use crate::grid::{Grid, Position};
use crate::rng::SizedRng;
use crate::shrink::clone_with;
use crate::tokens::{extract_integers, Tokens};
use anyhow::{ensure, Context, Result};
use itertools::{iproduct, Itertools};
use judge::limits::Limits;
use std::fmt;

/// The decision limit of the brute force, which takes a few milliseconds.
const MAX_BRUTE_FORCE_DECISIONS: usize = 2000;
/// The decision limit for proving uniqueness, which takes about 0.1 s. A puzzle that needs more
/// counts as invalid.
const MAX_VALIDATION_DECISIONS: usize = 200_000;

/// A digit for each white cell, and 0 for the others.
pub type Digits = Grid<u8>;

#[derive(Clone)]
pub struct Puzzle {
    /// The color of each square: 1 for white, and 0 otherwise.
    pub colors: Grid<u8>,
    pub hints: Vec<Hint>,
    /// Whether the sums are known to come from a filled grid.
    is_planted: bool,
}

#[derive(Clone)]
pub struct Hint {
    pub position: Position,
    pub direction: usize,
    pub sum: u32,
}

impl fmt::Display for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{}\n{}\n{}",
            self.colors.height(),
            self.colors.format_rows(" "),
            self.hints.len()
        )?;
        self.hints.iter().try_for_each(|Hint { position: (y, x), direction, sum }| {
            write!(formatter, "\n{} {} {direction} {sum}", y + 1, x + 1)
        })
    }
}

/// Returns the non-zero cells that follow `(y, x)` across (`direction` 0) or down (1).
fn iter_run(
    grid: &Grid<u8>,
    (y, x): Position,
    direction: usize,
) -> impl Iterator<Item = Position> + '_ {
    let positions = (1..).map(move |step| (y + step * direction, x + step * (1 - direction)));
    positions.take_while(|&position| grid.get(position).is_some_and(|cell| cell != 0))
}

impl Puzzle {
    /// Returns the puzzle of which `digits` is a solution.
    pub fn from_digits(digits: &Digits) -> Puzzle {
        let hints =
            iproduct!(0..2, digits.find(|digit| digit == 0)).map(|(direction, position)| {
                let sum =
                    iter_run(digits, position, direction).map(|cell| u32::from(digits[cell])).sum();
                Hint { position, direction, sum }
            });
        let colors =
            Grid::from_fn(digits.height(), digits.width(), |position| digits[position].min(1));
        Puzzle { colors, hints: hints.filter(|hint| hint.sum > 0).collect(), is_planted: true }
    }

    /// Applies to the sorted hints the permutation that those of `original` have, so that a failure
    /// that depends on their order survives shrinking.
    fn order_hints_like(mut self, original: &Puzzle) -> Puzzle {
        let get_key = |index: &usize| {
            let hint = &original.hints[*index];
            (hint.direction, hint.position)
        };
        let original_indices = (0..original.hints.len()).sorted_by_key(get_key);
        let indexed_hints = original_indices.chain(original.hints.len()..).zip(self.hints);
        self.hints =
            indexed_hints.sorted_by_key(|(index, _)| *index).map(|(_, hint)| hint).collect();
        self
    }

    pub fn find_run(&self, hint: &Hint) -> Vec<Position> {
        iter_run(&self.colors, hint.position, hint.direction).collect()
    }

    /// Returns whether the puzzle satisfies the constraints, and `max_decisions` suffice to prove
    /// its solution unique.
    pub fn is_valid_within(&self, max_decisions: usize) -> bool {
        (1..=20).contains(&self.colors.height())
            && self.is_well_formed()
            && self.find_solutions(max_decisions).is_some_and(|solutions| solutions.len() == 1)
    }

    /// Returns whether each white cell has both hints, and each run has 2 to 9 cells.
    fn is_well_formed(&self) -> bool {
        let lengths = self.hints.iter().map(|hint| self.find_run(hint).len()).collect_vec();
        lengths.iter().all(|length| (2..=9).contains(length))
            && lengths.iter().sum::<usize>() == 2 * self.colors.find(|color| color == 1).len()
    }

    pub fn is_solved_by(&self, answer: &str) -> bool {
        let side = self.colors.height();
        let parse_digit = |token: &str| token.parse::<u8>().ok().filter(|_| token.len() == 1);
        let digits: Option<Vec<u8>> = answer.split_whitespace().map(parse_digit).collect();
        let Some(digits) = digits.filter(|digits| digits.len() == side * side) else {
            return false;
        };
        let digits: Digits = Grid(digits.chunks(side).map(Vec::from).collect());
        let is_satisfied = |hint: &Hint| {
            let run =
                self.find_run(hint).into_iter().map(|cell| u32::from(digits[cell])).collect_vec();
            run.iter().all_unique() && run.iter().sum::<u32>() == hint.sum
        };
        digits.find(|digit| digit > 0) == self.colors.find(|color| color == 1)
            && self.hints.iter().all(is_satisfied)
    }
}

impl Case for Puzzle {
    const NAME: &'static str = "kakuro";
    const JUDGE_ID: Option<&'static str> = Some("KAKURO2");
    const LIMITS: Limits = Limits::new(20, 64);
    /// The statement's maximum is unknown, so this is a conservative value.
    const MAX_CASES: Option<usize> = Some(30);
    const WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("small", |rng| rng.generate_vec(30, |rng| generate::generate_unique(rng, 6, 4))),
        ("unique", |rng| rng.generate_vec(4, |rng| generate::generate_unique(rng, 20, 12))),
    ];
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("many-solutions", |rng| {
            rng.generate_vec(30, |rng| generate::generate_unconstrained(rng, 20))
        }),
        ("many-solutions-64", |rng| vec![generate::generate_unconstrained(rng, 64)]),
        ("mistyped-64", |rng| vec![generate::generate_unconstrained(rng, 64).perturb_sums(rng)]),
    ];
    const WORST_CASES: &'static str = include_str!("../../worst_cases/kakuro.in");
    const EXTENDED_WORST_CASES: &'static str = include_str!("../../worst_cases/kakuro-beyond.in");

    fn parse(tokens: &mut Tokens) -> Option<Self> {
        let colors = Grid::parse_square(tokens)?;
        let count = tokens.read()?;
        let parse_hint = |_| {
            let position =
                (tokens.read::<usize>()?.checked_sub(1)?, tokens.read::<usize>()?.checked_sub(1)?);
            let direction = tokens
                .read()
                .filter(|&direction| direction <= 1 && colors.get(position) == Some(0))?;
            Some(Hint { position, direction, sum: tokens.read()? })
        };
        let hints = (0..count).map(parse_hint).collect::<Option<_>>()?;
        Some(Puzzle { colors, hints, is_planted: false })
    }

    fn generate(rng: &mut SizedRng) -> Puzzle {
        let min = rng.choose(&[1, 3, 4, 5, 5]);
        let side = rng.gen_size(min..=20);
        let max_decisions = rng.choose(&[0, 4, 12]);
        let mut puzzle = if rng.gen_bool(0.1) {
            generate::generate_with_longest_run(rng, side.max(10))
        } else {
            generate::generate_unique(rng, side, max_decisions)
        };
        if rng.gen_bool(0.3) {
            rng.shuffle(&mut puzzle.hints);
        }
        puzzle
    }

    fn is_valid(&self) -> bool {
        self.is_valid_within(MAX_VALIDATION_DECISIONS)
    }

    fn shrink(&self) -> Vec<Puzzle> {
        let Some(digits) = self
            .find_solutions(MAX_BRUTE_FORCE_DECISIONS)
            .and_then(|mut solutions| solutions.pop())
        else {
            return Vec::new();
        };
        let side = digits.height();
        let with_black_square =
            [side / 2, 4, 2, 1].into_iter().filter(|&size| size > 0).unique().flat_map(|size| {
                let corners = iproduct!(
                    (0..side).step_by(size.div_ceil(2)),
                    (0..side).step_by(size.div_ceil(2))
                );
                corners.map(move |(y, x)| (y..side.min(y + size), x..side.min(x + size)))
            });
        let with_black_square = with_black_square.map(|(rows, columns)| {
            clone_with(&digits, |digits| {
                for position in iproduct!(rows, columns) {
                    digits[position] = 0;
                }
            })
        });
        let candidates = digits
            .remove_each_row_and_column()
            .chain(with_black_square)
            .map(generate::remove_single_cell_runs);
        candidates
            .filter(|candidate| *candidate != digits)
            .unique()
            .map(|candidate| Puzzle::from_digits(&candidate).order_hints_like(self))
            .collect()
    }

    fn brute_force(&self) -> OracleResult {
        match self.find_solutions(MAX_BRUTE_FORCE_DECISIONS).as_deref() {
            Some([]) => OracleResult::NoAnswer,
            Some([only]) => OracleResult::Answer(only.format_rows(" ")),
            Some(_) => OracleResult::MultipleAnswers,
            None => OracleResult::Unknown,
        }
    }

    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()> {
        ensure!(self.is_solved_by(answer), "the grid violates a hint");
        let (diagram, conclusion) =
            explanation.split_once("\n\n").context("the conclusion is missing")?;
        let find_sum = |position, direction| {
            self.hints
                .iter()
                .find(|hint| (hint.position, hint.direction) == (position, direction))
                .map(|hint| hint.sum.into())
        };
        let side = self.colors.height();
        let squares = iproduct!(0..side, 0..side).zip(extract_integers(answer));
        let expected_numbers = squares.flat_map(|(position, digit)| {
            [find_sum(position, 1), find_sum(position, 0), (digit > 0).then_some(digit)]
        });
        ensure!(
            expected_numbers.flatten().eq(extract_integers(diagram)),
            "the diagram differs from the puzzle"
        );
        if let Some(solutions) = self.find_solutions(MAX_BRUTE_FORCE_DECISIONS) {
            ensure!(
                conclusion.contains("is unique") == (solutions.len() == 1),
                "the uniqueness claim is wrong"
            );
        }
        Ok(())
    }

    fn may_be_unsolvable(&self) -> bool {
        !self.is_planted
    }
}
