use super::{assert_error_contains, create_directory};
use anyhow::Result;
use judge::comparator::Comparator;
use judge::comparison::{Comparison, Mismatch};
use judge::excerpt::Position;
use judge::process::run_with_timeout;
use judge::samples::SampleSet;
use judge::test_case::TestCase;

const COMPARATORS: [Comparator; 3] =
    [Comparator::Lines, Comparator::Tokens, Comparator::Tolerance(1e-6)];

fn find_mismatch(comparator: &Comparator, expected: &str, actual: &str) -> Option<Mismatch> {
    match comparator.compare_output(&TestCase::new("", Some(expected)), actual).unwrap() {
        Comparison::Correct => None,
        Comparison::Wrong(mismatch) => Some(mismatch),
        Comparison::Unverified => panic!("the expected output was not used"),
    }
}

fn is_accepted(comparator: &Comparator, expected: &str, actual: &str) -> bool {
    find_mismatch(comparator, expected, actual).is_none()
}

fn load_comparator(files: &[(&str, &str)]) -> Result<Comparator> {
    let directory = create_directory(files);
    let sample_set = SampleSet::scan(directory.path())?;
    sample_set.load_comparator(Comparator::Lines, run_with_timeout, &|_| Ok(None))
}

#[test]
fn every_comparator_rejects_missing_extra_and_different_tokens() {
    for comparator in COMPARATORS {
        assert!(is_accepted(&comparator, "1 2\n3\n", "1 2\n3\n"));
        for actual in ["", "1", "1 2\n", "1 2\n3\n4", "1 2\n4", "12\n3", "\u{feff}1 2\n3"] {
            assert!(!is_accepted(&comparator, "1 2\n3\n", actual), "{actual:?}");
        }
        assert!(!is_accepted(&comparator, "", "1"));
    }
}

#[test]
fn line_comparator_ignores_only_trailing_white_space() {
    assert!(is_accepted(&Comparator::Lines, "\u{feff}1 2 \r\n3\r4\r\n\r\n", "1 2\n3 \r\n4"));
    for actual in ["1\n2", "1  2", " 1 2", "\n1 2"] {
        assert!(!is_accepted(&Comparator::Lines, "1 2", actual));
        assert!(is_accepted(&Comparator::Tokens, "1 2", actual));
    }
}

#[test]
fn pasted_spaces_are_normalized_only_in_the_expected_output() {
    for comparator in COMPARATORS {
        for pasted in ["a\u{a0}b", "a\u{3000}b\u{a0}", "a \u{200b}b", "a\u{202f}b\u{2060}"] {
            assert!(is_accepted(&comparator, pasted, "a b"), "{pasted:?}");
            assert!(is_accepted(&comparator, pasted, pasted), "{pasted:?}");
            assert!(!is_accepted(&comparator, "a b", pasted), "{pasted:?}");
        }
    }
}

#[test]
fn mismatch_quotes_and_locates_the_first_difference() {
    for (comparator, expected, actual, message) in [
        (Comparator::Lines, "0\n-1", "0\n11", "line 2: expected \"-1\", found \"11\""),
        (Comparator::Lines, "2", "2\0", "line 1: expected \"2\", found \"2\\0\""),
        (
            Comparator::Tokens,
            "a b c",
            "a b",
            "token 3: expected \"c\", found the end of the output",
        ),
        (
            Comparator::Tolerance(0.5),
            "1",
            "2",
            "token 1: expected \"1\", found \"2\" (tolerance 5e-1)",
        ),
    ] {
        assert_eq!(find_mismatch(&comparator, expected, actual).unwrap().message, message);
    }
    let mismatch = find_mismatch(&Comparator::Tokens, "a\nb cd", "a b\n\n ce").unwrap();
    assert_eq!(mismatch.expected_position, Some(Position { line: 1, column: 3 }));
    assert_eq!(mismatch.actual_position, Some(Position { line: 2, column: 2 }));

    let [expected, actual] = ["x", "y"].map(|suffix| "1 ".repeat(5000) + suffix);
    let message = find_mismatch(&Comparator::Lines, &expected, &actual).unwrap().message;
    assert!(message.contains("1 x\"") && message.ends_with("1 y\"") && message.len() < 100);
}

#[test]
fn tolerance_is_absolute_or_relative_for_either_sign() {
    let comparator = load_comparator(&[("tolerance.txt", "\u{feff} 1e-6\r\n")]).unwrap();
    for (expected, actual, is_correct) in [
        ("0.1", "0.100001", true),
        ("0.1", "0.099999", true),
        ("0.1", "0.1000011", false),
        ("0.1", "0.0999989", false),
        ("0", "0.0000001", true),
        ("3000000", "3000002.5", true),
        ("3000000", "2999997.5", true),
        ("3000000", "3000004", false),
        ("3000000", "2999996", false),
        ("1", "NaN", false),
        ("NaN", "NaN", false),
        ("1", "inf", false),
        ("inf", "1", false),
        ("inf", "inf", true),
    ] {
        for sign in ["", "-"] {
            let [expected, actual] = [expected, actual].map(|number| format!("{sign}{number}"));
            assert_eq!(
                is_accepted(&comparator, &expected, &actual),
                is_correct,
                "{expected} {actual}"
            );
        }
    }
    assert!(!is_accepted(&comparator, "5", "-5"));
    assert!(is_accepted(&comparator, "yes 1", "yes\n1.0"));
    assert!(!is_accepted(&comparator, "yes 1", "Yes 1"));
}

#[test]
fn mismatch_says_when_only_spacing_case_or_decimals_differ() {
    for (actual, hint) in [
        ("Yes 2  0.5", Some("Only spacing differs")),
        ("Yes\n2\u{a0}0.5", Some("Only spacing differs")),
        ("YES 2 0.5", Some("Only letter case differs")),
        ("yes\n2 0.5", Some("Only letter case and spacing differ")),
        ("Yes 2 0.50", Some("Only decimals differ")),
        ("Yes 3 0.50", None),
        ("Yes 2 x", None),
        ("No 2 0.5", None),
    ] {
        let message = find_mismatch(&Comparator::Lines, "Yes 2 0.5", actual).unwrap().message;
        assert_eq!(message.lines().nth(1).and_then(|line| line.split('.').next()), hint);
    }
    for (expected, actual) in [("0.5", "0.7"), ("NaN", "NaN")] {
        let mismatch = find_mismatch(&Comparator::Tolerance(1e-6), expected, actual).unwrap();
        assert!(!mismatch.message.contains("Only"), "{mismatch:?}");
        assert_eq!(mismatch.message.contains("NaN matches nothing"), expected == "NaN");
    }
}

#[test]
fn invalid_configuration_is_rejected() {
    for text in ["", "-1e-6", "NaN", "inf", "1", "1e-6 1e-9", "1e-6\n1e-9", "1,5"] {
        assert_error_contains(
            load_comparator(&[("tolerance.txt", text)]),
            "tolerance.txt: expected",
        );
    }
    for (text, error) in [(" ", "expected a command"), ("a\nb", "expected one line")] {
        let comparator = load_comparator(&[("checker.txt", text)]);
        assert_error_contains(comparator, &format!("checker.txt: {error}"));
    }
    let comparator = load_comparator(&[("checker.txt", "a"), ("tolerance.txt", "0")]);
    assert_error_contains(comparator, "expected at most one");
}
