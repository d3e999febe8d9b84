//! The schedule of sizes, with simulated costs and no processes.

use itertools::{iproduct, Itertools};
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
    assert!(counts[&1] > 800 && (1..=64).all(|size| counts[&size] > 10), "{counts:?}");
    assert!((200..=400).all(|size| counts[&size] == 5), "{counts:?}");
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
fn share_of_the_time_is_inversely_proportional_to_the_size() {
    let simulate = simulate_reference(|size| 0.001 * size as f64 * size as f64);
    let trials = run_schedule(Schedule::new(DEFAULT_DURATION, Some(10)), simulate);
    for size in 1..=10 {
        let trials = trials.iter().filter(|trial| trial.request.size == size);
        let seconds: f64 = trials.map(|trial| trial.time.as_secs_f64()).sum();
        // The sum of 1/n up to 10 is 2.93.
        let expected = 20.0 / 2.93 / size as f64;
        assert!((0.85..1.15).contains(&(seconds / expected)), "size {size}: {seconds} s");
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
        assert!(compared_sizes.len() > trials.len() / 2);
        let largest_size = list_sizes(&trials).into_iter().max();
        assert_eq!(largest_size, max_size.or(Some(reference_max_size)));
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
    let simulate = |request: Request| match request.index == 0 {
        true => (Outcome::Tested, Duration::from_millis(60)),
        false => (Outcome::Skipped, Duration::from_millis(20)),
    };
    let trials = run_schedule(Schedule::new(DEFAULT_DURATION, None), simulate);
    assert!(list_compared_sizes(&trials).len() > 200);
}

#[test]
fn one_timeout_of_the_reference_does_not_end_its_range() {
    // The first input of a size, a later one during growth, and one long after growth has left it.
    for hanging_input in [(1, 0), (2, 0), (15, 0), (1, 1), (15, 3), (3, 100)] {
        let simulate = |request: Request| {
            let is_hanging = (request.size, request.index) == hanging_input;
            simulate_reference(move |_| if is_hanging { 100.0 } else { 0.0 })(request)
        };
        let trials = run_schedule(Schedule::new(DEFAULT_DURATION, None), simulate);
        assert_eq!(trials.iter().filter(|trial| !trial.is_compared).count(), 1);
        assert!(list_compared_sizes(&trials).contains(&300), "{hanging_input:?}");
    }
}

#[test]
fn timeouts_at_or_below_a_finished_size_do_not_end_the_references_range() {
    let simulate = |request: Request| {
        simulate_reference(|size| if size == 1 && request.index > 0 { 100.0 } else { 0.0 })(request)
    };
    let trials = run_schedule(Schedule::new(DEFAULT_DURATION, None), simulate);
    assert!(list_compared_sizes(&trials).contains(&100));
}

#[test]
fn inputs_of_one_size_do_not_depend_on_timing() {
    let list_seeds = |seconds_per_size: f64| {
        let simulate = simulate_reference(|size| seconds_per_size * size as f64);
        let trials = run_schedule(Schedule::new(DEFAULT_DURATION, Some(12)), simulate);
        let trials = trials.iter().filter(|trial| trial.request.size == 7);
        trials.map(|trial| trial.request.derive_seed(0)).take(20).collect_vec()
    };
    assert_eq!(list_seeds(0.0), list_seeds(0.005));
}

#[test]
fn generator_seeds_are_distinct_and_fit_a_c_int() {
    let schedule = Schedule::new(DEFAULT_DURATION, None);
    let mut seeds = Vec::new();
    for (seed, size, index) in iproduct!([0, 1, 2, u64::MAX], 1..=3, 0..2000) {
        seeds.push(schedule.create_request(size, index).derive_seed(seed));
    }
    assert!(seeds.iter().all(|&seed| i32::try_from(seed).is_ok_and(i32::is_positive)));
    // Among 24,000 random 31-bit values, about 0.13 pairs are equal.
    assert!(seeds.iter().duplicates().count() <= 2);
}
