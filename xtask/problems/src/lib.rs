//! The specification of each problem: its input format, constraints, generators and witness
//! verifier. The specifications share no code with the solvers, so each side can test the other.
//!
//! A problem implements [`case::Case`], and is listed in [`SPECS`].

pub mod allergy;
pub mod board_cover;
pub mod case;
pub mod game_2048;
pub mod grid;
pub mod input;
pub mod kakuro;
pub mod marble_escape;
pub mod rng;
pub mod shrink;
pub mod spec;
pub mod subset_sum;
pub mod teaching;
pub mod tokens;
pub mod workloads;

use self::spec::ProblemSpec;

/// The problems that `stress`, `bench` and the oracle tests can generate inputs for.
pub static SPECS: &[ProblemSpec] = &[
    ProblemSpec::new::<allergy::Party>(),
    ProblemSpec::new::<board_cover::Cover>(),
    ProblemSpec::new::<game_2048::Board>(),
    ProblemSpec::new::<kakuro::Puzzle>(),
    ProblemSpec::new::<marble_escape::Maze>(),
    ProblemSpec::new::<subset_sum::Values>(),
    ProblemSpec::new::<teaching::Class>(),
];

/// Returns the specification of the problem named `problem_name`, if it has one.
pub fn find_spec(problem_name: &str) -> Option<&'static ProblemSpec> {
    SPECS.iter().find(|spec| spec.name == problem_name)
}

/// Returns the specification of the problem that its judge calls `judge_id`, in any letter case.
pub fn find_spec_by_judge_id(judge_id: &str) -> Option<&'static ProblemSpec> {
    SPECS.iter().find(|spec| spec.judge_id.is_some_and(|id| id.eq_ignore_ascii_case(judge_id)))
}
