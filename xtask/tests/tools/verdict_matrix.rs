//! Every combination of a program, a comparator, an expected output and a command, run as a user
//! would. No incorrect program may get status 0, and no correct one status 1.
//!
//! The problem is to print a proper divisor of a number. The programs are shell scripts, and a mock
//! compiler "builds" a bundle by copying one. The checkers in `checkers` need python3 and g++.

use super::common::{build_executables, WORKSPACE};
use super::fixture::{assert_exit_code, Fixture};
use itertools::{iproduct, Itertools};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const MOCK_COMPILER: &str = r#"echo '#!/bin/sh' | cat - "$(dirname "$0")/program.sh" > bundle
    chmod +x bundle; touch bundle.d"#;
/// The binary that `cargo test` runs.
const PROXY: &str = r#"use std::os::unix::process::CommandExt;
    fn main() { let _ = std::process::Command::new("sh").arg("program.sh").exec(); }"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Program {
    Correct,
    /// Its divisors are not the largest ones, which the expected outputs have.
    SmallerDivisor,
    /// It is incorrect on the first input only.
    WrongDivisor,
    /// It finds no divisor for the last input.
    WrongNo,
    ConstantNo,
    Silent,
    Crashing,
}

/// The output format. Only those that can state that there is no divisor have a prime input.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Divisor,
    LargestDivisor,
    TwoFactors,
    YesOrNo,
    DivisorOrMinusOne,
    /// A divisor or -1. The expected output is only `COMPOSITE` or `PRIME`.
    PrimalityOnly,
}

