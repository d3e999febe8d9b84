//! A program with its arguments, and the errors of starting it.

use anyhow::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;
use std::process::{Child, Command};

#[derive(Clone, Debug)]
pub struct CommandLine(pub Vec<OsString>);

impl CommandLine {
    pub fn from_path(path: &Path) -> CommandLine {
        CommandLine(vec![path.into()])
    }

    /// Splits `line` at spaces outside quotes. A backslash is literal, as in a Windows path.
    pub fn parse(line: &str) -> Result<CommandLine> {
        let words = shlex::split(&line.replace('\\', "\0")).context("expected a closing quote")?;
        Ok(CommandLine(words.iter().map(|word| word.replace('\0', "\\").into()).collect()))
    }

    pub fn with_argument(&self, argument: impl Into<OsString>) -> CommandLine {
        CommandLine([&self.0[..], &[argument.into()]].concat())
    }

    /// Resolves a program path such as `./check` against `directory`. Operating systems differ in
    /// how they resolve it when a child has its own working directory.
    pub fn resolve_against(mut self, directory: &Path) -> CommandLine {
        let is_path = |program: &&mut OsString| program.to_string_lossy().contains(['/', '\\']);
        if let Some(program) = self.0.first_mut().filter(is_path) {
            *program = directory.join(&program).into();
        }
        self
    }

    pub fn to_command(&self) -> Result<Command> {
        let (program, arguments) = self.0.split_first().context("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(command)
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.join(OsStr::new(" ")).display().fmt(formatter)
    }
}

/// The error of a command that did not start, whatever its input. It holds the message.
#[derive(Debug)]
pub struct SpawnError(pub String);

impl fmt::Display for SpawnError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for SpawnError {}

pub fn spawn(command: &mut Command) -> Result<Child, SpawnError> {
    command.spawn().map_err(|error| {
        let program = Path::new(command.get_program());
        let cause = explain_source_file(program).unwrap_or_else(|| error.to_string());
        SpawnError(format!("cannot start \"{}\": {cause}", program.display()))
    })
}

/// Returns how to run `path`, if its extension is that of a source file.
fn explain_source_file(path: &Path) -> Option<String> {
    let file = path.display();
    let stem = path.file_stem()?.display();
    let compile_with = |compiler: &str| {
        format!("compile it with `{compiler} -O2 {file} -o {stem}`, and pass `./{stem}`")
    };
    let advice = match path.extension()?.to_str()? {
        "py" if cfg!(windows) => format!("pass `py {file}`"),
        "py" => format!("pass `python3 {file}`"),
        "js" => format!("pass `node {file}`"),
        "rb" => format!("pass `ruby {file}`"),
        "sh" => format!("pass `sh {file}`"),
        "c" => compile_with("gcc"),
        "cpp" | "cc" | "cxx" => compile_with("g++"),
        "java" => format!("compile it with `javac -d . {file}`, and pass `java {stem}`"),
        "rs" => format!("put it in examples or src/bin, and pass its name, `{stem}`"),
        "cs" | "go" | "hs" | "kt" => "compile it, and pass the executable".to_string(),
        _ => return None,
    };
    Some(format!("expected an executable, found a source file; {advice}"))
}
