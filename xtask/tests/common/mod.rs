//! Helpers that several test programs share.
#![allow(dead_code)] // Each test program uses only some of them.

use anyhow::Result;
use judge::command::CommandLine;
use judge::limits::Limits;
use judge::run::Termination;
use libtest_mimic::Trial;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tempfile::TempDir;
use xtask::console::Console;
use xtask::runner::launcher::Launcher;
use xtask::runner::run_monitored;
use xtask::workspace::{list_executables, Workspace};

pub static WORKSPACE: LazyLock<Workspace> =
    LazyLock::new(|| Workspace::locate(".".as_ref()).unwrap());
pub static CONSOLE: LazyLock<Console> = LazyLock::new(Console::without_progress);

pub static LAUNCHER: LazyLock<Launcher> = LazyLock::new(|| {
    Launcher(build_executables(&["build", "--package=xtask", "--examples"]).remove(0))
});

/// The executables of the fast and the plain solutions, which `cargo test` has already built.
static SOLUTIONS: LazyLock<Vec<PathBuf>> =
    LazyLock::new(|| build_executables(&["build", "--package=bitsolve", "--bins", "--examples"]));

pub fn build_executables(cargo_arguments: &[&str]) -> Vec<PathBuf> {
    list_executables(WORKSPACE.run_cargo(cargo_arguments, &CONSOLE).unwrap())
}

pub fn find_solver(name: &str) -> CommandLine {
    CommandLine::from_path(SOLUTIONS.iter().find(|path| path.file_stem().unwrap() == name).unwrap())
}

/// Runs `command` on `input`, and returns its exit code, stdout and stderr.
pub fn capture_output(
    command: &CommandLine,
    input: impl AsRef<[u8]>,
) -> (Option<i32>, String, String) {
    let run =
        run_monitored(command.to_command().unwrap(), input.as_ref(), Limits::REFERENCE).unwrap();
    let Termination::Exited { code, .. } = run.termination else {
        panic!("the program was {}", run.termination)
    };
    (code, run.stdout, run.stderr)
}

/// Creates a test at run time.
pub fn create_trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// The relative path and the contents of each file.
pub type Files<'a> = &'a [(&'a str, &'a str)];

pub fn create_directory(files: Files) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    write_files(directory.path(), files);
    directory
}

pub fn write_files(directory: &Path, files: Files) {
    for (name, contents) in files {
        let path = directory.join(name);
        fs::create_dir_all(path.with_file_name("")).unwrap();
        fs::write(path, contents).unwrap();
    }
}

/// Creates a workspace with an empty library, `dependencies` and `files`, which builds quickly.
pub fn create_workspace(dependencies: &str, files: Files) -> TempDir {
    let manifest = format!(
        "[workspace]\n[package]\nname = 'bitsolve'\nedition = '2021'\n[dependencies]\n{dependencies}"
    );
    let directory = create_directory(&[("Cargo.toml", &manifest), ("src/lib.rs", "")]);
    write_files(directory.path(), files);
    directory
}

/// Builds the real workspace, and unsets `CARGO_TARGET_DIR`: in one shared directory, the temporary
/// workspaces would overwrite each other's builds. Call this before any thread starts.
pub fn isolate_target_directories() {
    LazyLock::force(&SOLUTIONS);
    LazyLock::force(&LAUNCHER);
    std::env::remove_var("CARGO_TARGET_DIR");
}
