//! End-to-end tests of the seven binaries.

mod explain;
mod input;
mod invalid_inputs;
#[allow(dead_code)] // The module is private in the library, and one test needs one function of it.
#[path = "../../src/input/normalize.rs"]
mod normalize;

use judge::command::CommandLine;
use judge::limits::Limits;
use judge::process::run_with_timeout;
use judge::run::Termination;
use std::path::Path;

/// The binaries that validate their input. A user's own need not.
const SOLVERS: [(&str, &str); 7] = [
    ("allergy", env!("CARGO_BIN_EXE_allergy")),
    ("board_cover", env!("CARGO_BIN_EXE_board_cover")),
    ("game_2048", env!("CARGO_BIN_EXE_game_2048")),
    ("kakuro", env!("CARGO_BIN_EXE_kakuro")),
    ("marble_escape", env!("CARGO_BIN_EXE_marble_escape")),
    ("subset_sum", env!("CARGO_BIN_EXE_subset_sum")),
    ("teaching", env!("CARGO_BIN_EXE_teaching")),
];

fn find_solver(name: &str) -> CommandLine {
    let (_, binary) = SOLVERS.iter().find(|solver| solver.0 == name).unwrap();
    CommandLine::from_path(Path::new(binary))
}

/// Runs `command` on `input`, and returns its exit code, stdout and stderr.
fn capture_output(command: &CommandLine, input: impl AsRef<[u8]>) -> (Option<i32>, String, String) {
    let run =
        run_with_timeout(command.to_command().unwrap(), input.as_ref(), Limits::DEFAULT).unwrap();
    let Termination::Exited { code, .. } = run.termination else {
        panic!("the program was {}", run.termination)
    };
    (code, run.stdout, run.stderr)
}
