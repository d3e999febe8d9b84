//! The stress search over built-in inputs, with simulated candidates.

use super::common::WORKSPACE;
use super::mocks::*;
use super::wrong_solutions::{self, WrongSolution};
use anyhow::{bail, Result};
use itertools::Itertools;
use judge::limits::{Limits, Usage, MEGABYTE};
use judge::run::{Program, Run};
use judge::samples::SampleSet;
use judge::test_case::TestCase;
use judge::verdict::Verdict;
use problems::allergy::Party;
use problems::case::Case;
use problems::find_spec;
use problems::game_2048::Board;
use problems::input::Input;
use problems::kakuro::Puzzle;
use problems::subset_sum::Values;
use std::cell::{Cell, RefCell};
use std::time::Duration;
use std::{fs, slice};
use xtask::runner::interrupt::Interrupted;
use xtask::stress::builtin::{BuiltinSource, SCALES};
use xtask::stress::driver::InputSource;
use xtask::stress::report::Report;
use xtask::stress::schedule::Schedule;

/// Fewer inputs than a Python program runs in the default time.
const MAX_INPUTS: usize = 300;
const DEFAULT_DURATION: Duration = Duration::from_secs(20);

fn create_source<C: Case>(samples: Vec<String>) -> BuiltinSource {
    let mut source = BuiltinSource::new(find_spec(C::NAME).unwrap(), 0);
    source.samples = samples;
    source
}

/// Returns a schedule with time for about `input_count` fast random inputs. If that is 0, it has no
/// sizes, so only the samples and the workloads run.
fn create_schedule(input_count: usize) -> Schedule {
    let max_size = if input_count == 0 { 0 } else { SCALES.len() };
    Schedule::new(TIME_PER_INPUT * input_count as u32, Some(max_size))
}

fn search_source<C: Case>(
    source: BuiltinSource,
    schedule: Schedule,
    saved_input: Option<&str>,
    candidate: &Program,
) -> Result<Report> {
    let setup = StressSetup::new(C::NAME);
    if let Some(input) = saved_input {
        setup.store.save(&TestCase::new(input, None), None)?;
    }
    setup.run_search(source, schedule, candidate, Some(&|input, _| Ok(run_reference::<C>(input))))
}

pub fn run_search<C: Case>(input_count: usize, candidate: &Program) -> Report {
    let source = create_source::<C>(Vec::new());
    search_source::<C>(source, create_schedule(input_count), None, candidate).unwrap()
}

fn solve_case<C: Case>(case: &C) -> String {
    run_reference::<C>(Input::from_cases(slice::from_ref(case)).to_string())
        .stdout
        .trim()
        .to_string()
}

fn run_wrong_solution<C: Case>((_, solve): &WrongSolution<C>, input: &[u8]) -> Run {
    mock_run(parse_input::<C>(input).iter().map(|case| solve(case, &solve_case)).join("\n"))
}

/// Asserts that each of `solutions` fails on one valid case, and that a correct one passes.
fn assert_detected<C: Case>(solutions: &[WrongSolution<C>]) {
    for solution @ (name, _) in solutions {
        let report =
            run_search::<C>(MAX_INPUTS, &|input, _| Ok(run_wrong_solution(solution, input)));
        assert_eq!(report.verdict(), Some(Verdict::WrongAnswer), "{name}");
        assert!(report.count_passed_inputs() < MAX_INPUTS && !report.is_flaky, "{name}");
        let text = report.counterexample.unwrap().decode_input();
        let input = (find_spec(C::NAME).unwrap().parse_valid_input)(&text);
        assert_eq!(input.map(|input| input.cases.len()), Some(1), "{name}: {text}");
    }
    let with_extra_spaces =
        |input: &[u8], _| Ok(mock_run(run_reference::<C>(input).stdout.replace('\n', " \r\n\n")));
    let report = run_search::<C>(30, &with_extra_spaces);
    assert!(report.counterexample.is_none() && report.count_passed_inputs() > 20, "{report:?}");
}

