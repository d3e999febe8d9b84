//! [Algospot BOARDCOVER2](https://algospot.com/judge/problem/read/BOARDCOVER2), 게임판 덮기 2: fit as
//! many copies of a block as possible on the white cells of a board. The block may be rotated but
//! not flipped. This is maximum [set packing].
//!
//! **The plain method** takes the first white cell, and either covers it in each possible way or
//! leaves it empty. It backtracks when the free area, divided by the block's size, cannot improve
//! on the best packing. That is exponential, and the bound counts cells that no block can cover.
//!
//! **The first key idea** is a bitboard: the whole board fits one `u128`, and four of them
//! represent every placement of the block. A few shifts then find every uncoverable cell (module
//! `block`).
//!
//! **The second** is a weighted area bound. Every domino covers one cell whose `y + x` is even, so
//! the number of such cells bounds the number of dominoes. `lagrangian` computes such weights, the
//! *dual prices*, for any block and board, and `search` uses them when the area bound is too weak.
//!
//! **The complexity** is O(5^n) nodes in the worst case for n white cells, since each cell anchors
//! one of four rotations or none. The bounds prune nearly all of that.
//!
//! [set packing]: https://en.wikipedia.org/wiki/Set_packing

mod block;
mod lagrangian;
mod search;

use self::block::{Block, Cells, SIDE};
use bitsolve::bits::Mask;
use bitsolve::input::{line, number, refuse, Input};
use bitsolve::program::{Cases, Program};
use itertools::Itertools;
use proconio::input;

const HELP: &str = "\
Algospot BOARDCOVER2: the most copies of a block that fit on a board, rotated but not flipped.

Input: T, then for each case: H W (up to 10) and R C (up to 64), H rows of the board
(. white, # black), and R rows of the block (# is part of it).";

fn main() {
    Program {
        name: "board_cover",
        help: HELP,
        cases: Cases::Counted,
        parse,
        solve: |board| Ok(search::find_max_packing(&board.block, board.white)),
        answer: |_, packing| packing.len().to_string(),
        explain: |board, packing| explain(board, packing),
    }
    .run();
}

/// The maximum side of a block. One that is larger than the board is valid, and has no placement.
const MAX_BLOCK_SIDE: usize = 64;

struct Board {
    height: usize,
    width: usize,
    white: Cells,
    block: Block,
}

fn parse(input: &mut Input) -> Board {
    input! {
        from &mut *input,
        height: with number("the board's height", 1..=SIDE),
        width: with number("the board's width", 1..=SIDE),
        block_height: with number("the block's height", 1..=MAX_BLOCK_SIDE),
        block_width: with number("the block's width", 1..=MAX_BLOCK_SIDE),
    }
    let mut white = 0;
    for y in 0..height {
        let row = input.row(width, ".#");
        white |= Cells::of((0..width).filter(|&x| row[x] == b'.')) << (y * SIDE);
    }
    let mut block_cells = Vec::new();
    for y in 0..block_height {
        let row = input.row(block_width, ".#");
        block_cells.extend((0..block_width).filter(|&x| row[x] == b'#').map(|x| (y, x)));
    }
    if block_cells.is_empty() {
        refuse(line(), "a block with at least one #", "none");
    }
    Board { height, width, white, block: Block::new(block_cells) }
}

fn explain(board: &Board, packing: &[Cells]) -> String {
    // Only a block of one cell can need more labels than there are ASCII letters.
    let letters = ('A'..='z').chain('À'..='ÿ').filter(|letter| letter.is_alphabetic());
    let sorted_packing = packing.iter().sorted_by_key(|cells| cells.lowest());
    let labeled = sorted_packing.zip(letters).collect_vec();
    let get_symbol = |cell| match labeled.iter().find(|(cells, _)| cells.has(cell)) {
        Some(&(_, letter)) => letter,
        None if board.white.has(cell) => '.',
        None => '#',
    };
    (0..board.height)
        .map(|y| (0..board.width).map(|x| get_symbol(y * SIDE + x)).join(" "))
        .join("\n")
}

#[cfg(test)]
mod tests;
