//! The schedule of sizes, with simulated costs and no processes.

use itertools::Itertools;
use std::time::Duration;
use xtask::stress::schedule::{Outcome, Request, Schedule};

const DEFAULT_DURATION: Duration = Duration::from_secs(20);
const REFERENCE_LIMIT: Duration = Duration::from_secs(5);
/// The time for starting the three programs.
const STARTUP_TIME: Duration = Duration::from_millis(3);

/// One simulated input.
#[derive(Debug)]
struct Trial {
    request: Request,
    is_compared: bool,
    time: Duration,
}

/// Runs `schedule` to its end. `simulate` returns the outcome and the time of each request.
fn run_schedule(
    mut schedule: Schedule,
    simulate: impl Fn(Request) -> (Outcome, Duration),
) -> Vec<Trial> {
    let mut trials = Vec::new();
    while let Some(request) = schedule.select_request() {
        let (outcome, time) = simulate(request);
        schedule.record_outcome(request, outcome, time);
        let is_compared = outcome == Outcome::Tested && !request.reference_timeout.is_zero();
        trials.push(Trial { request, is_compared, time });
    }
    trials
}

/// Simulates a reference that needs `compute_seconds(size)`.
fn simulate_reference(
    compute_seconds: impl Fn(usize) -> f64,
) -> impl Fn(Request) -> (Outcome, Duration) {
    move |request| {
        let timeout = request.reference_timeout.min(REFERENCE_LIMIT);
        let time =
            Duration::try_from_secs_f64(compute_seconds(request.size)).unwrap_or(Duration::MAX);
        let is_timeout = time > timeout && !timeout.is_zero();
        let outcome = if is_timeout { Outcome::ReferenceExceededLimit } else { Outcome::Tested };
        (outcome, STARTUP_TIME + time.min(timeout))
    }
}

fn simulate_fast_programs(_: Request) -> (Outcome, Duration) {
    (Outcome::Tested, STARTUP_TIME)
}

fn list_sizes(trials: &[Trial]) -> Vec<usize> {
    trials.iter().map(|trial| trial.request.size).collect()
}

fn list_compared_sizes(trials: &[Trial]) -> Vec<usize> {
    trials.iter().filter(|trial| trial.is_compared).map(|trial| trial.request.size).collect()
}

fn compute_factorial(size: usize) -> f64 {
    (1..=size).map(|factor| factor as f64).product()
}

#[test]
fn small_sizes_come_first_and_keep_most_of_the_time() {
    let sizes =
        list_sizes(&run_schedule(Schedule::new(DEFAULT_DURATION, None), simulate_fast_programs));
    assert_eq!(sizes[..100], (1..=20).flat_map(|size| [size; 5]).collect_vec());
    let counts = sizes.iter().counts();
    assert!((1..=64).all(|size| counts[&size] > 60), "{counts:?}");
    assert!((65..=400).all(|size| counts[&size] == 5), "{counts:?}");
}

#[test]
fn max_size_is_reached_and_never_exceeded() {
    for max_size in [1, 7, 64, 65, 5000, usize::MAX] {
        for duration in [Duration::ZERO, DEFAULT_DURATION] {
            let trials =
                run_schedule(Schedule::new(duration, Some(max_size)), simulate_fast_programs);
            let new_sizes = list_sizes(&trials).into_iter().unique().collect_vec();
            assert!(new_sizes.starts_with(&(1..=max_size.min(64)).collect_vec()));
            assert_eq!(new_sizes.iter().max(), Some(&max_size));
            assert!(!duration.is_zero() || trials.len() < 200);
        }
    }
}

#[test]
fn time_is_shared_equally_among_sizes() {
    let simulate = simulate_reference(|size| 0.001 * size as f64 * size as f64);
    let trials = run_schedule(Schedule::new(DEFAULT_DURATION, Some(10)), simulate);
    for size in 1..=10 {
        let trials = trials.iter().filter(|trial| trial.request.size == size);
        let seconds: f64 = trials.map(|trial| trial.time.as_secs_f64()).sum();
        assert!((1.85..2.15).contains(&seconds), "size {size}: {seconds} s");
    }
}

