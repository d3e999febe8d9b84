//! How every binary handles irregular white space, invalid input, arguments and pipes.

use super::invalid_inputs::INVALID_INPUTS;
use super::{capture_output, find_solver, SOLVERS};
use judge::samples::SampleSet;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

/// Larger samples would slow these tests without exercising more of the parser.
const SMALL_SAMPLE_BYTES: usize = 1000;

fn load_small_samples() -> Vec<(&'static str, String)> {
    let mut inputs = Vec::new();
    for (problem, _) in SOLVERS {
        for sample in SampleSet::scan(&Path::new("samples").join(problem)).unwrap().samples {
            let input = String::from_utf8(sample.load().unwrap().input).unwrap();
            if input.len() < SMALL_SAMPLE_BYTES {
                inputs.push((problem, input));
            }
        }
    }
    inputs
}

/// Returns the result of a run that prints `stdout` and then rejects its input with `stderr`.
fn expect_rejection(stdout: &str, stderr: &str) -> (Option<i32>, String, String) {
    (Some(1), stdout.to_string(), format!("{stderr}\n"))
}

/// The tools link no code of the library, so each has its own list of these characters.
#[test]
fn solvers_and_tools_ignore_the_same_characters() {
    let characters = Vec::from_iter('\u{80}'..=char::MAX);
    for block in characters.chunks(256) {
        let text = String::from_iter(block);
        let expected = super::normalize::normalize_whitespace(text.clone());
        assert_eq!(judge::text::normalize_pasted_text(&text), expected);
    }
}

#[test]
fn invalid_input_is_rejected_with_its_line_and_cause() {
    for (name, input, message) in INVALID_INPUTS {
        assert_eq!(
            capture_output(&find_solver(name), input),
            expect_rejection("", &format!("{name}: {message}"))
        );
    }
}

#[test]
fn run_of_ten_cells_is_rejected() {
    let blank_row = format!("{}\n", "0 ".repeat(11));
    let input = format!("1\n11\n0 {}\n{}1\n1 1 0 45\n", "1 ".repeat(10), blank_row.repeat(10));
    let message = "kakuro: line 15: expected a run of at most 9 cells, found a longer one for the across hint at row 1, column 1";
    assert_eq!(capture_output(&find_solver("kakuro"), input), expect_rejection("", message));
}

/// A run of eight cells omits the digit `45 - sum`. Here every row contains a 5, but two columns
/// omit it.
#[test]
fn digit_count_mismatch_is_refuted_without_enumeration() {
    let mut input = format!("1\n9\n{}\n{}16\n", "0 ".repeat(9), "0 1 1 1 1 1 1 1 1\n".repeat(8));
    for (coordinate, (row_omits, column_omits)) in
        (2..).zip([1, 2, 3, 4, 6, 7, 8, 9].into_iter().zip([1, 2, 3, 5, 5, 7, 8, 9]))
    {
        input += &format!(
            "{coordinate} 1 0 {}\n1 {coordinate} 1 {}\n",
            45 - row_omits,
            45 - column_omits
        );
    }
    let message =
        "kakuro: line 2: expected a solution in case 1, found none; a sum may be mistyped";
    assert_eq!(capture_output(&find_solver("kakuro"), input), expect_rejection("", message));
}

#[test]
fn input_over_64_mib_is_rejected() {
    let mut input = b"1\n1\n".to_vec();
    input.resize(64 << 20, b' ');
    assert_eq!(capture_output(&find_solver("subset_sum"), &input).1, "2\n");
    input.push(b' ');
    let message = "subset_sum: line 3: expected at most 64 MiB of input, found more";
    assert_eq!(capture_output(&find_solver("subset_sum"), &input), expect_rejection("", message));
}

/// The limit is four times the input: enough for a buffer that has doubled, and for one copy.
#[cfg(target_os = "linux")]
#[test]
fn rejection_needs_no_more_memory_than_reading() {
    let shell = judge::command::CommandLine::parse("sh -c 'ulimit -v 262144; exec \"$0\"'");
    let limited_command = shell.unwrap().with_argument(&find_solver("subset_sum").0[0]);
    for (length, cause) in [(64 << 20, "UTF-8 text"), (65 << 20, "at most 64 MiB")] {
        let (exit_code, _, message) = capture_output(&limited_command, vec![0xff; length]);
        assert!(exit_code == Some(1) && message.contains(cause), "{message}");
    }
}

#[test]
fn lines_are_counted_across_reads() {
    for line_end in ["\n", "\r\n", "\r"] {
        let input = format!("9000{line_end}{}x", format!("1\u{3000}{line_end}").repeat(8999));
        let message =
            "subset_sum: line 9001: expected a value from 1 to 1000000000000, found \"x\"";
        assert_eq!(
            capture_output(&find_solver("subset_sum"), input),
            expect_rejection("", message)
        );
    }
}

