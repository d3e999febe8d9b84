//! The `main` function of every solution: it parses the arguments, loops over the cases, and
//! prints.

use crate::input::{exit_with_error, number, quoted, refuse, Input};
use proconio::input;
use std::io::{self, ErrorKind, Write};

/// The maximum case count, far above that of any statement. A larger count is an input error.
const MAX_CASES: usize = 10_000;

/// How many cases an input contains.
pub enum Cases {
    /// Exactly one case, as on Baekjoon.
    One,
    /// A count followed by that many cases, as on Algospot.
    Counted,
}

/// Why a well-formed case has no answer. It is reported as "expected ..., found ...".
pub struct NoAnswer {
    /// The property that the case must have, such as `a solution`.
    pub expected: &'static str,
    /// What the case has instead, such as `none`.
    pub found: String,
}

/// The functions that make up a solution. The answer and its explanation both derive from one
/// witness, so they cannot disagree.
///
/// ```no_run
/// use bitsolve::input::{number, Input};
/// use bitsolve::program::{Cases, Program};
///
/// fn parse(input: &mut Input) -> u64 {
///     proconio::input! { from input, side: with number("the side", 1..=1000) }
///     side
/// }
///
/// Program {
///     name: "square",
///     help: "Input: the side of a square.",
///     cases: Cases::One,
///     parse,
///     solve: |side| Ok(side * side),
///     answer: |_, area| area.to_string(),
///     explain: |side, area| format!("{side} * {side} = {area}"),
/// }
/// .run();
/// ```
pub struct Program<Case, Witness> {
    /// The binary's name, which prefixes its error messages.
    pub name: &'static str,
    /// The problem and its input format, for `--help`.
    pub help: &'static str,
    /// How many cases an input contains.
    pub cases: Cases,
    /// Reads one case.
    pub parse: fn(&mut Input) -> Case,
    /// Returns a witness for the optimal answer to a case, such as the moves or the packing.
    pub solve: fn(&Case) -> Result<Witness, NoAnswer>,
    /// Formats the judge's output for a case, without the final newline.
    pub answer: fn(&Case, &Witness) -> String,
    /// Formats the text that `--explain` adds, without the final newline.
    pub explain: fn(&Case, &Witness) -> String,
}

impl<Case, Witness> Program<Case, Witness> {
    /// Reads the cases from stdin, and prints their answers. The output is buffered until the whole
    /// input has been validated. Apart from the solution's own functions, it takes time linear in
    /// the size of the input and the output, and does not panic.
    ///
    /// It exits with status 1 if the input is invalid, has over 10,000 cases, or has a case with no
    /// answer, and with status 2 on an unknown argument.
    pub fn run(&self) {
        let mut input = Input::open(self.name);
        let should_explain = self.parse_arguments();
        let case_count = match self.cases {
            Cases::One => 1,
            Cases::Counted => {
                input! { from &mut input, case_count: with number("the number of cases", 0..=MAX_CASES) }
                case_count
            }
        };
        let mut output = String::new();
        let mut first_unsolvable = None;
        for case_number in 1..=case_count {
            let first_line = input.peek_line_number();
            let case = (self.parse)(&mut input);
            // After a case with no answer, the remaining cases are only parsed.
            if first_unsolvable.is_some() {
                continue;
            }
            match (self.solve)(&case) {
                Ok(witness) => {
                    if should_explain && case_count > 1 {
                        output += &format!(
                            "{}Case {case_number}\n",
                            if case_number > 1 { "\n" } else { "" }
                        );
                    }
                    output += &(self.answer)(&case, &witness);
                    if should_explain {
                        output += "\n\n";
                        output += &(self.explain)(&case, &witness);
                    }
                    output.push('\n');
                }
                Err(no_answer) => first_unsolvable = Some((first_line, case_number, no_answer)),
            }
        }
        input.finish();
        write_stdout(&output);
        if let Some((line, case_number, no_answer)) = first_unsolvable {
            refuse(line, format!("{} in case {case_number}", no_answer.expected), no_answer.found);
        }
    }

    /// Parses the arguments, and returns whether `--explain` is among them.
    fn parse_arguments(&self) -> bool {
        let mut should_explain = false;
        for argument in std::env::args_os().skip(1) {
            if argument == "--explain" {
                should_explain = true;
            } else if argument == "--help" || argument == "-h" {
                let option_help = "--explain  also show how the answer is reached";
                write_stdout(&format!(
                    "Usage: {} [--explain] < INPUT\n\n{}\n\n{option_help}\n",
                    self.name, self.help
                ));
                std::process::exit(0);
            } else {
                let quoted_argument = quoted(&argument.to_string_lossy());
                exit_with_error(
                    2,
                    &format!(
                        "unknown argument {quoted_argument}; input comes from stdin, see --help"
                    ),
                );
            }
        }
        should_explain
    }
}

/// Writes `text` to stdout. A closed pipe ends the program with status 0.
fn write_stdout(text: &str) {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => exit_with_error(1, &format!("cannot write the answer: {error}")),
        Ok(()) => {}
    }
}
