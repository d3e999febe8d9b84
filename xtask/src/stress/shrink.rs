//! Reduces a counterexample within a time budget.

use super::driver::{Driver, ShrinkResult};
use crate::runner::interrupt::check_interrupt;
use anyhow::Result;
use itertools::Itertools;
use judge::verdict::Verdict;
use problems::input::Input;
use problems::shrink::{clone_with, remove_chunks};
use problems::spec::ProblemSpec;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// No shrinking run starts after this long.
pub const SHRINK_TIMEOUT: Duration = Duration::from_secs(15);
/// With more cases than this, only removing cases is worth its time and memory.
const MAX_CASES_TO_SHRINK: usize = 8;

/// Returns the CPU time that a shrunk input must take. A TLE needs a margin of 50%, or the result
/// would exceed the limit only by chance.
pub fn compute_min_cpu_time(driver: &Driver) -> Duration {
    match driver.report.verdict() {
        Some(Verdict::TimeLimitExceeded) => driver.config.judge.limits.time * 3 / 2,
        _ => Duration::ZERO,
    }
}

/// Greedily replaces `input` by a smaller valid one that `reproduces_failure`, until none does.
pub fn shrink_cases(
    spec: &ProblemSpec,
    mut input: Input,
    mut reproduces_failure: impl FnMut(&Input) -> Result<bool>,
) -> Result<()> {
    let deadline = Instant::now() + SHRINK_TIMEOUT;
    // Each round resumes where the last one succeeded, since the earlier reductions rarely apply.
    let mut resume_index = 0;
    'rounds: loop {
        let mut reductions =
            list_reductions(spec, &input.cases).into_iter().enumerate().collect_vec();
        reductions.sort_by_key(|&(index, _)| index < resume_index);
        for (index, cases) in reductions.into_iter().take_while(|_| Instant::now() < deadline) {
            check_interrupt()?;
            let has_fewer_cases = cases.len() < input.cases.len();
            let is_valid = |case: &String| input.cases.contains(case) || (spec.is_valid_case)(case);
            let reduced = input.with_cases(cases);
            if reduced.cases.iter().all(is_valid) && reproduces_failure(&reduced)? {
                resume_index = if has_fewer_cases { 0 } else { index };
                input = reduced;
                continue 'rounds;
            }
        }
        return Ok(());
    }
}

/// Returns the lists that have some of `cases` removed, and then those that have one case shrunk.
fn list_reductions(spec: &ProblemSpec, cases: &[String]) -> Vec<Vec<String>> {
    let mut reductions = remove_chunks(cases);
    reductions.retain(|remaining| !remaining.is_empty());
    if cases.len() <= MAX_CASES_TO_SHRINK {
        for (index, case) in cases.iter().enumerate() {
            for shrunk_case in (spec.shrink_case)(case) {
                reductions.push(clone_with(&cases.to_vec(), |cases| cases[index] = shrunk_case));
            }
        }
    }
    reductions
}

/// Searches for the fewest cases of `input` that together exceed `time_limit`, and stops when
/// `try_input` reproduces the TLE.
///
/// A run that times out costs the whole limit, so a binary search would be expensive. Instead each
/// case is timed alone, and the slowest are combined.
pub fn select_slowest_cases(
    input: &Input,
    time_limit: Duration,
    mut try_input: impl FnMut(&Input) -> Result<ShrinkResult>,
) -> Result<()> {
    if input.cases.len() == 1 {
        return Ok(());
    }
    let phase_duration = SHRINK_TIMEOUT.max(2 * time_limit);
    let deadline = Instant::now() + phase_duration;
    let mut times = HashMap::new();
    for case in input.cases.iter().unique().take_while(|_| Instant::now() < deadline) {
        match try_input(&input.with_cases(vec![case.clone()]))? {
            ShrinkResult::Reproduced => return Ok(()),
            ShrinkResult::NotReproduced(time) => times.insert(case, time),
        };
    }
    let get_time = |case: &String| times.get(case).copied().unwrap_or_default();
    let ranked =
        input.cases.iter().cloned().sorted_by_key(|case| Reverse(get_time(case))).collect_vec();
    let exceeds_limit =
        |&count: &usize| ranked[..count].iter().map(get_time).sum::<Duration>() > time_limit;
    let mut case_count = (2..ranked.len()).find(exceeds_limit).unwrap_or(ranked.len());
    let deadline = Instant::now() + phase_duration;
    while case_count < ranked.len() && Instant::now() < deadline {
        match try_input(&input.with_cases(ranked[..case_count].to_vec()))? {
            ShrinkResult::Reproduced => break,
            ShrinkResult::NotReproduced(_) => case_count += 1 + case_count / 8,
        }
    }
    Ok(())
}
