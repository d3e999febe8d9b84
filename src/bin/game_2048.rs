//! [Baekjoon 12100](https://acmicpc.net/problem/12100), 2048 (Easy): find the largest tile that
//! five moves can produce, when no new tiles appear.
//!
//! **The plain method** decodes each integer below 4^5 as five moves of two bits each, and
//! simulates them: 5,120 moves over the whole board.
//!
//! **The key idea** is that move sequences share prefixes, and that most can be pruned early. A
//! depth-first search simulates each prefix once, which is 1,364 moves. It is a [branch and bound]:
//! it keeps the best game so far, and prunes any branch that provably cannot improve on it.
//!
//! - *Upper bound.* A move at most doubles a tile. With `m` moves remaining, a tile of `target` can
//!   be formed only from tiles of at least `target / 2^m`, so those must sum to `target` or more.
//! - *No-op moves.* A move that changes nothing leads to the same board with fewer moves remaining.
//!
//! **The complexity** is O(4^5 × N²) in the worst case, for a board of side N.
//!
//! [branch and bound]: https://en.wikipedia.org/wiki/Branch_and_bound

use bitsolve::input::{number, Input};
use bitsolve::program::{Cases, Program};
use itertools::Itertools;
use proconio::input;

const HELP: &str = "\
Baekjoon 12100: the largest tile within 5 moves of 2048, with no new tiles.

Input: N (1 to 32), then N rows of N tiles, each up to 2^24, with 0 for an empty cell.";

fn main() {
    Program {
        name: "game_2048",
        help: HELP,
        cases: Cases::One,
        parse,
        solve: |board| Ok(solve(board)),
        answer: |_, game| game.max_tile.to_string(),
        explain,
    }
    .run();
}

const MAX_MOVES: usize = 5;
/// The maximum side of a board. The statement allows 20.
const MAX_SIDE: usize = 32;
/// The maximum tile in the input. Doubling it five times does not overflow a `Tile`.
const MAX_TILE: Tile = 1 << 24;

type Tile = u32;

#[derive(Clone, PartialEq)]
struct Board {
    side: usize,
    /// The tiles in row-major order, with 0 for an empty cell.
    tiles: Vec<Tile>,
}

#[derive(Clone, Copy)]
enum Move {
    Left,
    Right,
    Up,
    Down,
}

/// A sequence of moves, and the largest tile after them.
struct Game {
    moves: Vec<Move>,
    max_tile: Tile,
}

fn parse(input: &mut Input) -> Board {
    input! { from &mut *input, side: with number("the board's size", 1..=MAX_SIDE) }
    Board { side, tiles: input.square(side, number("a tile", 0..=MAX_TILE)) }
}

fn solve(initial_board: &Board) -> Game {
    let best = Game { moves: Vec::new(), max_tile: initial_board.find_max_tile() };
    let target = initial_board.find_next_target(best.max_tile);
    let mut search = Search { initial_board, moves: Vec::new(), best, target };
    search.search(initial_board);
    search.best
}

struct Search<'a> {
    initial_board: &'a Board,
    moves: Vec<Move>,
    best: Game,
    /// The smallest tile that would improve on `best`.
    target: Tile,
}

impl Search<'_> {
    /// Searches the continuations of `self.moves`, which have produced `board`.
    fn search(&mut self, board: &Board) {
        let remaining_move_count = MAX_MOVES - self.moves.len();
        // The upper bound: the tiles that can contribute must sum to at least the target.
        if board.sum_tiles_at_least(self.target >> remaining_move_count) < self.target.into() {
            return;
        }
        let max_tile = board.find_max_tile();
        if max_tile > self.best.max_tile {
            self.best = Game { moves: self.moves.clone(), max_tile };
            self.target = self.initial_board.find_next_target(max_tile);
        }
        // Left and right produce the same tiles at different positions, and so do up and down.
        // After the last move, positions are irrelevant.
        let directions: &[Move] = match remaining_move_count {
            0 => &[],
            1 => &[Move::Left, Move::Up],
            _ => &[Move::Left, Move::Right, Move::Up, Move::Down],
        };
        for &direction in directions {
            let next_board = board.apply_move(direction);
            if next_board != *board {
                self.moves.push(direction);
                self.search(&next_board);
                self.moves.pop();
            }
        }
    }
}

impl Board {
    fn find_max_tile(&self) -> Tile {
        self.tiles.iter().copied().max().unwrap_or(0)
    }

    /// Returns the sum of the tiles that are at least `min_tile`.
    fn sum_tiles_at_least(&self, min_tile: Tile) -> u64 {
        self.tiles.iter().map(|&tile| u64::from(if tile >= min_tile { tile } else { 0 })).sum()
    }

    /// Returns the smallest value above `max_tile` that is a tile times a power of two. Tiles need
    /// not be powers of two themselves.
    fn find_next_target(&self, max_tile: Tile) -> Tile {
        let doubled = self.tiles.iter().filter(|&&tile| tile != 0).map(|&tile| {
            // Shift the tile to the bit length of `max_tile`, and once more if it is not yet
            // larger.
            let aligned_tile = tile << (tile.leading_zeros() - max_tile.leading_zeros());
            if aligned_tile > max_tile {
                aligned_tile
            } else {
                2 * aligned_tile
            }
        });
        doubled.min().unwrap_or(1)
    }

    /// Returns the board after a move in `direction`. Each line is traversed from the edge towards
    /// which the tiles slide, so one loop handles all four directions.
    fn apply_move(&self, direction: Move) -> Board {
        let side = self.side as isize;
        let last_index = side * side - 1;
        let (first_index, line_stride, cell_stride) = match direction {
            Move::Left => (0, side, 1),
            Move::Up => (0, 1, side),
            Move::Right => (last_index, -side, -1),
            Move::Down => (last_index, -1, -side),
        };
        let mut tiles = vec![0; self.tiles.len()];
        for line in 0..side {
            let mut read_index = first_index + line * line_stride;
            let mut write_index = read_index;
            // The last tile written, or 0 if it is the result of a merge.
            let mut mergeable_tile = 0;
            for _ in 0..side {
                let tile = self.tiles[read_index as usize];
                read_index += cell_stride;
                if tile == 0 {
                    continue;
                }
                if tile == mergeable_tile {
                    tiles[(write_index - cell_stride) as usize] = 2 * tile;
                    mergeable_tile = 0;
                } else {
                    tiles[write_index as usize] = tile;
                    write_index += cell_stride;
                    mergeable_tile = tile;
                }
            }
        }
        Board { side: self.side, tiles }
    }

    fn format_grid(&self, width: usize) -> String {
        let format_tile = |&tile: &Tile| match tile {
            0 => format!("{:>width$}", "."),
            _ => format!("{tile:width$}"),
        };
        self.tiles.chunks(self.side).map(|row| row.iter().map(format_tile).join(" ")).join("\n")
    }
}

fn explain(initial_board: &Board, game: &Game) -> String {
    let width = game.max_tile.to_string().len();
    let mut text = format!("Start\n{}\n\n", initial_board.format_grid(width));
    let mut board = initial_board.clone();
    for (&direction, move_number) in game.moves.iter().zip(1..) {
        board = board.apply_move(direction);
        let direction_name = ["left", "right", "up", "down"][direction as usize];
        text += &format!("Move {move_number}: {direction_name}\n{}\n\n", board.format_grid(width));
    }
    text + &format!("No {MAX_MOVES} moves make a tile larger than {}.", game.max_tile)
}

#[cfg(test)]
#[path = "game_2048/tests.rs"]
mod tests;
