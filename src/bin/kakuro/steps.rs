//! The step count, a deterministic measure of work. Some grids would take impractically long, so
//! each module counts its steps, and the search stops at a limit.

/// A number of steps. Work is counted instead of timed, so a puzzle always gets the same result.
/// Each module weights its operations so that a step takes one or two nanoseconds.
pub type Steps = u64;

/// The step limit of one search. The slowest known puzzle within the statement needs a thousandth
/// of it.
pub const MAX_STEPS: Steps = 30_000_000_000;
