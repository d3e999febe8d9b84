//! The result of a stress search, and its summary.

use crate::console::{format_count, format_verdict, Console, Status};
use crate::counterexample::store::CounterexampleStore;
use crate::counterexample::Counterexample;
use crate::runner::run_solver;
use anyhow::{ensure, Result};
use judge::command::CommandLine;
use judge::excerpt::format_section;
use judge::limits::Usage;
use judge::verdict::{is_sufficient_evidence, Judge, TestResult, Verdict};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Fewer inputs than this will probably miss a bug that one input in 150 exposes.
const MIN_CONVINCING_INPUTS: usize = 100;

#[derive(Debug, Default)]
pub struct Report {
    pub counterexample: Option<Counterexample>,
    /// The size parameter of the counterexample, if this search generated it.
    pub counterexample_size: Option<usize>,
    /// Whether the counterexample is the input that an earlier search saved.
    pub is_counterexample_saved: bool,
    /// Whether the counterexample passed when it was run again.
    pub is_flaky: bool,
    pub is_interrupted: bool,
    pub has_reference: bool,
    /// The number of passed runs, including repeated inputs.
    pub pass_count: usize,
    /// For the hash of each distinct passed input, whether its output was compared.
    passed_inputs: HashMap<u64, bool>,
    /// The maximum usage of the passed runs.
    pub max_usage: Usage,
    /// Which inputs were tested, such as `seed 0`.
    pub input_description: String,
    /// Sentences to print after the summary.
    pub notes: Vec<String>,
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
        self.pass_count += 1;
        *self.passed_inputs.entry(hash_input(input)).or_default() |=
            result.verdict == Verdict::Accepted;
        self.max_usage = self.max_usage.max(result.run.usage);
    }

    pub fn has_passed(&self, input: &str) -> bool {
        self.passed_inputs.contains_key(&hash_input(input))
    }

    /// Counts the distinct inputs that have passed.
    pub fn count_passed_inputs(&self) -> usize {
        self.passed_inputs.len()
    }

    /// Counts the distinct passed inputs whose output was compared with the reference's.
    pub fn count_compared_outputs(&self) -> usize {
        self.passed_inputs.values().filter(|&&is_compared| is_compared).count()
    }

    /// Adds the output of `solver --explain` to a conclusive counterexample. It is optional, so an
    /// error, such as Ctrl-C, only omits it.
    pub fn add_explanation(&mut self, solver: &CommandLine) {
        let is_conclusive = self.is_conclusive();
        let Some(counterexample) = self.counterexample.as_mut().filter(|_| is_conclusive) else {
            return;
        };
        if let Ok(run) =
            run_solver(&solver.with_argument("--explain"), &counterexample.decode_input())
        {
            counterexample
                .notes
                .insert(0, format_section("Explanation", &run.stdout).trim_start().into());
        }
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
        ensure!(
            is_sufficient_evidence(
                compared_count,
                self.count_passed_inputs() - compared_count,
                self.has_reference
            ),
            "{summary}\nNo output was verified: pass a reference after --, or add a checker.txt"
        );

        let input_count = self.count_passed_inputs();
        if input_count < MIN_CONVINCING_INPUTS {
            summary += "\nSo few inputs are weak evidence. ";
            summary += &match self.pass_count - input_count {
                repeat_count if repeat_count > input_count => {
                    format!(
                        "Another {repeat_count} were duplicates; does the generator use its seed?"
                    )
                }
                _ => "Raise --seconds to test more.".to_string(),
            };
        }
        let label = format_verdict(Verdict::Accepted);
        let time = judge.limits.format_time_usage(self.max_usage);
        let memory = judge.limits.format_memory_usage(self.max_usage);
        console.print_stdout(&format!("{label} {summary}\nMaximum usage: {time}; {memory}."));
        Ok(Status::Passed)
    }

    fn format_summary(&self) -> String {
        let inputs = format_count(self.count_passed_inputs(), "distinct input");
        let compared = format_count(self.count_compared_outputs(), "output");
        let uncompared_count = self.count_passed_inputs() - self.count_compared_outputs();
        let mut summary = format!(
            "{inputs} passed ({}): {compared} compared, {uncompared_count} not compared.",
            self.input_description
        );
        for note in &self.notes {
            summary += &format!("\n{note}");
        }
        summary
    }
}

fn hash_input(input: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}