#[test]
fn factorial_reference_leaves_most_comparisons_and_reaches_its_largest_size() {
    // The reference's time at size 11, which depends on the machine and on the program.
    for seconds in [0.45, 0.8, 1.5, 3.0, 4.9] {
        let compare = |max_size| {
            let simulate = simulate_reference(|size| {
                seconds * compute_factorial(size) / compute_factorial(11)
            });
            list_compared_sizes(&run_schedule(Schedule::new(DEFAULT_DURATION, max_size), simulate))
        };
        let baseline_count = compare(Some(6)).len();
        for max_size in [None, Some(16)] {
            let sizes = compare(max_size);
            assert!(sizes.len() * 10 >= baseline_count * 4, "{seconds} s: {}", sizes.len());
            assert_eq!(sizes.iter().max(), Some(&11), "{seconds} s");
        }
    }
}

#[test]
fn exponential_reference_times_out_before_its_mask_overflows() {
    for max_size in [None, Some(100), Some(100_000)] {
        let simulate = simulate_reference(|size| match size {
            ..31 => 4e-8 * 2_f64.powi(size as i32),
            _ => 0.0,
        });
        let trials = run_schedule(Schedule::new(DEFAULT_DURATION, max_size), simulate);
        // Size 26 takes 2.7 s, and size 27 exceeds the limit.
        assert_eq!(list_compared_sizes(&trials).iter().max(), Some(&26));
        let sizes = list_sizes(&trials);
        assert_eq!(sizes.iter().copied().max(), max_size.or(Some(27)));
        assert!(max_size.is_none_or(|max_size| sizes.iter().counts()[&max_size] >= 5));
    }
}

#[test]
fn candidate_runs_alone_above_the_reference_max_size() {
    for (reference_max_size, max_size) in [(20, None), (20, Some(1000)), (100, Some(1000))] {
        let mut schedule = Schedule::new(DEFAULT_DURATION, max_size);
        schedule.reference_max_size = Some(reference_max_size);
        let trials = run_schedule(schedule, simulate_fast_programs);
        let compared_sizes = list_compared_sizes(&trials);
        assert_eq!(compared_sizes.iter().max(), Some(&reference_max_size));
        assert!((trials.len() / 2..trials.len()).contains(&compared_sizes.len()));
    }
}

#[test]
fn smaller_sizes_get_the_whole_duration_after_the_candidate_times_out() {
    for max_size in [None, Some(1000)] {
        let simulate = |request: Request| match request.size {
            ..9 => (Outcome::Tested, STARTUP_TIME),
            _ => (Outcome::CandidateExceededLimit, DEFAULT_DURATION),
        };
        let sizes = list_sizes(&run_schedule(Schedule::new(DEFAULT_DURATION, max_size), simulate));
        assert_eq!(sizes.iter().filter(|&&size| size >= 9).count(), 1);
        assert!(sizes.len() > 6000);
    }
}

#[test]
fn invalid_sizes_get_little_time() {
    let simulate = |request: Request| match request.size {
        3..=20 => (Outcome::Tested, STARTUP_TIME),
        _ => (Outcome::Skipped, STARTUP_TIME),
    };
    let trials = run_schedule(Schedule::new(DEFAULT_DURATION, None), simulate);
    assert!(list_compared_sizes(&trials).len() * 10 > trials.len() * 7);
    let trials = run_schedule(Schedule::new(Duration::ZERO, None), simulate);
    assert_eq!(list_sizes(&trials), [1, 2, 3]);
}

/// If the input is only the size, every further input of that size is a duplicate.
#[test]
fn duplicates_leave_their_time_to_growth() {
    let simulate = |request: Request| match request.number == request.size as u64 {
        true => (Outcome::Tested, Duration::from_millis(60)),
        false => (Outcome::Skipped, Duration::from_millis(20)),
    };
    let trials = run_schedule(Schedule::new(DEFAULT_DURATION, None), simulate);
    assert!(list_compared_sizes(&trials).len() > 200);
}

#[test]
fn inputs_of_one_size_do_not_depend_on_timing() {
    let list_numbers = |seconds_per_size: f64| {
        let simulate = simulate_reference(|size| seconds_per_size * size as f64);
        let trials = run_schedule(Schedule::new(DEFAULT_DURATION, Some(12)), simulate);
        assert!(trials.iter().map(|trial| trial.request.number).all_unique());
        let trials = trials.iter().filter(|trial| trial.request.size == 7);
        trials.map(|trial| trial.request.number).take(20).collect_vec()
    };
    assert_eq!(list_numbers(0.0), list_numbers(0.005));
}
