//! What `test`, `stress`, `bundle` and `bench` have in common, and the options of `bundle`.

use super::common::WORKSPACE;
use super::fixture::{assert_exit_code, format_solver_proxy, Fixture, STRESS};
use xtask::bundle::rustc::{GNU_STACK_OPTION, MSVC_STACK_OPTION};

/// Each command that judges `third`, with its exit code for a failure.
const COMMANDS: [(&str, i32); 3] = [("test third", 1), ("bundle third", 2), (STRESS, 1)];

#[test]
fn every_command_uses_the_tolerance() {
    let fixture = Fixture::new(&[
        ("samples/third/a.out", "0.333333"),
        ("gen.sh", "echo 1"),
        ("brute.sh", "echo 0.333333"),
    ]);
    for (command, failure_code) in COMMANDS {
        fixture.assert_run(command, failure_code, &["tolerance.txt"]);
    }
    for (tolerance, exit_code, message) in
        [("\u{feff}1e-6\r\n", 0, ""), ("six", 2, "tolerance.txt: expected a number")]
    {
        fixture.write_file("samples/third/tolerance.txt", tolerance);
        for (command, _) in COMMANDS {
            fixture.assert_run(command, exit_code, &[message]);
        }
    }
}

#[test]
fn every_command_uses_the_checker() {
    let fixture = Fixture::new(&[
        ("samples/third/a.out", "any"),
        ("samples/third/checker.txt", "sh check.sh {input} {output} {expected}"),
        (
            "samples/third/check.sh",
            r#"[ $(cat "$1") = 1 ] && grep -q 0.3 "$2" && [ $(cat "$3") = any ]"#,
        ),
        ("gen.sh", "echo 1"),
        ("brute.sh", "echo any"),
    ]);
    for (command, _) in COMMANDS {
        fixture.assert_run(command, 0, &[]);
    }
    fixture.write_file(
        "samples/third/check.sh",
        r#"echo "not $(cat "$2")" >&2; [ $(cat "$2") = any ]"#,
    );
    for (command, failure_code) in COMMANDS {
        fixture.assert_run(command, failure_code, &["the checker rejects", "not 0.3333333"]);
    }
    for broken_checker in
        ["./missing", "true", "sh missing.sh", "sh -c 'kill -KILL $$'", "sh -c 'exit 3'"]
    {
        fixture.delete_counterexamples();
        fixture.write_file("samples/third/checker.txt", broken_checker);
        for (command, _) in COMMANDS {
            fixture.assert_run(command, 2, &["checker.txt: the checker failed"]);
        }
    }
}

#[test]
fn example_is_a_checker_whose_failed_assertion_is_a_rejection() {
    let checker = r#"fn main() {
        let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        assert!(output.starts_with("0."), "too large");
    }"#;
    let fixture = Fixture::new(&[
        ("examples/third_check.rs", checker),
        ("samples/third/checker.txt", "third_check"),
        ("gen.sh", "cat samples/third/a.in"),
        ("brute.sh", "echo 0.1"),
    ]);
    // The real package's release profile aborts on a panic.
    let manifest = fixture.read_file("Cargo.toml") + "\n[profile.release]\npanic = 'abort'";
    fixture.write_file("Cargo.toml", &manifest);
    for (command, _) in COMMANDS {
        fixture.assert_run(command, 0, &[]);
    }
    fixture.write_file("samples/third/a.in", "9");
    for (command, failure_code) in COMMANDS {
        fixture.assert_run(command, failure_code, &["Wrong answer", "too large"]);
    }
}

#[test]
fn checker_and_generator_get_a_large_stack() {
    let require_large_stack =
        "[ $(ulimit -s) = unlimited ] || [ $(ulimit -s) -gt 32000 ] || exit 3";
    let fixture = Fixture::new(&[
        ("samples/third/checker.txt", "sh check.sh"),
        ("samples/third/check.sh", &format!(r#"{require_large_stack}; grep -q ^0 "$2""#)),
        ("gen.sh", &format!("{require_large_stack}; echo 1")),
        ("brute.sh", "echo 0"),
    ]);
    assert_exit_code(fixture.spawn_script(&format!("ulimit -S -s 8192; exec \"$0\" {STRESS}")), 0);
}

#[test]
fn release_build_decides_the_output_limit_and_a_stack_overflow() {
    let source = r#"fn recurse(depth: u32) {
        let frame = std::hint::black_box([0_u8; 1024]);
        if depth > 0 { recurse(depth - 1) }
        std::hint::black_box(&frame);
    }
    fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        if cfg!(debug_assertions) || input.contains("always") {
            if input.contains("log") { eprint!("{}", "x".repeat(33 << 20)) } else { recurse(1 << 20) }
        }
        println!("0.3333333");
    }"#;
    let fixture = Fixture::new(&[("src/bin/third.rs", source)]);
    for (input, exit_code, message) in [
        ("log", 0, "the release build"),
        ("recurse", 0, "the release build"),
        ("always log", 1, "Output limit exceeded"),
        ("always recurse", 1, "overflowed its stack"),
    ] {
        fixture.write_file("samples/third/a.in", input);
        fixture.assert_run("test third --memory-limit 48", exit_code, &[message]);
    }
    fixture.write_file("samples/third/a.in", "recurse");
    fixture.write_file("gen.sh", "echo recurse");
    fixture.write_file("brute.sh", "echo 0.3333333");
    for command in ["test third", STRESS] {
        let arguments = command.replace("third", "third --memory-limit 48");
        fixture.assert_run(&arguments, 0, &["1 input had no overflow check"]);
    }
}

