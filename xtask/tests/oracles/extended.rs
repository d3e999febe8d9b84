//! Tests the solvers on cases that they accept although the statement's constraints exclude them.

use super::check_seeded_cases;
use super::common::create_trial;
use anyhow::ensure;
use libtest_mimic::Trial;
use problems::allergy::Party;
use problems::board_cover::{
    generate_connected_block, generate_scattered_block, generate_scattered_cells, Cover,
};
use problems::case::Case;
use problems::game_2048::Board;
use problems::grid::Grid;
use problems::input::Input;
use problems::kakuro::{generate, Puzzle};
use problems::marble_escape::Maze;
use problems::rng::SizedRng;
use problems::subset_sum::{generate_chain, Values, MAX_COUNT, MAX_VALUE};
use problems::teaching::{generate_unconstrained_words, Class, MAX_BRUTE_FORCE_LETTERS};

pub fn list_trials() -> Vec<Trial> {
    vec![
        create_extended_trial(generate_party, |_| true),
        create_extended_trial(generate_cover, |_| false),
        create_extended_trial(generate_board, |_| true),
        create_extended_trial(generate_puzzle, |_| false),
        create_extended_trial(generate_maze, |_| true),
        create_extended_trial(generate_values, |values| values.0.len() <= MAX_COUNT),
        create_extended_trial(generate_class, |_| false),
    ]
}

/// Creates a trial on invalid cases from `generate`. The brute force is the oracle for the cases
/// that do not satisfy `is_plain_supported`.
fn create_extended_trial<C: Case>(
    generate: fn(&mut SizedRng) -> C,
    is_plain_supported: fn(&C) -> bool,
) -> Trial {
    create_trial(format!("{}::extended", C::NAME), move || {
        let generate_invalid = |mut rng: SizedRng| loop {
            let case = generate(&mut rng);
            if !case.is_valid() {
                break (Input::from_cases(std::slice::from_ref(&case)), is_plain_supported(&case));
            }
            // At the smallest scale, every case may be valid.
            rng.scale += 1;
        };
        let fraction = check_seeded_cases(problems::find_spec(C::NAME).unwrap(), generate_invalid)?;
        ensure!(fraction >= 0.25, "an oracle confirmed only a fraction of {fraction}");
        Ok(())
    })
}

fn generate_party(rng: &mut SizedRng) -> Party {
    let size = rng.usize(12..=28);
    let mut party = match rng.usize(0..5) {
        0 => Party::generate_random(rng, 64, 64, 0.5),
        1 => Party::generate_cyclic(rng, size),
        2 => Party::generate_regular(rng, size),
        // The optimal menu is an exact cover, so a lower bound on its size is tight.
        3 => Party::generate_with_distractors(rng, 12, size, 0),
        _ => Party::generate_random(rng, size, size, 0.15),
    };
    party.names[0] += "_김철수-Ünal";
    party.dishes[0].extend_from_within(..);
    party
}

fn generate_cover(rng: &mut SizedRng) -> Cover {
    let side = rng.usize(6..=8);
    match rng.usize(0..8) {
        0 | 1 => Cover::generate_mostly_white(rng, side, generate_connected_block),
        // The block may have empty margins, a single cell or wide gaps, or exceed every board.
        2 => Cover::generate_mostly_white(rng, 10, |rng| {
            let size = rng.usize(1..=3);
            let side = rng.usize(9..=12);
            let cells = generate_scattered_cells(rng, size, side, side);
            Grid::from_fn(side, side, |position| if cells.contains(&position) { '#' } else { '.' })
        }),
        _ => Cover::generate_mostly_white(rng, side, generate_scattered_block),
    }
}

fn generate_board(rng: &mut SizedRng) -> Board {
    let tiles = rng.choose(&[
        &[0][..],
        &[1, 2, 4],
        &[3, 5, 6, 7, 10, 12],
        &[1 << 22, 3 << 22, 1 << 23, 1 << 24],
    ]);
    let side = rng.gen_size(1..=32);
    let density = rng.f64();
    Board::generate_random(rng, side, tiles, density)
}

fn generate_puzzle(rng: &mut SizedRng) -> Puzzle {
    let side = rng.gen_size(3..=20);
    let puzzle = generate::generate_unconstrained(rng, side);
    if rng.bool() {
        puzzle.perturb_sums(rng)
    } else {
        puzzle
    }
}

fn generate_maze(rng: &mut SizedRng) -> Maze {
    let height = rng.gen_size(3..=32);
    let width = rng.gen_size(5..=32);
    Maze::generate_random(rng, height, width)
}

fn generate_values(rng: &mut SizedRng) -> Values {
    let max = rng.choose(&[12, 80]);
    let count = rng.gen_size(1..=max);
    let mut values = generate_chain(rng, count, 1_000_000_000_000);
    values.0.insert(rng.usize(..=count), rng.u64(MAX_VALUE + 1..=1_000_000_000_000));
    values
}

fn generate_class(rng: &mut SizedRng) -> Class {
    let count = rng.gen_size(1..=64);
    let letter_count = rng.gen_size(1..=MAX_BRUTE_FORCE_LETTERS);
    let max_length = rng.usize(1..=9);
    let mut words =
        generate_unconstrained_words(rng, count, letter_count, max_length.div_ceil(2)..=max_length);
    words[0].make_ascii_uppercase();
    Class { letter_budget: rng.usize(0..=letter_count), words }
}
