//! Loads a problem's samples, comparator and limits, in the same way for every command.
//!
//! Each limit comes from the first of these that sets it: a command-line option, `limits.txt`, the
//! problem's specification, and the default of the [`InputKind`].

pub mod limits_file;

use self::limits_file::{convert_seconds, LimitOverrides};
use crate::console::Console;
use crate::name::validate_name;
use crate::runner::run_monitored;
use crate::workspace::{Profile, Workspace};
use anyhow::{Context, Result};
use clap::value_parser;
use judge::comparator::Comparator;
use judge::file_names::LIMITS_FILE;
use judge::limits::{Bytes, Limits, MEGABYTE};
use judge::samples::SampleSet;
use judge::solution::Solution;
use judge::verdict::Judge;
use problems::spec::ProblemSpec;
use std::time::Duration;

#[derive(clap::Args, Default)]
pub struct LimitOptions {
    /// The CPU time limit for one input, instead of the problem's
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// The memory limit, instead of the problem's
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    memory_limit: Option<u32>,
}

impl LimitOptions {
    fn apply_to(&self, limits: Limits) -> Limits {
        let memory = self.memory_limit.map(|megabytes| Bytes::from(megabytes) * MEGABYTE);
        LimitOverrides { time: self.time_limit, memory }.apply_to(limits)
    }
}

fn parse_seconds(text: &str) -> Result<Duration> {
    convert_seconds(text.parse()?)
}

/// What a command runs a program on, which selects the default comparator and limits.
#[derive(Clone, Copy)]
pub enum InputKind {
    /// For `test` and `bundle`. An expected output has the judge's exact format.
    Samples,
    /// For `stress` and `bench`. An expected output has another program's spacing.
    Generated,
}

pub struct ProblemConfig {
    /// The specification, if the problem is built in.
    pub spec: Option<&'static ProblemSpec>,
    pub sample_set: SampleSet,
    /// The comparator and the limits for the program under test.
    pub judge: Judge,
    /// The limits for the program that supplies the expected outputs under `stress`.
    pub reference_limits: Limits,
}

impl ProblemConfig {
    /// Loads the configuration of `solution`, and builds its checker if that is one of the targets.
    pub fn load(
        workspace: &Workspace,
        solution: &Solution,
        input_kind: InputKind,
        options: &LimitOptions,
        console: &Console,
    ) -> Result<ProblemConfig> {
        let (default_comparator, default_limits) = match input_kind {
            InputKind::Samples => (Comparator::Lines, Limits::DEFAULT),
            InputKind::Generated => (Comparator::Tokens, Limits::STRESS),
        };
        let spec = problems::find_spec(solution.problem_name());
        let sample_set = solution.find_samples(&workspace.root)?;
        let mut limits = spec.map_or(default_limits, |spec| spec.limits);
        if let Some(path) = sample_set.config_paths.get(LIMITS_FILE) {
            limits = LimitOverrides::read(path)?.apply_to(limits);
        }
        // The checked build unwinds, so a failed assertion is an exit status and not a signal.
        let find_target = |name: &str| match workspace.find_target(name) {
            Ok(_) => workspace.build_target(name, Profile::Checked, console).map(Some),
            Err(_) => Ok(None),
        };
        let comparator =
            sample_set.load_comparator(default_comparator, run_monitored, &find_target)?;
        let judge = Judge { comparator, limits: options.apply_to(limits) };
        // The statement's limits do not apply to a brute force.
        let reference_limits = spec.map_or(options.apply_to(Limits::STRESS), |_| Limits::REFERENCE);
        Ok(ProblemConfig { spec, sample_set, judge, reference_limits })
    }
}

/// Returns the solution called `name`. If `has_command`, another program is tested, so the problem
/// needs no Rust source.
pub fn find_solution(workspace: &Workspace, name: &str, has_command: bool) -> Result<Solution> {
    let has_samples = workspace.root.join("samples").join(name).is_dir();
    match workspace.find_target(name) {
        Err(_) if has_command && (has_samples || validate_name(name, workspace).is_ok()) => {
            Ok(Solution { name: name.to_string(), is_example: false })
        }
        target => Ok(target?.solution.clone()),
    }
}

/// Formats the commands that test the binary `name` as a solution of the built-in problem `spec`.
pub fn format_builtin_commands(spec: &ProblemSpec, name: &str) -> String {
    format!("  cargo xtask test {0} -- {name}\n  cargo xtask stress {0} -- {name}", spec.name)
}

/// Returns the specification of the problem `name`, or an error that says what to run instead.
pub fn require_spec(name: &str) -> Result<&'static ProblemSpec> {
    problems::find_spec(name).with_context(|| {
        if let Some(spec) = problems::find_spec_by_judge_id(name) {
            let commands = format_builtin_commands(spec, name);
            return format!("{name} is the built-in problem {}, so run:\n\n{commands}", spec.name);
        }
        format!(
            "{name} has no built-in input generator. To compare it with a brute force, pass a \
             generator, which receives a seed and a size:\n\n    \
             cargo xtask stress {name} --gen {name}_gen -- {name}_brute\n    \
             cargo xtask stress {name} --gen \"python3 gen.py\" -- python3 brute.py"
        )
    })
}
