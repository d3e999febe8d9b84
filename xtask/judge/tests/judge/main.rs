//! Unit tests of each module of `judge`, and their helpers.

mod checker;
mod comparator;
mod excerpt;
mod process;
mod samples;
mod verdict;

use judge::limits::Usage;
use judge::run::{Run, Termination};
use std::fs;
use std::time::Duration;
use tempfile::TempDir;

fn exit_with(code: i32) -> Termination {
    Termination::Exited { code: Some(code), description: format!("status {code}") }
}

fn mock_run(termination: Termination, stdout: &str) -> Run {
    Run {
        termination,
        stdout: stdout.into(),
        stderr: String::new(),
        wall_time: Duration::ZERO,
        usage: Usage::default(),
        build_note: None,
        other_outputs: Vec::new(),
    }
}

/// Creates a temporary directory with `files`, each a relative path and its contents.
fn create_directory(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    directory
}

#[track_caller]
fn assert_error_contains<T>(result: anyhow::Result<T>, substring: &str) {
    let message = format!("{:#}", result.err().expect("expected an error"));
    assert!(message.contains(substring), "{message}");
}
