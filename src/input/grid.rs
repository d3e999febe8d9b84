//! Readers for grids, which use line breaks to detect a row of the wrong width.

use super::errors::{counted, line, quoted, refuse};
use super::readers::Reader;
use super::tokenizer::Input;
use proconio::source::{RuntimeReadable, Source};

impl Input {
    /// Reads `side * side` tokens with the reader `cell`, and returns them in row-major order.
    ///
    /// # Constraints
    ///
    /// A line may contain several whole rows, and a row may span several whole lines. A row that
    /// spans part of one line and part of another is rejected through [`refuse`], because a number
    /// is then missing or extra, and every later one would be shifted:
    ///
    /// ```text
    /// 1 2 3      1 2 3 4 5 6      1 2        1 2
    /// 4 5 6      7 8 9            3          4 5 6     the first row would end with 4
    /// 7 8 9                       4 5 6 ...  7 8 9
    /// accepted   accepted         accepted   rejected
    /// ```
    ///
    /// # Complexity
    ///
    /// O(`side`²).
    ///
    /// # Example
    ///
    /// ```no_run
    /// use bitsolve::input::{number, Input};
    ///
    /// fn parse(input: &mut Input) -> Vec<u8> {
    ///     input.square(9, number("a digit", 0..=9))
    /// }
    /// ```
    pub fn square<T, E, F>(&mut self, side: usize, cell: Reader<E, F>) -> Vec<T>
    where
        E: Fn() -> String + Copy,
        F: Fn(&str) -> Option<T> + Copy,
    {
        let mut cells = Vec::with_capacity(side * side);
        // The line of the latest token, and the number of tokens on it so far.
        let mut current_line = 0;
        let mut count_on_line = 0;
        for _ in 0..side {
            // The first line that ends inside this row, and the number of tokens on it.
            let mut first_line_break = None;
            for column in 0..side {
                cells.push(cell.read(self));
                if self.line != current_line {
                    if column > 0 && first_line_break.is_none() {
                        first_line_break = Some((current_line, count_on_line));
                    }
                    current_line = self.line;
                    count_on_line = 0;
                }
                count_on_line += 1;
            }
            if let Some((line, token_count)) = first_line_break {
                let shares_first_line = token_count > side;
                let shares_last_line = !self.is_at_line_end();
                if shares_first_line || shares_last_line {
                    refuse(line, format!("a row of {side} numbers"), token_count);
                }
            }
        }
        cells
    }

    /// Reads one row of a board, and returns its `width` symbols. Letters are converted to
    /// uppercase.
    ///
    /// # Constraints
    ///
    /// `symbols` is ASCII, and `width` is positive. The row must be on one line, with or without
    /// spaces between its cells, and contain only `symbols`. Otherwise it is rejected through
    /// [`refuse`].
    ///
    /// A line may contain several rows, as in `#.# ###`, so a row ends once it has `width` cells.
    /// But that would miss the extra cell in `# . # #`. So a row that starts its line and contains
    /// spaces extends to the end of the line.
    ///
    /// # Complexity
    ///
    /// O(`width` × the length of `symbols`).
    ///
    /// # Example
    ///
    /// ```no_run
    /// fn parse(input: &mut bitsolve::input::Input) -> Vec<Vec<u8>> {
    ///     (0..8).map(|_| input.row(8, ".#")).collect()
    /// }
    /// ```
    pub fn row(&mut self, width: usize, symbols: &str) -> Vec<u8> {
        let expected = || format!("a row of {} out of {symbols:?}", counted(width, "character"));
        if self.is_empty() {
            refuse(line(), expected(), "the end of the input");
        }
        let start = self.position;
        let starts_line = self.line != line();
        let mut takes_whole_line = false;
        let mut cells = Vec::with_capacity(width);
        while (cells.len() < width || takes_whole_line) && !self.is_at_line_end() {
            let is_spaced = !cells.is_empty();
            takes_whole_line = starts_line && is_spaced;
            cells.extend(self.next_token().unwrap_or("").bytes());
        }
        cells.make_ascii_uppercase();
        if cells.len() != width
            || !cells.iter().all(|&cell| symbols.bytes().any(|symbol| symbol == cell))
        {
            refuse(line(), expected(), quoted(&self.text[start..self.position]));
        }
        cells
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.text[self.position..].bytes().find(|&byte| byte != b' '), None | Some(b'\n'))
    }
}
