//! The specification of Baekjoon 12100.

use crate::case::{Case, WorkloadGenerator};
use crate::grid::Grid;
use crate::rng::SizedRng;
use crate::shrink::clone_with;
use crate::tokens::{extract_integers, Tokens};
use anyhow::{ensure, Context, Result};
use itertools::Itertools;
use judge::limits::Limits;
use std::fmt;

const MOVES: [&str; 4] = ["left", "down", "right", "up"];
const POWERS: [u32; 10] = [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];

#[derive(Clone)]
pub struct Board(pub Grid<u32>);

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}\n{}", self.0.height(), self.0.format_rows(" "))
    }
}

impl Board {
    fn apply_move(&self, direction: usize) -> Board {
        let last = self.0.height() - 1;
        let mut grid = self.0.clone();
        for line in 0..=last {
            // The position that is `step` cells from the edge towards which the tiles slide.
            let position = |step| {
                [(line, step), (last - step, line), (line, last - step), (step, line)][direction]
            };
            let mut tiles =
                (0..=last).map(|step| self.0[position(step)]).filter(|&tile| tile != 0).peekable();
            for step in 0..=last {
                grid[position(step)] =
                    tiles.next().map_or(0, |tile| tile + tiles.next_if_eq(&tile).unwrap_or(0));
            }
        }
        Board(grid)
    }

    pub fn find_max_tile(&self) -> u32 {
        self.0 .0.iter().flatten().copied().max().unwrap_or(0)
    }

    /// Returns the largest tile after each sequence of `move_count` moves, ordered by the sequence
    /// as a base-4 number.
    pub fn list_max_tiles(&self, move_count: usize) -> Vec<u32> {
        match move_count {
            0 => vec![self.find_max_tile()],
            _ => (0..4)
                .flat_map(|direction| self.apply_move(direction).list_max_tiles(move_count - 1))
                .collect(),
        }
    }

    pub fn generate_random(rng: &mut SizedRng, side: usize, tiles: &[u32], density: f64) -> Board {
        let mut grid =
            Grid::from_fn(
                side,
                side,
                |_| if rng.gen_bool(density) { rng.choose(tiles) } else { 0 },
            );
        grid[(rng.usize(..side), rng.usize(..side))] = rng.choose(tiles);
        Board(grid)
    }

    /// Mutates the board until few move sequences are optimal, so that an error in the move rules
    /// changes the answer.
    fn minimize_optimal_sequences(self, tiles: &[u32], rng: &mut SizedRng) -> Board {
        let side = self.0.height();
        let mutate = |board: &mut Board, rng: &mut SizedRng| {
            board.0[(rng.usize(..side), rng.usize(..side))] = rng.choose(tiles)
        };
        rng.hill_climb(self, 8, mutate, |board| {
            board.list_max_tiles(5).into_iter().max_set().len().saturating_sub(8)
        })
    }
}

impl Case for Board {
    const NAME: &'static str = "game_2048";
    const JUDGE_ID: Option<&'static str> = Some("12100");
    const LIMITS: Limits = Limits::for_baekjoon(1, 512);
    const WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("small", |rng| vec![Board::generate_random(rng, 4, &POWERS[..4], 0.8)]),
        ("sparse", |rng| vec![Board::generate_random(rng, 20, &POWERS, 0.3)]),
        ("dense", |rng| vec![Board::generate_random(rng, 20, &POWERS, 1.0)]),
    ];
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] =
        &[("dense-32", |rng| vec![Board::generate_random(rng, 32, &POWERS, 1.0)])];
    const WORST_CASES: &'static str = include_str!("../worst_cases/game_2048.in");

    fn parse(tokens: &mut Tokens) -> Option<Self> {
        Grid::parse_square(tokens).map(Board)
    }

    fn generate(rng: &mut SizedRng) -> Board {
        let side = rng.gen_size(1..=20);
        let value_count = rng.choose(&[1, 2, 3, 3, 4, 5, 10]);
        let tiles = if rng.bool() { &POWERS[..value_count] } else { &POWERS[10 - value_count..] };
        let density: f64 = rng.choose(&[0.0, 0.3, 0.6, 0.8, 1.0, 1.0]);
        match rng.usize(0..8) {
            // No tile can move or merge.
            0 => Board(Grid::from_fn(side, side, |(y, x)| POWERS[(y + x) % value_count.max(2)])),
            // The largest answer needs 32 tiles of 1024.
            5 if rng.bool() => Board::generate_random(rng, side.max(8), &[1024], 1.0),
            1..=4 if side <= 6 => Board::generate_random(rng, side.max(3), tiles, density.max(0.5))
                .minimize_optimal_sequences(tiles, rng),
            _ => Board::generate_random(rng, side, tiles, density),
        }
    }

    fn is_valid(&self) -> bool {
        self.0.height() <= 20
            && self.find_max_tile() > 0
            && self.0.find(|tile| tile != 0 && !POWERS.contains(&tile)).is_empty()
    }

    fn shrink(&self) -> Vec<Board> {
        let halved =
            Grid::from_fn(self.0.height(), self.0.width(), |position| self.0[position] / 2);
        let with_empty_cell = self
            .0
            .find(|tile| tile != 0)
            .into_iter()
            .map(|position| clone_with(&self.0, |grid| grid[position] = 0));
        self.0
            .remove_each_row_and_column()
            .chain([halved])
            .chain(with_empty_cell)
            .map(Board)
            .collect()
    }

    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()> {
        let diagrams = explanation.split("\n\n").collect_vec();
        ensure!(diagrams.len() <= 7, "there are more than 5 moves");
        let mut board = self.clone();
        for diagram in &diagrams[..diagrams.len() - 1] {
            let (title, rows) = diagram.split_once('\n').context("a diagram is missing")?;
            if let Some(direction) = MOVES.iter().position(|name| title.ends_with(name)) {
                board = board.apply_move(direction);
            }
            ensure!(
                extract_integers(&rows.replace('.', "0"))
                    == extract_integers(&board.0.format_rows(" ")),
                "the diagram of {title:?} is wrong"
            );
        }
        ensure!(
            answer == board.find_max_tile().to_string(),
            "the moves produce the tile {}",
            board.find_max_tile()
        );
        Ok(())
    }
}
