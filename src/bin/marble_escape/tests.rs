//! Tests the search against a naive one that moves the marbles one cell at a time.

use super::{solve, Board, Cell, Marbles};
use fastrand::Rng;
use std::collections::BTreeSet;

/// The cells of the red and the blue marble.
type State = [Cell; 2];

fn generate_board(seed: u64) -> Board {
    let mut rng = Rng::with_seed(seed);
    let max_side = if seed.is_multiple_of(20) { 32 } else { 10 };
    let height = rng.usize(3..=max_side);
    let width = rng.usize(5..=max_side);
    let wall_density = 0.3 * rng.f64();
    let interior = (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| y * width + x));
    let mut interior: Vec<Cell> = interior.collect();
    rng.shuffle(&mut interior);
    let mut cells = vec![b'#'; height * width];
    for (index, &cell) in interior.iter().enumerate() {
        if index < 3 || rng.f64() > wall_density {
            cells[cell] = b'.';
        }
    }
    cells[interior[0]] = b'O';
    Board {
        width,
        cells,
        hole: interior[0],
        start: Marbles { red: interior[1], blue: interior[2] },
    }
}

fn tilt_naive(board: &Board, mut state: State, direction: &str) -> State {
    loop {
        let previous = state;
        for marble in [0, 1] {
            let next_cell = match direction {
                "left" => state[marble] - 1,
                "right" => state[marble] + 1,
                "up" => state[marble] - board.width,
                _ => state[marble] + board.width,
            };
            let is_free = board.cells[next_cell] != b'#' && next_cell != state[1 - marble];
            if state[marble] != board.hole && (is_free || next_cell == board.hole) {
                state[marble] = next_cell;
            }
        }
        if state == previous {
            return state;
        }
    }
}

fn solve_naive(board: &Board) -> Option<usize> {
    let mut visited = BTreeSet::new();
    let mut frontier = vec![[board.start.red, board.start.blue]];
    let mut tilt_count = 0;
    while frontier.iter().all(|&[red, _]| red != board.hole) {
        let list_successors = |&from: &State| {
            ["left", "right", "up", "down"].map(|direction| tilt_naive(board, from, direction))
        };
        let successors =
            frontier.iter().flat_map(list_successors).filter(|&[_, blue]| blue != board.hole);
        frontier = successors.filter(|&state| visited.insert(state)).collect();
        if frontier.is_empty() {
            return None;
        }
        tilt_count += 1;
    }
    Some(tilt_count)
}

#[test]
fn search_matches_naive_search() {
    let mut long_solution_count = 0;
    for seed in 0..5000 {
        let board = generate_board(seed);
        let escape = solve(&board);
        assert_eq!(escape.as_ref().map(Vec::len), solve_naive(&board), "seed {seed}");
        let Some(steps) = escape else { continue };
        let mut state = [board.start.red, board.start.blue];
        for step in &steps {
            state = tilt_naive(&board, state, step.direction);
            assert_eq!(state, [step.marbles.red, step.marbles.blue], "seed {seed}");
        }
        assert!(state[0] == board.hole && state[1] != board.hole, "seed {seed}");
        long_solution_count += usize::from(steps.len() > 10);
    }
    assert!(long_solution_count > 30, "only {long_solution_count} solutions were long");
}
