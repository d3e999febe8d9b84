//! Baekjoon 12100, by the plain method: find the largest tile that five moves of 2048 can produce.
//!
//! A move is two bits, so each integer below 4^5 encodes five moves. Simulating all of them takes
//! 5,120 moves over the whole board. The largest tile never decreases, so shorter games can be
//! ignored.

use proconio::input;

const MOVE_COUNT: usize = 5;

fn main() {
    input! {
        side: usize,
        initial_board: [u32; side * side],
    }
    let games = 0..1 << (2 * MOVE_COUNT);
    println!("{}", games.map(|game| simulate_game(&initial_board, side, game)).max().unwrap_or(0));
}

fn simulate_game(initial_board: &[u32], side: usize, game: usize) -> u32 {
    let mut board = initial_board.to_vec();
    for move_index in 0..MOVE_COUNT {
        let direction = game >> (2 * move_index) & 3;
        for line in 0..side {
            // Each direction numbers a line's cells from the edge towards which the tiles slide.
            match direction {
                0 => slide_line(&mut board, side, |step| line * side + step),
                1 => slide_line(&mut board, side, |step| line * side + side - 1 - step),
                2 => slide_line(&mut board, side, |step| step * side + line),
                _ => slide_line(&mut board, side, |step| (side - 1 - step) * side + line),
            }
        }
    }
    board.into_iter().max().unwrap_or(0)
}

/// Slides one line of `board` towards the cell `get_index(0)`.
fn slide_line(board: &mut [u32], side: usize, get_index: impl Fn(usize) -> usize) {
    let mut filled_count = 0;
    // The last tile written, or 0 if it is the result of a merge.
    let mut mergeable_tile = 0;
    for step in 0..side {
        let tile = std::mem::take(&mut board[get_index(step)]);
        if tile == 0 {
            continue;
        }
        if tile == mergeable_tile {
            board[get_index(filled_count - 1)] = 2 * tile;
            mergeable_tile = 0;
        } else {
            board[get_index(filled_count)] = tile;
            filled_count += 1;
            mergeable_tile = tile;
        }
    }
}
