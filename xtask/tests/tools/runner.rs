//! Running and measuring real processes.

use super::common::{find_solver, LAUNCHER};
use super::fixture::{is_terminated, open_terminal, wait_until};
use super::stress_builtin::run_search;
use judge::command::{CommandLine, SpawnError};
use judge::limits::{Limits, MEGABYTE};
use judge::run::{Run, Termination};
use judge::verdict::Verdict;
use problems::subset_sum::Values;
use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;
use xtask::runner::launcher::Launcher;
use xtask::runner::monitor::sum_cpu_times;

fn create_shell_command(script: &str) -> CommandLine {
    CommandLine(["sh", "-c", script, "sh"].map(Into::into).to_vec())
}

fn run_script(script: &str, time_limit_milliseconds: u64) -> Run {
    let limits = Limits { time: Duration::from_millis(time_limit_milliseconds), ..Limits::DEFAULT };
    LAUNCHER.run_command(&create_shell_command(script), b"", limits).unwrap()
}

#[test]
fn each_termination_has_its_verdict() {
    for (script, verdict) in [
        ("exit 3", Verdict::RuntimeError),
        ("kill -SEGV $$", Verdict::RuntimeError),
        ("yes", Verdict::OutputLimitExceeded),
        ("echo 0", Verdict::WrongAnswer),
    ] {
        let report = run_search::<Values>(1, &LAUNCHER.wrap_command(create_shell_command(script)));
        assert_eq!(report.verdict(), Some(verdict));
    }
}

/// The kernel's limit ends a program in this way, if xtask is not running at that time.
#[test]
fn signal_after_the_time_limit_is_a_timeout() {
    assert_eq!(run_script("kill -KILL $$", 0).termination, Termination::TimedOut);
    assert!(matches!(run_script("kill -KILL $$", 5000).termination, Termination::Exited { .. }));
}

#[cfg(target_os = "linux")]
#[test]
fn crash_shortly_before_the_time_limit_is_a_runtime_error() {
    // Fields 14 and 15 are the shell's CPU time, in hundredths of a second.
    let script = "while read stat < /proc/$$/stat; do
        set -- $stat; [ $((${14} + ${15})) -lt 80 ] || exit 1; done";
    let run = run_script(script, 1000);
    assert!(run.usage.cpu_time >= Duration::from_millis(800), "{run:?}");
    assert!(matches!(run.termination, Termination::Exited { code: Some(1), .. }), "{run:?}");
}

#[test]
fn time_is_cpu_time_including_children() {
    assert!(run_script("sleep 0.5", 200).is_success());
    let run = run_script("(while :; do :; done) & wait", 200);
    assert!(
        run.termination == Termination::TimedOut && run.usage.cpu_time.as_millis() > 200,
        "{run:?}"
    );
}

/// Each child exits between two polls, and the shell that starts them uses almost no CPU time.
#[cfg(target_os = "linux")]
#[test]
fn reaped_children_count_exactly_once() {
    let script =
        "for i in $(seq 2000); do dd if=/dev/zero of=/dev/null bs=1M count=50; times; done";
    let run = run_script(script, 500);
    let seconds = sum_child_times(&run.stdout);
    assert!(run.termination == Termination::TimedOut && (0.3..0.8).contains(&seconds), "{seconds}");
}

/// Sums the last line of the shell's `times`: the user and system time of its children, such as
/// `0m0.1s 0m0.4s`.
#[cfg(target_os = "linux")]
fn sum_child_times(stdout: &str) -> f64 {
    let times = stdout.lines().last().unwrap().split(' ');
    times.map(|time| time[2..time.len() - 1].parse::<f64>().unwrap()).sum()
}

#[cfg(target_os = "linux")]
#[test]
fn launcher_reports_user_plus_system_time() {
    let script = "dd if=/dev/zero of=/dev/null bs=1M count=3000; seq 9000000 >/dev/null; times";
    let run = run_script(script, 20_000);
    let error = run.usage.cpu_time.as_secs_f64() - sum_child_times(&run.stdout);
    assert!((0.0..0.06).contains(&error), "{run:?}");
    // A run that ends before the first poll is measured by the launcher alone.
    assert!(run_script("true", 1000).usage.cpu_time > Duration::ZERO);
}

#[test]
fn child_that_is_being_reaped_is_counted_once() {
    let format_stat =
        |state: &str, times: &str| format!("7 (a) X (b) {state} 1 1 1 0 -1 0 9 9 9 9 {times} 20 0");
    for (parent_times, child_state) in [("1 2 0 0", "R"), ("1 2 0 0", "Z"), ("1 2 50 10", "X")] {
        let stats = [format_stat("S", parent_times), format_stat(child_state, "50 10 0 0")];
        assert_eq!(sum_cpu_times(stats.into_iter()), Duration::from_millis(630));
    }
}

