//! The checker protocol. Each test passes a runner that simulates the checker's program.

use super::{assert_error_contains, create_directory, exit_with, mock_run};
use anyhow::Result;
use judge::checker::Checker;
use judge::run::{Run, Runner, Termination};
use judge::test_case::TestCase;
use std::fs;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn create_checker(known_sample: Option<TestCase>, runner: Runner) -> Checker {
    let directory = create_directory(&[("checker.txt", "check")]);
    Checker::read(&directory.path().join("checker.txt"), known_sample, runner).unwrap()
}

fn check_output(checker: &Checker, expected: Option<&str>, actual: &str) -> Result<Option<String>> {
    checker.check_output(&TestCase::new("question", expected), actual)
}

/// Simulates a checker that accepts the texts of its three files if `is_correct`.
fn simulate_checker(command: &Command, is_correct: fn(&[String]) -> bool) -> Result<Run> {
    let texts = Vec::from_iter(command.get_args().flat_map(fs::read_to_string));
    Ok(match texts.len() {
        3 if is_correct(&texts) => mock_run(exit_with(0), ""),
        3 => mock_run(exit_with(1), "wrong"),
        _ => mock_run(exit_with(1), "file not found"),
    })
}

#[test]
fn checker_receives_input_output_and_normalized_expected_output() {
    let checker = create_checker(None, |command, _, _| {
        simulate_checker(&command, |texts| {
            assert_eq!((&*texts[0], &*texts[2]), ("question", "yes \n"));
            texts[1].starts_with('y')
        })
    });
    assert_eq!(check_output(&checker, Some("\u{feff}yes\u{a0}\r\n"), "yeah").unwrap(), None);
    let message = check_output(&checker, Some("yes \n"), "no").unwrap().unwrap();
    assert_eq!(message, "the checker rejects the output (status 1):\nwrong");
}

#[test]
fn checker_failure_is_a_judge_error() {
    // The output names the way in which the checker terminates.
    let checker = create_checker(None, |command, _, _| {
        let actual = fs::read_to_string(command.get_args().nth(1).unwrap())?;
        let termination = match actual.as_str() {
            "signal" => Termination::Exited { code: None, description: "signal 9".into() },
            "hang" => Termination::TimedOut,
            code => exit_with(code.parse()?),
        };
        Ok(mock_run(termination, ""))
    });
    for actual in ["3", "signal", "hang", "-1073741819"] {
        assert_error_contains(check_output(&checker, Some("0"), actual), "the checker failed");
    }
    assert_error_contains(check_output(&checker, Some("0"), "hang"), "killed at the time limit");
    assert_error_contains(check_output(&checker, Some("1"), "1"), "rejects even the expected");
    assert_error_contains(check_output(&checker, None, "3"), "also served as the expected output");
    for actual in ["1", "2", "4", "255", "-1"] {
        assert!(check_output(&checker, Some("0"), actual).unwrap().is_some());
    }
}

#[test]
fn checker_that_accepts_garbage_is_a_judge_error() {
    let accept_all: Runner = |command, _, _| simulate_checker(&command, |_| true);
    let baekjoon_order: Runner =
        |command, _, _| simulate_checker(&command, |texts| texts[2] == "7");
    for runner in [accept_all, baekjoon_order] {
        for expected in [Some("7"), None] {
            let result = check_output(&create_checker(None, runner), expected, "7");
            assert_error_contains(result, "the input, the output and the expected output");
        }
    }
    // An empty answer gives the checker nothing to read, but a later answer does.
    let checker = create_checker(None, accept_all);
    assert_eq!(check_output(&checker, Some("\n"), "").unwrap(), None);
    assert_error_contains(check_output(&checker, Some("7"), ""), "status 0 to accept");
}

#[test]
fn garbage_is_tried_only_once() {
    static CALL_COUNT: AtomicUsize = AtomicUsize::new(0);
    let checker = create_checker(None, |command, _, _| {
        CALL_COUNT.fetch_add(1, Relaxed);
        simulate_checker(&command, |texts| texts[1] == "7")
    });
    for _ in 0..3 {
        assert_eq!(check_output(&checker, Some("7"), "7").unwrap(), None);
    }
    assert_eq!(CALL_COUNT.load(Relaxed), 4);
}

#[test]
fn without_an_expected_output_a_rejection_is_distinguished_from_a_broken_checker() {
    let working: Runner =
        |command, _, _| simulate_checker(&command, |texts| texts[1] == "7" && texts[2] == "7");
    let missing_script: Runner = |_, _, _| Ok(mock_run(exit_with(2), "cannot open check.py"));
    for known_sample in [None, Some(TestCase::new("", Some("7")))] {
        let checker = create_checker(known_sample.clone(), working);
        assert!(check_output(&checker, None, "8").unwrap().is_some());
        assert_eq!(check_output(&checker, None, "7").unwrap(), None);
        let checker = create_checker(known_sample, missing_script);
        assert_error_contains(check_output(&checker, None, "7"), "cannot open check.py");
    }
    // This one fails only after reading its files, which only a known sample reveals.
    let crashing: Runner = |command, _, _| simulate_checker(&command, |_| false);
    let checker = create_checker(Some(TestCase::new("", Some("7"))), crashing);
    assert_error_contains(check_output(&checker, None, "7"), "rejects even the expected");
}

/// On Windows, a checker built with MSVC cannot open a file that is open for writing.
#[cfg(target_os = "linux")]
#[test]
fn files_are_closed_while_the_checker_runs() {
    let checker = create_checker(None, |command, _, _| {
        for descriptor in fs::read_dir("/proc/self/fd")? {
            let open_path = fs::read_link(descriptor?.path()).unwrap_or_default();
            assert!(command.get_args().all(|path| path != open_path));
        }
        simulate_checker(&command, |texts| texts[1] == "7")
    });
    assert_eq!(check_output(&checker, Some("7"), "7").unwrap(), None);
}
