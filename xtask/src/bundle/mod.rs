//! `cargo xtask bundle`: combines a solution and its libraries into one file that needs no crates.
//!
//! [`bundler`] takes these steps, for the solution and for each crate that it uses:
//!
//! 1. `crates` asks cargo where the source is, `required_crates` selects the crates to read, and
//!    `flatten` joins the files of each.
//! 2. `attributes` expands proconio's two attributes, and `relink` turns the crate into a module.
//! 3. `dead_code` removes the items that the solution cannot reach (`reachability`, using
//!    `resolver`), and those that rustc then reports as unused (`remove_unused`).
//! 4. [`rustc`] compiles the result alone, and [`destination`] writes it.
//!
//! `cache` stores the results of the slow steps.

mod attributes;
pub mod bundler;
mod cache;
mod cfg;
mod crates;
mod dead_code;
mod declarations;
pub mod destination;
mod draft;
mod flatten;
mod items;
mod layout;
mod license;
mod paths;
mod reachability;
mod relink;
mod remove_unused;
mod required_crates;
mod resolver;
pub mod rustc;
mod text;
mod tokens;

use self::bundler::{Bundle, Bundler};
use crate::console::{Console, Status};
use crate::problem_config::{InputKind, LimitOptions, ProblemConfig};
use crate::runner::interrupt::Interrupted;
use crate::runner::launcher::Launcher;
use crate::workspace::{Target, Workspace};
use anyhow::{bail, ensure, Result};
use judge::command::CommandLine;
use judge::samples::Tally;
use judge::verdict::Verdict;
use std::path::PathBuf;

/// Each judge's maximum source size in KB, in ascending order.
const SOURCE_SIZE_LIMITS: [(&str, usize); 2] = [("Codeforces", 64), ("Baekjoon", 512)];

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of a binary or an example
    #[arg(required_unless_present = "out")]
    problem: Option<String>,
    /// Write DIR/NAME.rs instead of printing it, for every binary unless one is named
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compile and test the bundle with the judge's compiler, such as "rustc +1.73"
    #[arg(long, value_name = "COMMAND", default_value = "rustc", value_parser = CommandLine::parse)]
    rustc: CommandLine,
    /// Do not run the samples. The bundle must still compile
    #[arg(long)]
    no_test: bool,
}

pub fn run(arguments: &Arguments, workspace: &Workspace, console: &Console) -> Result<Status> {
    let targets = match &arguments.problem {
        Some(name) => vec![workspace.find_target(name)?],
        None => workspace.list_binaries(),
    };
    let bundler = Bundler::new(workspace, &arguments.rustc, console)?;
    let mut status = Status::Passed;
    for target in targets {
        let name = &target.solution.name;
        console.set_progress(format!("bundling {name}"));
        match bundle_target(target, &bundler, arguments, workspace, console) {
            Err(error) if !error.is::<Interrupted>() => {
                console.print_stderr(&format!("xtask: cannot bundle {name}: {error:#}"));
                status = Status::JudgeError;
            }
            result => result?,
        }
    }
    Ok(status)
}

fn bundle_target(
    target: &Target,
    bundler: &Bundler,
    arguments: &Arguments,
    workspace: &Workspace,
    console: &Console,
) -> Result<()> {
    let solution = &target.solution;
    let name = &solution.name;
    let output_path = arguments.out.as_ref().map(|directory| directory.join(format!("{name}.rs")));
    // These errors need not wait for the compiler.
    if let Some(path) = &output_path {
        destination::validate_destination(path)?;
    }
    let options = LimitOptions::default();
    let load_config =
        || ProblemConfig::load(workspace, solution, InputKind::Samples, &options, console);
    let config = (!arguments.no_test).then(load_config).transpose()?;

    let bundle = bundler.bundle(name, &target.crate_root)?;
    let advice = solution.format_samples_advice();
    if let Some(config) = config.filter(|config| !config.sample_set.samples.is_empty()) {
        let tally = test_bundle(&bundle, &config, &Launcher::from_current_executable()?)?;
        let note = config.judge.comparator.get_checker_advice(tally.unverified_count > 0);
        if !note.is_empty() {
            console.print_stderr(note.trim_start());
        }
        ensure!(tally.accepted_count > 0, "nothing verified it: {advice}, or pass --no-test");
    } else {
        let reason = if arguments.no_test { "--no-test was passed" } else { &advice };
        console.print_stderr(&format!("The bundle of {name} was not tested: {reason}"));
    }
    let kilobytes = bundle.text.len().div_ceil(1024);
    for (judge_name, limit) in SOURCE_SIZE_LIMITS {
        if kilobytes > limit {
            console.print_stderr(&format!(
                "The bundle of {name} has {kilobytes} KB, and {judge_name} accepts at most {limit} KB"
            ));
        }
    }
    match output_path {
        Some(path) => {
            destination::write_bundle(&path, &bundle.text)?;
            console.print_stderr(&format!("wrote {}", path.display()));
        }
        None => console.print_stdout(bundle.text.trim_end()),
    }
    Ok(())
}

/// Runs the compiled `bundle` on the samples of `config`, and fails if it fails one.
pub fn test_bundle<'a>(
    bundle: &Bundle,
    config: &'a ProblemConfig,
    launcher: &Launcher,
) -> Result<Tally<'a>> {
    let program = launcher.wrap_command(CommandLine::from_path(&bundle.rustc.executable_path()));
    config.sample_set.run_all(&config.judge, &program, |sample, test_case, result| {
        let advice = match result.verdict {
            Verdict::Accepted | Verdict::NotCompared => return Ok(()),
            Verdict::WrongAnswer => {
                "If several outputs are correct, add a checker.txt beside the samples. "
            }
            _ => "",
        };
        bail!(
            "it fails sample {}: {}\n\n{advice}To bundle without testing, pass --no-test.",
            sample.name,
            result.format_failure(test_case)
        )
    })
}
