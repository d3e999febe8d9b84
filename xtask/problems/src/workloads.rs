//! The large inputs of a problem, for `bench`, `stress` and the oracle tests.

use crate::case::Case;
use crate::input::{parse_cases, Input};
use crate::rng::{SizedRng, FULL_SCALE};

/// A named group of inputs: either generated from seeds, or the stored worst cases.
pub struct Workload {
    pub name: &'static str,
    /// Whether the inputs satisfy the statement's constraints.
    pub is_valid: bool,
    source: Source,
}

enum Source {
    Generated(Box<dyn Fn(&mut SizedRng) -> Input>),
    Stored(Vec<Input>),
}

impl Workload {
    /// Returns `input_count` inputs generated from `seed`, or one input for each stored case.
    pub fn generate_inputs(&self, seed: u64, input_count: u64) -> Vec<Input> {
        match &self.source {
            Source::Generated(generate) => {
                let first_seed = seed.wrapping_mul(input_count);
                let seeds = (0..input_count).map(|index| first_seed.wrapping_add(index));
                seeds.map(|seed| generate(&mut SizedRng::new(seed, FULL_SCALE))).collect()
            }
            Source::Stored(inputs) => inputs.clone(),
        }
    }
}

/// Returns the workloads of `C`, the valid ones first. A valid stored case is repeated up to the
/// maximum case count.
pub(crate) fn list_workloads<C: Case>() -> Vec<Workload> {
    let mut workloads = Vec::new();
    for (is_valid, generators, stored_name, stored_text) in [
        (true, C::WORKLOADS, "slowest", C::WORST_CASES),
        (false, C::EXTENDED_WORKLOADS, "slowest-beyond", C::EXTENDED_WORST_CASES),
    ] {
        for &(name, generate) in generators {
            let source = Source::Generated(Box::new(move |rng| Input::from_cases(&generate(rng))));
            workloads.push(Workload { name, is_valid, source });
        }
        if !stored_text.is_empty() {
            let cases = parse_cases::<C>(stored_text).expect("the stored cases must parse");
            let copy_count = if is_valid { C::MAX_CASES.unwrap_or(1) } else { 1 };
            let inputs = cases.into_iter().map(|case| Input::from_cases(&vec![case; copy_count]));
            let source = Source::Stored(inputs.collect());
            workloads.push(Workload { name: stored_name, is_valid, source });
        }
    }
    workloads
}
