//! Tests each solver that has a specification against its plain solution or a brute force, and
//! verifies every witness.

#[path = "../common/mod.rs"]
mod common;
mod extended;
mod hard_kakuro;

use anyhow::{bail, ensure, Context, Result};
use common::{create_trial, find_solver, CONSOLE, WORKSPACE};
use itertools::Itertools;
use judge::comparator::Comparator;
use judge::limits::Limits;
use judge::samples::{Sample, SampleSet};
use judge::test_case::TestCase;
use judge::verdict::{Judge, TestResult, Verdict};
use libtest_mimic::Arguments;
use problems::case::OracleResult;
use problems::input::Input;
use problems::rng::{SizedRng, FULL_SCALE};
use problems::spec::ProblemSpec;
use problems::subset_sum::Values;
use problems::{find_spec, SPECS};
use std::cell::Cell;
use std::time::Duration;
use xtask::bench::verify::verify_solver;
use xtask::problem_config::{InputKind, LimitOptions, ProblemConfig};
use xtask::runner::run_monitored;

/// A case on which the plain solution takes longer is left to the brute force.
const PLAIN_TIMEOUT: Duration = Duration::from_millis(500);
/// This many cases of a workload suffice to reach the code that small cases miss.
const CASES_PER_WORKLOAD: usize = 30;