#[test]
fn cargo_and_bundle_link_the_same_stack_on_windows() {
    let config = std::fs::read_to_string(WORKSPACE.root.join(".cargo/config.toml")).unwrap();
    for (environment, option) in [("msvc", MSVC_STACK_OPTION), ("gnu", GNU_STACK_OPTION)] {
        assert!(config.contains(&format!("\"{environment}\"))']\nrustflags = [\"{option}\"]")));
    }
}

#[test]
fn bundle_reflects_an_edit_of_equal_length() {
    let fixture = Fixture::new(&[]);
    for (function, divisor) in [("other", 3), ("other", 4), ("first", 4)] {
        let library =
            format!("pub fn first() -> f64 {{ 5.0 }} pub fn other() -> f64 {{ {divisor}.0 }}");
        fixture.write_file("src/lib.rs", &library);
        let source = format!(r#"fn main() {{ println!("{{}}", bitsolve::{function}()) }}"#);
        fixture.write_file("src/bin/third.rs", &source);
        let expected = if function == "first" { 5 } else { divisor };
        fixture.write_file("samples/third/a.out", &expected.to_string());
        fixture.assert_run("bundle third", 0, &[]);
    }
}

#[test]
fn every_command_rejects_a_misnamed_file() {
    let fixture = Fixture::new(&[("samples/third/limit.txt", "1 s")]);
    for (command, _) in COMMANDS {
        fixture.assert_run(command, 2, &["misnamed configuration in samples/third: limit.txt"]);
    }
}

/// Reads a CPU time in milliseconds and a size in megabytes, and uses that much of each. The checked
/// build uses a third number of milliseconds, if there is one.
#[cfg(target_os = "linux")]
const RESOURCE_CONSUMER: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().flat_map(str::parse).collect();
    std::hint::black_box(vec![1_u8; numbers[1] << 20]);
    let read_ticks = || {
        let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
        stat.split(' ').skip(13).take(2).flat_map(str::parse::<usize>).sum::<usize>()
    };
    let milliseconds = numbers.get(2).filter(|_| cfg!(debug_assertions)).unwrap_or(&numbers[0]);
    while 10 * read_ticks() < *milliseconds {}
    println!("0");
}"#;

#[cfg(target_os = "linux")]
#[test]
fn limits_file_applies_to_the_candidate_unless_an_option_overrides_it() {
    let fixture = Fixture::new(&[
        ("src/bin/third.rs", RESOURCE_CONSUMER),
        ("samples/third/a.out", "0"),
        ("samples/third/limits.txt", "200ms\n4 MB"),
        ("gen.sh", "cat samples/third/a.in"),
        // The reference exceeds the candidate's memory limit.
        ("brute.sh", "dd if=/dev/zero of=/dev/null bs=20M count=1; echo 0"),
    ]);
    for (input, verdict, option) in [
        ("400 0", "Time limit exceeded", "--time-limit 5"),
        ("0 8", "Memory limit exceeded", "--memory-limit 64"),
    ] {
        fixture.write_file("samples/third/a.in", input);
        for (command, failure_code) in COMMANDS {
            fixture.assert_run(command, failure_code, &[verdict]);
        }
        for command in ["test third", STRESS] {
            fixture.assert_run(&command.replace("third", &format!("third {option}")), 0, &[]);
        }
        fixture.delete_counterexamples();
    }
    fixture.write_file("samples/third/a.in", "100 20");
    let output = fixture.assert_run("test third --time-limit 5 --memory-limit 64", 0, &[]);
    let numbers: Vec<f64> = output.split_whitespace().flat_map(str::parse).collect();
    assert!(
        (100.0..5000.0).contains(&numbers[0]) && (20.0..64.0).contains(&numbers[1]),
        "{output}"
    );

    // Only the checked build exceeds the time limit.
    fixture.write_file("samples/third/a.in", "0 0 500");
    fixture.assert_run("test third", 0, &["the release build", "(limits: 0.2 s, 4 MB"]);
    fixture.assert_run(STRESS, 0, &[]);

    fixture.write_file("samples/third/limits.txt", "2 512");
    for (command, _) in COMMANDS {
        fixture.assert_run(command, 2, &["limits.txt: line 1"]);
    }
}

