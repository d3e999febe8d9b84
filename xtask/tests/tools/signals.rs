//! Termination signals, and a stdout that cannot be written.

use super::common::{find_solver, LAUNCHER};
use super::fixture::{assert_exit_code, is_terminated, wait_until, Fixture, STRESS};
use std::process::{Child, Command, Stdio};

/// A generator that creates the file `started`, and waits for the file `resume`.
const BLOCKING_GENERATOR: &str =
    "echo 1 > started; while [ ! -e resume ]; do sleep 0.02; done; echo 3";

fn send_signal(signal: &str, child: &Child) {
    let script = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

#[test]
fn signal_terminates_the_command_and_its_program() {
    let fixture = Fixture::new(&[("samples/third/a.in", "-1")]);
    for (command, signal) in
        [("test", "INT"), ("bundle", "INT"), ("test", "QUIT"), ("test", "TERM")]
    {
        fixture.write_file("pid", "");
        let child = fixture.spawn_script(&format!("exec \"$0\" {command} third"));
        assert!(wait_until(|| !fixture.read_file("pid").is_empty()));
        send_signal(signal, &child);
        assert_eq!(assert_exit_code(child, 2), "xtask: interrupted\n");
        assert!(wait_until(|| is_terminated(&fixture.read_file("pid"))));
    }
}

#[test]
fn kernel_stops_the_program_if_xtask_is_suspended_or_killed() {
    // The program signals xtask itself, so that xtask cannot reach the time limit first.
    let program =
        "echo $$ > pid; sleep 0.2; kill -$(cat signal) $(cat parent); while :; do :; done";
    let stress = "stress subset_sum --time-limit 0.5 --seconds 0 --gen 'sh gen.sh' -- sh spin.sh";
    let test = "test third --time-limit 0.5 -- sh spin.sh";
    for (command, signal) in [(test, "STOP"), (stress, "KILL")] {
        let fixture = Fixture::new(&[
            ("src/bin/subset_sum.rs", "fn main() {}"),
            ("gen.sh", "echo 1 1"),
            ("spin.sh", program),
            ("signal", signal),
        ]);
        let mut child = fixture.spawn_script(&format!("echo $$ > parent; exec \"$0\" {command}"));
        assert!(wait_until(|| !fixture.read_file("pid").is_empty()));
        assert!(wait_until(|| is_terminated(&fixture.read_file("pid"))), "{command}");
        if signal == "STOP" {
            send_signal("CONT", &child);
            assert!(assert_exit_code(child, 1).contains("Time limit exceeded"));
        } else {
            child.wait().unwrap();
        }
    }
}

#[test]
fn hangup_is_ignored_under_nohup() {
    let fixture = Fixture::new(&[("gen.sh", BLOCKING_GENERATOR), ("brute.sh", "echo 1.0000000")]);
    let child = fixture.spawn_script(&format!("exec nohup \"$0\" {STRESS}"));
    assert!(wait_until(|| !fixture.read_file("started").is_empty()));
    send_signal("HUP", &child);
    fixture.write_file("resume", "");
    assert!(assert_exit_code(child, 0).contains("1 distinct input passed"));
}

#[test]
fn interrupted_search_is_not_a_pass_if_stdout_is_closed() {
    let fixture = Fixture::new(&[("gen.sh", BLOCKING_GENERATOR), ("brute.sh", "echo 1.0000000")]);
    let mut child = fixture.spawn_script(&format!("exec \"$0\" {STRESS}"));
    drop(child.stdout.take());
    assert!(wait_until(|| !fixture.read_file("started").is_empty()));
    send_signal("INT", &child);
    assert_exit_code(child, 2);
}

#[test]
fn closed_pipe_is_silent_and_keeps_the_exit_code() {
    let solver = find_solver("subset_sum").to_string();
    for (arguments, exit_code) in [
        (&["test", "subset_sum"][..], 0),
        (&["bundle", "plain_subset_sum"], 0),
        (&["bench", "subset_sum"], 0),
        (&["stress", "subset_sum", "--seconds=0", "--", &solver], 0),
        (&["test", "subset_sum", "--", "true"], 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut xtask = Command::new(&LAUNCHER.0);
        let output = xtask.args(arguments).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(exit_code), "")
        );
    }
    let fixture = Fixture::new(&[
        ("gen.sh", "echo 3"),
        ("brute.sh", "echo 1.0000000"),
        ("target/stress/third.in", "6"),
        ("target/stress/third.out", "1"),
        ("src/bin/subset_sum.rs", &super::fixture::format_solver_proxy("subset_sum")),
    ]);
    for command in [STRESS, "bench subset_sum --against true"] {
        let mut child = fixture.spawn_script(&format!("exec \"$0\" {command}"));
        drop(child.stdout.take());
        assert_exit_code(child, 1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bundle_lost_to_a_full_disk_is_a_judge_error() {
    Fixture::new(&[]).assert_run("bundle third >/dev/full", 2, &["cannot write to stdout"]);
}
