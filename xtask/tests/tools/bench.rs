//! The benchmark, with simulated programs.

use super::common::{find_solver, CONSOLE};
use super::mocks::{mock_crash, mock_run, run_reference, with_cpu_time, LONG_DURATION};
use judge::run::Program;
use judge::verdict::{Judge, Verdict};
use problems::subset_sum::Values;
use xtask::bench::table::Benchmark;
use xtask::counterexample::format_limit_advice;

#[test]
fn candidate_gets_only_valid_inputs_and_every_failure_is_reported() {
    let spec = problems::find_spec("subset_sum").unwrap();
    let run_benchmark = |candidate: &Program| {
        let benchmark = Benchmark {
            spec,
            solver: find_solver("subset_sum"),
            timed_solver: &|input, _| Ok(run_reference::<Values>(input)),
            plain: None,
            candidate: Some(candidate),
            judge: &Judge::with_limits(spec.limits),
            seed: 0,
            console: &CONSOLE,
        };
        benchmark.run_workloads().unwrap().map(|counterexample| counterexample.verdict())
    };
    let solve_valid_input = |input: &[u8], _| {
        assert!((spec.parse_valid_input)(str::from_utf8(input)?).is_some());
        Ok(run_reference::<Values>(input))
    };
    let time_out = |_: &[u8], limits| with_cpu_time(LONG_DURATION, limits, mock_run(""));
    assert_eq!(run_benchmark(&solve_valid_input), None);
    assert_eq!(run_benchmark(&|_, _| Ok(mock_run("0"))), Some(Verdict::WrongAnswer));
    assert_eq!(run_benchmark(&|_, _| Ok(mock_crash())), Some(Verdict::RuntimeError));
    assert_eq!(run_benchmark(&time_out), Some(Verdict::TimeLimitExceeded));
}

#[test]
fn limit_advice_names_the_option_and_baekjoons_extra_time() {
    for (problem_name, verdict, advice) in [
        ("subset_sum", Verdict::TimeLimitExceeded, "Python 8 s here, and Java 5 s"),
        ("teaching", Verdict::TimeLimitExceeded, "Python 5 s here, and Java 3 s"),
        ("allergy", Verdict::TimeLimitExceeded, "more time, pass --time-limit"),
        ("teaching", Verdict::MemoryLimitExceeded, "--memory-limit"),
    ] {
        let limits = problems::find_spec(problem_name).unwrap().limits;
        assert!(format_limit_advice(verdict, limits).unwrap().contains(advice));
        assert_eq!(format_limit_advice(Verdict::WrongAnswer, limits), None);
    }
}
