//! `cargo xtask stress`, as a user types it.

use super::fixture::{format_solver_proxy, Fixture, STRESS};

/// A `subset_sum` that is correct when no value is 1.
const SUBSET_SUM: (&str, &str) = ("src/bin/subset_sum.rs", "fn main() { println!(\"1\") }");
const SUBSET_SUM_GENERATOR: (&str, &str) = ("gen.sh", "echo $2; yes 5 | head -n $2");

#[test]
fn reference_output_is_saved_and_a_saved_input_blocks_no_search() {
    let fixture = Fixture::new(&[("gen.sh", "echo 6"), ("brute.sh", r"printf '2\0'")]);
    let output = fixture.assert_run(STRESS, 1, &["WA  Wrong answer", "Expected output:\n2\\0"]);
    assert!(output.starts_with("Testing `third` against the reference `sh brute.sh`.\n"));
    assert_eq!(fixture.read_file("target/stress/third.out"), "2\0");

    fixture.write_file("gen.sh", "echo 3");
    fixture.write_file("brute.sh", "echo 1.0000000");
    fixture.assert_run(
        STRESS,
        1,
        &["still fails", "1 distinct input passed", "delete target/stress/third.in"],
    );
    fixture.write_file("gen.sh", "echo 99");
    fixture.assert_run(STRESS, 1, &["still fails", "Input:\n99", " and size 1."]);
    assert_eq!(fixture.read_file("target/stress/third.in"), "99\n");
    assert_eq!(fixture.read_file("target/stress/third/2.in"), "6\n");
}

#[test]
fn generator_that_ignores_its_seed_or_fails_is_reported() {
    let fixture = Fixture::new(&[("gen.sh", "echo 3"), ("brute.sh", "echo 1.0000000")]);
    fixture.assert_run(
        &STRESS.replace('0', "2"),
        0,
        &["1 distinct input passed", "few outputs", "use its seed"],
    );
    for (generator, cause) in [("echo oops >&2; exit 3", "oops"), ("true", "found none")] {
        fixture.write_file("gen.sh", generator);
        fixture.assert_run(STRESS, 2, &["the generator failed with seed ", " and size 1", cause]);
    }
    fixture.assert_run(
        "stress third -- true",
        2,
        &["--gen \"python3 gen.py\" -- python3 brute.py"],
    );
}

#[test]
fn failure_is_searched_for_again_at_smaller_sizes() {
    // The reference matches only on the input 3. Size 6 generates another, and from then on so does
    // size 3.
    let generator = "[ $2 -ge 6 ] && touch failed && echo 99 && exit
        if [ -f failed ] && [ $2 -eq 3 ]; then echo 9; else echo 3; fi";
    let fixture = Fixture::new(&[("gen.sh", generator), ("brute.sh", "echo 1.0000000")]);
    fixture.assert_run(&STRESS.replace('0', "600"), 1, &["Input:\n9\n", " and size 3."]);
}

#[test]
fn stack_may_grow_to_the_memory_limit() {
    let fixture = Fixture::new(&[("gen.sh", "echo 3"), ("brute.sh", "ulimit -s >&2; exit 1")]);
    fixture.assert_run(&STRESS.replace("--gen", "--memory-limit 48 --gen"), 2, &["Stderr:\n49152"]);
}

#[test]
fn command_is_the_candidate_for_a_builtin_problem() {
    let fixture = Fixture::new(&[
        SUBSET_SUM,
        SUBSET_SUM_GENERATOR,
        ("mine.sh", "read n; while [ $n -ge 3 ]; do :; done; echo 1"),
    ]);
    let arguments =
        "stress subset_sum --seconds 5 --time-limit 0.2 --gen 'sh gen.sh' -- sh mine.sh";
    let header = "Testing `sh mine.sh` against the reference `subset_sum`.";
    let output = fixture.assert_run(
        arguments,
        1,
        &[header, "TLE Time limit", "Input:\n3\n", "--time-limit"],
    );
    assert!(!output.contains("Explanation"));
    fixture.assert_run("stress subset_sum", 2, &["expected the program under test"]);
}

#[test]
fn wrong_answer_on_a_builtin_problem_is_explained() {
    let fixture = Fixture::new(&[("src/bin/subset_sum.rs", &format_solver_proxy("subset_sum"))]);
    fixture.assert_run("stress subset_sum -- echo 1", 1, &["Input:\n1\n1\n", "Explanation:\n2\n"]);
}