fn main() {
    let mut trials = extended::list_trials();
    trials.extend(hard_kakuro::list_trials());
    for sample in SampleSet::scan("problems/worst_cases".as_ref()).unwrap().samples {
        // It has many solutions, so `hard_kakuro` verifies its answer instead.
        if sample.name != "kakuro-beyond" {
            trials.push(create_trial(format!("stored::{}", sample.name), move || {
                check_stored_answer(&sample)
            }));
        }
    }
    trials.push(create_trial("stored_cases_are_valid".into(), stored_cases_are_valid));
    trials.push(create_trial("wrong_answer_is_not_verified".into(), wrong_answer_is_not_verified));
    for spec in SPECS {
        trials.push(create_trial(format!("{}::random", spec.name), || check_random_cases(spec)));
        trials.push(create_trial(format!("{}::workloads", spec.name), || check_workloads(spec)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn judge_solution(name: &str, test_case: &TestCase, limits: Limits) -> Result<TestResult> {
    let program =
        |input: &[u8], limits| run_monitored(find_solver(name).to_command()?, input, limits);
    Judge::with_limits(limits).run_test(&program, test_case)
}

/// Returns the plain solution's answer to `case` of `input`, if that solution exists and is fast
/// enough.
fn run_plain_solution(
    spec: &ProblemSpec,
    input: &Input,
    case: &str,
) -> Result<Option<OracleResult>> {
    let name = format!("plain_{}", spec.name);
    if WORKSPACE.find_target(&name).is_err() {
        return Ok(None);
    }
    let test_case = TestCase::new(&input.with_cases(vec![case.into()]).to_string(), None);
    let result =
        judge_solution(&name, &test_case, Limits { time: PLAIN_TIMEOUT, ..Limits::REFERENCE })?;
    match result.verdict {
        Verdict::NotCompared => Ok(Some(OracleResult::Answer(result.run.stdout))),
        verdict if verdict.is_resource_failure() => Ok(None),
        _ => bail!("the plain solution failed: {}", result.run.stderr),
    }
}

fn load_comparator(spec: &ProblemSpec) -> Result<Comparator> {
    let solution = &WORKSPACE.find_target(spec.name)?.solution;
    let config = ProblemConfig::load(
        &WORKSPACE,
        solution,
        InputKind::Generated,
        &LimitOptions::default(),
        &CONSOLE,
    )?;
    Ok(config.judge.comparator)
}

/// Verifies the solver on seeded cases of ascending size, and returns the fraction that an oracle
/// confirmed. `generate` returns a single case, and whether the plain solution supports it.
fn check_seeded_cases(
    spec: &ProblemSpec,
    generate: impl Fn(SizedRng) -> (Input, bool),
) -> Result<f64> {
    let (case_count, max_scale) = match spec.name {
        // For these problems, a large case is slow to generate or to verify.
        "game_2048" => (400, 30),
        "kakuro" => (200, 70),
        _ => (300, FULL_SCALE),
    };
    let comparator = load_comparator(spec)?;
    let mut confirmed_count = 0;
    for seed in 0..case_count {
        let (input, is_plain_supported) =
            generate(SizedRng::new(seed as u64, max_scale * (seed + 1) / case_count));
        let oracle = |case: &str| {
            let plain_result =
                if is_plain_supported { run_plain_solution(spec, &input, case)? } else { None };
            Ok(plain_result.unwrap_or_else(|| (spec.brute_force)(case)))
        };
        let verification =
            verify_solver(spec, &find_solver(spec.name), &input, &oracle, &comparator);
        confirmed_count += verification.with_context(|| format!("seed {seed}"))?.confirmed_count;
    }
    Ok(confirmed_count as f64 / case_count as f64)
}

fn check_random_cases(spec: &ProblemSpec) -> Result<()> {
    let fraction = check_seeded_cases(spec, |rng| {
        let mut input = (spec.generate_input)(rng, 0);
        input.cases.truncate(1);
        assert!((spec.is_valid_case)(&input.cases[0]), "the generated case is invalid:\n{input}");
        (input, true)
    })?;
    ensure!(fraction >= 0.9, "an oracle confirmed only a fraction of {fraction}");
    Ok(())
}

/// The workloads exercise the bounds and fallbacks that small cases do not reach.
fn check_workloads(spec: &ProblemSpec) -> Result<()> {
    let comparator = load_comparator(spec)?;
    for workload in (spec.list_workloads)() {
        let name = workload.name;
        // After one timeout, the plain solution is skipped for the rest of the workload.
        let is_plain_enabled = Cell::new(workload.is_valid);
        for input in workload.generate_inputs(0, 1) {
            let is_valid = || (spec.parse_valid_input)(&input.to_string()).is_some();
            ensure!(!workload.is_valid || is_valid(), "{name} violates the constraints");
            let input = input.with_cases(
                input.cases.iter().unique().take(CASES_PER_WORKLOAD).cloned().collect(),
            );
            let oracle = |case: &str| {
                let plain_result = if is_plain_enabled.get() {
                    run_plain_solution(spec, &input, case)?
                } else {
                    None
                };
                is_plain_enabled.set(plain_result.is_some());
                Ok(plain_result.unwrap_or_else(|| (spec.brute_force)(case)))
            };
            let verification =
                verify_solver(spec, &find_solver(spec.name), &input, &oracle, &comparator)
                    .context(name)?;
            ensure!(!workload.is_valid || !verification.answers.is_empty(), "{name} is rejected");
        }
    }
    Ok(())
}

/// No oracle here is fast enough for the worst cases, so the answers of other solvers are stored.
fn check_stored_answer(sample: &Sample) -> Result<()> {
    let result = judge_solution(
        sample.name.trim_end_matches("-beyond"),
        &sample.load()?,
        Limits::REFERENCE,
    )?;
    ensure!(result.verdict == Verdict::Accepted, "{}", result.format_summary());
    Ok(())
}

/// `stress` assumes this without checking it.
fn stored_cases_are_valid() -> Result<()> {
    for spec in SPECS.iter().filter(|spec| spec.name != "kakuro") {
        for workload in (spec.list_workloads)().iter().filter(|workload| workload.name == "slowest")
        {
            for input in workload.generate_inputs(0, 1) {
                ensure!(
                    (spec.is_valid_case)(&input.cases[0]),
                    "a stored case of {} is invalid",
                    spec.name
                );
            }
        }
    }
    // Their uniqueness proofs need more decisions than `is_valid` allows.
    let is_valid = hard_kakuro::load_worst_cases().iter().all(hard_kakuro::prove_validity);
    ensure!(is_valid, "a stored Kakuro is invalid");
    Ok(())
}

fn wrong_answer_is_not_verified() -> Result<()> {
    let spec = find_spec("subset_sum").unwrap();
    let count_confirmed = |solver_name: &str, input: &Input, oracle: fn() -> OracleResult| {
        let verification = verify_solver(
            spec,
            &find_solver(solver_name),
            input,
            &|_| Ok(oracle()),
            &Comparator::Tokens,
        );
        verification.ok().map(|verification| verification.confirmed_count)
    };
    let answer_4 = || OracleResult::Answer("4".into());
    let input = Input::from_cases(&[Values(vec![1, 2])]);
    assert_eq!(count_confirmed("subset_sum", &input, answer_4), Some(1));
    assert_eq!(count_confirmed("subset_sum", &input, || OracleResult::Unknown), Some(0));
    assert_eq!(count_confirmed("subset_sum", &input, || OracleResult::Answer("5".into())), None);
    assert_eq!(count_confirmed("subset_sum", &input, || OracleResult::NoAnswer), None);
    // The plain solution prints no witness.
    assert_eq!(count_confirmed("plain_subset_sum", &input, answer_4), None);

    let mut rejected_input = Input::from_cases(&[Values(vec![0])]);
    assert_eq!(count_confirmed("subset_sum", &rejected_input, || OracleResult::NoAnswer), None);
    rejected_input.may_be_unsolvable = true;
    assert_eq!(count_confirmed("subset_sum", &rejected_input, || OracleResult::NoAnswer), Some(1));
    assert_eq!(count_confirmed("subset_sum", &rejected_input, answer_4), None);
    Ok(())
}