macro_rules! test_wrong_solutions {
    ($($name:ident: $solutions:ident,)*) => {$(
        #[test]
        fn $name() {
            assert_detected(wrong_solutions::$solutions);
        }
    )*};
}
test_wrong_solutions! {
    detects_wrong_subset_sum: SUBSET_SUM,
    detects_wrong_teaching: TEACHING,
    detects_wrong_marble_escape: MARBLE_ESCAPE,
    detects_wrong_game_2048: GAME_2048,
    detects_wrong_board_cover: BOARD_COVER,
    detects_wrong_allergy: ALLERGY,
    detects_wrong_kakuro: KAKURO,
}

#[test]
fn seed_determines_the_inputs() {
    let generate_inputs = |seed| {
        let mut source = BuiltinSource::new(find_spec("subset_sum").unwrap(), seed);
        let requests = (0..50).map(|number| create_schedule(1).create_request(10, number));
        requests.map(|request| source.generate_input(request).unwrap().unwrap().text).collect_vec()
    };
    assert_eq!(generate_inputs(1), generate_inputs(1));
    assert_ne!(generate_inputs(1), generate_inputs(2));
}

#[test]
fn samples_detect_a_2048_solution_that_never_repeats_a_move() {
    let candidate = |input: &[u8], _| {
        Ok(mock_run(wrong_solutions::solve_without_repeated_moves(&parse_input(input)[0])))
    };
    let mut samples = SampleSet::scan(&WORKSPACE.root.join("samples/game_2048")).unwrap().samples;
    samples.retain(|sample| sample.name.contains("twice-running"));
    assert_eq!(samples.len(), 3);
    for sample in samples {
        let texts = vec![fs::read_to_string(sample.input_path).unwrap()];
        let source = create_source::<Board>(texts);
        let report = search_source::<Board>(source, create_schedule(0), None, &candidate).unwrap();
        assert!(report.counterexample.is_some() && report.count_passed_inputs() == 0, "{report:?}");
    }
}

#[test]
fn kakuro_solution_that_assumes_sorted_hints_fails_on_a_small_grid() {
    let has_sorted_hints =
        |puzzle: &Puzzle| puzzle.hints.is_sorted_by_key(|hint| (hint.direction, hint.position));
    let candidate = |input: &[u8], _| match parse_input(input).iter().all(has_sorted_hints) {
        true => Ok(run_reference::<Puzzle>(input)),
        false => Ok(mock_run("")),
    };
    let mut source = create_source::<Puzzle>(Vec::new());
    source.add_samples(&SampleSet::scan(&WORKSPACE.root.join("samples/kakuro")).unwrap()).unwrap();
    let report = search_source::<Puzzle>(source, create_schedule(MAX_INPUTS), None, &candidate);
    let input = report.unwrap().counterexample.unwrap().test_case.input;
    assert_eq!(parse_input::<Puzzle>(&input)[0].colors.height(), 3);
}

#[test]
fn large_sample_runs_after_the_small_random_inputs() {
    let large_sample = format!("1\n77777{}\n", " ".repeat(300));
    let inputs = RefCell::new(Vec::new());
    let candidate = |input: &[u8], _| {
        inputs.borrow_mut().push(input.to_vec());
        Ok(run_reference::<Values>(input))
    };
    let source = create_source::<Values>(vec![large_sample, "1\n55555\n".into()]);
    search_source::<Values>(source, create_schedule(100), None, &candidate).unwrap();
    let find_index = |text: &[u8]| inputs.borrow().iter().position(|input| input == text).unwrap();
    assert_eq!(find_index(b"1\n55555\n"), 0);
    assert!(find_index(b"1\n77777\n") > SCALES.len());
}

#[test]
fn wrong_answer_replaces_an_earlier_timeout_and_is_shrunk() {
    let run_count = Cell::new(0);
    let candidate = |input: &[u8], limits| match run_count.replace(run_count.get() + 1) {
        ..10 => Ok(run_reference::<Values>(input)),
        10 => with_cpu_time(LONG_DURATION, limits, mock_run("")),
        _ => Ok(mock_run("1")),
    };
    let counterexample = run_search::<Values>(MAX_INPUTS, &candidate).counterexample.unwrap();
    assert_eq!(counterexample.verdict(), Verdict::WrongAnswer);
    assert_eq!(counterexample.decode_input(), "1\n1\n");
    assert_eq!(counterexample.test_case.expected.unwrap(), "2\n");
}

