//! Decides the verdict of a program on a test case. `cargo test` and `cargo xtask` both use this
//! crate, so they agree and neither builds the other.
//!
//! - [`verdict`] derives the verdict from a run, its [`limits`] and the expected output.
//! - [`comparator`] and [`checker`] decide whether an output is correct, which is a [`comparison`].
//! - [`command`] describes a program, [`process`] executes it, and [`run`] is the result.
//! - [`solution`] and [`samples`] find the test cases of a binary or an example, by their
//!   [`file_names`].
//! - [`text`] normalizes text, and [`excerpt`] shortens it for display.
//!
//! An `Err` is a judge error, never a verdict: the machine, a checker or a sample file is at fault.

pub mod checker;
pub mod command;
pub mod comparator;
pub mod comparison;
pub mod excerpt;
pub mod file_names;
pub mod limits;
pub mod process;
pub mod run;
pub mod samples;
pub mod solution;
mod temp_file;
pub mod test_case;
pub mod text;
pub mod verdict;