#[test]
fn limits_have_a_fixed_precedence() {
    let fixture = Fixture::new(&[
        ("src/bin/teaching.rs", "fn main() {}"),
        ("samples/teaching/a.in", ""),
        ("samples/teaching/a.out", ""),
        ("gen.sh", "echo 3"),
        ("brute.sh", "echo 1.0000000"),
    ]);
    fixture.assert_run("test third", 0, &["(limits: 20 s, 4096 MB"]);
    fixture.assert_run(STRESS, 0, &["limit 5 s", "limit 1024 MB"]);
    fixture.assert_run("test teaching", 0, &["(limits: 1 s, 128 MB"]);
    fixture.write_file("samples/teaching/Limits.txt", "3 s");
    fixture.assert_run("test teaching", 0, &["(limits: 3 s, 128 MB"]);
    fixture.assert_run("test teaching --memory-limit 99", 0, &["(limits: 3 s, 99 MB"]);
    fixture.assert_run("test teaching --time-limit 2.5", 0, &["(limits: 2.5 s, 128 MB"]);
}

#[test]
fn checked_build_reports_overflow_and_flushes_earlier_output() {
    let source = r#"fn main() {
        use std::io::Write;
        let mut stdout = std::io::BufWriter::new(std::io::stdout());
        writeln!(stdout, "debug assertions: {}", cfg!(debug_assertions)).unwrap();
        writeln!(stdout, "{}", std::hint::black_box(255_u8) + 1).unwrap();
    }"#;
    let fixture =
        Fixture::new(&[("src/bin/third.rs", source), ("gen.sh", "echo 1"), ("brute.sh", "true")]);
    for command in ["test third", STRESS] {
        fixture.assert_run(
            command,
            1,
            &["Runtime error", "debug assertions: true", "add with overflow"],
        );
    }
}

#[test]
fn bench_fails_on_a_timeout_and_shows_the_effective_limit() {
    let fixture = Fixture::new(&[
        ("src/bin/subset_sum.rs", &format_solver_proxy("subset_sum")),
        ("examples/spin.rs", "fn main() { loop {} }"),
    ]);
    let output = fixture.assert_run(
        "bench subset_sum --against spin --time-limit 0.25",
        1,
        &["Time limit exceeded"],
    );
    let rows = output.lines().filter(|row| row.split_whitespace().skip(4).eq(["250", "-", "TLE"]));
    assert_eq!(rows.count(), 2, "{output}");
}

#[test]
fn untested_or_large_bundle_has_a_note() {
    let large_source = format!("fn main() {{}}\n// {}", "x".repeat(64 * 1024));
    let fixture = Fixture::new(&[("src/bin/bare.rs", &large_source)]);
    let output = fixture.assert_run(
        "bundle bare --out bundles",
        0,
        &["was not tested", "65 KB, and Codeforces"],
    );
    assert!(!output.contains("Baekjoon"));
    assert_eq!(
        fixture.assert_run("bundle third --out bundles", 0, &[]),
        "wrote bundles/third.rs\n"
    );

    fixture.write_file("samples/third/a.out", "another correct answer");
    fixture.assert_run("bundle third", 2, &["a.in", "checker.txt", "--no-test"]);
    fixture.assert_run("bundle third --no-test", 0, &["fn main", "was not tested"]);
}

#[test]
fn bundle_is_built_and_tested_with_the_judges_compiler() {
    let source = r#"fn main() {
        #[cfg(old)]
        compile_error!("too new");
        println!("{}", if cfg!(odd) { "odd" } else { "0.3333333" });
    }"#;
    let compiler = "#!/bin/sh\necho \"$@\" > \"$(dirname \"$0\")/arguments\"; exec rustc \"$@\"";
    let fixture = Fixture::new(&[("src/bin/third.rs", source), ("judge.sh", compiler)]);
    assert_exit_code(fixture.spawn_script("chmod +x judge.sh"), 0);
    for (options, added_options) in [
        ("", "-O --edition 2021"),
        ("-C opt-level=1", "--edition 2021"),
        ("-Copt-level=1 --edition 2018", ""),
        ("-O --edition=2018", ""),
    ] {
        let header = if added_options.is_empty() { "2018 third.rs" } else { "2021 third.rs" };
        fixture.assert_run(&format!("bundle third --rustc './judge.sh {options}'"), 0, &[header]);
        let prefix = format!("{options} {added_options}").trim().to_string() + " bundle.rs";
        let arguments = fixture.read_file("arguments");
        assert!(arguments.starts_with(&prefix), "{arguments}");
    }
    for (rustc, cause) in [
        ("rustc --cfg old", "too new"),
        ("rustc --cfg odd", "found \"odd\""),
        ("no-such-rustc", "cannot start"),
        ("true", "produced no executable"),
    ] {
        fixture.assert_run(&format!("bundle third --rustc '{rustc}'"), 2, &[cause]);
    }
}
