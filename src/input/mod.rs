//! Validating input for proconio's `input!`.
//!
//! By itself, `input!` panics without a line number, and allocates whatever a count asks for. Here
//! [`Input`] counts lines and each reader describes what it expects, so invalid input ends the
//! program with one line such as `kakuro: line 12: expected a hint's sum from 1 to 45, found "46"`.
//!
//! ```no_run
//! use bitsolve::input::{number, Input};
//! use proconio::input;
//!
//! fn parse(input: &mut Input) -> Vec<u32> {
//!     input! {
//!         from input,
//!         count: with number("the number of values", 1..=100),
//!         values: with number("a value", 1..=6).times(count),
//!     }
//!     values
//! }
//! ```
//!
//! No function here panics on invalid input. Each exits through [`refuse`] instead.

mod errors;
mod grid;
mod normalize;
mod readers;
mod tokenizer;

pub(crate) use self::errors::exit_with_error;
pub use self::errors::{counted, line, quoted, refuse};
pub use self::readers::{number, token, Reader, Repeated};
pub use self::tokenizer::Input;
