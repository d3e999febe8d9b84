//! [Baekjoon 1062](https://acmicpc.net/problem/1062), 가르침: teach K letters so that as many words as
//! possible can be read.
//!
//! **The plain method** stores each word as a mask of its letters, and tests every set of K letters
//! against every word. Even with `antic` always taught, that is up to 352,716 sets.
//!
//! **The key idea** is to transpose the masks: for each letter, store the set of words that contain
//! it. Excluding a letter is then one AND-NOT on the set of *feasible* words, those that contain no
//! excluded letter. The search selects the most valuable letter, and either teaches or excludes it.
//! It is a [branch and bound]: it keeps the best solution so far, and prunes any branch that
//! provably cannot improve on it.
//!
//! - *Forced letters.* If excluding a letter leaves no more feasible words than the best solution
//!   reads, the letter must be taught.
//! - *Budget.* A word that is missing more letters than the remaining budget is infeasible.
//! - *Fractional bound.* A word that is missing `m` letters gives each of them a share of `1 / m`.
//!   Reading the word requires all its shares, so `k` more letters gain at most the `k` largest
//!   totals. If the words are missing `b`, `bd` and `de`, then `b` has 1 + 1/2, `d` has 1/2 + 1/2
//!   and `e` has 1/2. Two letters total at most 2.5, so they cannot complete all three words.
//!
//! **The complexity** is O(C(26, K)) nodes in the worst case, each of which reads 26 masks and no
//! word.
//!
//! [branch and bound]: https://en.wikipedia.org/wiki/Branch_and_bound

use bitsolve::bits::Mask;
use bitsolve::input::{counted, number, token, Input};
use bitsolve::program::{Cases, Program};
use itertools::Itertools;
use proconio::input;
use std::cmp::Reverse;

const HELP: &str = "\
Baekjoon 1062: the most words that can be read when K letters are taught.

Input: N (up to 64) and K (0 to 26), then N words of the letters a to z, in either case.";

fn main() {
    Program {
        name: "teaching",
        help: HELP,
        cases: Cases::One,
        parse,
        solve: |class| Ok(solve(class)),
        answer: |class, &taught| class.find_readable_words(taught).size().to_string(),
        explain,
    }
    .run();
}

const ALPHABET_SIZE: usize = 26;

/// The weight of one word. It is divisible by 2, 3 and 4, so the shares are integers.
const WORD_WEIGHT: usize = 12;
/// The share of each letter in a word that is missing one, two, three, or four or more letters. The
/// last overestimates for more than four, which is sound in an upper bound.
const SHARES: [usize; 4] = [WORD_WEIGHT, WORD_WEIGHT / 2, WORD_WEIGHT / 3, WORD_WEIGHT / 4];

/// A set of letters, with `a` at bit 0.
type Letters = u32;
/// A set of words, by their index in the input.
type Words = u64;

struct Class {
    words: Vec<String>,
    letters_by_word: Vec<Letters>,
    letters_to_teach: usize,
}

fn parse(input: &mut Input) -> Class {
    let word_reader = token(
        || "a word of the letters a to z".to_string(),
        |text| text.bytes().all(|byte| byte.is_ascii_alphabetic()).then(|| text.to_string()),
    );
    input! {
        from input,
        word_count: with number("the number of words", 0..=Words::BITS as usize),
        letters_to_teach: with number("the number of letters to teach", 0..=ALPHABET_SIZE),
        words: with word_reader.times(word_count),
    }
    let to_letter = |byte: u8| usize::from(byte.to_ascii_lowercase() - b'a');
    let letters_by_word =
        words.iter().map(|word| Letters::of(word.bytes().map(to_letter))).collect();
    Class { words, letters_by_word, letters_to_teach }
}

impl Class {
    /// Returns the words that contain only letters in `taught`.
    fn find_readable_words(&self, taught: Letters) -> Words {
        Words::of(
            (0..self.words.len()).filter(|&word| self.letters_by_word[word].is_subset_of(taught)),
        )
    }
}

/// Returns a set of letters within the budget that makes the most words readable.
fn solve(class: &Class) -> Letters {
    let mut search = Search::new(class);
    search.branch(0, Letters::below(ALPHABET_SIZE), Words::below(class.words.len()));
    search.best_letters
}

struct Search {
    /// The words that contain each letter.
    words_by_letter: [Words; ALPHABET_SIZE],
    letters_to_teach: usize,
    best_letters: Letters,
    best_count: usize,
}

