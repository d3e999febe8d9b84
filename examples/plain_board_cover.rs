//! Algospot BOARDCOVER2, by the plain method: fit as many copies of a block as possible on the
//! white cells of a board. The block may be rotated but not flipped.
//!
//! Take the first free cell. Either some rotation starts there, or the cell stays empty. Trying
//! both is exponential, so the search backtracks when even a perfect tiling of the free cells could
//! not improve on the best packing so far.

use bitsolve::bits::Mask;
use itertools::Itertools;
use proconio::{input, marker::Bytes};

/// A set of cells, with row `y` and column `x` at bit `y * width + x`.
type Cells = u128;
/// The rows and columns of a block's cells.
type Shape = Vec<(usize, usize)>;

fn main() {
    input! { case_count: usize }
    for _ in 0..case_count {
        input! {
            height: usize,
            width: usize,
            block_height: usize,
            _block_width: usize,
            board: [Bytes; height],
            block: [Bytes; block_height],
        }
        assert!(height * width <= 128, "the board must fit a u128");
        let white = Cells::of(find_cells(&board, b'.').iter().map(|&(y, x)| y * width + x));
        let block = find_cells(&block, b'#');
        let mut placements_by_cell = vec![Vec::new(); height * width];
        for shape in list_rotations(&block) {
            for cells in list_placements(&shape, height, width) {
                placements_by_cell[cells.lowest()].push(cells);
            }
        }
        let mut search = Search { placements_by_cell, block_size: block.len(), best_count: 0 };
        search.search(white, 0);
        println!("{}", search.best_count);
    }
}

fn find_cells(rows: &[Vec<u8>], symbol: u8) -> Shape {
    let mut cells = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        cells.extend((0..row.len()).filter(|&x| row[x] == symbol).map(|x| (y, x)));
    }
    cells
}

/// Returns the distinct rotations of `block`. A symmetric block has fewer than four, and duplicates
/// would multiply the work.
fn list_rotations(block: &Shape) -> Vec<Shape> {
    let mut shapes = vec![rotate_clockwise(block)];
    for index in 0..3 {
        shapes.push(rotate_clockwise(&shapes[index]));
    }
    shapes.sort();
    shapes.dedup();
    shapes
}

/// Returns `shape` rotated by 90 degrees clockwise, translated to the origin and sorted, so that
/// equal shapes compare equal.
fn rotate_clockwise(shape: &Shape) -> Shape {
    let bottom = shape.iter().map(|cell| cell.0).max().unwrap_or(0);
    let left = shape.iter().map(|cell| cell.1).min().unwrap_or(0);
    shape.iter().map(|&(y, x)| (x - left, bottom - y)).sorted().collect()
}

/// Returns every placement of `shape` on a board of `height` by `width`.
fn list_placements(shape: &Shape, height: usize, width: usize) -> Vec<Cells> {
    let bottom = shape.iter().map(|cell| cell.0).max().unwrap_or(0);
    let right = shape.iter().map(|cell| cell.1).max().unwrap_or(0);
    let mut placements = Vec::new();
    for top in 0..height.saturating_sub(bottom) {
        for left in 0..width.saturating_sub(right) {
            placements.push(Cells::of(shape.iter().map(|&(y, x)| (top + y) * width + left + x)));
        }
    }
    placements
}

struct Search {
    /// For each cell, the placements that have it as their first cell.
    placements_by_cell: Vec<Vec<Cells>>,
    block_size: usize,
    best_count: usize,
}

impl Search {
    fn search(&mut self, free: Cells, block_count: usize) {
        self.best_count = self.best_count.max(block_count);
        if block_count + free.size() / self.block_size <= self.best_count {
            return;
        }
        let first = free.lowest();
        for index in 0..self.placements_by_cell[first].len() {
            let cells = self.placements_by_cell[first][index];
            if cells.is_subset_of(free) {
                self.search(free & !cells, block_count + 1);
            }
        }
        self.search(free.without(first), block_count);
    }
}