#[test]
fn explanation_is_whole_for_a_small_input_and_a_command_for_a_large_one() {
    let fixture = Fixture::new(&[
        ("src/bin/game_2048.rs", &format_solver_proxy("game_2048")),
        ("gen.sh", "echo $1; yes 2 | head -n $(($1 * $1))"),
    ]);
    let format_arguments = |side| format!("stress game_2048 --gen 'sh gen.sh {side}' -- echo 2");
    let output = fixture.assert_run(&format_arguments(10), 1, &[]);
    let (_, explanation) = output.split_once("Explanation:").unwrap();
    assert!(explanation.lines().count() > 50 && !explanation.contains("omitted"), "{output}");
    fixture.delete_counterexamples();
    let command = "--bin game_2048 -- --explain < target/stress/game_2048.in";
    fixture.assert_run(&format_arguments(20), 1, &[command]);
}

#[test]
fn candidate_in_any_language_needs_no_rust_source() {
    let fixture = Fixture::new(&[SUBSET_SUM, SUBSET_SUM_GENERATOR]);
    let options = "--seconds 0 --gen 'sh gen.sh' --candidate 'echo 1'";
    let header = "Testing `echo 1` against the reference `echo 2`.";
    fixture.assert_run(
        &format!("stress script {options} -- echo 1"),
        0,
        &["At this rate, --seconds"],
    );
    fixture.assert_run(&format!("stress script {options} -- echo 2"), 1, &[header, "script.in"]);
    fixture.assert_run(&format!("stress ../script {options} -- echo 2"), 2, &["unknown problem"]);
    fixture.assert_run("stress script --gen 'sh gen.sh' -- ./solution", 2, &["as --candidate"]);
    fixture.assert_run(&format!("stress subset_sum {options}"), 0, &["the reference `subset_sum`"]);
    fixture.assert_run(&format!("stress subset_sum {options} -- echo 1"), 2, &["under test once"]);
}

#[test]
fn input_that_crashes_the_reference_is_saved_apart_and_blocks_no_search() {
    let fixture =
        Fixture::new(&[("gen.sh", "echo $2"), ("brute.sh", "read n; [ $n -le 4 ] && echo $n")]);
    let format_arguments = |options| {
        format!(
            "stress third --seconds 0 --gen 'sh gen.sh' --candidate cat {options} -- sh brute.sh"
        )
    };
    let substrings = ["the reference failed", "--reference-max-size", "third/judge-error.in"];
    fixture.assert_run(&format_arguments("--max-size 9"), 2, &substrings);
    assert_eq!(fixture.read_file("target/stress/third/judge-error.in"), "5\n");
    assert_eq!(fixture.read_file("target/stress/third.in"), "");
    let arguments = format_arguments("--max-size 9 --reference-max-size 4");
    fixture.assert_run(&arguments, 0, &["sizes up to 9", "4 outputs compared"]);
}

#[test]
fn saved_size_keeps_the_replay_within_the_options() {
    let fixture = Fixture::new(&[
        ("gen.sh", "echo $2"),
        ("mine.sh", "read n; [ $n -le 4 ] && echo $n"),
        ("brute.sh", "tee -a log"),
    ]);
    let format_arguments = |options| {
        let programs = "--gen 'sh gen.sh' --candidate 'sh mine.sh'";
        format!("stress third --seconds 0 {programs} {options} -- sh brute.sh")
    };
    fixture.assert_run(&format_arguments("--max-size 9"), 1, &["Input:\n5\n"]);
    fixture.assert_run(&format_arguments("--max-size 5"), 1, &["still fails"]);
    fixture.assert_run(
        &format_arguments("--max-size 4"),
        0,
        &["above --max-size, so it is skipped"],
    );

    fixture.write_file("log", "");
    fixture.assert_run(&format_arguments("--reference-max-size 4"), 1, &["still fails"]);
    assert!(!fixture.read_file("log").contains('5'));
    assert_eq!(fixture.read_file("target/stress/third.size"), "5\n");

    std::fs::remove_file(fixture.0.path().join("target/stress/third.size")).unwrap();
    fixture.assert_run(&format_arguments("--max-size 4"), 1, &["still fails"]);
}

