//! The choice between a program's checked build and its release build.

use super::mocks::{mock_crash, mock_run, with_cpu_time};
use judge::limits::Limits;
use judge::test_case::TestCase;
use judge::verdict::{Judge, Verdict};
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