/// What a command must report for a comparator. A judge error must contain the given text.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Expectation {
    /// A correct program passes, and an incorrect one fails.
    Verdict,
    /// A correct program passes. An incorrect one fails, or causes this judge error.
    VerdictOr(&'static str),
    /// Every program that does not crash causes this judge error.
    JudgeError(&'static str),
}

use self::{Expectation::*, Format::*, Program::*};

const PROGRAMS: [Program; 7] =
    [Correct, SmallerDivisor, WrongDivisor, WrongNo, ConstantNo, Silent, Crashing];

/// The name of the row for the example in the manual.
const MANUAL: &str = "docs/commands.md";
const TESTLIB_ORDER: &str = "{input} {output} {expected}";
const BAEKJOON_ORDER: &str = "{input} {expected} {output}";
const TWO_PATHS: &str = "{input} {output}";

const DECLARE_FILES: &str = "End its command with the files that it takes";
const USE_STATUS: &str = "with 1 to reject";
const USE_STDERR: &str = "print any details to stderr";
const FIX_EXPECTED: &str = "that a correct program could print";
const NEEDS_SAMPLE: Expectation = VerdictOr("Add a sample with an expected output");
const NOT_RUN: Expectation = JudgeError("If it needs none, end the command in checker.txt");
const NO_OUTPUTS: Expectation = JudgeError("othing verified");

/// A file in `checkers` or a command, its placeholders, its format, and the expectations with and
/// without expected outputs. A name that ends in `.txt` is another configuration file instead, with
/// its contents.
type Row = (&'static str, &'static str, Format, [Expectation; 2]);

const ROWS: [Row; 25] = [
    ("limits.txt", "5 s", LargestDivisor, [Verdict, NO_OUTPUTS]),
    ("tolerance.txt", "1e-6", LargestDivisor, [Verdict, NO_OUTPUTS]),
    ("true", TWO_PATHS, Divisor, [JudgeError(USE_STATUS); 2]),
    ("sh missing.sh", "", Divisor, [JudgeError("missing.sh"), NOT_RUN]),
    ("sh missing.sh", TWO_PATHS, Divisor, [JudgeError("missing.sh"); 2]),
    ("cmp", "{output} {expected}", LargestDivisor, [Verdict, NOT_RUN]),
    (MANUAL, "", DivisorOrMinusOne, [Verdict, NOT_RUN]),
    ("optimum.cpp", "", LargestDivisor, [Verdict, NOT_RUN]),
    ("optimum.cpp", TESTLIB_ORDER, LargestDivisor, [Verdict, NOT_RUN]),
    ("swapped_order.py", "", YesOrNo, [VerdictOr(DECLARE_FILES), NOT_RUN]),
    ("swapped_order.py", BAEKJOON_ORDER, YesOrNo, [Verdict, NOT_RUN]),
    ("prints_verdict.py", "", TwoFactors, [VerdictOr(USE_STDERR), NOT_RUN]),
    (
        "prints_verdict.py",
        TWO_PATHS,
        TwoFactors,
        [VerdictOr(USE_STDERR), JudgeError("checker failed")],
    ),
    ("reads_expected_first.py", "", Divisor, [Verdict, NOT_RUN]),
    ("reads_expected_first.py", TESTLIB_ORDER, Divisor, [Verdict, NOT_RUN]),
    ("asserts.cpp", "", Divisor, [Verdict, NOT_RUN]),
    ("asserts.cpp", TWO_PATHS, Divisor, [Verdict, NEEDS_SAMPLE]),
    ("two_paths.py", "", Divisor, [JudgeError(DECLARE_FILES), NOT_RUN]),
    ("two_paths.py", TWO_PATHS, Divisor, [Verdict, NEEDS_SAMPLE]),
    ("prints_and_crashes.py", "", Divisor, [VerdictOr(USE_STDERR), NOT_RUN]),
    (
        "prints_and_crashes.py",
        TWO_PATHS,
        Divisor,
        [VerdictOr(USE_STDERR), JudgeError("checker failed")],
    ),
    ("no_unless_yes.py", "", YesOrNo, [Verdict, NOT_RUN]),
    ("no_unless_yes.py", TESTLIB_ORDER, YesOrNo, [Verdict, NOT_RUN]),
    ("answer_is_not_an_output.py", "", PrimalityOnly, [JudgeError(DECLARE_FILES), NOT_RUN]),
    (
        "answer_is_not_an_output.py",
        TESTLIB_ORDER,
        PrimalityOnly,
        [VerdictOr(FIX_EXPECTED), NOT_RUN],
    ),
];

impl Format {
    fn list_inputs(self) -> [u32; 3] {
        [12, if matches!(self, YesOrNo | DivisorOrMinusOne | PrimalityOnly) { 7 } else { 49 }, 15]
    }

    fn format_output(self, number: u32, divisor: Option<u32>) -> String {
        match (self, divisor) {
            (YesOrNo, Some(divisor)) => format!("YES {divisor}"),
            (YesOrNo, None) => "NO".into(),
            (TwoFactors, Some(divisor)) => format!("{divisor} {}", number / divisor),
            (_, Some(divisor)) => divisor.to_string(),
            (_, None) => "-1".into(),
        }
    }

    /// Returns the output of `program` for each input.
    fn list_outputs(self, program: Program) -> [String; 3] {
        let inputs = self.list_inputs();
        let middle = Some(7).filter(|_| inputs[1] == 49);
        let divisors = match program {
            Correct | Crashing => [Some(6), middle, Some(5)],
            SmallerDivisor => [Some(2), middle, Some(3)],
            WrongDivisor => [Some(5), middle, Some(5)],
            WrongNo => [Some(6), middle, None],
            ConstantNo => [None; 3],
            Silent => return Default::default(),
        };
        [0, 1, 2].map(|index| self.format_output(inputs[index], divisors[index]))
    }

    fn list_expected_outputs(self) -> [String; 3] {
        match self {
            PrimalityOnly => ["COMPOSITE", "PRIME", "COMPOSITE"].map(String::from),
            _ => self.list_outputs(Correct),
        }
    }

    /// Formats a script that prints one of `outputs` for each input.
    fn format_script(self, outputs: [String; 3]) -> String {
        let pairs = self.list_inputs().into_iter().zip(outputs);
        let mut cases = pairs.map(|(number, output)| format!("{number}) echo '{output}';;"));
        format!("read n; case $n in {} esac", cases.join(" "))
    }
}

/// The command that runs the checker of each row.
static CHECKER_COMMANDS: LazyLock<[String; ROWS.len()]> = LazyLock::new(|| {
    // A wrapper such as pyenv's would start ten times as slowly as the interpreter.
    let python = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = String::from_utf8(python.expect("cannot start python3").stdout).unwrap();
    ROWS.map(|(name, ..)| {
        let source = WORKSPACE.root.join("xtask/tests/tools/checkers").join(name);
        if let Some(stem) = name.strip_suffix(".cpp") {
            let executable = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(stem);
            let status = Command::new("g++").arg(&source).arg("-o").arg(&executable).status();
            assert!(status.expect("cannot start g++").success());
            format!("'{}'", executable.display())
        } else if name.ends_with(".py") {
            format!("'{}' -S '{}'", python.trim(), source.display())
        } else if name == MANUAL {
            let manual = fs::read_to_string(WORKSPACE.root.join(name)).unwrap();
            let example = manual.split("```").find_map(|block| block.strip_prefix("python"));
            let script = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("check.py");
            fs::write(&script, example.unwrap()).unwrap();
            format!("'{}' -S '{}'", python.trim(), script.display())
        } else {
            name.to_string()
        }
    })
});

/// Replaces the samples, the generator and the reference by those for `ROWS[row_index]`.
fn write_problem(fixture: &Fixture, row_index: usize, has_expected: bool) {
    let (name, contents, format, _) = ROWS[row_index];
    fs::remove_dir_all(fixture.0.path().join("samples/third")).unwrap();
    if name.ends_with(".txt") {
        fixture.write_file(&format!("samples/third/{name}"), contents);
    } else {
        let command = format!("{} {contents}", CHECKER_COMMANDS[row_index]);
        fixture.write_file("samples/third/checker.txt", &command);
    }
    let inputs = format.list_inputs();
    for (index, expected) in format.list_expected_outputs().iter().enumerate() {
        fixture.write_file(&format!("samples/third/{index}.in"), &inputs[index].to_string());
        if has_expected {
            fixture.write_file(&format!("samples/third/{index}.out"), &format!("{expected}\n"));
        }
    }
    fixture.write_file("gen.sh", &format!("echo {} | cut -d ' ' -f $2", inputs.iter().join(" ")));
    fixture.write_file("brute.sh", &format.format_script(format.list_expected_outputs()));
}

/// Runs every cell with the script `format_script(has_expected)`, whose status for a failing
/// program is `failure_status`.
fn check_matrix(failure_status: i32, format_script: impl Fn(bool) -> String) {
    let fixture = Fixture::new(&[("src/bin/third.rs", PROXY), ("rustc.sh", MOCK_COMPILER)]);
    for (row_index, has_expected) in iproduct!(0..ROWS.len(), [true, false]) {
        let (name, placeholders, format, expectations) = ROWS[row_index];
        let expectation = expectations[usize::from(!has_expected)];
        write_problem(&fixture, row_index, has_expected);
        for program in PROGRAMS {
            let ending = if program == Crashing { "; exit 1" } else { "" };
            let script = format.format_script(format.list_outputs(program)) + ending;
            fixture.write_file("program.sh", &script);
            fixture.delete_counterexamples();
            let output = fixture.spawn_script(&format_script(has_expected)).wait_with_output();
            let output = output.unwrap();
            let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            let is_result = |status, substring| {
                output.status.code() == Some(status) && text.contains(substring)
            };
            let is_correct =
                program == Correct || program == SmallerDivisor && format != LargestDivisor;
            let is_wrong_answer = is_result(failure_status, "Wrong answer");
            let is_expected = match expectation {
                _ if program == Crashing => is_result(failure_status, "Runtime error"),
                JudgeError(cause) => is_result(2, cause) && !is_wrong_answer,
                _ if is_correct => output.status.success() && !text.contains("not tested"),
                Verdict => is_wrong_answer,
                VerdictOr(cause) => is_wrong_answer || is_result(2, cause),
            };
            assert!(
                is_expected,
                "{program:?} with `{name} {placeholders}`, expected outputs: {has_expected}. \
                 Expected {expectation:?}, found {}:\n{text}",
                output.status
            );
        }
    }
}

#[test]
fn test_gives_the_verdicts_of_the_manual() {
    check_matrix(1, |_| "exec \"$0\" test third -- sh program.sh".into());
}

#[test]
fn stress_gives_the_verdicts_of_the_manual() {
    let options = "--seconds 0 --max-size 3 --gen 'sh gen.sh' --candidate 'sh program.sh'";
    check_matrix(1, |has_expected| {
        let reference = if has_expected { "-- sh brute.sh" } else { "" };
        format!("exec \"$0\" stress third {options} {reference}")
    });
}

#[test]
fn bundle_gives_the_verdicts_of_the_manual() {
    check_matrix(2, |_| "exec \"$0\" bundle third --rustc \"sh $PWD/rustc.sh\"".into());
}

/// Returns the script that does what `cargo test --test samples` would in a fixture.
fn format_cargo_test_script() -> String {
    let executables = build_executables(&["build", "--package=bitsolve", "--test=samples"]);
    let is_harness =
        |path: &&PathBuf| path.file_name().unwrap().to_string_lossy().starts_with("samples-");
    format!("exec '{}'", executables.iter().find(is_harness).unwrap().display())
}

#[test]
fn cargo_test_gives_the_verdicts_of_the_manual() {
    let script = format_cargo_test_script();
    check_matrix(1, |_| script.clone());
}

#[test]
fn cargo_test_takes_the_control_run_from_a_sample_that_is_not_selected() {
    let fixture = Fixture::new(&[
        ("samples/third/b.in", "6"),
        ("samples/third/checker.txt", "grep -q ^0 {output}"),
    ]);
    let script = format!("{} third::b", format_cargo_test_script());
    let output = assert_exit_code(fixture.spawn_script(&script), 1);
    assert!(output.contains("Wrong answer") && !output.contains("third::a"), "{output}");
}
