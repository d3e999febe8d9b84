//! The cargo workspace: its solutions, and how to build them.

use crate::console::Console;
use crate::runner::{interrupt, run_monitored};
use anyhow::{ensure, Context, Result};
use cargo_metadata::{Message, Metadata, MetadataCommand};
use itertools::Itertools;
use judge::limits::Limits;
use judge::solution::Solution;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's build directory, which is `target` by default.
    pub target_directory: PathBuf,
    pub targets: Vec<Target>,
}

/// A binary or an example.
pub struct Target {
    pub solution: Solution,
    pub crate_root: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Profile {
    /// Optimized, but with overflow checks and debug assertions.
    Checked,
    /// Optimized and unchecked, like a judge's build.
    Release,
}

/// Without link-time optimization, a rebuild is fast. A panic unwinds, as it does on a judge, so
/// buffered output is flushed.
const CHECKED_PROFILE_OPTIONS: [&str; 8] = [
    "--profile=checked",
    "--config=profile.checked.inherits='release'",
    "--config=profile.checked.lto=false",
    "--config=profile.checked.codegen-units=16",
    "--config=profile.checked.panic='unwind'",
    "--config=profile.checked.overflow-checks=true",
    "--config=profile.checked.debug-assertions=true",
    "--config=profile.checked.package.'*'.debug-assertions=false",
];

impl Workspace {
    /// Returns the workspace that contains `directory`.
    pub fn locate(directory: &Path) -> Result<Workspace> {
        let metadata = load_metadata(directory, &["--no-deps"])?;
        let package = metadata.packages.iter().find(|package| package.name == "bitsolve");
        let package = package.context("the current directory is not in a bitsolve workspace")?;
        let mut targets = Vec::new();
        for target in package.targets.iter().filter(|target| target.is_bin() || target.is_example())
        {
            let solution = Solution { name: target.name.clone(), is_example: target.is_example() };
            targets.push(Target { solution, crate_root: target.src_path.clone().into() });
        }
        let root = metadata.workspace_root.into();
        Ok(Workspace { root, target_directory: metadata.target_directory.into(), targets })
    }

    pub fn find_target(&self, name: &str) -> Result<&Target> {
        self.targets.iter().find(|target| target.solution.name == name).with_context(|| {
            let names = self.targets.iter().map(|target| &target.solution.name).join(", ");
            format!("unknown problem {name:?}; expected one of {names}")
        })
    }

    /// Returns the targets in `src/bin`.
    pub fn list_binaries(&self) -> Vec<&Target> {
        self.targets.iter().filter(|target| !target.solution.is_example).collect()
    }

    /// Builds only the target `name`, and returns its executable.
    pub fn build_target(&self, name: &str, profile: Profile, console: &Console) -> Result<PathBuf> {
        console.set_progress(format!("building {name}"));
        let kind = if self.find_target(name)?.solution.is_example { "--example" } else { "--bin" };
        let mut arguments = vec!["build", "--package=bitsolve", kind, name];
        match profile {
            Profile::Checked => arguments.extend(CHECKED_PROFILE_OPTIONS),
            Profile::Release => arguments.push("--release"),
        }
        let messages = self.run_cargo(&arguments, console);
        let messages = messages.with_context(|| format!("cannot build {name}"))?;
        console.set_progress("running".to_string());
        list_executables(messages).pop().with_context(|| format!("cargo did not build {name}"))
    }

    /// Runs `cargo build` or `cargo check` with `arguments` in the workspace.
    pub fn run_cargo(&self, arguments: &[&str], console: &Console) -> Result<Vec<Message>> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.root).args(arguments).arg("--quiet");
        if io::stderr().is_terminal() && console::colors_enabled_stderr() {
            cargo.arg("--color=always");
        }
        run_build(cargo, console)
    }
}

/// Runs the build command `cargo`, prints its diagnostics, and returns its JSON messages.
pub fn run_build(mut cargo: Command, console: &Console) -> Result<Vec<Message>> {
    cargo.arg("--message-format=json-render-diagnostics");
    let run = run_monitored(cargo, &[], Limits::UNLIMITED)?;
    if !run.stderr.is_empty() {
        console.print_stderr(run.stderr.trim_end());
    }
    ensure!(run.is_success(), "cargo failed ({})", run.termination);
    Ok(Message::parse_stream(run.stdout.as_bytes()).flatten().collect())
}

pub fn list_executables(messages: Vec<Message>) -> Vec<PathBuf> {
    let executables = messages.into_iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => artifact.executable.map(PathBuf::from),
        _ => None,
    });
    executables.collect()
}

/// Runs `cargo metadata` with `options` in `directory`.
pub fn load_metadata(directory: &Path, options: &[&str]) -> Result<Metadata> {
    let options = options.iter().map(ToString::to_string).collect_vec();
    let metadata = MetadataCommand::new().current_dir(directory).other_options(options).exec();
    // Ctrl-C also kills cargo, whose error would then mislead.
    interrupt::check_interrupt()?;
    Ok(metadata?)
}
