//! An input on which a program fails, and its report. [`store`] keeps it between runs.

pub mod store;

use self::store::CounterexampleStore;
use crate::console::{format_verdict, Console, Status};
use anyhow::Result;
use judge::limits::Limits;
use judge::test_case::TestCase;
use judge::verdict::{TestResult, Verdict};

#[derive(Debug)]
pub struct Counterexample {
    pub test_case: TestCase,
    pub result: TestResult,
    /// The size that the user's generator received, if that is known.
    pub size: Option<usize>,
    /// Paragraphs to print after the outputs, such as how to regenerate the input.
    pub notes: Vec<String>,
}

impl Counterexample {
    pub fn new(test_case: TestCase, result: TestResult, size: Option<usize>) -> Counterexample {
        Counterexample { test_case, result, size, notes: Vec::new() }
    }

    pub fn verdict(&self) -> Verdict {
        self.result.verdict
    }

    /// Returns the input as text. Every counterexample comes from a generator or a text file.
    pub fn decode_input(&self) -> String {
        String::from_utf8_lossy(&self.test_case.input).into_owned()
    }

    /// Prints the counterexample, and saves it in `store`. It is printed even if saving fails.
    pub fn print_and_save(&self, store: &CounterexampleStore, console: &Console) -> Result<Status> {
        let save_message = store.save(&self.test_case, self.size);
        let failure = self.result.format_failure(&self.test_case);
        console.print_stdout(&format!("{} {failure}\n", format_verdict(self.verdict())));
        for note in
            format_limit_advice(self.verdict(), self.result.limits).iter().chain(&self.notes)
        {
            console.print_stdout(&format!("{note}\n"));
        }
        console.print_stdout(&save_message?);
        Ok(Status::Failed)
    }
}

/// Returns how to raise the limit that `verdict` reports as exceeded, if it is TLE or MLE.
pub fn format_limit_advice(verdict: Verdict, limits: Limits) -> Option<String> {
    let advice = match (verdict, limits.baekjoon_seconds) {
        (Verdict::TimeLimitExceeded, Some(seconds)) => format!(
            "Baekjoon allows Python {} s here, and Java {} s; set that with --time-limit.",
            3 * seconds + 2,
            2 * seconds + 1
        ),
        (Verdict::TimeLimitExceeded, None) => "If it allows more time, pass --time-limit.".into(),
        (Verdict::MemoryLimitExceeded, _) => {
            "If it allows more memory, pass --memory-limit.".into()
        }
        _ => return None,
    };
    Some(format!("The judge's own tests may be easier. {advice}"))
}
