//! The saved counterexamples of one problem, in `target/stress`.
//!
//! The latest is `<problem>.in` and `.out`. Earlier ones are `<problem>/1.in`, `2.in` and so on.
//! `<problem>/judge-error.in` is the latest input that could not be judged.

use crate::files::write_temp_file;
use anyhow::{Context, Result};
use judge::samples::Sample;
use judge::test_case::TestCase;
use judge::text::format_relative_path;
use std::fs;
use std::path::{Path, PathBuf};

pub struct CounterexampleStore {
    /// The input file of the latest counterexample.
    pub latest_path: PathBuf,
    history_directory: PathBuf,
    problem_name: String,
}

impl CounterexampleStore {
    pub fn new(problem_name: &str, target_directory: &Path) -> CounterexampleStore {
        let directory = target_directory.join("stress");
        CounterexampleStore {
            latest_path: directory.join(format!("{problem_name}.in")),
            history_directory: directory.join(problem_name),
            problem_name: problem_name.to_string(),
        }
    }

    /// Reads the latest counterexample, if there is one.
    pub fn load_latest(&self) -> Result<Option<TestCase>> {
        if !self.latest_path.is_file() {
            return Ok(None);
        }
        let sample = Sample {
            name: self.problem_name.clone(),
            input_path: self.latest_path.clone(),
            expected_path: Some(self.latest_path.with_extension("out"))
                .filter(|path| path.exists()),
        };
        sample.load().map(Some)
    }

    /// Saves `test_case` as the latest counterexample, and returns a message that names the files.
    pub fn save(&self, test_case: &TestCase) -> Result<String> {
        let file = format_relative_path(&self.latest_path);
        let moved_path = self.write(test_case).with_context(|| format!("cannot write {file}"))?;
        let suffix = if test_case.expected.is_some() { " and .out" } else { "" };
        let mut message = format!("Saved {file}{suffix}.");
        if let Some(path) = moved_path {
            message +=
                &format!(" The previous counterexample is now {}.", format_relative_path(&path));
        }
        Ok(message)
    }

    /// Saves `input`, which caused a judge error, and returns a message that names the file. It is
    /// not a counterexample, so it is never replayed.
    pub fn save_apart(&self, input: &str) -> Result<String> {
        let path = self.history_directory.join("judge-error.in");
        let file = format_relative_path(&path);
        let result = write_temp_file(&path, input).and_then(|file| Ok(file.persist(&path)?));
        result.with_context(|| format!("cannot write {file}"))?;
        Ok(format!("Saved {file}."))
    }

    /// Returns the new path of the previous input, if that had to be moved.
    fn write(&self, test_case: &TestCase) -> Result<Option<PathBuf>> {
        let latest_path = &self.latest_path;
        // Both texts must be on the disk before any existing file moves.
        let input_file = Some(write_temp_file(latest_path, &test_case.input)?);
        let expected = test_case.expected.as_ref();
        let expected_file = expected.map(|text| write_temp_file(latest_path, text)).transpose()?;
        let is_superseded = self.load_latest().ok().flatten().is_some_and(|previous| {
            previous.input == test_case.input
                && (previous.expected.is_none() || previous.expected == test_case.expected)
        });
        fs::create_dir_all(&self.history_directory)?;
        let mut moved_path = None;
        if !is_superseded && is_occupied(latest_path) {
            let mut paths = (1..).map(|number| self.history_directory.join(format!("{number}.in")));
            moved_path = paths.find(|path| !is_occupied(path));
        }
        for (extension, temp_file) in [("in", input_file), ("out", expected_file)] {
            let path = latest_path.with_extension(extension);
            if let Some(moved_path) = moved_path.as_ref().filter(|_| path.exists()) {
                fs::rename(&path, moved_path.with_extension(extension))?;
            }
            if let Some(temp_file) = temp_file {
                temp_file.persist(path)?;
            }
        }
        Ok(moved_path)
    }
}

/// Returns whether `input_path` or its `.out` exists.
fn is_occupied(input_path: &Path) -> bool {
    input_path.exists() || input_path.with_extension("out").exists()
}
