//! Compares a program's output with the expected output.

use crate::checker::Checker;
use crate::comparison::{Comparison, Mismatch};
use crate::excerpt::{format_window, Position};
use crate::test_case::TestCase;
use crate::text::{normalize_newlines, normalize_pasted_text, read_config_line};
use anyhow::{Context, Result};
use std::path::Path;

/// The number of characters quoted from each side of a mismatch, so that both fit one line.
const QUOTE_WIDTH: usize = 40;

pub enum Comparator {
    /// Equal lines, ignoring trailing spaces and trailing blank lines.
    Lines,
    /// Equal tokens, ignoring the white space between them.
    Tokens,
    /// Like `Tokens`, but numbers may have this absolute or relative error.
    Tolerance(f64),
    Checker(Checker),
}

impl Comparator {
    /// Reads a `tolerance.txt`.
    pub fn read_tolerance(path: &Path) -> Result<Comparator> {
        let line = read_config_line(path)?;
        // A relative error of 1 or more would accept 0 for every number.
        let tolerance = line.parse().ok().filter(|number| (0.0..1.0).contains(number));
        tolerance.map(Comparator::Tolerance).with_context(|| {
            format!("expected a number from 0 to below 1, such as 1e-6, found {line:?}")
        })
    }

    /// Judges the output `actual` for `test_case`. Fails if the checker is broken.
    pub fn compare_output(&self, test_case: &TestCase, actual: &str) -> Result<Comparison> {
        if let Comparator::Checker(checker) = self {
            return checker.check_output(test_case, actual);
        }
        let Some(expected) = &test_case.expected else { return Ok(Comparison::Unverified) };
        // A non-ASCII space in `expected` is either intended, or was pasted from a web page.
        if self.find_mismatch(&normalize_newlines(expected), actual).is_none() {
            return Ok(Comparison::Correct);
        }
        let expected = normalize_pasted_text(expected);
        let Some(mut mismatch) = self.find_mismatch(&expected, actual) else {
            return Ok(Comparison::Correct);
        };
        mismatch.message.extend(self.classify_difference(&expected, actual));
        Ok(Comparison::Wrong(mismatch))
    }

    /// Fails if this is a checker that has accepted every output and probe so far. A command must
    /// call this before it reports a pass.
    pub fn ensure_can_reject(&self) -> Result<()> {
        match self {
            Comparator::Checker(checker) => checker.ensure_can_reject(),
            _ => Ok(()),
        }
    }

    /// Returns a line to append to a summary, if this is a checker that takes an expected output and
    /// some input `lacks_expected`. Otherwise the result is empty.
    pub fn get_checker_advice(&self, lacks_expected: bool) -> &'static str {
        match self {
            Comparator::Checker(checker) if checker.takes_expected_output && lacks_expected => {
                "\nThe checker is not run without an expected output. If it needs none, end the \
                 command in checker.txt with `{input} {output}`."
            }
            _ => "",
        }
    }

    fn find_mismatch(&self, expected: &str, actual: &str) -> Option<Mismatch> {
        match *self {
            Comparator::Lines => compare_lines(expected, actual),
            Comparator::Tolerance(tolerance) => {
                let is_match = |expected: &str, actual: &str| is_close(expected, actual, tolerance);
                let mut mismatch = compare_tokens(expected, actual, is_match)?;
                mismatch.message += &format!(" (tolerance {tolerance:e})");
                Some(mismatch)
            }
            _ => compare_tokens(expected, actual, str::eq),
        }
    }

    /// Returns a line that names the difference, if it is a NaN, or only spacing, case or decimals.
    fn classify_difference(&self, expected: &str, actual: &str) -> Option<&'static str> {
        let is_equal_without_spaces = |expected: &str, actual: &str| {
            let is_visible = |character: &char| !character.is_whitespace();
            expected.chars().filter(is_visible).eq(actual.chars().filter(is_visible))
        };
        let lowercase_expected = expected.to_lowercase();
        let lowercase_actual = actual.to_lowercase();
        let has_tolerance = matches!(self, Comparator::Tolerance(_));
        if has_tolerance && lowercase_expected.split_ascii_whitespace().any(|token| token == "nan")
        {
            Some("\nWith a tolerance, an expected NaN matches nothing, not even NaN.")
        } else if is_equal_without_spaces(expected, actual) {
            Some("\nOnly spacing differs.")
        } else if self.find_mismatch(&lowercase_expected, &lowercase_actual).is_none() {
            Some("\nOnly letter case differs.")
        } else if is_equal_without_spaces(&lowercase_expected, &lowercase_actual) {
            Some("\nOnly letter case and spacing differ.")
        } else if !has_tolerance && compare_tokens(expected, actual, is_equal_or_decimal).is_none()
        {
            Some(
                "\nOnly decimals differ. If the problem allows an error such as 1e-6, write it in \
                 tolerance.txt beside the samples.",
            )
        } else {
            None
        }
    }
}

