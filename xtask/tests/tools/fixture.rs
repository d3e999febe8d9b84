//! A temporary workspace with a user's problem, in which a POSIX shell runs xtask.

use super::common::{create_workspace, find_solver, write_files, Files, LAUNCHER};
use rustix::pty::{grantpt, openpt, ptsname, unlockpt, OpenptFlags};
use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// A search of one input from `gen.sh`, with `brute.sh` as the reference.
pub const STRESS: &str = "stress third --seconds 0 --gen 'sh gen.sh' -- sh brute.sh";

/// Prints a third of the number that it reads. If that is negative, it writes its process ID to the
/// file `pid` and blocks.
const THIRD: &str = r#"fn main() {
    let number: f64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    if number < 0.0 {
        std::fs::write("pid", std::process::id().to_string()).unwrap();
        loop { std::thread::park() }
    }
    println!("{:.7}", number / 3.0);
}"#;

pub struct Fixture(pub TempDir);

impl Fixture {
    /// Creates the problem `third` with one passing sample, and then writes `files`.
    pub fn new(files: Files) -> Fixture {
        let default_files = [
            ("src/bin/third.rs", THIRD),
            ("samples/third/a.in", "1"),
            ("samples/third/a.out", "0.3333333"),
        ];
        Fixture(create_workspace("", &[&default_files, files].concat()))
    }

    pub fn write_file(&self, name: &str, contents: &str) {
        write_files(self.0.path(), &[(name, contents)]);
    }

    /// Returns the contents of the file `name`, or an empty string if it is missing.
    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    pub fn delete_counterexamples(&self) {
        let _ = fs::remove_dir_all(self.0.path().join("target/stress"));
    }

    /// Starts the shell `script`, in which `"$0"` is xtask.
    pub fn spawn_script(&self, script: &str) -> Child {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script])
            .arg(&LAUNCHER.0)
            .current_dir(&self.0)
            .env_remove("CARGO_TARGET_DIR");
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Runs xtask with `arguments`, asserts its exit code and that its output contains each of
    /// `substrings`, and returns the output.
    #[track_caller]
    pub fn assert_run(&self, arguments: &str, exit_code: i32, substrings: &[&str]) -> String {
        let output =
            assert_exit_code(self.spawn_script(&format!("exec \"$0\" {arguments}")), exit_code);
        for substring in substrings {
            assert!(output.contains(substring), "expected {substring:?} in:\n{output}");
        }
        output
    }
}

/// Waits for `child`, asserts its exit code, and returns its stdout followed by its stderr.
#[track_caller]
pub fn assert_exit_code(child: Child, exit_code: i32) -> String {
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{text}");
    text
}

/// Polls `condition` for up to 30 s, and returns whether it became true.
pub fn wait_until(mut condition: impl FnMut() -> bool) -> bool {
    (0..1500).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        condition()
    })
}

pub fn is_terminated(process_id: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", process_id.trim()]).output();
    matches!(state.unwrap().stdout.trim_ascii().first(), None | Some(b'Z'))
}

/// Opens a pseudoterminal, and returns its controlling side and the path of its terminal side.
pub fn open_terminal() -> (File, String) {
    let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&controller).and_then(|()| unlockpt(&controller)).unwrap();
    let path = ptsname(&controller, []).unwrap().into_string().unwrap();
    (File::from(controller), path)
}

/// Formats the source of a program that runs the crate's solver `name`, and that builds quickly.
pub fn format_solver_proxy(name: &str) -> String {
    let command = format!("std::process::Command::new({:?})", find_solver(name).0[0]);
    format!("fn main() {{ {command}.args(std::env::args().skip(1)).status().unwrap(); }}")
}
