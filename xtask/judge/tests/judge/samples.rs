use super::{assert_error_contains, create_directory, exit_with, mock_run};
use anyhow::Result;
use judge::comparator::Comparator;
use judge::limits::Limits;
use judge::run::{Run, Termination};
use judge::samples::SampleSet;
use judge::solution::Solution;
use judge::verdict::Judge;
use std::fs;
use std::path::Path;
use std::time::Duration;

const ELF_HEADER: &str = "\x7fELF\x02\x01";

/// Simulates a program that prints its escaped input. Three inputs select a slow run.
fn echo_input(input: &[u8], _: Limits) -> Result<Run> {
    let (termination, seconds) = match input {
        b"long timeout" => (Termination::TimedOut, 10),
        b"short timeout" => (Termination::TimedOut, 9),
        b"slow" => (exit_with(0), 15),
        _ => (exit_with(0), 0),
    };
    let run = mock_run(termination, &input.escape_ascii().to_string());
    Ok(Run { wall_time: Duration::from_secs(seconds), ..run })
}

/// Lists each sample in `directory` with its verdict, in the order in which they ran.
fn list_verdicts(directory: &Path) -> Result<String> {
    let sample_set = SampleSet::scan(directory)?;
    let judge = Judge { comparator: Comparator::Lines, limits: Limits::DEFAULT };
    let mut verdicts = Vec::new();
    let tally = sample_set.run_all(&judge, &echo_input, |sample, _, result| {
        verdicts.push(format!("{} {}", sample.name, result.verdict.abbreviation()));
        Ok(())
    })?;
    verdicts.extend(tally.skipped_samples.iter().map(|sample| format!("{} skipped", sample.name)));
    Ok(verdicts.join(", "))
}

fn judge_files(files: &[(&str, &str)]) -> Result<String> {
    list_verdicts(create_directory(files).path())
}

/// Judges a passing sample `1` together with one more file.
fn judge_with_extra_file(name: &str, contents: &str) -> Result<String> {
    judge_files(&[("1.in", "1"), ("1.out", "1"), (name, contents)])
}

#[test]
fn samples_are_found_in_any_case_with_txt_and_in_subdirectories() {
    for (input, expected, name) in [
        ("b.1.in", "b.1.out", "b.1"),
        ("2.in", "2.ans", "2"),
        ("X.IN", "X.Out", "X"),
        ("2.in.txt", "2.ANS.TXT", "2"),
        ("secret/group/2.in", "secret/group/2.ans", "secret/group/2"),
        ("limits.in", "limits.out", "limits"),
    ] {
        let verdicts = judge_files(&[(input, "1 2"), (expected, "1\n2")]);
        assert_eq!(verdicts.unwrap(), format!("{name} WA"));
    }
}

#[test]
fn samples_run_in_natural_order() {
    let names = ["1", "02", "3", "10", "a2", "a10", "b/9", "b/11"];
    let file_names = names.map(|name| format!("{name}.in"));
    let files = Vec::from_iter(file_names.iter().map(|name| (name.as_str(), "")));
    assert_eq!(judge_files(&files).unwrap(), names.map(|name| format!("{name} RAN")).join(", "));
}

#[test]
fn misnamed_test_data_is_a_judge_error() {
    for name in [
        "input2.txt",
        "output2.txt",
        "x.in.1a",
        "01",
        "01.a",
        "x.a",
        "X.INP",
        "x.in2",
        "2.txt",
        "in1",
        "test.3",
        "big.dat",
        "2.in.rtf",
        "2.in copy",
        "input/big.txt",
        "secret/big",
    ] {
        let error = judge_with_extra_file(name, "1").unwrap_err().to_string();
        assert!(error.contains(name.rsplit('/').next().unwrap()), "{error}");
        assert!(error.contains("<name>.in"), "{error}");
    }
    assert_error_contains(judge_with_extra_file("2.ans", "1"), "2.ans has no input: expected 2.in");
}

#[test]
fn configuration_file_is_used_or_is_a_judge_error() {
    for (name, standard_name) in [
        ("limits.txt", "limits.txt"),
        ("Limits.TXT", "limits.txt"),
        ("tolerance.txt.txt", "tolerance.txt"),
        ("CHECKER.txt", "checker.txt"),
    ] {
        let directory = create_directory(&[(name, "")]);
        let config_paths = SampleSet::scan(directory.path()).unwrap().config_paths;
        assert_eq!(config_paths[standard_name], directory.path().join(name));
    }
    for name in [
        "limit.txt",
        "limits",
        "time_limit.txt",
        "limits.toml",
        "tolerances.txt",
        "check.txt",
        "checker",
        "secret/limits.txt",
    ] {
        assert_error_contains(judge_with_extra_file(name, "1 s"), "must be named limits.txt");
    }
}

#[test]
fn hidden_files_notes_and_helpers_are_ignored() {
    for name in [
        "._1.in",
        ".DS_Store",
        ".git/2.in",
        "notes.txt",
        "README",
        "README.md",
        "test_notes.txt",
        "words.txt",
        "checker.py",
        "gen_input.cpp",
        "1062.py",
        "1.png",
        "check.exe",
        "testlib.h",
        "__pycache__/check.cpython-311.pyc",
    ] {
        assert_eq!(judge_with_extra_file(name, "2").unwrap(), "1 AC", "{name}");
    }
    for name in ["a.out", "1.ans", "checker", "test", "check.o"] {
        assert_eq!(judge_with_extra_file(name, ELF_HEADER).unwrap(), "1 AC", "{name}");
    }
    assert_eq!(judge_with_extra_file("check", "#!/bin/sh").unwrap(), "1 AC");
    assert_eq!(judge_files(&[("target/CACHEDIR.TAG", ""), ("target/output", "")]).unwrap(), "");
}