#[test]
fn exponential_and_wrong_program_gets_a_wrong_answer() {
    let mut source = create_source::<Party>(Vec::new());
    source.add_samples(&SampleSet::scan(&WORKSPACE.root.join("samples/allergy")).unwrap()).unwrap();
    let solved_count = Cell::new(0);
    // It enumerates every menu in 4 µs each, and is wrong only after it has solved 1000 cases.
    let candidate = |input: &[u8], limits: Limits| {
        let parties = parse_input::<Party>(input);
        let menu_counts = parties.iter().map(|party| 2_f64.powi(party.dishes.len() as i32));
        let cpu_time = Duration::from_secs_f64(menu_counts.sum::<f64>() * 4e-6);
        if cpu_time <= limits.time {
            solved_count.set(solved_count.get() + parties.len());
        }
        let run =
            if solved_count.get() > 1000 { mock_run("0") } else { run_reference::<Party>(input) };
        with_cpu_time(cpu_time, limits, run)
    };
    let schedule = Schedule::new(DEFAULT_DURATION, Some(SCALES.len()));
    let report = search_source::<Party>(source, schedule, None, &candidate).unwrap();
    assert_eq!(report.verdict(), Some(Verdict::WrongAnswer));
}

#[test]
fn shrinking_preserves_the_verdict() {
    // After its first timeout, on a large input, it is wrong on every smaller one.
    let has_timed_out = Cell::new(false);
    let candidate = |input: &[u8], limits| {
        let is_large = count_values(input) == 20;
        has_timed_out.set(has_timed_out.get() || is_large);
        let run = if has_timed_out.get() { mock_run("0") } else { run_reference::<Values>(input) };
        with_cpu_time(LONG_DURATION * u32::from(is_large), limits, run)
    };
    assert_eq!(run_search::<Values>(0, &candidate).verdict(), Some(Verdict::TimeLimitExceeded));
}

#[test]
fn timeout_is_shrunk_only_while_it_exceeds_the_limit_by_a_margin() {
    // 9 values exceed the limit of 2 s, and 12 reach the margin of 50%.
    let candidate = |input: &[u8], limits| {
        let cpu_time = Duration::from_millis(250) * count_values(input) as u32;
        with_cpu_time(cpu_time, limits, run_reference::<Values>(input))
    };
    let counterexample = run_search::<Values>(0, &candidate).counterexample.unwrap();
    assert_eq!(count_values(&counterexample.test_case.input), 12);
}

#[test]
fn every_run_gets_the_whole_limit_until_one_fails() {
    // Run 10 is slow but within the limit, and only run 11 may exceed it.
    for (seconds, verdict) in [(2, None), (60, Some(Verdict::TimeLimitExceeded))] {
        let run_count = Cell::new(0);
        let report = run_search::<Values>(30, &|input, limits| {
            run_count.set(run_count.get() + 1);
            assert!(
                limits.time >= Values::LIMITS.time || verdict.is_some() && run_count.get() > 11
            );
            let seconds =
                if run_count.get() == 10 { 1 } else { seconds * u64::from(run_count.get() == 11) };
            with_cpu_time(Duration::from_secs(seconds), limits, run_reference::<Values>(input))
        });
        assert_eq!(report.verdict(), verdict);
    }
}

#[test]
fn search_ends_if_every_run_times_out_and_reports_a_full_length_timeout() {
    let run_count = Cell::new(0);
    let candidate = |_: &[u8], limits| {
        run_count.set(run_count.get() + 1);
        with_cpu_time(LONG_DURATION, limits, mock_run(""))
    };
    let report = run_search::<Values>(3000, &candidate);
    assert!(report.counterexample.unwrap().result.run.usage.cpu_time >= Values::LIMITS.time);
    assert!(run_count.get() < 40, "{} runs", run_count.get());
}

