use judge::command::{spawn, CommandLine};
use judge::run::Termination;
use std::path::Path;
use std::process::Command;

#[test]
fn command_line_keeps_backslashes() {
    let line = r#"C:\bin\py.exe "my files\a.py" '\\host\b c' .\d\"#;
    let words = [r"C:\bin\py.exe", r"my files\a.py", r"\\host\b c", r".\d\"];
    assert_eq!(CommandLine::parse(line).unwrap().0, words);
}

#[test]
fn only_a_program_path_is_resolved_against_a_directory() {
    let resolve =
        |line| CommandLine::parse(line).unwrap().resolve_against(Path::new("f")).0.remove(0);
    assert_eq!(resolve("./check a/b"), Path::new("f").join("./check"));
    assert_eq!(resolve("python3 a/b"), "python3");
}

#[test]
fn missing_program_on_windows_is_not_a_runtime_error() {
    assert!(Termination::from_exit_status(Some(9009), String::new()).is_err());
    assert!(Termination::from_exit_status(Some(1), String::new()).is_ok());
}

#[test]
fn source_file_as_a_command_says_how_to_run_it() {
    for (program, advice) in [
        ("sol.py", " sol.py`"),
        ("./sol.cpp", "`g++ -O2 ./sol.cpp -o sol`, and pass `./sol`"),
        ("sol.c", "`gcc "),
        ("Main.java", "`java Main`"),
        ("examples/foo.rs", "pass its name, `foo`"),
    ] {
        let message = spawn(&mut Command::new(program)).unwrap_err().to_string();
        assert!(message.contains(advice) && !message.contains("os error"), "{message}");
    }
}

#[cfg(unix)]
mod posix_shell {
    use crate::{assert_error_contains, create_directory};
    use anyhow::Result;
    use judge::command::CommandLine;
    use judge::limits::{Limits, MEGABYTE};
    use judge::process::run_with_timeout;
    use judge::run::{Run, Termination};
    use std::process::Command;
    use std::time::Duration;
    use std::{env, fs};

    fn run_script(script: &str, limits: Limits) -> Result<Run> {
        let command = CommandLine::parse("sh -c")?.with_argument(script).to_command()?;
        run_with_timeout(command, b"in", limits)
    }

    fn is_alive(process_id: &str) -> bool {
        run_script(&format!("kill -0 {process_id}"), Limits::DEFAULT).unwrap().is_success()
    }

    #[test]
    fn run_captures_both_streams_and_the_exit_code() {
        let run = run_script("sleep 0.1; cat; printf err >&2; exit 4", Limits::DEFAULT).unwrap();
        assert!(matches!(run.termination, Termination::Exited { code: Some(4), .. }));
        assert_eq!((&*run.stdout, &*run.stderr, run.is_success()), ("in", "err", false));
        let missing = run_with_timeout(Command::new("./missing"), b"", Limits::DEFAULT);
        assert_error_contains(missing, "cannot start \"./missing\"");
    }

    #[test]
    fn program_is_killed_at_the_timeout() {
        let limits = Limits { time: Duration::from_millis(300), ..Limits::DEFAULT };
        let run = run_script("echo $$; exec sleep 5", limits).unwrap();
        assert_eq!(run.termination, Termination::TimedOut);
        assert!(!is_alive(&run.stdout));
    }

    #[test]
    fn both_streams_count_towards_the_output_limit() {
        let run_with_limit = |output| {
            run_script("printf 123; printf 45 >&2", Limits { output, ..Limits::DEFAULT }).unwrap()
        };
        assert!(run_with_limit(5).is_success());
        assert_eq!(run_with_limit(4).termination, Termination::OutputLimitExceeded);
    }

    #[test]
    fn stack_limit_is_raised_to_at_most_a_gigabyte() {
        let own_limit = Command::new("sh").args(["-c", "ulimit -s"]).output().unwrap().stdout;
        let stack_limit = run_script("ulimit -s", Limits::DEFAULT).unwrap().stdout;
        let kilobytes = stack_limit.trim().parse().unwrap_or(u64::MAX >> 10);
        assert!(kilobytes << 10 > 32 * MEGABYTE);
        // A higher limit that the user has set stays.
        assert!(kilobytes << 10 <= 1024 * MEGABYTE || stack_limit.as_bytes() == own_limit);
    }

    #[test]
    fn python_is_told_to_use_utf8() {
        assert_eq!(run_script("echo $PYTHONUTF8", Limits::DEFAULT).unwrap().stdout, "1\n");
    }

    #[test]
    fn program_in_the_current_directory_needs_a_path() {
        let directory = create_directory(&[("mine.exe", "")]);
        for (name, has_advice) in [("mine.exe", true), ("missing.exe", false)] {
            let mut command = Command::new(name);
            command.current_dir(&directory);
            let message = run_with_timeout(command, b"", Limits::DEFAULT).unwrap_err().to_string();
            assert_eq!(message.contains(&format!("pass `./{name}`")), has_advice, "{message}");
        }
    }

    /// Otherwise a disk that was full would have free space again when that is checked.
    #[cfg(target_os = "linux")]
    #[test]
    fn stdin_file_stays_open_during_the_run() {
        let script = "readlink /proc/$PPID/fd/* | grep -F \"$(readlink /proc/$$/fd/0)\"";
        assert!(run_script(&format!("sleep 0.1; {script}"), Limits::DEFAULT).unwrap().is_success());
    }

    /// A file size limit simulates a full disk. It cannot be lifted, so the test reruns itself in a
    /// child process.
    #[test]
    fn full_temporary_directory_is_a_judge_error() {
        if env::var_os("HAS_FILE_SIZE_LIMIT").is_some() {
            let writer = "dd if=/dev/zero bs=1024 count=1000";
            assert!(run_script("echo 1", Limits::DEFAULT).unwrap().is_success());
            for script in [writer.to_string(), format!("{writer} >&2")] {
                let result = run_script(&script, Limits::DEFAULT);
                assert_error_contains(result, "cannot write to the temporary directory");
            }
            return;
        }
        let directory = create_directory(&[]);
        let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" full_temporary_directory";
        let mut child = Command::new("sh");
        child.args(["-c", script]).arg(env::current_exe().unwrap());
        let output = child.env("HAS_FILE_SIZE_LIMIT", "1").env("TMPDIR", directory.path()).output();
        let report = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 0, "a temporary file was leaked");
    }
}
