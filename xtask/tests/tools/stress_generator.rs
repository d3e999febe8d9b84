//! The stress search over the inputs of a shell script, with simulated programs.

use super::mocks::*;
use anyhow::Result;
use judge::command::CommandLine;
use judge::limits::Limits;
use judge::run::{Program, Run};
use judge::test_case::TestCase;
use judge::verdict::Verdict;
use std::cell::{Cell, RefCell};
use std::time::Duration;
use xtask::stress::generator::GeneratorSource;
use xtask::stress::report::Report;
use xtask::stress::schedule::Schedule;

/// Prints the size, and then that many values of five digits. `subset_sum` allows 20.
const GENERATOR: &str = "echo $2; yes $((10000 + $1 % 89989)) | head -n $2";

fn create_source(problem_name: &str, script: &str) -> GeneratorSource {
    let command = CommandLine(["sh", "-c", script, "sh"].map(Into::into).to_vec());
    GeneratorSource::new(command, problems::find_spec(problem_name), 0)
}

/// Returns a schedule with time for `input_count` fast inputs.
fn create_schedule(input_count: u32, max_size: Option<usize>) -> Schedule {
    Schedule::new(TIME_PER_INPUT * input_count, max_size)
}

/// Searches a problem that has no specification, until a failure.
fn run_search(max_size: Option<usize>, candidate: &Program, reference: &Program) -> Report {
    let source = create_source("custom", GENERATOR);
    let schedule = create_schedule(100, max_size);
    StressSetup::new("custom").run_search(source, schedule, candidate, Some(reference)).unwrap()
}

fn print_one(_: &[u8], _: Limits) -> Result<Run> {
    Ok(mock_run("1"))
}

/// Returns a program that prints 1, but times out from `min_size` on.
fn time_out_from(min_size: usize) -> impl Fn(&[u8], Limits) -> Result<Run> {
    move |input, limits| {
        with_cpu_time(
            LONG_DURATION * u32::from(count_values(input) >= min_size),
            limits,
            mock_run("1"),
        )
    }
}

#[test]
fn candidate_timeout_is_a_counterexample_even_if_the_reference_times_out() {
    for (reference, has_expected) in [(&print_one as &Program, true), (&time_out_from(3), false)] {
        let counterexample = run_search(None, &time_out_from(3), reference).counterexample.unwrap();
        assert_eq!(counterexample.verdict(), Verdict::TimeLimitExceeded);
        assert_eq!(count_values(&counterexample.test_case.input), 3);
        assert_eq!(counterexample.test_case.expected.is_some(), has_expected);
    }
}

#[test]
fn wrong_answer_is_found_on_small_inputs_after_a_timeout() {
    let timeout_count = Cell::new(0);
    let run_count = Cell::new(0);
    let candidate = |input: &[u8], limits| {
        timeout_count.set(timeout_count.get() + usize::from(count_values(input) >= 4));
        match run_count.replace(run_count.get() + 1) {
            ..40 => time_out_from(4)(input, limits),
            _ => Ok(mock_run("0")),
        }
    };
    let report = run_search(None, &candidate, &print_one);
    assert_eq!((report.verdict(), timeout_count.get()), (Some(Verdict::WrongAnswer), 1));
}

#[test]
fn invalid_inputs_are_skipped_and_usage_is_the_candidates() {
    let valid_from_size_3 = "echo $2; yes $(($2 > 2 ? 1 : 0)) | head -n $2";
    let sizes = RefCell::new(Vec::new());
    let candidate = |input: &[u8], limits| {
        sizes.borrow_mut().push(count_values(input));
        with_cpu_time(Duration::from_millis(123), limits, mock_run("1"))
    };
    let source = create_source("subset_sum", valid_from_size_3);
    let schedule = create_schedule(0, Some(25));
    let report =
        StressSetup::new("custom").run_search(source, schedule, &candidate, Some(&print_one));
    let report = report.unwrap();
    assert_eq!(sizes.take(), Vec::from_iter(3..=20));
    assert_eq!(report.input_description, "seed 0, sizes up to 20; invalid inputs were skipped");
    assert_eq!(report.max_usage.cpu_time, Duration::from_millis(123));
}

