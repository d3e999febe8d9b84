use super::{exit_with, mock_run};
use judge::limits::{Limits, Usage, MEGABYTE};
use judge::run::{Run, Termination};
use judge::test_case::TestCase;
use judge::verdict::{Judge, TestResult, Verdict};
use std::time::Duration;

const JUDGE: Judge = Judge::with_limits(Limits::new(2, 64));
const AT_LIMITS: Usage = Usage { cpu_time: Duration::from_secs(2), memory: 64 << 20 };
const OVER_TIME: Usage = Usage { cpu_time: Duration::from_millis(2001), ..AT_LIMITS };
const OVER_MEMORY: Usage = Usage { memory: (64 << 20) + 1, ..AT_LIMITS };

fn judge_run(
    termination: &Termination,
    stdout: &str,
    usage: Usage,
    expected: Option<&str>,
) -> TestResult {
    let wall_time = Duration::from_secs(10);
    let program =
        |_: &[u8], _| Ok(Run { usage, wall_time, ..mock_run(termination.clone(), stdout) });
    JUDGE.run_test(&program, &TestCase::new("", expected)).unwrap()
}

#[test]
fn run_is_accepted_only_if_its_output_was_compared() {
    for (expected, verdict) in [(Some("7"), Verdict::Accepted), (None, Verdict::NotCompared)] {
        assert_eq!(judge_run(&exit_with(0), "7", AT_LIMITS, expected).verdict, verdict);
        assert!(!verdict.is_failure() && !verdict.is_resource_failure());
    }
}

#[test]
fn correct_output_fails_on_crash_or_exceeded_limit() {
    let unmeasured = Usage::default();
    let signal = Termination::Exited { code: None, description: "signal 11".into() };
    for (termination, usage, abbreviation, summary) in [
        (exit_with(1), unmeasured, "RE", "Runtime error: status 1"),
        (signal, OVER_TIME, "RE", "Runtime error: signal 11"),
        (exit_with(0), OVER_TIME, "TLE", "Time limit exceeded: 2.001 s of CPU time, limit 2 s"),
        (Termination::TimedOut, OVER_TIME, "TLE", "Time limit exceeded: killed at 2.001 s"),
        (Termination::TimedOut, unmeasured, "TLE", "Time limit exceeded: killed after 10s"),
        (Termination::Idle, unmeasured, "TLE", "Time limit exceeded: idle and killed after 10s"),
        (exit_with(0), OVER_MEMORY, "MLE", "Memory limit exceeded: 65 MB of memory, limit 64 MB"),
        (exit_with(0), OVER_MEMORY.max(OVER_TIME), "MLE", "Memory limit exceeded"),
        (Termination::MemoryLimitExceeded, OVER_MEMORY, "MLE", "Memory limit exceeded: 65 MB"),
        (Termination::OutputLimitExceeded, unmeasured, "OLE", "Output limit exceeded: limit "),
    ] {
        for expected in [Some("7"), None] {
            let result = judge_run(&termination, "7", usage, expected);
            assert_eq!(result.verdict.abbreviation(), abbreviation);
            assert!(result.verdict.is_failure());
            assert_eq!(
                result.verdict.is_resource_failure(),
                ["TLE", "MLE"].contains(&abbreviation)
            );
            assert!(result.format_summary().starts_with(summary), "{result:?}");
        }
    }
}

#[test]
fn wrong_answer_takes_precedence_over_a_limit_but_not_over_a_crash() {
    for usage in [AT_LIMITS, OVER_TIME, OVER_MEMORY] {
        assert_eq!(judge_run(&exit_with(0), "8", usage, Some("7")).verdict, Verdict::WrongAnswer);
        assert_eq!(judge_run(&exit_with(1), "8", usage, Some("7")).verdict, Verdict::RuntimeError);
    }
}

#[test]
fn failure_report_shows_the_input_both_outputs_and_stderr() {
    let test_case = TestCase {
        input_path: Some("a.in".into()),
        expected_path: Some("a.out".into()),
        ..TestCase::new("1 2", Some("\u{feff}-1\r\n"))
    };
    let program = |_: &[u8], _| Ok(Run { stderr: "debug".into(), ..mock_run(exit_with(0), "11") });
    assert_eq!(
        JUDGE.run_test(&program, &test_case).unwrap().format_failure(&test_case),
        "Wrong answer: token 1: expected \"-1\", found \"11\"\n\nInput (a.in):\n1 2\n\n\
         Expected output (a.out):\n-1\n\nActual output:\n11\n\nStderr:\ndebug"
    );
}

#[test]
fn long_outputs_are_shown_around_the_first_difference() {
    let [expected, actual] = ["x", "y"].map(|line| format!("{0}{line}\n{0}", "1\n".repeat(500)));
    let result = judge_run(&exit_with(0), &actual, AT_LIMITS, Some(&expected));
    let report = result.format_failure(&TestCase::new("", Some(&expected)));
    assert!(
        report.contains("1\nx\n1") && report.contains("1\ny\n1") && report.len() < 400,
        "{report}"
    );
}

#[test]
fn output_limit_depends_on_the_expected_output() {
    for (expected_megabytes, limit_megabytes) in [(None, 256), (Some(0), 32), (Some(40), 192)] {
        let program = |_: &[u8], limits: Limits| {
            assert_eq!(limits.output, limit_megabytes * MEGABYTE);
            Ok(mock_run(Termination::OutputLimitExceeded, ""))
        };
        let expected = expected_megabytes.map(|megabytes| "1".repeat(megabytes << 20));
        let result = JUDGE.run_test(&program, &TestCase::new("", expected.as_deref())).unwrap();
        assert!(result.format_summary().ends_with(&format!("limit {limit_megabytes} MB")));
    }
}

#[test]
fn usage_maximum_is_taken_for_each_field() {
    let expected = Usage { cpu_time: OVER_TIME.cpu_time, memory: OVER_MEMORY.memory };
    assert_eq!(OVER_TIME.max(OVER_MEMORY), expected);
}
