//! Turns a command line into a program that can be judged, building it first if it is Rust.

use crate::console::{format_count, Console};
use crate::problem_config::InputKind;
use crate::runner::launcher::Launcher;
use crate::workspace::{list_executables, run_build, Profile, Workspace};
use anyhow::{bail, Context, Result};
use judge::command::CommandLine;
use judge::limits::{Limits, Usage};
use judge::run::{Program, Run, Termination};
use judge::verdict::Verdict;
use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

/// The checked build gets this much time beyond the limit to reach an overflow. The checks can slow
/// a loop by 35x, but a `debug_assert!` can slow it without bound.
const OVERFLOW_CHECK_TIME: Duration = Duration::from_secs(10);
/// A rerun repeats a TLE or an MLE if it uses more than these percentages of the limits. The time
/// varies much more between runs than the memory does.
const REPEAT_TIME_PERCENT: u32 = 50;
const REPEAT_MEMORY_PERCENT: u64 = 90;
/// The build note of a run that may hide an overflow.
pub const UNCHECKED_NOTE: &str =
    "measured on the release build; the build with overflow checks did not finish";
/// What the Rust runtime prints on every platform before it aborts on a stack overflow.
const STACK_OVERFLOW_MESSAGE: &str = "has overflowed its stack";

pub struct ProgramLoader<'a> {
    workspace: &'a Workspace,
    console: &'a Console,
    pub launcher: Launcher,
}

impl<'a> ProgramLoader<'a> {
    pub fn new(workspace: &'a Workspace, console: &'a Console) -> Result<ProgramLoader<'a>> {
        Ok(ProgramLoader { workspace, console, launcher: Launcher::from_current_executable()? })
    }

    /// Returns `command` as a measured program, to run on inputs of `input_kind`. A target of the
    /// package runs with overflow checks, but exceeds a limit only if its release build does.
    pub fn load_program(
        &self,
        command: &CommandLine,
        input_kind: InputKind,
    ) -> Result<Box<Program<'_>>> {
        let checked_command = self.resolve_command(command, Profile::Checked)?;
        let program = move |input: &[u8], limits| match input_kind {
            InputKind::Samples => self.launcher.run_command(&checked_command, input, limits),
            InputKind::Generated => self.launcher.run_lazily(&checked_command, input, limits),
        };
        if self.find_target_name(command).is_none() {
            return Ok(Box::new(program));
        }
        let command = command.clone();
        let release_command = OnceCell::new();
        let release_program = move |input: &[u8], limits| {
            // Most commands never need this build.
            let release_command = match release_command.get() {
                Some(release_command) => release_command,
                None => {
                    let resolved = self.resolve_command(&command, Profile::Release)?;
                    release_command.get_or_init(|| resolved)
                }
            };
            self.launcher.run_command(release_command, input, limits)
        };
        Ok(Box::new(move |input, limits| {
            run_both_builds(&program, &release_program, input, limits)
        }))
    }

    /// Builds what `command` needs, and returns a command that only runs, so that no run is charged
    /// for a build. A target of the package is built with `profile`.
    pub fn resolve_command(&self, command: &CommandLine, profile: Profile) -> Result<CommandLine> {
        let Some(name) = self.find_target_name(command) else {
            return self.resolve_cargo_run(command);
        };
        let mut resolved = command.clone();
        resolved.0[0] = self.workspace.build_target(name, profile, self.console)?.into();
        Ok(resolved)
    }

    /// Returns the first word of `command`, if it is the name of a binary or an example.
    pub fn find_target_name<'b>(&self, command: &'b CommandLine) -> Option<&'b str> {
        command.0.first()?.to_str().filter(|name| self.workspace.find_target(name).is_ok())
    }

    /// Replaces `cargo run OPTIONS -- ARGUMENTS` by the result of `cargo build OPTIONS`, followed
    /// by `ARGUMENTS`. Returns any other command unchanged.
    fn resolve_cargo_run(&self, command: &CommandLine) -> Result<CommandLine> {
        let mut parts = command.0.splitn(2, |word| word == "--");
        let mut cargo_words = parts.next().unwrap_or_default().to_vec();
        let arguments = parts.next().unwrap_or_default();
        let program_name = cargo_words.first().and_then(|word| Path::new(word).file_stem());
        let is_cargo = program_name.is_some_and(|name| name == "cargo");
        let is_option = |word: &str| word.starts_with(['-', '+']);
        match cargo_words.iter_mut().skip(1).find(|word| !is_option(&word.to_string_lossy())) {
            Some(subcommand) if is_cargo && (*subcommand == "run" || *subcommand == "r") => {
                *subcommand = "build".into();
            }
            _ => return Ok(command.clone()),
        }
        self.console.set_progress(format!("building {command}"));
        let messages = run_build(CommandLine(cargo_words).to_command()?, self.console);
        let messages = messages.with_context(|| format!("cannot build `{command}`"))?;
        let [executable] = &list_executables(messages)[..] else {
            bail!("`{command}` must select one executable, with --bin or --example");
        };
        Ok(CommandLine([&[executable.into()], arguments].concat()))
    }
}

/// Runs the `checked` build of a program on `input`. If that exceeds a limit, the run of the `release`
/// build decides instead, provided that the checked build is the cause: a rerun must fail alike.
pub fn run_both_builds(
    checked: &Program,
    release: &Program,
    input: &[u8],
    limits: Limits,
) -> Result<Run> {
    let first_run = checked(input, limits)?;
    if !exceeds_limit(&first_run, limits) || first_run.termination == Termination::Idle {
        return Ok(first_run);
    }
    let mut release_run = release(input, limits)?;
    release_run.build_note = Some("measured on the release build, without overflow checks");
    if exceeds_limit(&release_run, limits) {
        return Ok(release_run);
    }
    // The first run may have been killed before it reached an overflow.
    let extended_limits = Limits { time: limits.time + OVERFLOW_CHECK_TIME, ..limits };
    let rerun = checked(input, extended_limits)?;
    if !rerun.is_success() && !exceeds_limit(&rerun, extended_limits) {
        return Ok(rerun);
    }
    let Usage { cpu_time, memory } = rerun.usage;
    let has_repeated = match Verdict::from_run(&first_run, limits) {
        Some(Verdict::TimeLimitExceeded) => cpu_time * 100 > limits.time * REPEAT_TIME_PERCENT,
        Some(Verdict::MemoryLimitExceeded) => memory * 100 > limits.memory * REPEAT_MEMORY_PERCENT,
        failure => Verdict::from_run(&rerun, limits) == failure,
    };
    if !has_repeated {
        return Ok(Run { build_note: Some("it did not repeat in a rerun"), ..first_run });
    }
    if !rerun.is_success() {
        release_run.build_note = Some(UNCHECKED_NOTE);
    }
    let successful_runs = [first_run, rerun].into_iter().filter(Run::is_success);
    release_run.other_outputs.extend(successful_runs.map(|run| run.stdout));
    Ok(release_run)
}

/// Formats the sentence that a summary appends if `count` runs have the `UNCHECKED_NOTE`.
pub fn format_unchecked_count(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!(" {} had no overflow check.", format_count(count, "input")),
    }
}

/// Returns whether `run` exceeded the time, memory or output in `limits`, or its stack. The checked
/// build can need more of each.
fn exceeds_limit(run: &Run, limits: Limits) -> bool {
    match Verdict::from_run(run, limits) {
        Some(Verdict::RuntimeError) => run.stderr.contains(STACK_OVERFLOW_MESSAGE),
        failure => failure.is_some(),
    }
}