fn compare_lines(expected: &str, actual: &str) -> Option<Mismatch> {
    let mut expected_lines = expected.trim_ascii_end().lines().map(str::trim_ascii_end);
    let mut actual_lines = actual.trim_ascii_end().lines().map(str::trim_ascii_end);
    let mut line = 0;
    let (expected_line, actual_line) = loop {
        match (expected_lines.next(), actual_lines.next()) {
            (None, None) => return None,
            (expected_line, actual_line) if expected_line == actual_line => line += 1,
            pair => break pair,
        }
    };
    let column = count_common_prefix(expected_line, actual_line);
    let difference = format_difference(expected_line, actual_line);
    Some(Mismatch {
        message: format!("line {}: {difference}", line + 1),
        expected_position: Some(Position { line, column }),
        actual_position: Some(Position { line, column }),
    })
}

/// Finds the first pair of tokens for which `is_match(expected_token, actual_token)` is false.
fn compare_tokens(
    expected: &str,
    actual: &str,
    is_match: impl Fn(&str, &str) -> bool,
) -> Option<Mismatch> {
    let mut expected_tokens = expected.split_ascii_whitespace();
    let mut actual_tokens = actual.split_ascii_whitespace();
    let mut token_number = 1;
    let (expected_token, actual_token) = loop {
        match (expected_tokens.next(), actual_tokens.next()) {
            (None, None) => return None,
            (Some(expected), Some(actual)) if is_match(expected, actual) => token_number += 1,
            pair => break pair,
        }
    };
    let column = count_common_prefix(expected_token, actual_token);
    let locate_token = |text: &str, token: Option<&str>| {
        let offset = token.map_or(text.len(), |token| token.as_ptr().addr() - text.as_ptr().addr());
        let start = Position::from_offset(text, offset);
        Some(Position { column: start.column + column, ..start })
    };
    Some(Mismatch {
        message: format!(
            "token {token_number}: {}",
            format_difference(expected_token, actual_token)
        ),
        expected_position: locate_token(expected, expected_token),
        actual_position: locate_token(actual, actual_token),
    })
}

/// Quotes two lines or tokens around their first difference. `None` is the end of an output.
fn format_difference(expected: Option<&str>, actual: Option<&str>) -> String {
    let column = count_common_prefix(expected, actual);
    let format_quote = |text: Option<&str>| match text {
        Some(text) => format!("\"{}\"", format_window(text, column, QUOTE_WIDTH)),
        None => "the end of the output".to_string(),
    };
    format!("expected {}, found {}", format_quote(expected), format_quote(actual))
}

fn count_common_prefix(left: Option<&str>, right: Option<&str>) -> usize {
    let pairs = left.unwrap_or_default().chars().zip(right.unwrap_or_default().chars());
    pairs.take_while(|(left, right)| left == right).count()
}

fn is_close(expected: &str, actual: &str, tolerance: f64) -> bool {
    match (expected.parse::<f64>(), actual.parse::<f64>()) {
        (Ok(expected), _) if expected.is_nan() => false,
        (Ok(expected), Ok(actual)) if expected.is_finite() => {
            // Parsing rounds both numbers, which must not fail an error of exactly `tolerance`.
            let max_error = tolerance + 2.0 * f64::EPSILON;
            (actual - expected).abs() <= max_error * expected.abs().max(1.0)
        }
        _ => expected == actual,
    }
}

/// Returns whether the tokens are equal, or are both numbers of which one is not an integer.
fn is_equal_or_decimal(expected: &str, actual: &str) -> bool {
    let tokens = [expected, actual];
    expected == actual
        || tokens.iter().all(|token| token.parse().is_ok_and(f64::is_finite))
            && tokens.iter().any(|token| token.contains(['.', 'e', 'E']))
}
