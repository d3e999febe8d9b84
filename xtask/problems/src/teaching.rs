//! The specification of Baekjoon 1062.

use crate::case::{Case, OracleResult, WorkloadGenerator};
use crate::rng::SizedRng;
use crate::shrink::{clone_with, remove_chunks};
use crate::tokens::Tokens;
use anyhow::{ensure, Result};
use itertools::Itertools;
use judge::limits::Limits;
use std::fmt;
use std::ops::RangeInclusive;

const OTHER_LETTERS: &str = "bdefghjklmopqrsuvwxyz";
/// The brute force enumerates the subsets of at most this many letters.
pub const MAX_BRUTE_FORCE_LETTERS: usize = 18;

#[derive(Clone)]
pub struct Class {
    pub letter_budget: usize,
    pub words: Vec<String>,
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}\n{}", self.words.len(), self.letter_budget, self.words.join("\n"))
    }
}

fn generate_word(rng: &mut SizedRng, alphabet: &[char], lengths: RangeInclusive<usize>) -> String {
    (0..rng.usize(lengths)).map(|_| rng.choose(alphabet)).collect()
}

/// Generates up to `count` distinct words `anta...tica`, whose middles use `antic` and
/// `other_count` other letters.
fn generate_valid_words(
    rng: &mut SizedRng,
    count: usize,
    other_count: usize,
    lengths: RangeInclusive<usize>,
) -> Vec<String> {
    let others = rng
        .sample_distinct(other_count, OTHER_LETTERS.len())
        .into_iter()
        .flat_map(|index| OTHER_LETTERS.chars().nth(index));
    let alphabet = others.chain("antic".chars().take(rng.choose(&[1, 1, 5]))).collect_vec();
    let middles = (0..20 * count).map(|_| generate_word(rng, &alphabet, lengths.clone()));
    middles.unique().take(count).map(|middle| format!("anta{middle}tica")).collect()
}

fn generate_max_class(rng: &mut SizedRng, length: usize) -> Vec<Class> {
    vec![Class {
        letter_budget: rng.usize(12..=20),
        words: generate_valid_words(rng, 50, 21, length..=length),
    }]
}

/// Generates `count` words over `letter_count` letters, without the prefix and the suffix.
pub fn generate_unconstrained_words(
    rng: &mut SizedRng,
    count: usize,
    letter_count: usize,
    lengths: RangeInclusive<usize>,
) -> Vec<String> {
    let alphabet = rng
        .sample_distinct(letter_count, 26)
        .into_iter()
        .map(|letter| char::from(b'a' + letter as u8))
        .collect_vec();
    rng.generate_vec(count, |rng| generate_word(rng, &alphabet, lengths.clone()))
}

impl Case for Class {
    const NAME: &'static str = "teaching";
    const JUDGE_ID: Option<&'static str> = Some("1062");
    const LIMITS: Limits = Limits::for_baekjoon(1, 128);
    const WORKLOADS: &'static [WorkloadGenerator<Self>] = &[
        ("short-words", |rng| generate_max_class(rng, 2)),
        ("long-words", |rng| generate_max_class(rng, 7)),
    ];
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] =
        &[("no-common-letters", |rng| {
            vec![Class {
                letter_budget: rng.usize(11..=17),
                words: generate_unconstrained_words(rng, 64, 26, 6..=6),
            }]
        })];
    const WORST_CASES: &'static str = include_str!("../worst_cases/teaching.in");
    const EXTENDED_WORST_CASES: &'static str = include_str!("../worst_cases/teaching-beyond.in");

    fn parse(tokens: &mut Tokens) -> Option<Self> {
        let count = tokens.read()?;
        let letter_budget = tokens.read()?;
        Some(Class { letter_budget, words: tokens.read_vec(count)? })
    }

    fn generate(rng: &mut SizedRng) -> Class {
        let max = rng.choose(&[12, 50, 50]);
        let count = rng.gen_size(1..=max);
        let other_count = rng.gen_size(1..=21);
        let lengths = rng.choose(&[0..=2, 1..=3, 2..=4, 0..=7, 7..=7]);
        let letter_budget = match rng.usize(0..8) {
            0 => rng.choose(&[0, 4, 5, 5, 25, 26]),
            1 => rng.usize(0..=26),
            _ => rng.usize(5..=5 + other_count),
        };
        Class { letter_budget, words: generate_valid_words(rng, count, other_count, lengths) }
    }

    fn is_valid(&self) -> bool {
        let is_valid_word = |word: &String| {
            (8..=15).contains(&word.len())
                && word.starts_with("anta")
                && word.ends_with("tica")
                && word.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        (1..=50).contains(&self.words.len())
            && self.letter_budget <= 26
            && self.words.iter().all(is_valid_word)
            && self.words.iter().all_unique()
    }

    fn shrink(&self) -> Vec<Class> {
        let mut candidates = remove_chunks(&self.words)
            .into_iter()
            .map(|words| Class { words, ..*self })
            .collect_vec();
        candidates.extend(
            self.letter_budget
                .checked_sub(1)
                .map(|letter_budget| Class { letter_budget, ..self.clone() }),
        );
        // Removing one letter from every word and from the budget often preserves the failure.
        for letter in OTHER_LETTERS.chars().filter(|&letter| self.words.concat().contains(letter)) {
            let words = self.words.iter().map(|word| word.replace(letter, "")).collect();
            candidates.push(Class { letter_budget: self.letter_budget.saturating_sub(1), words });
        }
        for (index, word) in self.words.iter().enumerate() {
            candidates.extend(
                (4..word.len() - 4)
                    .map(|offset| clone_with(self, |class| _ = class.words[index].remove(offset))),
            );
        }
        candidates
    }

    /// Also solves classes whose words lack `antic`, which the plain solution assumes.
    fn brute_force(&self) -> OracleResult {
        let letters = self.words.concat().to_lowercase().chars().unique().collect_vec();
        if letters.len() > MAX_BRUTE_FORCE_LETTERS {
            return OracleResult::Unknown;
        }
        let words = self.words.iter().map(|word| word.to_lowercase()).collect_vec();
        let encode_word = |word: &String| {
            letters.iter().positions(|&letter| word.contains(letter)).map(|bit| 1 << bit).sum()
        };
        let masks: Vec<u32> = words.iter().map(encode_word).collect();
        let subsets = (0..1_u32 << letters.len())
            .filter(|set| set.count_ones() as usize == self.letter_budget.min(letters.len()));
        let readable = subsets.map(|set| masks.iter().filter(|&word| word & !set == 0).count());
        OracleResult::Answer(readable.fold(0, usize::max).to_string())
    }

    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()> {
        let taught =
            explanation.strip_prefix("Teach:").and_then(|rest| rest.split(['(', '\n']).next());
        let taught = taught.unwrap_or("").replace(' ', "");
        ensure!(taught.len() <= self.letter_budget, "too many letters are taught");
        let readable = self
            .words
            .iter()
            .filter(|word| word.to_lowercase().chars().all(|letter| taught.contains(letter)))
            .collect_vec();
        ensure!(
            explanation.lines().skip(2).map(str::trim).eq(readable.iter().copied()),
            "the readable words are {readable:?}"
        );
        ensure!(
            answer == readable.len().to_string(),
            "the answer does not count the readable words"
        );
        Ok(())
    }
}