#[test]
fn slow_program_still_runs_every_sample() {
    let samples = (1..=5).rev().map(|value| format!("1\n{value}\n")).collect();
    let candidate = |input: &[u8], limits| match input {
        b"1\n1\n" => Ok(run_reference::<Values>(input)),
        b"1\n5\n" => Ok(mock_run("0")),
        _ => with_cpu_time(Duration::from_secs(1), limits, run_reference::<Values>(input)),
    };
    let report = search_source::<Values>(
        create_source::<Values>(samples),
        create_schedule(0),
        None,
        &candidate,
    );
    assert_eq!(report.unwrap().counterexample.unwrap().decode_input(), "1\n5\n");
}

#[test]
fn workload_timeout_is_reduced_to_the_fewest_cases() {
    let candidate = |input: &[u8], limits| {
        let large_count =
            parse_input::<Party>(input).iter().filter(|party| party.names.len() > 40).count();
        with_cpu_time(
            Duration::from_millis(800) * large_count as u32,
            limits,
            run_reference::<Party>(input),
        )
    };
    let counterexample = run_search::<Party>(0, &candidate).counterexample.unwrap();
    assert_eq!(counterexample.verdict(), Verdict::TimeLimitExceeded);
    assert_eq!(parse_input::<Party>(&counterexample.test_case.input).len(), 7);
}

#[test]
fn memory_is_judged_and_its_maximum_is_reported() {
    let search_with_memory = |megabytes| {
        let usage = Usage { memory: megabytes * MEGABYTE, ..Usage::default() };
        run_search::<Values>(5, &|input, _| Ok(Run { usage, ..run_reference::<Values>(input) }))
    };
    assert_eq!(search_with_memory(513).verdict(), Some(Verdict::MemoryLimitExceeded));
    let report = search_with_memory(512);
    assert_eq!((report.verdict(), report.max_usage.memory), (None, 512 * MEGABYTE));
}

#[test]
fn saved_input_runs_first_and_survives_a_mistyped_command() {
    let search_with_saved_input = |input, candidate: &Program| {
        let source = create_source::<Values>(Vec::new());
        search_source::<Values>(source, create_schedule(5), Some(input), candidate)
    };
    let saved_input = "3\n7 8 9\n";
    let inputs = RefCell::new(Vec::new());
    let report = search_with_saved_input(saved_input, &|input, _| {
        inputs.borrow_mut().push(input.to_vec());
        Ok(mock_crash())
    });
    assert_eq!(inputs.borrow()[0], saved_input.as_bytes());
    assert_eq!(report.unwrap().counterexample.unwrap().decode_input(), saved_input);
    for invalid_input in ["", "3\n1", "x"] {
        let candidate = |input: &[u8], _| Ok(run_reference::<Values>(input));
        let report = search_with_saved_input(invalid_input, &candidate);
        assert_eq!(report.unwrap().verdict(), None);
    }
}

#[test]
fn machine_failure_is_a_judge_error_and_keeps_the_counterexample() {
    let fail = |_: &[u8], _| bail!("the disk is full");
    let source = create_source::<Values>(Vec::new());
    assert!(search_source::<Values>(source, create_schedule(5), None, &fail).is_err());

    let has_run = Cell::new(false);
    let report = run_search::<Values>(5, &|input, limits| match has_run.replace(true) {
        false => Ok(mock_run("0")),
        true => fail(input, limits),
    });
    assert!(report.counterexample.unwrap().notes[0].contains("the disk is full"));
}

#[test]
fn interruption_keeps_the_counterexample() {
    let has_failed = Cell::new(false);
    let report = run_search::<Values>(MAX_INPUTS, &|input, _| {
        if has_failed.replace(input.len() > 12) {
            bail!(Interrupted);
        }
        Ok(if has_failed.get() { mock_run("0") } else { run_reference::<Values>(input) })
    });
    assert!(report.is_interrupted && report.counterexample.unwrap().test_case.input.len() > 12);
}

#[test]
fn failure_that_does_not_repeat_is_flaky() {
    let run_count = Cell::new(0);
    let report = run_search::<Values>(MAX_INPUTS, &|input, _| {
        let is_wrong = run_count.replace(run_count.get() + 1) == 9;
        Ok(if is_wrong { mock_run("0") } else { run_reference::<Values>(input) })
    });
    assert!(report.is_flaky && report.counterexample.is_some());
}