/// On a loaded machine a program runs intermittently. Both runs take over ten seconds.
#[test]
fn idle_timeout_kills_only_an_idle_program_and_its_children() {
    let script = "for i in 1 2 3 4; do (while :; do :; done) & sleep 0.5; kill $!; sleep 2.5; done";
    let intermittent_run = std::thread::spawn(|| run_script(script, 5000));
    let idle_run = run_script("sleep 30 & echo $!; wait", 1000);
    assert_eq!(idle_run.termination, Termination::Idle);
    assert!(wait_until(|| is_terminated(&idle_run.stdout)));
    assert!(intermittent_run.join().unwrap().is_success());
}

/// The program has the lowest priority, and shares one CPU with a busy loop.
#[cfg(target_os = "linux")]
#[test]
fn program_that_waits_for_a_cpu_is_not_idle() {
    let [mut competitor, mut program] = [0, 19].map(|niceness| {
        let script = format!(
            "cpu=$(grep Cpus_allowed_list /proc/self/status | grep -o '[0-9]*$'); \
             exec taskset -c $cpu nice -n {niceness} sh -c 'while :; do :; done'"
        );
        create_shell_command(&script).to_command().unwrap().spawn().unwrap()
    });
    let mut monitor = xtask::runner::monitor::Monitor::new(&program);
    for _ in 0..20 {
        std::thread::sleep(Duration::from_millis(50));
        monitor.poll();
    }
    for child in [&mut competitor, &mut program] {
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(monitor.idle_time() < Duration::from_millis(500));
}

#[cfg(target_os = "linux")]
#[test]
fn descendant_in_another_process_group_is_killed() {
    let run = run_script("setsid sleep 60 & echo $!; while :; do :; done", 100);
    assert!(wait_until(|| is_terminated(&run.stdout)));
}

#[test]
fn memory_excludes_the_parents() {
    let allocation = std::hint::black_box(vec![1_u8; 200 << 20]);
    let measure_megabytes = |script| run_script(script, 20_000).usage.memory / MEGABYTE;
    assert!(measure_megabytes("true") < 20);
    assert!((100..150)
        .contains(&measure_megabytes("dd if=/dev/zero of=/dev/null bs=104857600 count=1")));
    drop(allocation);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_excludes_the_launcher_and_includes_a_child_that_is_not_waited_for() {
    let run =
        LAUNCHER.run_command(&create_shell_command("sleep 0.2"), b"", Limits::new(5, 4)).unwrap();
    assert!(run.usage.memory < 4 * MEGABYTE, "{run:?}");
    // The shell waits until the child has filled its buffer, and exits while the child is blocked.
    let script =
        "mkfifo $0; dd if=/dev/zero of=$0 bs=50M count=1 & exec 3<$0; head -c1 <&3; sleep 0.5";
    let directory = tempfile::tempdir().unwrap();
    let command = CommandLine::parse("sh -c")
        .unwrap()
        .with_argument(script)
        .with_argument(directory.path().join("fifo"));
    let run = LAUNCHER.run_command(&command, b"", Limits::DEFAULT).unwrap();
    assert!(run.usage.memory >= 50 * MEGABYTE, "{run:?}");
}

#[test]
fn program_far_above_its_memory_limit_is_killed() {
    let command = create_shell_command("dd if=/dev/zero bs=1200M count=1 | sleep 5");
    let run = LAUNCHER.run_command(&command, b"", Limits::new(20, 1)).unwrap();
    assert_eq!(run.termination, Termination::MemoryLimitExceeded);
}

#[test]
fn memory_verdict_is_exact_when_the_launcher_is_lazy() {
    let allocation = std::hint::black_box(vec![1_u8; 100 << 20]);
    for (megabytes, verdict) in [(1, None), (80, Some(Verdict::MemoryLimitExceeded))] {
        let script = format!("dd if=/dev/zero of=/dev/null bs={} count=1", megabytes << 20);
        let limits = Limits::new(20, 64);
        let run = LAUNCHER.run_lazily(&create_shell_command(&script), b"", limits).unwrap();
        assert_eq!(Verdict::from_run(&run, limits), verdict);
        assert!(run.usage.memory < (megabytes + 16) * MEGABYTE, "{run:?}");
    }
    drop(allocation);
}

#[test]
fn launcher_failure_is_a_judge_error() {
    let result =
        Launcher("false".into()).run_command(&create_shell_command("true"), b"", Limits::DEFAULT);
    assert!(result.unwrap_err().to_string().starts_with("the launcher failed"));
}

#[test]
fn command_that_cannot_start_is_a_judge_error() {
    let command = CommandLine(vec!["./no-such-program".into()]);
    let error = LAUNCHER.run_command(&command, b"", Limits::DEFAULT).unwrap_err();
    assert!(error.is::<SpawnError>());
    assert!(error.to_string().starts_with("cannot start \"./no-such-program\": "));
}

#[test]
fn solver_at_a_terminal_answers_without_end_of_input() {
    let (mut controller, terminal_path) = open_terminal();
    let mut command = find_solver("game_2048").to_command().unwrap();
    command.stdin(File::open(terminal_path).unwrap()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    controller.write_all(b"2\n64 64\n0 0\n").unwrap();
    let has_exited = wait_until(|| child.try_wait().unwrap().is_some());
    let _ = child.kill();
    let output = child.wait_with_output().unwrap();
    assert_eq!((has_exited, &*output.stdout), (true, &b"128\n"[..]));
}
