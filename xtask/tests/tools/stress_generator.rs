//! The stress search over the inputs of a shell script, with simulated programs.

use super::mocks::*;
use anyhow::{bail, Result};
use itertools::Itertools;
use judge::command::CommandLine;
use judge::limits::Limits;
use judge::run::{Program, Run};
use judge::test_case::TestCase;
use judge::verdict::Verdict;
use std::cell::{Cell, RefCell};
use std::time::Duration;
use xtask::runner::interrupt::Interrupted;
use xtask::stress::generator::GeneratorSource;
use xtask::stress::report::Report;

/// Prints the size, and then that many values. `subset_sum` allows 20.
const GENERATOR: &str = "echo $2; yes $1 | head -n $2";

fn create_source(
    problem_name: &str,
    script: &str,
    duration: Duration,
    max_size: Option<usize>,
) -> GeneratorSource {
    let command = CommandLine(["sh", "-c", script, "sh"].map(Into::into).to_vec());
    GeneratorSource::new(command, problems::find_spec(problem_name), 0, duration, max_size)
}

/// Searches a problem that has no specification, until a failure.
fn run_search(max_size: Option<usize>, candidate: &Program, reference: &Program) -> Report {
    let source = create_source("custom", GENERATOR, Duration::from_secs(3), max_size);
    StressSetup::new("custom").run_search(source, candidate, Some(reference)).unwrap()
}

/// Returns the size of each input that a correct candidate receives, up to `max_count` of them.
fn list_sizes(
    source: GeneratorSource,
    reference: Option<&Program>,
    max_count: usize,
) -> (Vec<usize>, Report) {
    let sizes = RefCell::new(Vec::new());
    let candidate = |input: &[u8], limits| {
        if sizes.borrow().len() == max_count {
            bail!(Interrupted);
        }
        sizes.borrow_mut().push(count_values(input));
        with_cpu_time(Duration::from_millis(123), limits, mock_run("1"))
    };
    let report = StressSetup::new("custom").run_search(source, &candidate, reference).unwrap();
    (sizes.take(), report)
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
    let source = create_source("custom", GENERATOR, LONG_DURATION, None);
    let report = StressSetup::new("custom").run_search(source, &candidate, Some(&print_one));
    assert_eq!((report.unwrap().verdict(), timeout_count.get()), (Some(Verdict::WrongAnswer), 1));
}

#[test]
fn invalid_inputs_are_skipped_and_usage_is_the_candidates() {
    let source = create_source("subset_sum", GENERATOR, LONG_DURATION, None);
    let (sizes, report) = list_sizes(source, Some(&print_one), 101);
    assert_eq!(sizes[98..], [20, 20, 1]);
    assert_eq!(report.input_description, "seed 0, sizes up to 20; invalid inputs were skipped");
    assert_eq!(report.max_usage.cpu_time, Duration::from_millis(123));

    let valid_from_size_3 = "echo $2; yes $(($2 > 2 ? $1 : 0)) | head -n $2";
    let source = create_source("subset_sum", valid_from_size_3, LONG_DURATION, None);
    let (sizes, _) = list_sizes(source, Some(&print_one), 91);
    assert_eq!((sizes[0], sizes[89], sizes[90]), (3, 20, 3));
}

#[test]
fn slow_reference_caps_the_size() {
    let source = create_source("custom", GENERATOR, LONG_DURATION, None);
    let (sizes, report) = list_sizes(source, Some(&time_out_from(3)), 22);
    assert_eq!(sizes[9..], [2, 3, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 1]);
    assert_eq!((report.count_passed_inputs(), report.count_compared_outputs()), (22, 21));
    assert!(report.input_description.contains("exceeds a limit at size 3"), "{report:?}");
}

