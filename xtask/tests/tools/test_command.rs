//! `cargo xtask test`, as a user types it.

use super::common::{find_solver, WORKSPACE};
use super::fixture::{assert_exit_code, open_terminal, Fixture};
use judge::samples::SampleSet;
use std::fs;
use std::io::Read;

#[test]
fn failure_shows_the_input_and_both_outputs() {
    let fixture = Fixture::new(&[
        ("src/bin/unfinished.rs", "fn main() { oops"),
        ("src/bin/bare.rs", "fn main() {}"),
    ]);
    fixture.assert_run(
        "test third",
        0,
        &["AC ", " ms ", " MB  a\n", "1 of 1 passed", "with overflow checks"],
    );
    fixture.write_file("samples/third/b.in", "3");
    fixture.write_file("samples/third/b.out", "one\x1b");
    let sections = "Input (samples/third/b.in):\n3\n\nExpected output (samples/third/b.out):\n\
                    one\\u{1b}\n\nActual output:\n1.0000000\n";
    let output =
        fixture.assert_run("test third", 1, &["\nWA ", "Wrong answer", sections, "1 of 2 passed"]);
    assert!(!output.contains("tolerance") && !output.contains('\x1b'));
    fixture.assert_run("test bare", 2, &["add samples/bare/<name>.in"]);
    fixture.assert_run("test unfinished -- true", 2, &["no samples"]);
}

#[test]
fn named_samples_are_run_alone() {
    let fixture =
        Fixture::new(&[("samples/third/secret/2.in", "3"), ("samples/third/secret/2.ans", "0")]);
    for name in ["a", "a.in", "samples/third/a.in", "a a"] {
        fixture.assert_run(&format!("test third {name}"), 0, &["1 of 1 passed"]);
    }
    fixture.assert_run("test third secret/2", 1, &["0 of 1 passed"]);
    fixture.assert_run("test third a 2", 2, &["unknown sample \"2\"; expected one of a, secret/2"]);
}

#[test]
fn command_is_tested_instead_of_the_binary_and_its_stderr_is_shown() {
    let fixture = Fixture::new(&[
        ("src/bin/third.rs", "does not compile"),
        ("samples/script/1.in", "5"),
        ("samples/script/1.out", "5"),
        ("sol.py", ""),
    ]);
    let command = "test third -- sh -c 'echo 0.3333333; seq 100 >&2'";
    fixture.assert_run(command, 0, &["a\nStderr:\n1\n", "omitted", "\n100\n", "1 of 1 passed"]);
    fixture.assert_run("test script -- cat", 0, &["1 of 1 passed"]);
    fixture.assert_run("test script", 2, &["unknown problem"]);
    let output = fixture.assert_run("test third -- ./sol.py", 2, &["pass `python3 ./sol.py`"]);
    assert!(!output.contains("Permission denied"));
}

#[test]
fn verdicts_are_colored_on_a_terminal_unless_no_color_is_set() {
    let fixture = Fixture::new(&[]);
    for (environment, is_colored) in [("", true), ("NO_COLOR=1", false)] {
        let (mut controller, terminal_path) = open_terminal();
        let script = format!(
            "env -u NO_COLOR TERM=xterm {environment} \"$0\" test third -- cat >{terminal_path}"
        );
        assert_exit_code(fixture.spawn_script(&script), 1);
        let mut first_bytes = [0; 2];
        controller.read_exact(&mut first_bytes).unwrap();
        assert_eq!(&first_bytes, if is_colored { b"\x1b[" } else { b"WA" });
    }
}

#[test]
fn long_timeout_skips_the_remaining_samples() {
    let fixture = Fixture::new(&[
        ("samples/third/a.in", "-1"),
        ("samples/third/b.in", "-1"),
        ("samples/third/b.out", ""),
    ]);
    let substrings = ["idle and killed after 1", "0 of 2 passed", "Skipped 1 sample"];
    let output = fixture.assert_run("test third --time-limit 1", 1, &substrings);
    assert_eq!(output.matches("TLE").count(), 1);
}

#[test]
fn correct_output_may_be_large() {
    let fixture = Fixture::new(&[
        ("src/bin/third.rs", "fn main() { print!(\"{}\", \"1\".repeat(33 << 20)) }"),
        ("samples/third/a.out", &"1".repeat(33 << 20)),
    ]);
    fixture.assert_run("test third", 0, &[]);
}

