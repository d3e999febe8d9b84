//! A problem's operations as a table of functions on text, so that callers need no type parameter.

use crate::case::{Case, OracleResult};
use crate::input::{generate_input, parse_cases, parse_valid_input, Input};
use crate::rng::SizedRng;
use crate::tokens::Tokens;
use crate::workloads::{list_workloads, Workload};
use anyhow::Result;
use judge::limits::Limits;

/// The items of a [`Case`] implementation. Each `case` parameter is an element of [`Input::cases`].
pub struct ProblemSpec {
    pub name: &'static str,
    pub judge_id: Option<&'static str>,
    pub limits: Limits,
    pub max_cases: Option<usize>,
    /// Returns `None` if `text` is malformed.
    pub parse_input: fn(text: &str) -> Option<Input>,
    /// Returns `None` if `text` is malformed or violates a constraint.
    pub parse_valid_input: fn(text: &str) -> Option<Input>,
    pub generate_input: fn(rng: SizedRng, index: usize) -> Input,
    pub list_workloads: fn() -> Vec<Workload>,
    pub is_valid_case: fn(case: &str) -> bool,
    pub shrink_case: fn(case: &str) -> Vec<String>,
    pub verify_witness: fn(case: &str, answer: &str, explanation: &str) -> Result<()>,
    pub brute_force: fn(case: &str) -> OracleResult,
}

impl ProblemSpec {
    pub const fn new<C: Case>() -> ProblemSpec {
        ProblemSpec {
            name: C::NAME,
            judge_id: C::JUDGE_ID,
            limits: C::LIMITS,
            max_cases: C::MAX_CASES,
            parse_input: |text| Some(Input::from_cases(&parse_cases::<C>(text)?)),
            parse_valid_input: parse_valid_input::<C>,
            generate_input: generate_input::<C>,
            list_workloads: list_workloads::<C>,
            is_valid_case: |case| {
                C::parse(&mut Tokens::new(case)).is_some_and(|case| case.is_valid())
            },
            shrink_case: |case| Input::from_cases(&parse_case::<C>(case).shrink()).cases,
            verify_witness: |case, answer, explanation| {
                parse_case::<C>(case).verify_witness(answer, explanation)
            },
            brute_force: |case| parse_case::<C>(case).brute_force(),
        }
    }

    /// Returns `input` with its cases repeated up to the maximum case count.
    pub fn fill_input(&self, input: &Input) -> Input {
        let cases = input.cases.iter().cycle().take(self.max_cases.unwrap_or(1));
        input.with_cases(cases.cloned().collect())
    }
}

/// Parses `text`, which the `Display` implementation of `C` wrote.
fn parse_case<C: Case>(text: &str) -> C {
    C::parse(&mut Tokens::new(text)).expect("`Case::parse` must accept the output of `Display`")
}
