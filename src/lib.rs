//! The library that the solutions in `src/bin` share. It is independent of any problem, so your own
//! solutions can use it too. A bundle includes only the items that it reaches.
//!
//! - [`bits`]: sets stored as integers.
//! - [`input`]: validating readers for proconio's `input!`.
//! - [`memo`]: a transposition table.
//! - [`multipliers`]: dual prices for the Lagrangian bounds of packing and covering problems.
//! - [`program`]: the `main` function of every solution.

pub mod bits;
pub mod input;
pub mod memo;
pub mod multipliers;
pub mod program;

/// Makes the code blocks of the manual run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/techniques.md")]
struct Techniques;
