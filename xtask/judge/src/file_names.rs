//! The naming rules for the files in a problem's sample directory.

pub const LIMITS_FILE: &str = "limits.txt";
pub const TOLERANCE_FILE: &str = "tolerance.txt";
pub const CHECKER_FILE: &str = "checker.txt";

/// The extensions that judges and contest archives give to test data.
const DATA_EXTENSIONS: [&str; 18] = [
    "a", "ans", "answer", "dat", "exp", "expected", "i", "in", "inp", "input", "o", "ok", "ou",
    "out", "output", "res", "sol", "stdin",
];
/// The words that mark a plain text file or its directory as test data.
const DATA_WORDS: [&str; 22] = [
    "ans",
    "answer",
    "answers",
    "case",
    "example",
    "expected",
    "in",
    "inp",
    "input",
    "inputs",
    "out",
    "output",
    "outputs",
    "sample",
    "secret",
    "stdin",
    "stdout",
    "tc",
    "test",
    "testcase",
    "testcases",
    "tests",
];
/// The words that mark a file as notes, whatever else its name contains.
const NOTE_WORDS: [&str; 7] =
    ["licence", "license", "note", "notes", "readme", "statement", "todo"];
/// The words that mark a file as an attempt at a configuration file.
const CONFIG_WORDS: [&str; 9] = [
    "check",
    "checker",
    "checkers",
    "eps",
    "limit",
    "limits",
    "timelimit",
    "tolerance",
    "tolerances",
];
const CONFIG_EXTENSIONS: [&str; 7] = ["", "cfg", "conf", "ini", "json", "toml", "yaml"];

#[derive(Debug, PartialEq)]
pub(crate) enum FileRole<'a> {
    /// The input of the sample with this name.
    Input(&'a str),
    /// The expected output of the sample with this name.
    Expected(&'a str),
    /// The configuration file with this standard name.
    Config(&'static str),
    MisnamedSample,
    MisnamedConfig,
    /// Any other file, such as notes or the source of a helper.
    Other,
}

/// Classifies the file at `path`, which is relative to the sample directory and separated by `/`.
///
/// Letter case in extensions is ignored, and so is the `.txt` that Notepad appends.
pub(crate) fn classify_file(path: &str) -> FileRole<'_> {
    let lowercase_path = path.to_ascii_lowercase();
    let base_path = lowercase_path.trim_end_matches(".txt");
    let (directory, file_name) = base_path.rsplit_once('/').unwrap_or(("", base_path));
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    let sample_name = || &path[..base_path.len() - extension.len() - 1];
    let mut config_names = [LIMITS_FILE, TOLERANCE_FILE, CHECKER_FILE].into_iter();
    let config_name = config_names.find(|name| name.strip_suffix(".txt") == Some(base_path));

    match (extension, config_name) {
        ("in", _) => FileRole::Input(sample_name()),
        ("out" | "ans", _) => FileRole::Expected(sample_name()),
        (_, Some(name)) if base_path != lowercase_path => FileRole::Config(name),
        _ if contains_word(file_name, &NOTE_WORDS) => FileRole::Other,
        _ if CONFIG_EXTENSIONS.contains(&extension) && contains_word(stem, &CONFIG_WORDS) => {
            FileRole::MisnamedConfig
        }
        _ if is_test_data(directory, file_name) => FileRole::MisnamedSample,
        _ => FileRole::Other,
    }
}

/// Returns whether the lowercase `file_name`, without any `.txt`, looks like test data.
fn is_test_data(directory: &str, file_name: &str) -> bool {
    let extensions = file_name.split('.').skip(1);
    // `x.in.1a`, `x.in2` and `01.a` have a data extension, and `input.py` has not.
    if extensions.clone().any(|extension| contains_word(extension, &DATA_EXTENSIONS)) {
        return true;
    }
    let is_numbered = |text: &str| text.starts_with(|character: char| character.is_ascii_digit());
    extensions.last().is_none_or(is_numbered)
        && (is_numbered(file_name)
            || contains_word(file_name, &DATA_WORDS)
            || contains_word(directory, &DATA_WORDS))
}

/// Returns whether a maximal run of letters in `text` is one of `words`.
fn contains_word(text: &str, words: &[&str]) -> bool {
    text.split(|character: char| !character.is_alphabetic()).any(|word| words.contains(&word))
}

/// Returns whether `text` contains `name` with no letter or digit adjacent to it.
pub(crate) fn contains_name(text: &str, name: &str) -> bool {
    text.split_once(name).is_some_and(|(prefix, suffix)| {
        !prefix.ends_with(char::is_alphanumeric) && !suffix.starts_with(char::is_alphanumeric)
    })
}

/// Returns a key that sorts runs of digits by value, so that `2` precedes `10`.
pub(crate) fn compute_natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let chunks =
        name.as_bytes().chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    let mut key = Vec::new();
    for chunk in chunks {
        if chunk[0].is_ascii_digit() {
            let digits = Vec::from_iter(chunk.iter().copied().skip_while(|&digit| digit == b'0'));
            key.push((digits.len(), digits));
        } else {
            key.push((usize::MAX, chunk.to_vec()));
        }
    }
    key
}
