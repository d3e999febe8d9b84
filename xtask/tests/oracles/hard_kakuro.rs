//! Kakuro grids on which the search is very slow if one of its techniques is missing. Each file's
//! name says whether the grid has a solution. Another solver (HiGHS or CP-SAT) confirmed those that
//! have none.

use super::common::{capture_output, create_trial, find_solver};
use anyhow::Result;
use itertools::Itertools;
use libtest_mimic::Trial;
use problems::case::Case;
use problems::grid::Grid;
use problems::input::{parse_cases, Input};
use problems::kakuro::generate::generate_unconstrained;
use problems::kakuro::Puzzle;
use problems::rng::SizedRng;
use problems::shrink::clone_with;
use std::fs;
use std::path::Path;

pub fn list_trials() -> Vec<Trial> {
    let mut trials = vec![
        create_trial("kakuro::symmetries".into(), worst_cases_are_solved_in_each_symmetry),
        create_trial("kakuro::hint_order".into(), answer_does_not_depend_on_the_hint_order),
        create_trial("stored::kakuro-beyond".into(), largest_worst_case_is_solved),
    ];
    for entry in fs::read_dir("tests/oracles/kakuro_grids").unwrap() {
        let file = entry.unwrap().path();
        let name = format!("kakuro::{}", file.file_stem().unwrap().display());
        trials.push(create_trial(name, move || check_grid_symmetries(&file)));
    }
    trials
}

pub fn load_worst_cases() -> Vec<Puzzle> {
    parse_cases(Puzzle::WORST_CASES).unwrap()
}

fn are_solved_by(puzzles: &[Puzzle], answer: &str) -> bool {
    let mut rows = answer.lines();
    let is_solved = |puzzle: &Puzzle| {
        puzzle.is_solved_by(&rows.by_ref().take(puzzle.colors.height()).join("\n"))
    };
    puzzles.iter().all(is_solved) && rows.next().is_none()
}

fn largest_worst_case_is_solved() -> Result<()> {
    let (_, answer, message) = capture_output(&find_solver("kakuro"), Puzzle::EXTENDED_WORST_CASES);
    let puzzles = parse_cases(Puzzle::EXTENDED_WORST_CASES).unwrap();
    assert!(are_solved_by(&puzzles, &answer), "{message}");
    for corrupted in [answer.replacen('1', "2", 1), answer.replacen("0 ", "", 1), answer.repeat(2)]
    {
        assert!(!are_solved_by(&puzzles, &corrupted));
    }
    Ok(())
}

/// Returns `puzzle` with each digit `d` of its solutions replaced by `10 - d`.
fn complement_digits(puzzle: &Puzzle) -> Puzzle {
    clone_with(puzzle, |complement| {
        for hint in &mut complement.hints {
            hint.sum = 10 * puzzle.find_run(hint).len() as u32 - hint.sum;
        }
    })
}

/// Returns `puzzle` with its rows and columns exchanged.
fn transpose_grid(puzzle: &Puzzle) -> Puzzle {
    let side = puzzle.colors.height();
    clone_with(puzzle, |transposed| {
        transposed.colors = Grid::from_fn(side, side, |(y, x)| puzzle.colors[(x, y)]);
        for hint in &mut transposed.hints {
            hint.position = (hint.position.1, hint.position.0);
            hint.direction = 1 - hint.direction;
        }
    })
}

/// Returns four puzzles that are equivalent to `puzzle`, but that the solver searches differently.
fn list_symmetries(puzzle: &Puzzle) -> [Puzzle; 4] {
    let complement = complement_digits(puzzle);
    [puzzle.clone(), transpose_grid(puzzle), transpose_grid(&complement), complement]
}

/// Returns whether backtracking proves `puzzle` valid. Its time differs greatly among the symmetries,
/// so each gets a few seconds' worth of decisions.
pub fn prove_validity(puzzle: &Puzzle) -> bool {
    const MAX_DECISIONS: usize = 600_000;
    list_symmetries(puzzle).iter().any(|symmetry| symmetry.is_valid_within(MAX_DECISIONS))
}

fn check_grid_symmetries(file: &Path) -> Result<()> {
    let is_solvable = file.file_name().unwrap().to_string_lossy().starts_with("solvable");
    let puzzle = &parse_cases::<Puzzle>(&fs::read_to_string(file)?).unwrap()[0];
    for (index, puzzles) in list_symmetries(puzzle).chunks(1).enumerate() {
        let (exit_code, answer, message) =
            capture_output(&find_solver("kakuro"), Input::from_cases(puzzles).to_string());
        let is_rejected = exit_code == Some(1) && message.contains("expected a solution");
        let is_decided = if is_solvable { are_solved_by(puzzles, &answer) } else { is_rejected };
        assert!(is_decided, "symmetry {index}: {message}");
    }
    Ok(())
}

/// These have one solution and learn many clauses, so an unsound clause loses the solution.
fn worst_cases_are_solved_in_each_symmetry() -> Result<()> {
    let puzzles = load_worst_cases().iter().flat_map(list_symmetries).collect_vec();
    let (_, answer, message) =
        capture_output(&find_solver("kakuro"), Input::from_cases(&puzzles).to_string());
    assert!(are_solved_by(&puzzles, &answer), "{message}");
    Ok(())
}

/// These puzzles have many solutions, so a different search would print another.
fn answer_does_not_depend_on_the_hint_order() -> Result<()> {
    let mut rng = SizedRng::new(0, 0);
    let mut puzzles = rng.generate_vec(10, |rng| generate_unconstrained(rng, 20));
    let solve = |puzzles: &[Puzzle]| {
        capture_output(&find_solver("kakuro"), Input::from_cases(puzzles).to_string()).1
    };
    let answer = solve(&puzzles);
    assert!(are_solved_by(&puzzles, &answer));
    for puzzle in &mut puzzles {
        rng.shuffle(&mut puzzle.hints);
    }
    assert_eq!(solve(&puzzles), answer);
    Ok(())
}
