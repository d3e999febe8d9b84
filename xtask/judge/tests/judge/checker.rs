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

const DECLARED: &str = "check {input} {output} {expected}";
const TWO_PATHS: &str = "check {input} {output}";

fn read_checker(line: &str, control_sample: Option<TestCase>, runner: Runner) -> Result<Checker> {
    let directory = create_directory(&[("checker.txt", line)]);
    Checker::read(&directory.path().join("checker.txt"), control_sample, runner, &|_| Ok(None))
}

fn create_checker(line: &str, runner: Runner) -> Checker {
    read_checker(line, None, runner).unwrap()
}

fn check_output(checker: &Checker, expected: Option<&str>, actual: &str) -> Result<Comparison> {
    checker.check_output(&TestCase::new("question", expected), actual)
}

/// Returns the text of each argument that is a file, and any other argument itself.
fn read_arguments(command: &Command) -> Vec<String> {
    let arguments = command.get_args().map(|argument| argument.to_str().unwrap());
    arguments.map(|argument| fs::read_to_string(argument).unwrap_or(argument.into())).collect()
}

/// Simulates a checker that accepts the texts of its files if `is_correct`.
fn simulate_checker(command: &Command, is_correct: fn(&[String]) -> bool) -> Result<Run> {
    Ok(match is_correct(&read_arguments(command)) {
        true => mock_run(exit_with(0), ""),
        false => mock_run(exit_with(1), "wrong"),
    })
}

#[test]
fn checker_receives_the_declared_files() {
    // It rejects the output, and its message lists the arguments.
    let list_arguments: Runner = |command, _, _| {
        let texts = read_arguments(&command);
        Ok(mock_run(exit_with(texts.contains(&"no".into()).into()), &texts.join(",")))
    };
    for (line, arguments) in [
        ("check", "question,no,yes ."),
        ("check {input} {expected} {output}", "question,yes .,no"),
        ("check -q {output} --input '{input}'", "-q,no,--input,question"),
        ("check {input} {output} {input}", "question,no,question"),
        // Without a whole-word placeholder, braces have no meaning.
        ("check {print} -o={output}", "{print},-o={output},question,no,yes ."),
    ] {
        let checker = create_checker(line, list_arguments);
        let result = check_output(&checker, Some("\u{feff}yes\u{a0}."), "no").unwrap();
        let Wrong(mismatch) = result else { panic!("{result:?}") };
        assert_eq!(
            mismatch.message,
            format!("the checker rejects the output (status 1):\n{arguments}")
        );
    }
}

#[test]
fn invalid_placeholders_are_rejected() {
    for (line, cause) in [
        ("check {input} {output} {answer}", "found {answer}"),
        ("check {input} {expected}", "{output} once, found it 0 times"),
        ("check {input} --output={output}", "found it 0 times"),
        ("check {input} {output} {output}", "found it 2 times"),
    ] {
        assert_error_contains(read_checker(line, None, |_, _, _| unreachable!()), cause);
    }
}

#[test]
fn checker_is_not_run_without_the_expected_output_that_it_takes() {
    for line in ["check", DECLARED] {
        let sample = TestCase::new("", Some("7"));
        let checker = read_checker(line, Some(sample), |_, _, _| unreachable!()).unwrap();
        assert_eq!(check_output(&checker, None, "7").unwrap(), Unverified);
    }
}

#[test]
fn only_a_nonzero_status_or_an_abort_is_a_rejection() {
    // The output names the way in which the checker terminates.
    let terminate: Runner = |command, _, _| {
        let actual = read_arguments(&command).remove(1);
        let termination = match actual.as_str() {
            "SIGSEGV" | "SIGABRT" => Termination::Exited { code: None, description: actual },
            "hang" => Termination::TimedOut,
            code => exit_with(code.parse()?),
        };
        Ok(mock_run(termination, "message"))
    };
    let checker = create_checker(DECLARED, terminate);
    for actual in ["3", "SIGSEGV", "hang", "-1073741819"] {
        for substring in ["):\nmessage", &format!("Output:\n{actual}"), "with 1 to reject"] {
            assert_error_contains(check_output(&checker, Some("0"), actual), substring);
        }
    }
    for actual in ["1", "2", "4", "255", "-1", "SIGABRT", "-1073740791"] {
        assert!(matches!(check_output(&checker, Some("0"), actual), Ok(Wrong(_))), "{actual}");
    }
    for (line, fix) in [(DECLARED, "could print"), ("check", "`{input} {output}`")] {
        let checker = create_checker(line, terminate);
        for substring in ["the output (status 2)", "expected output (status 1)", "Output:\n2", fix]
        {
            assert_error_contains(check_output(&checker, Some("1"), "2"), substring);
        }
    }
}

