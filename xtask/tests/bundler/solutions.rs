//! Compares the bundle of each solution with its cargo build.

use super::common::{capture_output, find_solver, CONSOLE, LAUNCHER, WORKSPACE};
use super::compile::{check_each_build, BUNDLER};
use super::invalid_inputs::INVALID_INPUTS;
use anyhow::Result;
use judge::command::CommandLine;
use xtask::bundle::test_bundle;
use xtask::problem_config::{InputKind, LimitOptions, ProblemConfig};
use xtask::workspace::Target;

pub fn check_against_cargo_build(Target { solution, crate_root }: &Target) -> Result<()> {
    let name = &solution.name;
    let config = ProblemConfig::load(
        &WORKSPACE,
        solution,
        InputKind::Samples,
        &LimitOptions::default(),
        &CONSOLE,
    )?;
    let bundle = BUNDLER.bundle(name, crate_root)?;
    test_bundle(&bundle, &config, &LAUNCHER)?;
    // A user's solution need only bundle, and pass its samples.
    if config.spec.is_none() {
        return Ok(());
    }
    let mut inputs = Vec::new();
    for sample in &config.sample_set.samples {
        inputs.push(sample.load()?.input);
    }
    inputs.extend(
        INVALID_INPUTS.iter().filter(|invalid| invalid.0 == name).map(|invalid| invalid.1.to_vec()),
    );
    let capture_all_outputs = |program: &CommandLine| {
        let mut outputs = Vec::new();
        for input in &inputs {
            outputs.push(capture_output(program, input));
            // A plain solution takes no arguments.
            if !solution.is_example {
                outputs.push(capture_output(&program.with_argument("--explain"), input));
            }
        }
        outputs
    };
    let expected = capture_all_outputs(&find_solver(name));
    check_each_build(&bundle, "", |program| {
        for (actual, expected) in capture_all_outputs(program).iter().zip(&expected) {
            assert_eq!(actual, expected);
        }
    })
}
