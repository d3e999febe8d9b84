//! A rectangular grid, for the problems that have a board.

use crate::tokens::Tokens;
use itertools::{iproduct, Itertools};
use std::fmt::Display;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

/// Limits the shrink candidates of a square, of which there are otherwise one per cell.
const MAX_SQUARE_CANDIDATES: usize = 36;

/// A row index and a column index.
pub type Position = (usize, usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid<T>(pub Vec<Vec<T>>);

impl<T: Copy> Grid<T> {
    pub fn from_fn(height: usize, width: usize, mut cell: impl FnMut(Position) -> T) -> Grid<T> {
        Grid((0..height).map(|y| (0..width).map(|x| cell((y, x))).collect()).collect())
    }

    pub fn height(&self) -> usize {
        self.0.len()
    }

    pub fn width(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    pub fn get(&self, (y, x): Position) -> Option<T> {
        self.0.get(y)?.get(x).copied()
    }

    /// Returns the positions of the cells that satisfy `predicate`, in row-major order.
    pub fn find(&self, predicate: impl Fn(T) -> bool) -> Vec<Position> {
        iproduct!(0..self.height(), 0..self.width())
            .filter(|&position| predicate(self[position]))
            .collect()
    }

    pub fn rotate_clockwise(&self) -> Grid<T> {
        Grid::from_fn(self.width(), self.height(), |(y, x)| self[(self.height() - 1 - x, y)])
    }

    pub fn without_row(&self, row: usize) -> Grid<T> {
        Grid::from_fn(self.height() - 1, self.width(), |(y, x)| {
            self[(y + usize::from(y >= row), x)]
        })
    }

    pub fn without_column(&self, column: usize) -> Grid<T> {
        Grid::from_fn(self.height(), self.width() - 1, |(y, x)| {
            self[(y, x + usize::from(x >= column))]
        })
    }

    /// Returns every grid that has one row or one column removed.
    pub fn remove_each_line(&self) -> impl Iterator<Item = Grid<T>> + '_ {
        let rows = (0..self.height()).map(|y| self.without_row(y));
        rows.chain((0..self.width()).map(|x| self.without_column(x)))
    }

    /// Returns grids that have one row and one column removed, those nearest a border first.
    pub fn remove_each_row_and_column(&self) -> impl Iterator<Item = Grid<T>> + '_ {
        let last_index = self.height() - 1;
        let positions = iproduct!(0..=last_index, 0..=last_index)
            .sorted_by_key(move |&(y, x)| y.min(last_index - y) + x.min(last_index - x));
        positions
            .take(if last_index > 0 { MAX_SQUARE_CANDIDATES } else { 0 })
            .map(|(y, x)| self.without_row(y).without_column(x))
    }

    /// Formats one row per line, with `separator` between the cells.
    pub fn format_rows(&self, separator: &str) -> String
    where
        T: Display,
    {
        self.0.iter().map(|row| row.iter().join(separator)).join("\n")
    }
}

impl Grid<char> {
    pub fn parse_symbols(tokens: &mut Tokens, height: usize, width: usize) -> Option<Grid<char>> {
        let rows = tokens
            .read_vec(height)?
            .iter()
            .map(|row: &String| row.chars().collect_vec())
            .collect_vec();
        rows.iter().all(|row| row.len() == width).then_some(Grid(rows))
    }
}

impl<T: FromStr> Grid<T> {
    /// Parses a side length, followed by a square of numbers.
    pub fn parse_square(tokens: &mut Tokens) -> Option<Grid<T>> {
        let side = tokens.read()?;
        (0..side).map(|_| tokens.read_vec(side)).collect::<Option<_>>().map(Grid)
    }
}

impl<T> Index<Position> for Grid<T> {
    type Output = T;

    fn index(&self, (y, x): Position) -> &T {
        &self.0[y][x]
    }
}

impl<T> IndexMut<Position> for Grid<T> {
    fn index_mut(&mut self, (y, x): Position) -> &mut T {
        &mut self.0[y][x]
    }
}
