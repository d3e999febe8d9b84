//! The checker protocol. Each test passes a runner that simulates the checker's program.

use super::{assert_error_contains, create_directory, exit_with, mock_run};
use anyhow::Result;
use judge::checker::Checker;
use judge::comparison::Comparison::{self, Correct, Unverified, Wrong};
use judge::run::{Run, Runner, Termination};
use judge::test_case::TestCase;
use std::fs;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

fn create_checker(known_sample: Option<TestCase>, runner: Runner) -> Checker {
    let directory = create_directory(&[("checker.txt", "check")]);
    let path = directory.path().join("checker.txt");
    Checker::read(&path, known_sample, runner, &|_| Ok(None)).unwrap()
}

fn check_output(checker: &Checker, expected: Option<&str>, actual: &str) -> Result<Comparison> {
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
    assert_eq!(check_output(&checker, Some("\u{feff}yes\u{a0}\r\n"), "yeah").unwrap(), Correct);
    let result = check_output(&checker, Some("yes \n"), "no").unwrap();
    let Wrong(mismatch) = result else { panic!("{result:?}") };
    assert_eq!(mismatch.message, "the checker rejects the output (status 1):\nwrong");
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
        for substring in ["the checker failed", &format!("Actual output:\n{actual}")] {
            assert_error_contains(check_output(&checker, Some("0"), actual), substring);
        }
    }
    assert_error_contains(check_output(&checker, Some("0"), "hang"), "killed at the time limit");
    for substring in ["the output (status 2)", "expected output (status 1)", "Actual output:\n2"] {
        assert_error_contains(check_output(&checker, Some("1"), "2"), substring);
    }
    assert_error_contains(check_output(&checker, None, "3"), "also passed as that file");
    for actual in ["1", "2", "4", "255", "-1"] {
        assert!(matches!(check_output(&checker, Some("0"), actual), Ok(Wrong(_))));
    }
}

#[test]
fn checker_that_never_rejects_is_a_judge_error() {
    let accept_all: Runner = |command, _, _| simulate_checker(&command, |_| true);
    let baekjoon_order: Runner =
        |command, _, _| simulate_checker(&command, |texts| texts[2] == "7");
    for runner in [accept_all, baekjoon_order] {
        for expected in [Some("7"), None] {
            let checker = create_checker(None, runner);
            checker.ensure_can_reject().unwrap();
            check_output(&checker, expected, "7").unwrap();
            let protocol = "the input, the output and the expected output";
            assert_error_contains(checker.ensure_can_reject(), protocol);
        }
    }
}

#[test]
fn checker_may_ignore_the_output_of_a_trivial_test_case() {
    let checker = create_checker(None, |command, _, _| {
        simulate_checker(&command, |texts| texts[2] == "any" || texts[1] == texts[2])
    });
    assert_eq!(check_output(&checker, Some("any"), "7").unwrap(), Correct);
    assert!(checker.ensure_can_reject().is_err());
    assert_eq!(check_output(&checker, Some("7"), "7").unwrap(), Correct);
    checker.ensure_can_reject().unwrap();
}

#[test]
fn either_probe_shows_that_the_checker_can_reject() {
    // Like `file >> value` in C++, this one reads letters as 0.
    let read_letters_as_zero: Runner = |command, _, _| {
        simulate_checker(&command, |texts| {
            let parse = |text: &str| text.trim().parse::<u32>().unwrap_or(0);
            parse(&texts[1]) == parse(&texts[2])
        })
    };
    // Like a loop until `fscanf` returns `EOF`, this one never ends on letters.
    let hang_on_letters: Runner = |command, _, limits| {
        let actual = fs::read_to_string(command.get_args().nth(1).unwrap())?;
        if actual.contains(char::is_alphabetic) {
            assert_eq!(actual.trim(), "these words are not an answer");
            assert!(limits.time <= Duration::from_secs(1));
            return Ok(mock_run(Termination::TimedOut, ""));
        }
        simulate_checker(&command, |texts| texts[1].trim() == texts[2])
    };
    for runner in [read_letters_as_zero, hang_on_letters] {
        for answer in ["0", "7919"] {
            let checker = create_checker(None, runner);
            assert_eq!(check_output(&checker, Some(answer), answer).unwrap(), Correct);
            checker.ensure_can_reject().unwrap();
        }
    }
}

#[test]
fn slow_checker_is_not_timed_out_on_a_probe() {
    let checker = create_checker(None, |_, _, limits| {
        let wall_time = Duration::from_secs(4);
        let termination =
            if limits.time < wall_time { Termination::TimedOut } else { exit_with(0) };
        Ok(Run { wall_time, ..mock_run(termination, "") })
    });
    check_output(&checker, Some("7"), "8").unwrap();
    assert!(checker.ensure_can_reject().is_err());
}

#[test]
fn probing_stops_at_the_first_rejection() {
    static CALL_COUNT: AtomicUsize = AtomicUsize::new(0);
    let checker = create_checker(None, |command, _, _| {
        CALL_COUNT.fetch_add(1, Relaxed);
        simulate_checker(&command, |texts| texts[1] == "7")
    });
    for _ in 0..3 {
        assert_eq!(check_output(&checker, Some("7"), "7").unwrap(), Correct);
    }
    assert_eq!(CALL_COUNT.load(Relaxed), 4);
}

#[test]
fn without_an_expected_output_only_an_independent_checker_accepts() {
    let independent: Runner = |command, _, _| simulate_checker(&command, |texts| texts[1] == "7");
    // The first probe is a valid upper bound for this one, so only the second exposes it.
    let at_most_the_answer: Runner = |command, _, _| {
        simulate_checker(&command, |texts| {
            let parse = |text: &str| text.trim().parse::<u32>().unwrap_or(0);
            parse(&texts[1]) <= parse(&texts[2])
        })
    };
    for (runner, expected) in [(independent, Correct), (at_most_the_answer, Unverified)] {
        assert_eq!(check_output(&create_checker(None, runner), None, "7").unwrap(), expected);
    }
}

#[test]
fn without_an_expected_output_a_rejection_is_distinguished_from_a_broken_checker() {
    let working: Runner =
        |command, _, _| simulate_checker(&command, |texts| texts[1] == "7" && texts[2] == "7");
    let missing_script: Runner = |_, _, _| Ok(mock_run(exit_with(2), "cannot open check.py"));
    for known_sample in [None, Some(TestCase::new("", Some("7")))] {
        let checker = create_checker(known_sample.clone(), working);
        assert!(matches!(check_output(&checker, None, "8"), Ok(Wrong(_))));
        assert_eq!(check_output(&checker, None, "7").unwrap(), Unverified);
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
    assert_eq!(check_output(&checker, Some("7"), "7").unwrap(), Correct);
}