#[test]
fn trailing_token_is_rejected_at_any_distance() {
    let input = format!("1\n1{}2", "\n".repeat(100_000));
    let message = "subset_sum: line 100002: expected the end of the input, found \"2\"";
    assert_eq!(capture_output(&find_solver("subset_sum"), input), expect_rejection("", message));
}

#[test]
fn line_may_contain_several_rows() {
    for input in ["3 5\n##### #ROB# #####", "3 5 # # # # # # R O B # # # # # #"] {
        assert_eq!(capture_output(&find_solver("marble_escape"), input).1, "1\n");
    }
}

#[test]
fn answers_before_an_unsolvable_case_are_printed() {
    let input = "3\n1 1 ann 1 ann\n1 1 bob 0\n1 1 cy 1 cy\n";
    let message =
        "allergy: line 3: expected a dish for every friend in case 2, found none for \"bob\"";
    assert_eq!(capture_output(&find_solver("allergy"), input), expect_rejection("1\n", message));
}

#[test]
fn white_space_variants_give_the_same_answer() {
    let transforms: [fn(&str) -> String; 15] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", text.trim_start_matches('\u{feff}')),
        |text| format!("\n{}", text.replace('\n', " \n\n    ")),
        |text| text.replace(' ', "\t"),
        |text| text.replace(' ', "\u{a0}").replace('\n', "\u{200b}\n\u{3000}"),
        |text| text.trim_end().to_string(),
        |text| text.replace('\n', " "),
        |text| text.replace(' ', "\n"),
        str::to_lowercase,
        |text| {
            text.chars()
                .flat_map(|character| [character, '\u{200b}', '\u{200d}'])
                .collect::<String>()
        },
        |text| text.replace('#', "\u{feff}#\u{ad}\u{200e}"),
        |text| format!("{text}\x1a"),
        |text| format!("{}\x1a\r\n", text.trim_end()),
        |text| text.replace('#', " # ").replace('.', ".\t"),
    ];
    for (name, input) in load_small_samples() {
        let baseline = capture_output(&find_solver(name), &input);
        assert!(
            baseline.1.ends_with('\n')
                && !baseline.1.contains(" \n")
                && !baseline.1.contains("\n\n")
                && baseline.2.is_empty(),
            "{baseline:?}"
        );
        for variant in transforms.map(|transform| transform(&input)) {
            assert_eq!(
                capture_output(&find_solver(name), &variant),
                baseline,
                "{name} on {variant:?}"
            );
        }
    }
}

#[test]
fn corrupted_input_never_causes_a_panic() {
    let mut rng = fastrand::Rng::with_seed(0);
    for (name, input) in load_small_samples() {
        for _ in 0..20 {
            let mut bytes = input.clone().into_bytes();
            let index = rng.usize(..bytes.len());
            match rng.usize(0..4) {
                0 => bytes.truncate(index),
                1 => _ = bytes.remove(index),
                _ => bytes[index] = *rng.choice(b"0012349 \n#.ORBa-\xc3").unwrap(),
            }
            let (exit_code, _, stderr) =
                capture_output(&find_solver(name).with_argument("--explain"), &bytes);
            let is_rejected = exit_code == Some(1)
                && stderr.starts_with(&format!("{name}: line "))
                && stderr.lines().count() == 1;
            assert!(
                exit_code == Some(0) || is_rejected,
                "{stderr} on {:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn help_shows_the_format_and_other_arguments_exit_2() {
    for (name, _) in SOLVERS {
        let (exit_code, stdout, _) = capture_output(&find_solver(name).with_argument("--help"), "");
        assert!(exit_code == Some(0) && stdout.contains("Input: "), "{stdout}");
        let (exit_code, stdout, stderr) =
            capture_output(&find_solver(name).with_argument("--fast"), "");
        assert!(
            exit_code == Some(2) && stdout.is_empty() && stderr.contains("\"--fast\""),
            "{stderr}"
        );
    }
}

#[test]
fn closed_pipe_exits_silently() {
    let mut command = find_solver("subset_sum").to_command().unwrap();
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"1\n1\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn write_failure_is_an_error() {
    let shell = judge::command::CommandLine::parse("sh -c 'exec \"$0\" > /dev/full'");
    let (exit_code, _, message) =
        capture_output(&shell.unwrap().with_argument(&find_solver("subset_sum").0[0]), "1 1");
    assert!(exit_code == Some(1) && message.contains("cannot write"), "{message}");
}
