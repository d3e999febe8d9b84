//! Verifies a solver: each witness against the problem's rules, and each answer against an oracle.

use crate::runner::run_solver;
use anyhow::{bail, ensure, Context, Result};
use judge::command::CommandLine;
use judge::comparator::Comparator;
use judge::comparison::Comparison;
use judge::run::Termination;
use judge::test_case::TestCase;
use problems::case::OracleResult;
use problems::input::Input;
use problems::spec::ProblemSpec;
use std::collections::HashSet;
use std::time::Duration;

/// The exit code with which a solver rejects its input. A panic has another.
const REJECTION_CODE: i32 = 1;

/// Solves the text of one case independently of the solver, if it can.
pub type Oracle<'a> = &'a dyn Fn(&str) -> Result<OracleResult>;

pub struct Verification {
    /// The solver's stdout.
    pub answers: String,
    pub explain_time: Duration,
    /// The number of distinct cases whose answer the oracle confirmed.
    pub confirmed_count: usize,
}

/// Runs `solver` on `input`, with and without `--explain`, and fails if any result is wrong. An
/// input that may be unsolvable must have a single case.
pub fn verify_solver(
    spec: &ProblemSpec,
    solver: &CommandLine,
    input: &Input,
    oracle: Oracle,
    comparator: &Comparator,
) -> Result<Verification> {
    let text = input.to_string();
    let answer_run = run_solver(solver, &text)?;
    let explain_run = run_solver(&solver.with_argument("--explain"), &text)?;
    let mut verification = Verification {
        answers: answer_run.stdout.clone(),
        explain_time: explain_run.wall_time,
        confirmed_count: 0,
    };
    let is_rejected = answer_run.stdout.is_empty()
        && matches!(answer_run.termination, Termination::Exited { code: Some(REJECTION_CODE), .. });
    if input.may_be_unsolvable && is_rejected {
        match oracle(&input.cases[0])? {
            OracleResult::Answer(_) | OracleResult::MultipleAnswers => {
                bail!("the solver rejected a case that has an answer:\n{text}")
            }
            OracleResult::NoAnswer => verification.confirmed_count = 1,
            OracleResult::Unknown => {}
        }
        return Ok(verification);
    }
    for run in [&answer_run, &explain_run] {
        let is_clean = run.is_success() && run.stderr.is_empty();
        ensure!(is_clean, "the solver failed ({}): {}Input:\n{text}", run.termination, run.stderr);
    }

    let outputs = split_by_case(&explain_run.stdout, input.cases.len());
    ensure!(
        outputs.len() == input.cases.len(),
        "{} cases are explained in:\n{text}",
        outputs.len()
    );
    let mut answers = String::new();
    let mut verified = HashSet::new();
    for (case, output) in input.cases.iter().zip(outputs) {
        let (answer, explanation) =
            output.split_once("\n\n").context("the explanation is missing")?;
        answers += &format!("{answer}\n");
        if verified.insert((case, output.trim_end())) {
            let single_input = input.with_cases(vec![case.clone()]);
            let is_confirmed = (spec.verify_witness)(case, answer, explanation.trim_end())
                .and_then(|()| confirm_answer(&single_input, answer, oracle, comparator))
                .with_context(|| format!("on this case:\n{case}\nthe solver printed:\n{output}"))?;
            verification.confirmed_count += usize::from(is_confirmed);
        }
    }
    ensure!(answers == answer_run.stdout, "--explain changes the answers to:\n{text}");
    Ok(verification)
}

/// Splits the `--explain` output of several cases at the headings, such as `Case 2`.
fn split_by_case(stdout: &str, case_count: usize) -> Vec<&str> {
    if case_count == 1 {
        return vec![stdout];
    }
    let sections = stdout.split("Case ").skip(1);
    sections.map(|section| section.split_once('\n').unwrap_or_default().1).collect()
}

/// Returns whether `oracle` confirms `answer` for the single case of `input`, and fails if it
/// contradicts it.
fn confirm_answer(
    input: &Input,
    answer: &str,
    oracle: Oracle,
    comparator: &Comparator,
) -> Result<bool> {
    match oracle(&input.cases[0])? {
        OracleResult::Unknown => Ok(false),
        OracleResult::NoAnswer => bail!("the oracle finds no answer"),
        OracleResult::MultipleAnswers => Ok(true),
        OracleResult::Answer(expected) => {
            let test_case = TestCase::new(&input.to_string(), Some(&expected));
            let comparison = comparator.compare_output(&test_case, answer)?;
            ensure!(matches!(comparison, Comparison::Correct), "the oracle's answer is {expected}");
            Ok(true)
        }
    }
}
