//! The commands of `cargo xtask`. They run the solutions and read their source, but link none of
//! it, so no check shares code with what it checks.
//!
//! Imports point down this list, and then to the crates `problems` and `judge`:
//!
//! - [`new`], [`mod@test`], [`stress`], [`bundle`] and [`mod@bench`]: one module for each command.
//! - [`problem_config`]: a problem's samples, comparator and limits. [`counterexample`]: a failing
//!   input. [`programs`]: the program that a command line names.
//! - [`workspace`]: the package's targets, and cargo. `name`: the rules for a new name.
//! - [`runner`]: running and measuring a process.
//! - [`console`] and `files`: terminal output and atomic writes.

pub mod bench;
pub mod bundle;
pub mod console;
pub mod counterexample;
mod files;
mod name;
pub mod new;
pub mod problem_config;
pub mod programs;
pub mod runner;
pub mod stress;
pub mod test;
pub mod workspace;
