//! The specification of Algospot BOARDCOVER2.

use crate::case::{Case, OracleResult, WorkloadGenerator};
use crate::grid::{Grid, Position};
use crate::rng::SizedRng;
use crate::shrink::clone_with;
use crate::tokens::Tokens;
use anyhow::{ensure, Result};
use itertools::{iproduct, Itertools};
use judge::limits::Limits;
use std::collections::HashMap;
use std::fmt;

/// The statement's maximum number of white cells.
const MAX_WHITE_CELLS: usize = 50;
/// The brute force stops at this many memoized states, which keeps the oracle tests fast.
const MAX_STATES: usize = 60_000;

#[derive(Clone)]
pub struct Cover {
    pub board: Grid<char>,
    pub block: Grid<char>,
}

impl fmt::Display for Cover {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Cover { board, block } = self;
        writeln!(
            formatter,
            "{} {} {} {}",
            board.height(),
            board.width(),
            block.height(),
            block.width()
        )?;
        write!(formatter, "{}\n{}", board.format_rows(""), block.format_rows(""))
    }
}

/// Returns the positions of the `#` cells of `grid`.
fn find_marked_cells(grid: &Grid<char>) -> Vec<Position> {
    grid.find(|cell| cell == '#')
}

/// Returns the bounding box of `cells`, with `#` at each of them.
fn build_block(cells: &[Position]) -> Grid<char> {
    let find_range = |get_coordinate: fn(&Position) -> usize| {
        cells.iter().map(get_coordinate).minmax().into_option().unwrap_or((1, 0))
    };
    let ((top, bottom), (left, right)) = (find_range(|cell| cell.0), find_range(|cell| cell.1));
    Grid::from_fn(bottom + 1 - top, right + 1 - left, |(y, x)| {
        if cells.contains(&(y + top, x + left)) {
            '#'
        } else {
            '.'
        }
    })
}

fn is_adjacent((y, x): Position, cells: &[Position]) -> bool {
    cells.iter().any(|&(v, u)| y.abs_diff(v) + x.abs_diff(u) == 1)
}

/// Generates `count` connected cells within a `height` by `width` rectangle.
fn generate_connected_cells(
    rng: &mut SizedRng,
    count: usize,
    height: usize,
    width: usize,
) -> Vec<Position> {
    let mut cells = vec![(rng.usize(..height), rng.usize(..width))];
    while cells.len() < count.min(height * width) {
        let position = (rng.usize(..height), rng.usize(..width));
        if !cells.contains(&position) && is_adjacent(position, &cells) {
            cells.push(position);
        }
    }
    cells
}

/// Generates `count` distinct cells within a `height` by `width` rectangle.
pub fn generate_scattered_cells(
    rng: &mut SizedRng,
    count: usize,
    height: usize,
    width: usize,
) -> Vec<Position> {
    rng.sample_distinct(count, height * width)
        .into_iter()
        .map(|index| (index / width, index % width))
        .collect()
}

fn build_board(height: usize, width: usize, white: &[Position]) -> Grid<char> {
    Grid::from_fn(height, width, |position| if white.contains(&position) { '.' } else { '#' })
}

pub fn generate_connected_block(rng: &mut SizedRng) -> Grid<char> {
    let size = rng.choose(&[3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8, 10]);
    let height = rng.choose(&[1, 2, 10, 10, 10, 10]);
    let block = build_block(&generate_connected_cells(rng, size, height, 10));
    (0..rng.usize(0..4)).fold(block, |block, _| block.rotate_clockwise())
}

pub fn generate_scattered_block(rng: &mut SizedRng) -> Grid<char> {
    let size = rng.usize(2..=6);
    let side = rng.usize(3..=5);
    build_block(&generate_scattered_cells(rng, size, side, side))
}

