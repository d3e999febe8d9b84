//! `cargo xtask bench`: times the solvers ([`table`]), and verifies their answers ([`verify`]).

pub mod table;
pub mod verify;

use self::table::{format_header, Benchmark};
use crate::console::{Console, Status};
use crate::counterexample::store::CounterexampleStore;
use crate::problem_config::{require_spec, InputKind, LimitOptions, ProblemConfig};
use crate::programs::ProgramLoader;
use crate::workspace::{Profile, Target, Workspace};
use anyhow::Result;
use judge::command::CommandLine;
use judge::run::Program;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of a built-in problem. By default, all of them
    problem: Option<String>,
    /// Also time this program, such as 1062 or "python3 mine.py". A ratio above 1 means it is slower
    #[arg(long, value_name = "COMMAND", requires = "problem", value_parser = CommandLine::parse)]
    against: Option<CommandLine>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    limit_options: LimitOptions,
}

pub fn run(arguments: &Arguments, workspace: &Workspace, console: &Console) -> Result<Status> {
    let mut targets = workspace.list_binaries();
    targets.retain(|target| problems::find_spec(&target.solution.name).is_some());
    if let Some(name) = &arguments.problem {
        targets = vec![workspace.find_target(name)?];
    }
    let loader = ProgramLoader::new(workspace, console)?;
    let load_release_program = |command: &CommandLine| {
        let command = loader.resolve_command(command, Profile::Release)?;
        anyhow::Ok(Box::new(loader.launcher.wrap_command(command)) as Box<Program>)
    };
    for (index, Target { solution, .. }) in targets.into_iter().enumerate() {
        let name = &solution.name;
        let spec = require_spec(name)?;
        let options = &arguments.limit_options;
        let config =
            ProblemConfig::load(workspace, solution, InputKind::Generated, options, console)?;
        let solver =
            CommandLine::from_path(&workspace.build_target(name, Profile::Release, console)?);
        let plain_command = Some(CommandLine(vec![format!("plain_{name}").into()]));
        let plain_command =
            plain_command.filter(|command| loader.find_target_name(command).is_some());
        let plain = plain_command.as_ref().map(load_release_program).transpose()?;
        let candidate = arguments.against.as_ref().map(load_release_program).transpose()?;
        if index == 0 {
            console.print_stdout(&format_header(candidate.is_some()));
        }
        let benchmark = Benchmark {
            spec,
            timed_solver: &loader.launcher.wrap_command(solver.clone()),
            solver,
            plain: plain.as_deref(),
            candidate: candidate.as_deref(),
            judge: &config.judge,
            seed: arguments.seed,
            console,
        };
        if let Some(counterexample) = benchmark.run_workloads()? {
            console.print_stdout("");
            let store = CounterexampleStore::new(name, &workspace.target_directory);
            return counterexample.print_and_save(&store, console);
        }
        config.judge.comparator.ensure_can_reject()?;
        if console.has_stdout_error() {
            break;
        }
    }
    Ok(Status::Passed)
}
