//! Baekjoon 1062, by the plain method: teach K letters so that as many words as possible can be read.
//!
//! A word is a mask of its letters, and it can be read if that is a subset of the letters taught.
//! Every word starts with `anta` and ends with `tica`, so `antic` is always taught. That leaves at
//! most C(21, 10) = 352,716 ways to choose the rest, and each is tested against every word.

use bitsolve::bits::{subsets, Mask};
use proconio::{input, marker::Bytes};

const ALWAYS_TAUGHT: &[u8] = b"antic";
/// The remaining letters. A letter's bit in a mask is its index here.
const OTHER_LETTERS: &[u8] = b"bdefghjklmopqrsuvwxyz";

fn main() {
    input! {
        word_count: usize,
        letter_count: usize,
        words: [Bytes; word_count],
    }
    assert!(letter_count <= 26, "there are only 26 letters");
    let masks: Vec<u64> = words.iter().map(|word| encode_word(word)).collect();
    println!("{}", count_max_readable(&masks, letter_count));
}

fn encode_word(word: &[u8]) -> u64 {
    u64::of((0..OTHER_LETTERS.len()).filter(|&bit| word.contains(&OTHER_LETTERS[bit])))
}

fn count_max_readable(words: &[u64], letter_count: usize) -> usize {
    if letter_count < ALWAYS_TAUGHT.len() {
        return 0;
    }
    let count_readable =
        |taught: u64| words.iter().filter(|word| word.is_subset_of(taught)).count();
    subsets(OTHER_LETTERS.len(), letter_count - ALWAYS_TAUGHT.len())
        .map(count_readable)
        .max()
        .unwrap_or(0)
}
