//! An input, with its expected output if that is known.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct TestCase {
    pub input: Vec<u8>,
    pub expected: Option<String>,
    /// The files that `input` and `expected` were read from, which a failure report names.
    pub input_path: Option<PathBuf>,
    pub expected_path: Option<PathBuf>,
}

impl TestCase {
    pub fn new(input: &str, expected: Option<&str>) -> TestCase {
        TestCase {
            input: input.into(),
            expected: expected.map(String::from),
            ..TestCase::default()
        }
    }
}