#[test]
fn every_unused_file_is_listed() {
    let other_files = [
        "#1.in#",
        "1.in.bak",
        "1.in.save",
        #[cfg(unix)]
        "1.in:Zone.Identifier",
        "1.out~",
        "2.stdout",
        "I.1",
        "O.1",
        "a.yml",
        "limits.txt.orig",
        "old/1.in.orig",
    ];
    let mut files = vec![("1.in", "1"), ("1.out", "1"), ("limits.txt", "1 s"), (".hidden", "")];
    files.extend(other_files.map(|name| (name, "2")));
    let directory = create_directory(&files);
    assert_eq!(SampleSet::scan(directory.path()).unwrap().other_files, other_files);
    assert_eq!(list_verdicts(directory.path()).unwrap(), "1 AC");
}

#[test]
fn name_that_only_extends_a_samples_is_not_its_copy() {
    for name in ["1.in2", "21.input", "big/1.inp", "1.output", "a1.in.gz"] {
        assert_error_contains(judge_with_extra_file(name, "2"), "misnamed test data");
    }
}

#[test]
fn all_misnamed_files_are_reported_at_once() {
    let names = ["01", "01.a", "02", "02.a", "limit.txt", "eps.txt", "3.out", "4.ans", "5.in.bak"];
    let mut files = vec![("6.in", "1"), ("6.out", "1"), ("6.ans", "2")];
    files.extend(names.map(|name| (name, "1")));
    let message = judge_files(&files).unwrap_err().to_string();
    for substring in
        ["01, 01.a, 02, 02.a, 5.in.bak", "eps.txt, limit.txt", "3.out", "4.ans", "6.ans"]
    {
        assert!(message.contains(substring), "{message}");
    }
}

#[test]
fn expected_output_may_start_like_a_script_or_an_archive() {
    for text in ["#!/..#", "!<arch>"] {
        assert_eq!(judge_files(&[("a.in", text), ("a.out", text)]).unwrap(), "a AC");
        assert_eq!(judge_files(&[("a.in", "1"), ("a.out", text)]).unwrap(), "a WA");
    }
}

#[test]
fn files_with_the_same_role_must_agree() {
    for name in ["1.ans", "1.out.txt", "1.in.txt"] {
        assert_eq!(judge_with_extra_file(name, "\u{feff}1 \r\n\r\n").unwrap(), "1 AC");
        assert_error_contains(judge_with_extra_file(name, "2"), "different contents");
    }
    let verdicts = judge_files(&[("a.in", "1 2"), ("a.out", "1 2"), ("a.ans", "1\n2")]);
    assert_error_contains(verdicts, "a.ans and ");
}

#[test]
fn input_without_an_expected_output_is_run_but_not_compared() {
    let directory = create_directory(&[
        ("a.in", "1"),
        ("a.ans", "1"),
        ("b.in", "1"),
        ("c.in", "short timeout"),
    ]);
    assert_eq!(list_verdicts(directory.path()).unwrap(), "a AC, b RAN, c TLE");
}

#[test]
fn only_a_long_timeout_skips_the_remaining_samples() {
    for (input, expected) in [
        ("long timeout", "a TLE, b skipped"),
        ("short timeout", "a TLE, b AC"),
        ("slow", "a AC, b AC"),
    ] {
        let files = [("a.in", input), ("a.out", input), ("b.in", "1"), ("b.out", "1")];
        assert_eq!(judge_files(&files).unwrap(), expected);
    }
}

#[test]
fn sample_saved_on_windows_or_pasted_is_normalized() {
    let files = [("a.in", "\u{feff}1\u{a0}2\u{200b}\r\n"), ("a.out", "\u{feff}1\u{a0}2\\n\r\n")];
    assert_eq!(judge_files(&files).unwrap(), "a AC");
}

#[test]
fn undecodable_sample_is_a_judge_error() {
    let directory = create_directory(&[("a.out", "\\xb0")]);
    fs::write(directory.path().join("a.in"), b"\xb0").unwrap();
    assert_eq!(list_verdicts(directory.path()).unwrap(), "a AC");
    fs::write(directory.path().join("a.in"), b"\xff\xfe1\0").unwrap();
    assert_error_contains(list_verdicts(directory.path()), "a.in is UTF-16");
    fs::write(directory.path().join("a.out"), b"\xb0").unwrap();
    assert_error_contains(list_verdicts(directory.path()), "a.out is not UTF-8");
}

#[test]
fn only_a_plain_solution_skips_the_beyond_samples() {
    let root = create_directory(&[("samples/foo/a.in", ""), ("samples/foo/b-beyond.in", "")]);
    for (name, is_example, requires_samples, expected_names) in [
        ("foo", false, true, &["a", "b-beyond"][..]),
        ("plain_foo", true, true, &["a"]),
        ("plain_foo", false, true, &[]),
        ("demo", true, false, &[]),
    ] {
        let solution = Solution { name: name.into(), is_example };
        let samples = solution.find_samples(root.path()).unwrap().samples;
        assert_eq!(Vec::from_iter(samples.iter().map(|sample| &sample.name)), expected_names);
        assert_eq!(solution.requires_samples(), requires_samples);
        assert!(solution.format_samples_advice().contains(solution.problem_name()));
    }
}