#[test]
fn checker_that_never_rejects_is_a_judge_error() {
    let accept_all: Runner = |command, _, _| simulate_checker(&command, |_| true);
    let read_last_path: Runner =
        |command, _, _| simulate_checker(&command, |texts| texts[2] == "7");
    let print_verdict: Runner = |command, _, _| {
        Ok(mock_run(exit_with(0), if read_arguments(&command)[1] == "7" { "OK" } else { "WA" }))
    };
    for (line, runner, substrings) in [
        (DECLARED, accept_all, ["Output:\nthese words", "with 1 to reject"]),
        ("check", read_last_path, ["accepts every output", "`{input} {expected} {output}`"]),
        ("check", print_verdict, ["(status 0):\nWA", "with 1 to reject"]),
    ] {
        let checker = create_checker(line, runner);
        checker.ensure_can_reject().unwrap();
        check_output(&checker, Some("7"), "7").unwrap();
        for substring in substrings {
            assert_error_contains(checker.ensure_can_reject(), substring);
        }
    }
}

#[test]
fn stdout_must_equal_that_of_the_control_run() {
    // The input has the texts to print for the output 7, and for any other number.
    let print_verdict: Runner = |command, _, _| {
        let texts = read_arguments(&command);
        let (acceptance, rejection) = texts[0].split_once(',').unwrap();
        Ok(mock_run(exit_with(0), if texts[1] == "7" { acceptance } else { rejection }))
    };
    for input in ["OK,WA", "OK,", ",WA"] {
        let sample = TestCase::new(input, Some("7"));
        for test_case in [sample.clone(), TestCase::new(input, None)] {
            let checker = read_checker(TWO_PATHS, Some(sample.clone()), print_verdict).unwrap();
            for _ in 0..2 {
                assert_error_contains(checker.check_output(&test_case, "8"), "details to stderr");
                assert_eq!(checker.check_output(&test_case, "7").unwrap(), Correct);
            }
        }
    }
    let checker = create_checker(TWO_PATHS, print_verdict);
    assert_error_contains(checker.check_output(&TestCase::new("OK,WA", None), "7"), "to stderr");
}

#[test]
fn undeclared_checker_must_accept_in_both_orders() {
    let reject_by_status: Runner =
        |command, _, _| simulate_checker(&command, |texts| texts[2] != "8");
    let reject_by_stdout: Runner = |command, _, _| {
        Ok(mock_run(exit_with(0), if read_arguments(&command)[2] != "8" { "OK" } else { "WA" }))
    };
    for runner in [reject_by_status, reject_by_stdout] {
        let checker = create_checker("check", runner);
        assert_eq!(check_output(&checker, Some("7"), "9").unwrap(), Correct);
        assert_error_contains(check_output(&checker, Some("7"), "8"), "Baekjoon's order");
        assert_eq!(
            check_output(&create_checker(DECLARED, runner), Some("7"), "8").unwrap(),
            Correct
        );
    }
}

#[test]
fn checker_may_ignore_the_output_of_a_trivial_test_case() {
    let checker = create_checker(DECLARED, |command, _, _| {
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
            let checker = create_checker(DECLARED, runner);
            assert_eq!(check_output(&checker, Some(answer), answer).unwrap(), Correct);
            checker.ensure_can_reject().unwrap();
        }
    }
}

#[test]
fn slow_checker_is_not_timed_out_on_a_probe() {
    let checker = create_checker(DECLARED, |_, _, limits| {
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
    let checker = create_checker(DECLARED, |command, _, _| {
        CALL_COUNT.fetch_add(1, Relaxed);
        simulate_checker(&command, |texts| texts[1] == "7")
    });
    for _ in 0..3 {
        assert_eq!(check_output(&checker, Some("7"), "7").unwrap(), Correct);
    }
    // The three outputs, one control run and one probe.
    assert_eq!(CALL_COUNT.load(Relaxed), 5);
}

#[test]
fn rejection_needs_a_control_run_or_an_earlier_acceptance() {
    let working: Runner = |command, _, _| simulate_checker(&command, |texts| texts[1] == "7");
    let checker = create_checker(TWO_PATHS, working);
    assert_error_contains(check_output(&checker, None, "8"), "Add a sample");
    assert_eq!(check_output(&checker, None, "7").unwrap(), Correct);
    assert!(matches!(check_output(&checker, None, "8"), Ok(Wrong(_))));

    let checker = read_checker(TWO_PATHS, Some(TestCase::new("", Some("7"))), working).unwrap();
    assert!(matches!(check_output(&checker, None, "8"), Ok(Wrong(_))));
    // The test case's own expected output takes precedence over the sample's.
    assert_error_contains(check_output(&checker, Some("9"), "8"), "could print");
}

/// On Windows, a checker built with MSVC cannot open a file that is open for writing.
#[cfg(target_os = "linux")]
#[test]
fn files_are_closed_while_the_checker_runs() {
    let checker = create_checker(DECLARED, |command, _, _| {
        for descriptor in fs::read_dir("/proc/self/fd")? {
            let open_path = fs::read_link(descriptor?.path()).unwrap_or_default();
            assert!(command.get_args().all(|path| path != open_path));
        }
        simulate_checker(&command, |texts| texts[1] == "7")
    });
    assert_eq!(check_output(&checker, Some("7"), "7").unwrap(), Correct);
}
