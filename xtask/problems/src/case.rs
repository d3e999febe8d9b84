//! The trait that specifies a problem.

use crate::rng::SizedRng;
use crate::tokens::Tokens;
use anyhow::Result;
use judge::limits::Limits;
use std::fmt::Display;

/// The name of a benchmark workload, and a function that generates the cases of one input.
pub type WorkloadGenerator<C> = (&'static str, fn(&mut SizedRng) -> Vec<C>);

/// What an independent algorithm has determined about one case.
pub enum OracleResult {
    Answer(String),
    /// Several answers are correct, so the solver's answer is checked by its witness alone.
    MultipleAnswers,
    NoAnswer,
    /// The case is too large for the oracle.
    Unknown,
}

/// One test case of a problem. `Display` writes it in the judge's input format.
pub trait Case: Clone + Display + 'static {
    /// The name of the problem's binary.
    const NAME: &'static str;
    /// The problem's name on its judge, which a user may give to a solution of their own.
    const JUDGE_ID: Option<&'static str> = None;
    const LIMITS: Limits;
    /// The maximum case count, or `None` if an input is a single case with no count.
    const MAX_CASES: Option<usize> = None;
    /// Benchmark workloads that satisfy the statement's constraints.
    const WORKLOADS: &'static [WorkloadGenerator<Self>];
    /// Benchmark workloads that exceed the constraints, but that the solver accepts.
    const EXTENDED_WORKLOADS: &'static [WorkloadGenerator<Self>] = &[];
    /// The slowest known valid cases, as the text of one input.
    const WORST_CASES: &'static str = "";
    /// The slowest known cases outside the constraints, as the text of one input.
    const EXTENDED_WORST_CASES: &'static str = "";

    /// Reads one case, or returns `None` if `tokens` is malformed.
    fn parse(tokens: &mut Tokens) -> Option<Self>;
    /// Generates a valid case, biased towards the edge cases that solutions often miss.
    fn generate(rng: &mut SizedRng) -> Self;
    /// Returns whether the case satisfies the statement's constraints.
    fn is_valid(&self) -> bool;
    /// Returns smaller cases, the largest reduction first. They need not be valid.
    fn shrink(&self) -> Vec<Self>;
    /// Fails unless `explanation`, which `--explain` printed, is a witness for `answer`.
    fn verify_witness(&self, answer: &str, explanation: &str) -> Result<()>;

    /// Solves the case exhaustively. This is the oracle where the plain solution does not apply.
    fn brute_force(&self) -> OracleResult {
        OracleResult::Unknown
    }

    /// Returns whether the case may have no answer, so that a solver may reject it.
    fn may_be_unsolvable(&self) -> bool {
        false
    }
}