#[test]
fn input_without_an_expected_output_is_run_but_never_counted() {
    let fixture = Fixture::new(&[("samples/third/b.in", "6")]);
    fixture.assert_run(
        "test third",
        0,
        &["RAN ", " b\nOutput:\n2.0000000\n", "1 of 1 passed", "for 1 input."],
    );
    fs::remove_file(fixture.0.path().join("samples/third/a.out")).unwrap();
    fixture.assert_run("test third", 2, &["nothing verified 2 outputs"]);
    fixture.assert_run("bundle third", 2, &["nothing verified", "--no-test"]);
    fixture.write_file("samples/third/b.ans", "2.0000000");
    fixture.assert_run("test third", 0, &["1 of 1 passed"]);
    fixture.write_file("samples/third/a.in", "no number");
    fixture.assert_run("test third", 1, &["Runtime error", "1 of 2 passed"]);
    fixture.assert_run("bundle third", 2, &["sample a: Runtime error"]);
}

#[test]
fn checker_judges_an_input_without_an_expected_output() {
    let fixture = Fixture::new(&[
        ("samples/third/checker.txt", "sh check.sh"),
        ("samples/third/check.sh", r#"grep -q '^0' "$2""#),
        ("samples/third/b.in", "2"),
    ]);
    let advice = "If it needs none, end the command in checker.txt with `{input} {output}`";
    fixture.assert_run("test third", 0, &["RAN ", "1 of 1 passed", advice]);
    fixture.assert_run("bundle third", 0, &[advice]);
    fixture.write_file("samples/third/checker.txt", "sh check.sh {input} {output}");
    fixture.assert_run("test third", 0, &["Not samples: check.sh\n", "2 of 2 passed"]);
    fixture.write_file("samples/third/b.in", "6");
    fixture.assert_run("test third", 1, &["Wrong answer: the checker rejects"]);
    fixture.write_file("samples/third/check.sh", "true");
    let output = fixture.assert_run("test third", 2, &["it accepts every output"]);
    assert!(!output.contains("AC "), "{output}");
}

#[test]
fn samples_are_compared_line_by_line() {
    let fixture = Fixture::new(&[("samples/third/a.out", "1\n2\n")]);
    fixture.assert_run("test third -- echo 1 2", 1, &["line 1", "Only spacing differs"]);
}

#[test]
fn unused_files_are_named_in_one_line() {
    let fixture = Fixture::new(&[("samples/usaco/I.1", ""), ("samples/usaco/O.1", "")]);
    fixture.assert_run("test usaco -- cat", 2, &["Not samples: I.1, O.1\n", "no samples"]);
    for number in 1..=9 {
        fixture.write_file(&format!("samples/third/{number}.stdout"), "");
    }
    fixture.assert_run("test third", 0, &["7.stdout, 8.stdout and 1 more\n"]);
}

#[test]
fn command_runs_only_on_valid_or_named_samples() {
    let fixture = Fixture::new(&[
        ("src/bin/subset_sum.rs", "fn main() { println!(\"2\") }"),
        ("samples/subset_sum/valid.in", "1\n1\n"),
        ("samples/subset_sum/valid.out", "2"),
        ("samples/subset_sum/large.in", "1\n100001\n"),
        ("samples/subset_sum/large.out", "1"),
    ]);
    fixture.assert_run("test subset_sum -- echo 2", 0, &["Left out 1 sample ", "1 of 1 passed"]);
    fixture.assert_run("test subset_sum large -- echo 2", 1, &["0 of 1 passed"]);
    fixture.assert_run("test subset_sum", 1, &["1 of 2 passed"]);
}

/// A sample of `teaching` that is not named `-beyond` satisfies the constraints.
#[test]
fn command_runs_on_every_valid_sample() {
    let fixture = Fixture::new(&[]);
    let mut valid_names = Vec::new();
    for sample in SampleSet::scan(&WORKSPACE.root.join("samples/teaching")).unwrap().samples {
        for path in [&sample.input_path, sample.expected_path.as_ref().unwrap()] {
            let name = format!("samples/teaching/{}", path.file_name().unwrap().display());
            fixture.write_file(&name, &fs::read_to_string(path).unwrap());
        }
        valid_names.extend(Some(sample.name).filter(|name| !name.ends_with("-beyond")));
    }
    let output =
        fixture.assert_run(&format!("test teaching -- '{}'", find_solver("teaching")), 0, &[]);
    let rows = output.lines().filter(|row| row.starts_with("AC"));
    let names = Vec::from_iter(rows.flat_map(|row| row.split(' ').next_back()));
    assert!(valid_names.len() > 3);
    assert_eq!(names, valid_names);
}
