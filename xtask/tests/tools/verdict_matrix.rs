//! Every combination of a program, a comparator, an expected output and a command, run as a user
//! would. Each expected result is stated from docs/commands.md.
//!
//! The problem is to print a proper divisor of a number, or NO for a prime. The programs are shell
//! scripts, and a mock compiler "builds" a bundle by copying one.

use super::fixture::Fixture;
use itertools::iproduct;

/// The name, the input and the expected output of each sample. The generator prints these inputs.
const SAMPLES: [(&str, &str, &str); 3] = [("1", "6", "2"), ("2", "7", "NO"), ("3", "15", "3")];
const GENERATOR: &str = "case $2 in 1) echo 6;; 2) echo 7;; *) echo 15;; esac";
const MOCK_COMPILER: &str = r#"echo '#!/bin/sh' | cat - "$(dirname "$0")/program.sh" > bundle
    chmod +x bundle; touch bundle.d"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Program {
    Correct,
    AnotherValidOutput,
    WrongDivisor,
    /// It is correct on the first two inputs, and prints NO for the third.
    WrongNo,
    Constant,
    Silent,
    Crashing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Comparator {
    Default,
    Tolerance,
    IndependentChecker,
    CheckerNeedsAnswer,
    CheckerNeedsAnswerForNo,
    CheckerAcceptsAll,
    BrokenChecker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Expectation {
    Pass,
    Failure,
    /// Nothing failed, but some output was not verified.
    Unverified,
    JudgeError,
}

use self::{Comparator::*, Expectation::*, Program::*};

const PROGRAMS: [(Program, &str); 7] = [
    (Correct, "read n; case $n in 6) echo 2;; 7) echo NO;; 15) echo 3;; esac"),
    (AnotherValidOutput, "read n; case $n in 6) echo 3;; 7) echo NO;; 15) echo 5;; esac"),
    (WrongDivisor, "read n; case $n in 6) echo 2;; 7) echo NO;; 15) echo 4;; esac"),
    (WrongNo, "read n; case $n in 6) echo 2;; *) echo NO;; esac"),
    (Constant, "echo 42"),
    (Silent, "true"),
    (Crashing, "echo 2; exit 1"),
];

/// The start of each working checker. It reads the three files, and defines two functions.
const CHECKER_PRELUDE: &str = r#"read n < "$1"; read output < "$2"; read answer < "$3"
    reject() { echo "$output is wrong for $n"; exit 1; }
    is_divisor() { case $n:$output in 6:[23] | 15:[35]) ;; *) false;; esac; }"#;

/// Each comparator, with its configuration file's name and contents, and the end of `check.sh`.
const COMPARATORS: [(Comparator, &str, &str, &str); 7] = [
    (Default, "limits.txt", "5 s", ""),
    (Tolerance, "tolerance.txt", "1e-6", ""),
    (
        IndependentChecker,
        "checker.txt",
        "sh check.sh",
        "[ $n:$output = 7:NO ] || is_divisor || reject",
    ),
    // Like the one in the manual, it only compares two files.
    (CheckerNeedsAnswer, "checker.txt", "sh check.sh", r#"[ "$output" = "$answer" ] || reject"#),
    (
        CheckerNeedsAnswerForNo,
        "checker.txt",
        "sh check.sh",
        r#"[ "$output:$answer" = NO:NO ] || is_divisor || reject"#,
    ),
    (CheckerAcceptsAll, "checker.txt", "true", ""),
    (BrokenChecker, "checker.txt", "sh missing.sh", ""),
];

/// Returns whether `comparator` is meant to accept the outputs of `program`.
fn is_admitted(program: Program, comparator: Comparator) -> bool {
    let needs_equal_output = matches!(comparator, Default | Tolerance | CheckerNeedsAnswer);
    program == Correct || program == AnotherValidOutput && !needs_equal_output
}

/// Returns the result that the manual gives, in its sections on exit statuses and checkers.
fn get_expectation(program: Program, comparator: Comparator, has_expected: bool) -> Expectation {
    match (program, comparator, has_expected) {
        // A nonzero exit status is an RE, whatever the output.
        (Crashing, _, _) => Failure,
        // A checker must reject something, and must not reject everything.
        (_, CheckerAcceptsAll | BrokenChecker, _) => JudgeError,
        // An expected output decides every case, and so does a checker that never reads it.
        (_, _, true) | (_, IndependentChecker, false) => match is_admitted(program, comparator) {
            true => Pass,
            false => Failure,
        },
        // The checker rejects these outputs when they are passed in both positions.
        (WrongDivisor | Constant | Silent, CheckerNeedsAnswerForNo, false) => Failure,
        // With no expected output at all, one RAN prevents a pass.
        (_, _, false) => Unverified,
    }
}

fn create_fixture(comparator_index: usize, has_expected: bool) -> Fixture {
    let (_, config_name, config, checker) = COMPARATORS[comparator_index];
    let fixture = Fixture::new(&[
        ("src/bin/divisor.rs", "fn main() {}"),
        ("gen.sh", GENERATOR),
        ("brute.sh", PROGRAMS[0].1),
        ("rustc.sh", MOCK_COMPILER),
        (&format!("samples/divisor/{config_name}"), config),
        ("samples/divisor/check.sh", &format!("{CHECKER_PRELUDE}\n{checker}")),
    ]);
    for (name, input, expected) in SAMPLES {
        fixture.write_file(&format!("samples/divisor/{name}.in"), input);
        if has_expected {
            fixture.write_file(&format!("samples/divisor/{name}.out"), expected);
        }
    }
    fixture
}

#[test]
fn every_command_gives_the_verdict_of_the_manual() {
    for (comparator_index, has_expected) in iproduct!(0..COMPARATORS.len(), [true, false]) {
        let comparator = COMPARATORS[comparator_index].0;
        let fixture = create_fixture(comparator_index, has_expected);
        let reference = if has_expected { "-- sh brute.sh" } else { "" };
        let stress = format!(
            "stress divisor --seconds 0 --max-size 3 --gen 'sh gen.sh' --candidate 'sh program.sh' \
             {reference}"
        );
        for (program, script) in PROGRAMS {
            fixture.write_file("program.sh", script);
            fixture.delete_counterexamples();
            let expectation = get_expectation(program, comparator, has_expected);
            let is_correct = matches!(program, Correct | AnotherValidOutput);
            assert!(is_correct || expectation != Pass);
            assert!(!is_admitted(program, comparator) || expectation != Failure);

            let (exit_code, message, bundle_code, bundle_message) = match expectation {
                Pass => (0, "AC ", 0, "fn main"),
                Failure if program == Crashing => (1, "Runtime error", 2, "Runtime error"),
                Failure => (1, "Wrong answer", 2, "Wrong answer"),
                Unverified => (2, "othing verified", 0, "was not tested"),
                JudgeError => (2, "the checker failed", 2, "the checker failed"),
            };
            for (arguments, exit_code, message) in [
                ("test divisor -- sh program.sh", exit_code, message),
                (&stress, exit_code, message),
                ("bundle divisor --rustc \"sh $PWD/rustc.sh\"", bundle_code, bundle_message),
            ] {
                println!(
                    "{program:?}, {comparator:?}, expected output: {has_expected}; {arguments}"
                );
                let output = fixture.assert_run(arguments, exit_code, &[message]);
                assert!(expectation != Pass || !output.contains("not tested"), "{output}");
            }
        }
    }
}
