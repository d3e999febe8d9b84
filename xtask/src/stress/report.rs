//! The result of a stress search, and its summary.

use crate::console::{format_count, format_verdict, Console, Status};
use crate::counterexample::store::CounterexampleStore;
use crate::counterexample::Counterexample;
use crate::programs::{format_unchecked_count, UNCHECKED_NOTE};
use crate::runner::run_solver;
use anyhow::{ensure, Result};
use judge::command::CommandLine;
use judge::limits::Usage;
use judge::text::{escape_invisible, format_relative_path};
use judge::verdict::{Judge, TestResult, Verdict};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

/// Fewer compared outputs than this will probably miss a bug that one input in 150 exposes.
const MIN_CONVINCING_OUTPUTS: usize = 100;
/// An input of up to this many bytes, such as a 10×10 maze, is small enough to solve manually.
pub const MAX_SMALL_INPUT_LENGTH: usize = 256;

#[derive(Debug, Default)]
pub struct Report {
    pub counterexample: Option<Counterexample>,
    /// Whether the counterexample is the input that an earlier search saved.
    pub is_counterexample_saved: bool,
    /// Whether the counterexample passed when it was run again.
    pub is_flaky: bool,
    pub is_interrupted: bool,
    pub duration: Duration,
    /// The number of inputs from the user's generator that had already passed.
    pub duplicate_count: usize,
    /// For the hash of each distinct passed input, whether its output was compared.
    passed_inputs: HashMap<u64, bool>,
    /// Whether any compared output was not empty.
    has_output: bool,
    /// The number of passed inputs that the build with overflow checks did not finish.
    unchecked_count: usize,
    /// The minimum CPU time of any successful run of the candidate.
    pub startup_time: Option<Duration>,
    /// The maximum usage of the passed runs.
    pub max_usage: Usage,
    /// Which inputs were tested, such as `seed 0`.
    pub input_description: String,
}

impl Report {
    pub fn verdict(&self) -> Option<Verdict> {
        self.counterexample.as_ref().map(Counterexample::verdict)
    }

    /// Returns whether the counterexample is a WA, RE or OLE, which no later input can improve on.
    pub fn is_conclusive(&self) -> bool {
        self.verdict().is_some_and(|verdict| !verdict.is_resource_failure())
    }

    pub fn record_pass(&mut self, input: &str, result: &TestResult) {
        let is_compared = result.verdict == Verdict::Accepted;
        self.passed_inputs.insert(hash_input(input), is_compared);
        self.has_output |= is_compared && !result.run.stdout.trim().is_empty();
        self.unchecked_count += usize::from(result.run.build_note == Some(UNCHECKED_NOTE));
        self.max_usage = self.max_usage.max(result.run.usage);
    }

    pub fn has_passed(&self, input: &str) -> bool {
        self.passed_inputs.contains_key(&hash_input(input))
    }

    /// Counts the distinct inputs that have passed.
    pub fn count_passed_inputs(&self) -> usize {
        self.passed_inputs.len()
    }

    /// Counts the distinct passed inputs whose output the reference or the checker verified.
    pub fn count_compared_outputs(&self) -> usize {
        self.passed_inputs.values().filter(|&&is_compared| is_compared).count()
    }

    /// Adds an explanation to a conclusive counterexample, which `store` will save: the output of
    /// `solver --explain` if the input is small, and otherwise the command for the binary `name`.
    pub fn add_explanation(
        &mut self,
        name: &str,
        solver: &CommandLine,
        store: &CounterexampleStore,
    ) {
        let is_conclusive = self.is_conclusive();
        let Some(counterexample) = self.counterexample.as_mut().filter(|_| is_conclusive) else {
            return;
        };
        let input = counterexample.decode_input();
        let is_small = input.len() <= MAX_SMALL_INPUT_LENGTH;
        let run = is_small.then(|| run_solver(&solver.with_argument("--explain"), &input));
        let file = format_relative_path(&store.latest_path);
        let note = match run {
            Some(Ok(run)) => format!("Explanation:\n{}", escape_invisible(run.stdout.trim_end())),
            _ => format!("For an explanation, run: cargo run --bin {name} -- --explain < {file}"),
        };
        counterexample.notes.insert(0, note);
    }

    /// Prints the result, and saves any counterexample in `store`.
    pub fn print(
        mut self,
        judge: &Judge,
        store: &CounterexampleStore,
        console: &Console,
    ) -> Result<Status> {
        let mut summary = self.format_summary();
        if let Some(mut counterexample) = self.counterexample.take() {
            if self.is_interrupted {
                summary += "\nThe search was interrupted, so a smaller counterexample may exist.";
            }
            if self.is_flaky {
                summary +=
                    "\nThe failure did not repeat on the same input. Check for uninitialized \
                            memory, randomness, hash table order, or a time close to the limit.";
            }
            counterexample.notes.push(summary);
            return counterexample.print_and_save(store, console);
        }
        if self.is_interrupted {
            console.print_stdout(&format!("Interrupted, with no counterexample so far. {summary}"));
            return Ok(Status::JudgeError);
        }
        judge.comparator.ensure_can_reject()?;
        let compared_count = self.count_compared_outputs();
        let uncompared_count = self.count_passed_inputs() - compared_count;
        summary += judge.comparator.get_checker_advice(uncompared_count > 0);
        ensure!(
            compared_count > 0,
            "{summary}\nNothing verified {}. Pass a reference after --, or use a checker that needs \
             no expected output",
            format_count(uncompared_count, "output")
        );
        ensure!(
            self.has_output,
            "{summary}\nNothing was verified, since every compared output was empty. A program must \
             write to stdout, not to a file"
        );
        if compared_count < MIN_CONVINCING_OUTPUTS {
            summary += &format!("\nSo few outputs are weak evidence. {}", self.format_advice());
        }
        let label = format_verdict(Verdict::Accepted);
        let time = judge.limits.format_time_usage(self.max_usage);
        let memory = judge.limits.format_memory_usage(self.max_usage);
        console.print_stdout(&format!("{label} {summary}\nMaximum usage: {time}; {memory}."));
        Ok(Status::Passed)
    }

    /// Formats how to compare more outputs. At least one must have been compared.
    fn format_advice(&self) -> String {
        if self.duplicate_count > self.count_passed_inputs() {
            return "Most inputs were duplicates; does the generator use its seed?".into();
        }
        let seconds_per_output = self.duration.as_secs_f64() / self.count_compared_outputs() as f64;
        let seconds = (seconds_per_output * MIN_CONVINCING_OUTPUTS as f64).ceil();
        format!("At this rate, --seconds {seconds} compares {MIN_CONVINCING_OUTPUTS}.")
    }

    fn format_summary(&self) -> String {
        let inputs = format_count(self.count_passed_inputs(), "distinct input");
        let compared = format_count(self.count_compared_outputs(), "output");
        let uncompared_count = self.count_passed_inputs() - self.count_compared_outputs();
        let details = &self.input_description;
        format!(
            "{inputs} passed ({details}): {compared} compared, {uncompared_count} not compared."
        ) + &format_unchecked_count(self.unchecked_count)
    }
}

fn hash_input(input: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}