#[test]
fn slow_reference_caps_the_size() {
    let report = run_search(None, &print_one, &time_out_from(3));
    assert_eq!(report.count_passed_inputs() - report.count_compared_outputs(), 2);
    assert_eq!(report.input_description, "seed 0, sizes up to 3; the reference up to size 2");
}

#[test]
fn candidate_runs_alone_above_the_references_timeout_even_while_shrinking() {
    let reference = |input: &[u8], limits| {
        assert!(count_values(input) <= 12);
        time_out_from(12)(input, limits)
    };
    let crash_above_1000 =
        |input: &[u8], _| Ok(if count_values(input) > 1000 { mock_crash() } else { mock_run("1") });
    let counterexample =
        run_search(Some(5000), &crash_above_1000, &reference).counterexample.unwrap();
    assert_eq!(counterexample.verdict(), Verdict::RuntimeError);
    assert_eq!(count_values(&counterexample.test_case.input), 1001);
}

#[test]
fn unusable_generator_or_reference_is_a_judge_error() {
    for (problem_name, script, reference, cause) in [
        ("subset_sum", "echo 1 0", &print_one as &Program, "satisfies the constraints"),
        ("custom", GENERATOR, &time_out_from(1), "exceeds a limit at size 1"),
        ("custom", GENERATOR, &|_, _| Ok(mock_crash()), "the reference failed: Runtime error"),
    ] {
        let source = create_source(problem_name, script);
        let schedule = create_schedule(0, None);
        let result = StressSetup::new(problem_name).run_search(
            source,
            schedule,
            &print_one,
            Some(reference),
        );
        let message = format!("{:#}", result.unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn saved_output_is_used_only_if_the_reference_gives_none() {
    for (saved_output, reference, verdict) in [
        (Some("7"), &time_out_from(3) as &Program, Some(Verdict::WrongAnswer)),
        (Some("7"), &print_one, None),
        // Without a saved output, the input may be outside the reference's range.
        (
            None,
            &|input, _| Ok(if count_values(input) == 3 { mock_crash() } else { mock_run("1") }),
            None,
        ),
    ] {
        let setup = StressSetup::new("custom");
        setup.store.save(&TestCase::new("3\n1 2 3\n", saved_output), None).unwrap();
        let source = create_source("custom", GENERATOR);
        let report =
            setup.run_search(source, create_schedule(0, None), &print_one, Some(reference));
        assert_eq!(report.unwrap().verdict(), verdict);
    }
}

#[test]
fn shrinking_keeps_the_shortest_input_if_the_generator_ignores_the_size() {
    let source = create_source("custom", "n=$(($1 % 200 + 1)); echo $n; yes 1 | head -n $n");
    let first_count = Cell::new(None);
    let candidate = |input: &[u8], _| {
        first_count.set(first_count.get().or(Some(count_values(input))));
        Ok(mock_run("0"))
    };
    let schedule = create_schedule(100, None);
    let report =
        StressSetup::new("custom").run_search(source, schedule, &candidate, Some(&print_one));
    let input = report.unwrap().counterexample.unwrap().test_case.input;
    assert!(count_values(&input) < 20 && first_count.get() > Some(20), "{first_count:?}");
}

#[test]
fn generated_input_has_normalized_newlines() {
    let candidate = |input: &[u8], _| {
        assert_eq!(input, b"1\n2\n");
        Ok(mock_run("1"))
    };
    let source = create_source("custom", r"printf '\357\273\2771\r\n2\r\n'");
    let schedule = create_schedule(0, None);
    let report =
        StressSetup::new("custom").run_search(source, schedule, &candidate, Some(&candidate));
    assert_eq!(report.unwrap().count_passed_inputs(), 1);
}

#[test]
fn failure_is_retried_to_detect_flakiness() {
    for is_flaky in [true, false] {
        let has_run = Cell::new(false);
        let candidate =
            |_: &[u8], _| Ok(mock_run(if has_run.replace(true) && is_flaky { "1" } else { "0" }));
        let report = run_search(None, &candidate, &print_one);
        assert_eq!((report.verdict(), report.is_flaky), (Some(Verdict::WrongAnswer), is_flaky));
    }
}
