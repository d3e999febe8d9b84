//! A program with its arguments, and the errors of starting it.

use anyhow::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Child, Command};
use std::{env, fmt, io};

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
        let cause = explain_source_file(program).or_else(|| explain_bare_name(command, &error));
        let cause = cause.unwrap_or_else(|| error.to_string());
        SpawnError(format!("cannot start \"{}\": {cause}", program.display()))
    })
}

/// Returns how to run the program of `command`, if `error` says that it was not found, and it is a
/// file in the command's directory. The Windows prompt would have found it there.
fn explain_bare_name(command: &Command, error: &io::Error) -> Option<String> {
    let name = command.get_program().to_str().filter(|name| !name.contains(['/', '\\']))?;
    let directory = command.get_current_dir().unwrap_or(Path::new(""));
    let has_file = |suffix| directory.join(format!("{name}{suffix}")).is_file();
    let is_local = has_file("") || has_file(env::consts::EXE_SUFFIX);
    (error.kind() == io::ErrorKind::NotFound && is_local)
        .then(|| format!("a name without a directory is looked up in PATH; pass `./{name}`"))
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
