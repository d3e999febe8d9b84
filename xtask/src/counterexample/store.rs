//! The saved counterexamples of one problem, in `target/stress`.
//!
//! The latest is `<problem>.in` and `.out`, with its generator's size in `.size`. Earlier ones are
//! `<problem>/1.in`, `2.in` and so on. `<problem>/judge-error.in` could not be judged.

use crate::files::write_temp_file;
use anyhow::{Context, Result};
use judge::samples::Sample;
use judge::test_case::TestCase;
use judge::text::{format_relative_path, read_config_file};
use std::fs;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 3] = ["in", "out", "size"];

pub struct CounterexampleStore {
    /// The input file of the latest counterexample.
    pub latest_path: PathBuf,
    history_directory: PathBuf,
}

impl CounterexampleStore {
    pub fn new(problem_name: &str, target_directory: &Path) -> CounterexampleStore {
        let directory = target_directory.join("stress");
        CounterexampleStore {
            latest_path: directory.join(format!("{problem_name}.in")),
            history_directory: directory.join(problem_name),
        }
    }

    /// Reads the latest counterexample, if there is one.
    pub fn load_latest(&self) -> Result<Option<TestCase>> {
        if !self.latest_path.is_file() {
            return Ok(None);
        }
        let sample = Sample {
            name: String::new(),
            input_path: self.latest_path.clone(),
            expected_path: Some(self.latest_path.with_extension("out"))
                .filter(|path| path.exists()),
        };
        sample.load().map(Some)
    }

    /// Reads the size of the latest counterexample, if one was saved.
    pub fn load_size(&self) -> Result<Option<usize>> {
        let path = self.latest_path.with_extension("size");
        let parse_size = || anyhow::Ok(read_config_file(&path)?.trim().parse()?);
        let size = path.exists().then(parse_size).transpose();
        size.with_context(|| format!("expected a number in {}", format_relative_path(&path)))
    }

    /// Saves `test_case` as the latest counterexample, and returns a message that names the files.
    pub fn save(&self, test_case: &TestCase, size: Option<usize>) -> Result<String> {
        let file = format_relative_path(&self.latest_path);
        let moved_path =
            self.write(test_case, size).with_context(|| format!("cannot write {file}"))?;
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
    fn write(&self, test_case: &TestCase, size: Option<usize>) -> Result<Option<PathBuf>> {
        let latest_path = &self.latest_path;
        // Every text must be on the disk before any existing file moves.
        let write_text = |text: String| write_temp_file(latest_path, text);
        let input_file = Some(write_temp_file(latest_path, &test_case.input)?);
        let expected_file = test_case.expected.clone().map(write_text).transpose()?;
        let size_file = size.map(|size| write_text(format!("{size}\n"))).transpose()?;
        let temp_files = [input_file, expected_file, size_file];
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
        for (extension, temp_file) in EXTENSIONS.iter().zip(temp_files) {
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

/// Returns whether `input_path` or a file that belongs to it exists.
fn is_occupied(input_path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| input_path.with_extension(extension).exists())
}