impl Cover {
    /// Returns the cells of every placement, each as a mask with cell `(y, x)` at bit `10 * y + x`.
    pub fn list_placements(&self) -> Vec<u128> {
        let rotations =
            std::iter::successors(Some(self.block.clone()), |block| Some(block.rotate_clockwise()));
        let shapes = rotations
            .take(4)
            .map(|block| find_marked_cells(&build_block(&find_marked_cells(&block))))
            .collect_vec();
        let translated = iproduct!(&shapes, 0..10, 0..10)
            .map(|(shape, y, x)| shape.iter().map(|(v, u)| (y + v, x + u)).collect_vec());
        let on_white_cells = translated
            .filter(|cells| cells.iter().all(|&position| self.board.get(position) == Some('.')));
        on_white_cells.map(|cells| pack_cells(&cells)).unique().collect()
    }

    fn generate_half_white(rng: &mut SizedRng) -> Cover {
        Cover {
            board: build_board(10, 10, &generate_connected_cells(rng, MAX_WHITE_CELLS, 10, 10)),
            block: generate_connected_block(rng),
        }
    }

    pub fn generate_mostly_white(
        rng: &mut SizedRng,
        side: usize,
        block: fn(&mut SizedRng) -> Grid<char>,
    ) -> Cover {
        let white = side * side - rng.choose(&[0, 0, 1, 2, 4, 8]);
        Cover {
            board: build_board(side, side, &generate_scattered_cells(rng, white, side, side)),
            block: block(rng),
        }
    }
}

fn pack_cells(cells: &[Position]) -> u128 {
    cells.iter().fold(0, |bits, (y, x)| bits | 1 << (10 * y + x))
}

/// Returns the maximum number of disjoint `placements` within `free`, by dynamic programming, or
/// `None` at `MAX_STATES`. It suits mostly white boards, where the plain solution's bound is weak.
fn count_max_blocks(
    free: u128,
    placements: &[u128],
    memo: &mut HashMap<u128, usize>,
) -> Option<usize> {
    if let Some(&count) = memo.get(&free).or((free == 0).then_some(&0)) {
        return Some(count);
    }
    let first = 1 << free.trailing_zeros();
    let mut best = count_max_blocks(free & !first, placements, memo)?;
    for cells in placements.iter().filter(|&&cells| cells & !free == 0 && cells & first != 0) {
        best = best.max(1 + count_max_blocks(free & !cells, placements, memo)?);
    }
    memo.insert(free, best);
    (memo.len() < MAX_STATES).then_some(best)
}

