//! Tests the bundler on the crate's own solutions, and on programs and libraries in users' styles.

#[path = "../common/mod.rs"]
mod common;
mod compile;
#[path = "../../../tests/binaries/invalid_inputs.rs"]
mod invalid_inputs;
mod itertools_uses;
mod libraries;
mod programs;
mod solutions;

use anyhow::{ensure, Result};
use common::{capture_output, create_trial, isolate_target_directories, WORKSPACE};
use compile::{bundle_files, check_each_build, compile_with_real_crates, BUNDLER};
use libtest_mimic::Arguments;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

type Test = fn() -> Result<()>;

fn main() {
    LazyLock::force(&BUNDLER);
    isolate_target_directories();
    let mut trials = vec![create_trial("proconio".into(), shim_matches_the_real_crate)];
    for target in WORKSPACE.targets.iter().filter(|target| target.solution.requires_samples()) {
        let name = format!("solution::{}", target.solution.name);
        trials.push(create_trial(name, || solutions::check_against_cargo_build(target)));
    }
    for entry in fs::read_dir("tests/bundler/fixtures").unwrap() {
        let directory = entry.unwrap().path();
        let name = format!("fixtures::{}", directory.file_name().unwrap().display());
        trials.push(create_trial(name, move || {
            let input = fs::read(directory.join("example.in"))?;
            let expected = fs::read_to_string(directory.join("example.out"))?.replace("\r\n", "\n");
            assert_output(&BUNDLER.bundle("own", &directory.join("main.rs"))?, &input, &expected)
        }));
    }
    for (number, (source, expected)) in itertools_uses::list_programs().into_iter().enumerate() {
        trials.push(create_trial(format!("itertools::{number}"), move || {
            let bundle = bundle_files(&[("main.rs", &source)])?;
            ensure!(bundle.text.contains("Permission is hereby granted"), "the license is missing");
            ensure!(
                !bundle.text.contains("mod ziptuple") || source.contains("zip"),
                "no dead code was removed"
            );
            assert_output(&bundle, b"", &expected)
        }));
    }
    for (group, tests) in [("programs", programs::TESTS), ("libraries", libraries::TESTS)] {
        trials.extend(
            tests.iter().map(|&(name, test)| create_trial(format!("{group}::{name}"), test)),
        );
    }
    // It downloads crates, so it runs only with `--include-ignored`.
    trials.push(
        create_trial("libraries::public_crates".into(), libraries::public_crates_are_bundled)
            .with_ignored_flag(true),
    );
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn assert_output(
    bundle: &xtask::bundle::bundler::Bundle,
    input: &[u8],
    expected: &str,
) -> Result<()> {
    // The default bundle must also compile in edition 2024, which AtCoder uses.
    compile::check_with_options(bundle, "--edition=2024")?;
    check_each_build(bundle, "2021", |program| {
        assert_eq!(capture_output(program, input).1, expected)
    })
}

fn shim_matches_the_real_crate() -> Result<()> {
    let source = Path::new("tests/bundler/proconio_uses.rs");
    let bundle = BUNDLER.bundle("contest", source)?;
    ensure!(!bundle.text.contains("mod bitsolve"));
    let (cargo_build, _directory) = compile_with_real_crates(source)?;
    check_each_build(&bundle, "2021", |program| {
        for (input, expected_status) in [
            ("1 0 1 a b 7 1 2 c d 0 0 1 e 0 f g 5", 0),
            ("4 -5 2.5 한 글자\r\n3 -3 1 3\n\n1 2 9\n2 3 -1\n3 4 0\n1 2 3 4 5 6 7 8\nab 가\n2 8 9\n0\t7 x 1\n cab\u{a0}zy \n9 1 a 2 b\n\n", 0),
            ("2 0 1 a b 7 7 0 1 1", 101),
            ("1 x", 101),
            ("1", 101),
        ] {
            let (status, stdout, _) = capture_output(&cargo_build, input);
            let shim_output = capture_output(program, input);
            assert_eq!(status, Some(expected_status));
            assert_eq!((shim_output.0, shim_output.1), (status, stdout));
        }
    })
}