impl Search {
    fn new(class: &Class) -> Search {
        let mut words_by_letter = [Words::EMPTY; ALPHABET_SIZE];
        for (word, letters) in class.letters_by_word.iter().enumerate() {
            for letter in letters.members() {
                words_by_letter[letter] = words_by_letter[letter].with(word);
            }
        }
        Search {
            words_by_letter,
            letters_to_teach: class.letters_to_teach,
            best_letters: 0,
            best_count: 0,
        }
    }

    /// Searches over the `undecided` letters. `feasible` is the set of words that contain no
    /// excluded letter.
    fn branch(&mut self, mut taught: Letters, mut undecided: Letters, feasible: Words) {
        let feasible_count = feasible.size();
        if feasible_count <= self.best_count {
            return;
        }
        // `missing_more_than[n]` is the set of words that are missing more than `n` letters. It is
        // a bit-parallel counter, which each letter increments for the words that contain it.
        let mut missing_more_than: [Words; 4] = [0; 4];
        for letter in undecided.members() {
            let words = self.words_by_letter[letter] & feasible;
            if words == 0 {
                undecided = undecided.without(letter);
            } else if feasible_count - words.size() <= self.best_count {
                // The letter is forced.
                taught = taught.with(letter);
                undecided = undecided.without(letter);
            } else {
                for level in (1..missing_more_than.len()).rev() {
                    missing_more_than[level] |= missing_more_than[level - 1] & words;
                }
                missing_more_than[0] |= words;
            }
        }
        let Some(letter_budget) = self.letters_to_teach.checked_sub(taught.size()) else { return };
        // If the budget covers every undecided letter, all feasible words are readable.
        if undecided.size() <= letter_budget {
            self.best_letters = taught | undecided;
            self.best_count = feasible_count;
            return;
        }
        // Remove the words that exceed the budget.
        if let Some(over_budget) = missing_more_than.get(letter_budget).filter(|&&words| words != 0)
        {
            return self.branch(taught, undecided, feasible & !over_budget);
        }

        // Unless the fractional bound prunes this node, branch on the letter with the largest
        // total.
        let ranking = self.rank_by_shares(undecided, missing_more_than);
        let max_gain =
            ranking[..letter_budget].iter().map(|&(_, share_total)| share_total).sum::<usize>()
                / WORD_WEIGHT;
        let readable = feasible & !missing_more_than[0];
        if readable.size() + max_gain > self.best_count {
            let (letter, _) = ranking[0];
            self.branch(taught.with(letter), undecided.without(letter), feasible);
            self.branch(
                taught,
                undecided.without(letter),
                feasible & !self.words_by_letter[letter],
            );
        }
    }

    /// Returns each letter in `undecided` with the total of its shares, in descending order of
    /// total.
    fn rank_by_shares(
        &self,
        undecided: Letters,
        missing_more_than: [Words; 4],
    ) -> Vec<(usize, usize)> {
        // The words that are missing one letter, two, three, and four or more.
        let words_by_missing_count = [
            missing_more_than[0] & !missing_more_than[1],
            missing_more_than[1] & !missing_more_than[2],
            missing_more_than[2] & !missing_more_than[3],
            missing_more_than[3],
        ];
        let sum_shares = |words: Words| {
            words_by_missing_count
                .iter()
                .zip(SHARES)
                .map(|(missing_words, share)| (missing_words & words).size() * share)
                .sum()
        };
        let mut ranking = Vec::with_capacity(ALPHABET_SIZE);
        ranking.extend(
            undecided.members().map(|letter| (letter, sum_shares(self.words_by_letter[letter]))),
        );
        ranking.sort_unstable_by_key(|&(_, share_total)| Reverse(share_total));
        ranking
    }
}

fn explain(class: &Class, &taught: &Letters) -> String {
    let letters = taught.members().map(|letter| char::from(b'a' + letter as u8)).join(" ");
    let mut words = class
        .find_readable_words(taught)
        .members()
        .map(|word| format!("\n  {}", class.words[word]));
    match class.letters_to_teach - taught.size() {
        letter_budget if taught == 0 => {
            format!("No word can be read with {}.", counted(letter_budget, "letter"))
        }
        0 => format!("Teach: {letters}\nReadable:{}", words.join("")),
        unused_count => {
            format!("Teach: {letters} (and any {unused_count} more)\nReadable:{}", words.join(""))
        }
    }
}

#[cfg(test)]
#[path = "teaching/tests.rs"]
mod tests;