#[test]
fn empty_outputs_verify_nothing() {
    let fixture =
        Fixture::new(&[("gen.sh", "echo $2"), ("mine.sh", "read n; [ $n != 2 ] || echo 1")]);
    let format_arguments = |program| {
        let options = "--seconds 0 --max-size 3 --gen 'sh gen.sh'";
        format!("stress third {options} --candidate '{program}' -- {program}")
    };
    fixture.assert_run(&format_arguments("echo"), 2, &["every compared output was empty"]);
    fixture.assert_run(&format_arguments("sh mine.sh"), 0, &["3 outputs compared"]);
}

#[test]
fn first_run_that_uses_much_memory_is_judged() {
    let program = "dd if=/dev/zero of=/dev/null bs=41943040 count=1
        if [ -f marker ]; then echo 1; else touch marker; echo 2; fi";
    let fixture = Fixture::new(&[("gen.sh", "echo 1"), ("mine.sh", program)]);
    let arguments = "stress third --seconds 0 --gen 'sh gen.sh' --candidate 'sh mine.sh' -- cat";
    fixture.assert_run(arguments, 1, &["Wrong answer", "did not repeat"]);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_of_xtask_causes_no_failure_under_a_low_limit() {
    let fixture = Fixture::new(&[("gen.sh", "echo $2"), ("samples/third/limits.txt", "4 MB")]);
    let arguments =
        "stress third --seconds 0 --max-size 5 --gen 'sh gen.sh' --candidate cat -- cat";
    fixture.assert_run(arguments, 0, &["5 outputs compared", "limit 4 MB"]);
}

#[test]
fn binaries_and_examples_are_commands() {
    let fixture = Fixture::new(&[
        (
            "examples/third_gen.rs",
            r#"fn main() { println!("{}", std::env::args().nth(1).unwrap()) }"#,
        ),
        (
            "examples/third_brute.rs",
            r#"fn main() { println!("{}", std::env::args().nth(1).unwrap()) }"#,
        ),
    ]);
    let arguments = "stress third --seconds 0 --gen 'third_gen 3' -- third_brute";
    fixture.assert_run(
        &format!("{arguments} 1.0000000"),
        0,
        &["1 output compared, 0 not compared"],
    );
    fixture.assert_run(&format!("{arguments} 2"), 1, &["Input:\n3\n", "Expected output:\n2\n"]);
}

#[test]
fn build_time_of_cargo_run_is_not_charged_to_the_program() {
    let slow_build_script = "fn main() { for _ in 0..1_u64 << 27 { std::hint::black_box(0); } }";
    let fixture = Fixture::new(&[
        SUBSET_SUM,
        SUBSET_SUM_GENERATOR,
        ("build.rs", slow_build_script),
        ("src/bin/mine.rs", r#"fn main() { println!("{}", std::env::args().nth(1).unwrap()) }"#),
    ]);
    let arguments = "stress subset_sum --seconds 0 --time-limit 0.1 --gen 'sh gen.sh' -- cargo";
    fixture.assert_run(&format!("{arguments} run -q --release --bin mine -- 1"), 0, &["AC "]);
    fixture.assert_run(&format!("{arguments} -q r --bin mine -- 2"), 1, &["Wrong answer"]);
    fixture.assert_run(&format!("{arguments} run -- 1"), 2, &["--bin or --example"]);
}

#[test]
fn reference_is_optional_if_there_is_a_checker() {
    let fixture = Fixture::new(&[("gen.sh", "echo $2")]);
    let arguments = "stress third --seconds 0 --gen 'sh gen.sh' --max-size";
    fixture.assert_run(
        &format!("{arguments} 2"),
        2,
        &["with no reference", "Nothing verified 2 outputs"],
    );
    fixture.write_file("samples/third/checker.txt", "sh check.sh");
    fixture.write_file("samples/third/check.sh", r#"grep -q '^[0-9]\.' "$2""#);
    // The advice must precede the search, whose summary repeats it.
    let advice = "with no reference.\nThe checker is not run without an expected output";
    fixture.assert_run(&format!("{arguments} 2"), 2, &[advice, "Nothing verified 2 outputs"]);
    fixture.write_file("samples/third/checker.txt", "sh check.sh {input} {output}");
    fixture.assert_run(&format!("{arguments} 2"), 0, &["2 outputs compared, 0 not compared"]);
    fixture.assert_run(&format!("{arguments} 1000"), 1, &["the checker rejects", "Input:\n30\n"]);
}
