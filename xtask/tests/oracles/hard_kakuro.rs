//! Kakuro grids on which the search is very slow if one of its techniques is missing. Each file's
//! name says whether the grid has a solution. Another solver (HiGHS or CP-SAT) confirmed those that
//! have none.

use super::common::{capture_output, create_trial, find_solver};
use anyhow::Result;
use itertools::Itertools;
use libtest_mimic::Trial;
use problems::case::Case;
use problems::input::{parse_cases, Input};
use problems::kakuro::Puzzle;
use problems::rng::SizedRng;
use std::fs;
use std::path::Path;

pub fn list_trials() -> Vec<Trial> {
    let mut trials =
        vec![create_trial("kakuro::shuffled".into(), worst_cases_are_solved_in_any_hint_order)];
    trials.push(create_trial("stored::kakuro-beyond".into(), largest_worst_case_is_solved));
    for entry in fs::read_dir("tests/oracles/kakuro_grids").unwrap() {
        let file = entry.unwrap().path();
        let name = format!("kakuro::{}", file.file_stem().unwrap().display());
        trials.push(create_trial(name, move || check_grid_in_any_hint_order(&file)));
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

fn check_grid_in_any_hint_order(file: &Path) -> Result<()> {
    let is_solvable = file.file_name().unwrap().to_string_lossy().starts_with("solvable");
    let mut puzzles = parse_cases::<Puzzle>(&fs::read_to_string(file)?).unwrap();
    for seed in 0..4 {
        let (exit_code, answer, message) =
            capture_output(&find_solver("kakuro"), Input::from_cases(&puzzles).to_string());
        let is_rejected = exit_code == Some(1) && message.contains("expected a solution");
        let is_decided = if is_solvable { are_solved_by(&puzzles, &answer) } else { is_rejected };
        assert!(is_decided, "order {seed}: {message}");
        SizedRng::new(seed, 0).shuffle(&mut puzzles[0].hints);
    }
    Ok(())
}

/// These have one solution and learn many clauses, so an unsound clause loses the solution.
fn worst_cases_are_solved_in_any_hint_order() -> Result<()> {
    let mut puzzles = load_worst_cases();
    for seed in 0..20 {
        for puzzle in &mut puzzles {
            SizedRng::new(seed, 0).shuffle(&mut puzzle.hints);
        }
        let (_, answer, message) =
            capture_output(&find_solver("kakuro"), Input::from_cases(&puzzles).to_string());
        assert!(are_solved_by(&puzzles, &answer), "seed {seed}: {message}");
    }
    Ok(())
}
