//! Baekjoon 13460, by the plain method: tilt a board at most 10 times, so that the red marble falls
//! into the hole and the blue one does not.
//!
//! A tilt is two bits, so each integer below 4^10 encodes ten tilts. A shortest solution never
//! repeats a tilt, which would move nothing. Nor does it reverse one, since the second alone has
//! the same effect. That leaves 4 * 2^9 = 2,048 sequences, and each is simulated.

use proconio::{input, marker::Bytes};

const MAX_TILTS: usize = 10;
/// Left, right, up and down, so the high bit of a tilt is its axis.
const DIRECTIONS: [(isize, isize); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

/// A row and a column.
type Position = (usize, usize);

fn main() {
    input! {
        height: usize,
        _width: usize,
        board: [Bytes; height],
    }
    let red = find_symbol(&board, b'R');
    let blue = find_symbol(&board, b'B');
    let games = (0..1 << (2 * MAX_TILTS)).filter(|&game| alternates_axes(game));
    match games.filter_map(|game| count_tilts_to_win(&board, red, blue, game)).min() {
        Some(tilt_count) => println!("{}", tilt_count),
        None => println!("-1"),
    }
}

fn find_symbol(board: &[Vec<u8>], symbol: u8) -> Position {
    let find_in_row = |y: usize| board[y].iter().position(|&cell| cell == symbol).map(|x| (y, x));
    (0..board.len()).find_map(find_in_row).expect("the board must have both marbles")
}

/// Returns the base-4 digit of `game` at `tilt_index`.
fn decode_tilt(game: usize, tilt_index: usize) -> usize {
    game >> (2 * tilt_index) & 3
}

fn alternates_axes(game: usize) -> bool {
    (1..MAX_TILTS).all(|tilt_index| {
        decode_tilt(game, tilt_index) / 2 != decode_tilt(game, tilt_index - 1) / 2
    })
}

fn count_tilts_to_win(
    board: &[Vec<u8>],
    mut red: Position,
    mut blue: Position,
    game: usize,
) -> Option<usize> {
    let has_fallen = |(y, x): Position| board[y][x] == b'O';
    for tilt_index in 0..MAX_TILTS {
        let direction = DIRECTIONS[decode_tilt(game, tilt_index)];
        // If blue blocks red, red stops early. So red rolls again after blue has moved.
        red = roll_marble(board, red, direction, blue);
        blue = roll_marble(board, blue, direction, red);
        red = roll_marble(board, red, direction, blue);
        if has_fallen(blue) {
            return None;
        }
        if has_fallen(red) {
            return Some(tilt_index + 1);
        }
    }
    None
}

/// Rolls `marble` until it falls, or is blocked by a wall or the `other` marble.
fn roll_marble(
    board: &[Vec<u8>],
    mut marble: Position,
    (dy, dx): (isize, isize),
    other: Position,
) -> Position {
    while board[marble.0][marble.1] != b'O' {
        let y = marble.0.wrapping_add_signed(dy);
        let x = marble.1.wrapping_add_signed(dx);
        // A marble that has fallen is not an obstacle.
        if board[y][x] == b'#' || (y, x) == other && board[y][x] != b'O' {
            break;
        }
        marble = (y, x);
    }
    marble
}