#[test]
fn max_size_is_reached_geometrically_and_never_exceeded() {
    for max_size in [1, 7, 10, 11, 5000] {
        let source = create_source("custom", GENERATOR, Duration::ZERO, Some(max_size));
        let (sizes, report) = list_sizes(source, Some(&print_one), 40);
        assert!(!report.is_interrupted && sizes.is_sorted() && sizes[0] == 1, "{sizes:?}");
        assert!(sizes.ends_with(&[max_size; 5]), "{sizes:?}");
        assert!(sizes.iter().tuple_windows().all(|(size, next_size)| *next_size <= 2 * size));
    }
    let source = create_source("custom", GENERATOR, LONG_DURATION, Some(5000));
    let (sizes, _) = list_sizes(source, None, 100);
    assert_eq!(sizes[..45], (1..10).flat_map(|size| [size; 5]).collect_vec());
    assert_eq!(sizes.iter().filter(|&&size| size == 5000).count(), 5);
}

#[test]
fn candidate_runs_alone_above_the_references_timeout() {
    let timeouts = RefCell::new(Vec::new());
    let reference = |input: &[u8], limits: Limits| {
        timeouts.borrow_mut().extend((count_values(input) >= 100).then_some(limits.time.as_secs()));
        time_out_from(100)(input, limits)
    };
    let source = create_source("custom", GENERATOR, LONG_DURATION, Some(5000));
    let (sizes, report) = list_sizes(source, Some(&reference), 140);
    // The first sweep gives the reference a short timeout, and the second its whole limit.
    assert_eq!(*timeouts.borrow(), [1, 2]);
    assert_eq!(report.count_compared_outputs(), sizes.iter().filter(|&&size| size < 100).count());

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
        ("custom", GENERATOR, &time_out_from(1), "exceeds a limit on the smallest input"),
        ("custom", GENERATOR, &|_, _| Ok(mock_crash()), "the reference failed: Runtime error"),
    ] {
        let source = create_source(problem_name, script, Duration::ZERO, None);
        let result = StressSetup::new(problem_name).run_search(source, &print_one, Some(reference));
        let message = format!("{:#}", result.unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn input_with_a_judge_error_is_saved_and_never_skipped() {
    let setup = StressSetup::new("custom");
    let run_search = |reference: &Program, duration| {
        setup.run_search(
            create_source("custom", GENERATOR, duration, None),
            &print_one,
            Some(reference),
        )
    };
    let load_saved_input = || setup.store.load_latest().unwrap().unwrap().input;
    let crash_at_size_2 =
        |input: &[u8], _| Ok(if count_values(input) == 2 { mock_crash() } else { mock_run("1") });
    assert!(run_search(&crash_at_size_2, LONG_DURATION).is_err());
    assert_eq!(load_saved_input(), b"2\n6\n6\n");

    let message = run_search(&crash_at_size_2, Duration::ZERO).unwrap_err().to_string();
    assert!(message.contains("cannot judge the saved input"), "{message}");
    // A mistyped command fails on every input.
    assert!(run_search(&|_, _| Ok(mock_crash()), Duration::ZERO).is_err());
    assert_eq!(load_saved_input(), b"2\n6\n6\n");
}

#[test]
fn saved_output_is_used_only_if_the_reference_gives_none() {
    for (reference, verdict) in
        [(&time_out_from(3) as &Program, Some(Verdict::WrongAnswer)), (&print_one, None)]
    {
        let setup = StressSetup::new("custom");
        setup.store.save(&TestCase::new("3\n1 2 3\n", Some("7"))).unwrap();
        let source = create_source("custom", GENERATOR, Duration::ZERO, None);
        assert_eq!(
            setup.run_search(source, &print_one, Some(reference)).unwrap().verdict(),
            verdict
        );
    }
}

#[test]
fn generated_input_has_normalized_newlines() {
    let candidate = |input: &[u8], _| {
        assert_eq!(input, b"1\n2\n");
        Ok(mock_run("1"))
    };
    let source = create_source("custom", r"printf '\357\273\2771\r\n2\r\n'", Duration::ZERO, None);
    let report = StressSetup::new("custom").run_search(source, &candidate, Some(&candidate));
    assert_eq!(report.unwrap().pass_count, 1);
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
