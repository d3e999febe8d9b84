//! A tokenizer that returns `None` on malformed text.

use std::str::{FromStr, SplitWhitespace};

pub struct Tokens<'a>(SplitWhitespace<'a>);

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Tokens<'a> {
        Tokens(text.split_whitespace())
    }

    /// Parses the next token.
    pub fn read<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    /// Parses the next `count` tokens.
    pub fn read_vec<T: FromStr>(&mut self, count: usize) -> Option<Vec<T>> {
        (0..count).map(|_| self.read()).collect()
    }

    /// Parses a count, followed by that many tokens.
    pub fn read_list<T: FromStr>(&mut self) -> Option<Vec<T>> {
        let count = self.read()?;
        self.read_vec(count)
    }
}

/// Returns each run of digits in `text` as an integer.
pub fn extract_integers(text: &str) -> Vec<u64> {
    text.split(|character: char| !character.is_ascii_digit()).flat_map(str::parse).collect()
}