impl Case for Cover {
    const NAME: &'static str = "board_cover";
    const JUDGE_ID: Option<&'static str> = Some("BOARDCOVER2");
    const LIMITS: Limits = Limits::new(2, 64);
    const MAX_CASES: Option<usize> = Some(100);
    const WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("one", |rng| vec![Cover::generate_half_white(rng)]),
        ("half-white", |rng| rng.generate_vec(100, Cover::generate_half_white)),
    ];
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("open", |rng| {
            rng.generate_vec(100, |rng| {
                Cover::generate_mostly_white(rng, 10, generate_connected_block)
            })
        }),
        ("scattered", |rng| {
            rng.generate_vec(30, |rng| {
                Cover::generate_mostly_white(rng, 10, generate_scattered_block)
            })
        }),
    ];
    const WORST_CASES: &'static str = include_str!("../worst_cases/board_cover.in");
    const EXTENDED_WORST_CASES: &'static str = include_str!("../worst_cases/board_cover-beyond.in");

    fn parse(tokens: &mut Tokens) -> Option<Self> {
        let sizes = tokens.read_vec(4)?;
        let board = Grid::parse_symbols(tokens, sizes[0], sizes[1])?;
        Some(Cover { board, block: Grid::parse_symbols(tokens, sizes[2], sizes[3])? })
    }

    fn generate(rng: &mut SizedRng) -> Cover {
        let min = rng.choose(&[1, 3, 4]);
        let mut height = rng.gen_size(min..=10);
        let mut width = rng.gen_size(min..=10);
        // Generate long boards even at a small scale, without adding white cells.
        let max_white_count = (height * width).min(MAX_WHITE_CELLS);
        match rng.usize(0..8) {
            0 => height = 10,
            1 => width = 10,
            2 => (height, width) = (10, 10),
            _ => {}
        }
        let count = max_white_count
            - rng.choose(&[0, 0, 1, 2, max_white_count / 4, max_white_count]).min(max_white_count);
        let mut cover =
            Cover { board: build_board(height, width, &[]), block: generate_connected_block(rng) };
        let white = match rng.usize(0..3) {
            0 => generate_scattered_cells(rng, count, height, width),
            1 => generate_connected_cells(rng, count, height, width),
            // The white cells are overlapping copies of the block or of its reflection, so that
            // even a large block fits.
            _ => {
                let block = clone_with(&cover.block, |block| {
                    if rng.gen_bool(0.3) {
                        block.0.reverse()
                    }
                });
                let mut copies =
                    Cover { board: Grid::from_fn(height, width, |_| '.'), block }.list_placements();
                rng.shuffle(&mut copies);
                let white = copies.iter().fold(0, |all: u128, cells| {
                    if (all | cells).count_ones() as usize <= count {
                        all | cells
                    } else {
                        all
                    }
                });
                iproduct!(0..10, 0..10)
                    .filter(|&position| white & pack_cells(&[position]) != 0)
                    .collect()
            }
        };
        cover.board = build_board(height, width, &white);
        cover
    }

    fn is_valid(&self) -> bool {
        let cells = find_marked_cells(&self.block);
        let mut component = cells.iter().copied().take(1).collect_vec();
        while let Some(&next) =
            cells.iter().find(|&&cell| !component.contains(&cell) && is_adjacent(cell, &component))
        {
            component.push(next);
        }
        [&self.board, &self.block]
            .iter()
            .flat_map(|grid| [grid.height(), grid.width()])
            .all(|size| (1..=10).contains(&size))
            && self.board.find(|cell| !".#".contains(cell)).is_empty()
            && self.board.find(|cell| cell == '.').len() <= MAX_WHITE_CELLS
            && (3..=10).contains(&cells.len())
            && build_block(&component) == self.block
    }

    fn shrink(&self) -> Vec<Cover> {
        let with_black_cell = self
            .board
            .find(|cell| cell == '.')
            .into_iter()
            .map(|position| clone_with(&self.board, |board| board[position] = '#'));
        let cells = find_marked_cells(&self.block);
        let blocks = (0..cells.len())
            .map(|index| build_block(&clone_with(&cells, |cells| _ = cells.remove(index))));
        let boards = self
            .board
            .remove_each_line()
            .chain(with_black_cell)
            .map(|board| Cover { board, ..self.clone() });
        blocks.map(|block| Cover { block, ..self.clone() }).chain(boards).collect()
    }

    fn brute_force(&self) -> OracleResult {
        let white = pack_cells(&self.board.find(|cell| cell == '.'));
        count_max_blocks(white, &self.list_placements(), &mut HashMap::new())
            .map_or(OracleResult::Unknown, |count| OracleResult::Answer(count.to_string()))
    }

    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()> {
        let diagram =
            Grid(explanation.lines().map(|row| row.chars().step_by(2).collect()).collect());
        ensure!(
            find_marked_cells(&diagram) == find_marked_cells(&self.board),
            "the black cells are wrong"
        );
        let letters =
            explanation.chars().filter(|cell| cell.is_alphabetic()).unique().collect_vec();
        let placements = self.list_placements();
        for &letter in &letters {
            ensure!(
                placements.contains(&pack_cells(&diagram.find(|cell| cell == letter))),
                "{letter} is not a placement of the block"
            );
        }
        ensure!(answer == letters.len().to_string(), "the diagram has {} blocks", letters.len());
        Ok(())
    }
}
