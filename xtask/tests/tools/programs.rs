//! The choice between a program's checked build and its release build.

use super::mocks::{mock_crash, mock_run, with_cpu_time};
use judge::limits::{Limits, Usage, MEGABYTE};
use judge::run::{Run, Termination};
use judge::test_case::TestCase;
use judge::verdict::{Judge, Verdict};
use std::cell::RefCell;
use std::time::Duration;
use xtask::programs::run_both_builds;

#[test]
fn release_build_decides_the_time_and_checked_build_detects_overflow() {
    for (checked_seconds, overflows, release_seconds, verdict, note) in [
        (1, false, None, Verdict::Accepted, None),
        (1, true, None, Verdict::RuntimeError, None),
        (5, false, Some(1), Verdict::Accepted, Some("without overflow checks")),
        (5, true, Some(1), Verdict::RuntimeError, None),
        (12, true, Some(2), Verdict::RuntimeError, None),
        (13, true, Some(1), Verdict::Accepted, Some("did not finish")),
        (5, false, Some(3), Verdict::TimeLimitExceeded, Some("without overflow checks")),
    ] {
        let checked = |_: &[u8], limits| {
            let run = if overflows { mock_crash() } else { mock_run("7") };
            with_cpu_time(Duration::from_secs(checked_seconds), limits, run)
        };
        let release = |_: &[u8], limits| {
            let seconds = release_seconds.expect("the release build must not run");
            with_cpu_time(Duration::from_secs(seconds), limits, mock_run("7"))
        };
        let program = |input: &[u8], limits| run_both_builds(&checked, &release, input, limits);
        let judge = Judge::with_limits(Limits::new(2, 64));
        let result = judge.run_test(&program, &TestCase::new("", Some("7"))).unwrap();
        assert_eq!(result.verdict, verdict, "{checked_seconds} s checked");
        assert_eq!(result.run.build_note.is_some(), note.is_some());
        assert!(note.is_none_or(|note| result.format_summary().contains(note)), "{result:?}");
    }
}

/// Returns the verdict if the checked build has `checked_runs` in turn, and the release build is
/// correct. The limits are 2 s and 64 MB, and the expected output is 7.
fn judge_checked_runs(checked_runs: [Run; 2]) -> Verdict {
    let checked_runs = RefCell::new(checked_runs.into_iter());
    let checked = |_: &[u8], _| Ok(checked_runs.borrow_mut().next().unwrap());
    let release = |_: &[u8], _| Ok(mock_run("7"));
    let program = |input: &[u8], limits| run_both_builds(&checked, &release, input, limits);
    let judge = Judge::with_limits(Limits::new(2, 64));
    judge.run_test(&program, &TestCase::new("", Some("7"))).unwrap().verdict
}

fn mock_usage(milliseconds: u64, megabytes: u64, stdout: &str) -> Run {
    let usage =
        Usage { cpu_time: Duration::from_millis(milliseconds), memory: megabytes * MEGABYTE };
    Run { usage, ..mock_run(stdout) }
}

#[test]
fn release_build_excuses_only_a_failure_that_repeats() {
    use Verdict::*;
    let overflow_stack = || Run { stderr: "has overflowed its stack".into(), ..mock_crash() };
    let exceed_output = || Run { termination: Termination::OutputLimitExceeded, ..mock_run("") };
    for (index, (checked_runs, verdict)) in [
        ([overflow_stack(), overflow_stack()], Accepted),
        ([overflow_stack(), mock_usage(1900, 63, "7")], RuntimeError),
        ([exceed_output(), exceed_output()], Accepted),
        ([exceed_output(), mock_run("7")], OutputLimitExceeded),
        ([mock_usage(2100, 1, "7"), mock_usage(1500, 1, "7")], Accepted),
        ([mock_usage(2100, 1, "7"), mock_usage(900, 63, "7")], TimeLimitExceeded),
        ([mock_usage(1, 65, "7"), mock_usage(1, 63, "7")], Accepted),
        ([mock_usage(1, 65, "7"), mock_usage(1900, 50, "7")], MemoryLimitExceeded),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(judge_checked_runs(checked_runs), verdict, "row {index}");
    }
}

#[test]
fn output_of_each_checked_run_is_judged() {
    for outputs in [["8", "7"], ["7", "8"]] {
        let checked_runs = outputs.map(|stdout| mock_usage(2100, 1, stdout));
        assert_eq!(judge_checked_runs(checked_runs), Verdict::WrongAnswer);
    }
}
