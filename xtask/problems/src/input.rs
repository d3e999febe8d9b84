//! An input file: a list of cases, preceded by their count if the problem has one.

use crate::case::Case;
use crate::rng::{SizedRng, MEDIUM_SCALE};
use crate::tokens::Tokens;
use itertools::Itertools;
use std::fmt;

/// An input of any problem. `Display` writes it in the judge's format.
#[derive(Clone, Debug)]
pub struct Input {
    /// The text of each case.
    pub cases: Vec<String>,
    /// Whether a solver may reject the input because a case has no answer.
    pub may_be_unsolvable: bool,
    has_case_count: bool,
}

impl Input {
    pub fn from_cases<C: Case>(cases: &[C]) -> Input {
        Input {
            cases: cases.iter().map(C::to_string).collect(),
            may_be_unsolvable: cases.iter().any(C::may_be_unsolvable),
            has_case_count: C::MAX_CASES.is_some(),
        }
    }

    /// Returns an input of the same problem that consists of `cases`.
    pub fn with_cases(&self, cases: Vec<String>) -> Input {
        Input { cases, ..*self }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.has_case_count {
            writeln!(formatter, "{}", self.cases.len())?;
        }
        writeln!(formatter, "{}", self.cases.join("\n"))
    }
}

/// Parses the cases of the input `text`, or returns `None` if it is malformed.
pub fn parse_cases<C: Case>(text: &str) -> Option<Vec<C>> {
    let mut tokens = Tokens::new(text);
    let case_count = if C::MAX_CASES.is_some() { tokens.read()? } else { 1 };
    (0..case_count).map(|_| C::parse(&mut tokens)).collect()
}

/// Parses `text` if it satisfies the statement's constraints.
///
/// A stored worst case is assumed to be valid, because validating it can be slow. The oracle tests
/// validate those.
pub(crate) fn parse_valid_input<C: Case>(text: &str) -> Option<Input> {
    let cases = parse_cases::<C>(text)?;
    let input = Input::from_cases(&cases);
    let worst_cases = Input::from_cases(&parse_cases::<C>(C::WORST_CASES).unwrap_or_default());
    let mut distinct_cases = cases.iter().zip(&input.cases).unique_by(|&(_, text)| text);
    let is_valid = (1..=C::MAX_CASES.unwrap_or(1)).contains(&cases.len())
        && input.to_string().split_whitespace().eq(text.split_whitespace())
        && distinct_cases.all(|(case, text)| worst_cases.cases.contains(text) || case.is_valid());
    is_valid.then_some(input)
}

/// Generates the valid input number `index` of a stress test.
pub(crate) fn generate_input<C: Case>(mut rng: SizedRng, index: usize) -> Input {
    // Many small cases amortize a slow start-up, and expose state that leaks between cases.
    let case_count = match C::MAX_CASES {
        Some(max) if rng.scale < MEDIUM_SCALE => rng.choose(&[2, max / 3, max]).min(1 + index),
        Some(_) => rng.usize(1..=2),
        None => 1,
    };
    Input::from_cases(&rng.generate_vec(case_count, C::generate))
}
