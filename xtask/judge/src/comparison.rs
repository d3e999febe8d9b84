//! The result of judging one output.

use crate::excerpt::Position;

/// What a comparator or a checker has shown about one output.
#[derive(Debug, PartialEq)]
pub enum Comparison {
    Correct,
    /// There is no expected output, and the comparison needs one.
    Unverified,
    Wrong(Mismatch),
}

/// Why an output is wrong. A checker reports no positions.
#[derive(Debug, Default, PartialEq)]
pub struct Mismatch {
    pub message: String,
    pub expected_position: Option<Position>,
    pub actual_position: Option<Position>,
}
