//! `cargo xtask new`: creates a solution from the template, optionally with the samples and limits
//! that the Competitive Companion browser extension sends ([`companion`]). It replaces no file.

pub mod companion;
mod header;
mod http;

use self::companion::{receive_problem, Problem};
use self::header::{ensure_same_problem, format_header};
use crate::console::{format_count, Console, Status};
use crate::files::write_temp_file;
use crate::name::validate_name;
use crate::problem_config::format_builtin_commands;
use crate::problem_config::limits_file::LimitOverrides;
use crate::workspace::Workspace;
use anyhow::{bail, Context, Result};
use itertools::Itertools;
use judge::file_names::LIMITS_FILE;
use judge::samples::SampleSet;
use judge::solution::Solution;
use judge::text::{
    escape_invisible, format_relative_path, normalize_newlines, normalize_pasted_text,
};
use std::fs;
use std::path::Path;

const TEMPLATE_FILE: &str = "template.rs";

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of the binary, such as two_sum or 1062
    problem: String,
    /// Wait for the problem's samples and limits from the Competitive Companion extension
    #[arg(long)]
    receive: bool,
}

pub fn run(arguments: &Arguments, workspace: &Workspace, console: &Console) -> Result<Status> {
    let name = arguments.problem.as_str();
    let existing_target = workspace.find_target(name).ok();
    let solution = match existing_target {
        Some(target) if arguments.receive => target.solution.clone(),
        Some(target) => bail!("{} already exists", format_relative_path(&target.crate_root)),
        None => {
            validate_name(name, workspace)?;
            Solution { name: name.to_string(), is_example: false }
        }
    };
    // Report a problem with the existing files before the user has sent anything.
    let template_path = workspace.root.join(TEMPLATE_FILE);
    let source = read_source(existing_target.map_or(&template_path, |target| &target.crate_root))?;
    let sample_set = solution.find_samples(&workspace.root)?;
    let problem = arguments.receive.then(|| receive_problem(console)).transpose()?;

    let mut messages = Vec::new();
    if let (Some(target), Some(problem)) = (existing_target, &problem) {
        let file = format_relative_path(&target.crate_root);
        let template = read_source(&template_path).unwrap_or_default();
        ensure_same_problem(&source, &template, problem).context(file.clone())?;
        messages.push(format!("Kept {file}."));
    } else {
        let path = workspace.root.join("src/bin").join(format!("{name}.rs"));
        create_file(&path, &(problem.as_ref().map_or(String::new(), format_header) + &source))?;
        messages.push(format!("Wrote {} from {TEMPLATE_FILE}.", format_relative_path(&path)));
    }
    let directory = &sample_set.directory;
    fs::create_dir_all(directory)
        .with_context(|| format!("cannot create {}", format_relative_path(directory)))?;
    if let Some(problem) = &problem {
        messages.push(save_limits(problem, &sample_set)?);
        messages.push(save_samples(problem, directory)?);
        messages.extend(describe_file_io(problem));
    }

    messages.push(match solution.find_samples(&workspace.root)?.has_expected_outputs() {
        false => format!(
            "\nSolve it, {}, and put the limits, such as 2 s 256 MB, in {LIMITS_FILE} there. Then:",
            solution.format_samples_advice()
        ),
        true => "\nSolve it, and then:".to_string(),
    });
    messages.push(match problems::find_spec_by_judge_id(name) {
        Some(spec) => format_builtin_commands(spec, name),
        None => format!(
            "  cargo xtask test {name}\n  \
             cargo xtask stress {name} --gen {name}_gen -- {name}_brute   # two programs in examples/"
        ),
    });
    messages.push(format!("  cargo xtask bundle {name} --out bundles"));
    console.print_stdout(&messages.join("\n"));
    Ok(Status::Passed)
}

fn read_source(path: &Path) -> Result<String> {
    let format_error = || format!("cannot read {}", format_relative_path(path));
    Ok(normalize_newlines(&fs::read_to_string(path).with_context(format_error)?))
}

/// Writes `text` to `path`, which must not exist.
fn create_file(path: &Path, text: &str) -> Result<()> {
    let result = write_temp_file(path, text).and_then(|file| Ok(file.persist_noclobber(path)?));
    result.with_context(|| format!("cannot write {}", format_relative_path(path)))
}

/// Writes `limits.txt` unless it exists, and returns a message for the user.
fn save_limits(problem: &Problem, sample_set: &SampleSet) -> Result<String> {
    let time = problem.time_limit.map(|milliseconds| format!("{} s", milliseconds / 1000.0));
    // A fraction such as `1.536 MB` would be ambiguous.
    let memory = problem.memory_limit.map(|megabytes| format!("{} MB", megabytes.ceil()));
    let limits = time.into_iter().chain(memory);
    let text = limits.filter(|limit| LimitOverrides::parse(limit).is_ok()).join(" ");
    if text.is_empty() {
        return Ok("The page gives no limits.".to_string());
    }
    if let Some(path) = sample_set.config_paths.get(LIMITS_FILE) {
        return Ok(format!("Kept {}. The page says {text}.", format_relative_path(path)));
    }
    let path = sample_set.directory.join(LIMITS_FILE);
    create_file(&path, &format!("{text}\n"))?;
    Ok(format!("Wrote {}: {text}.", format_relative_path(&path)))
}

/// Saves each sample that `directory` lacks under the lowest unused number, and returns a message
/// for the user.
fn save_samples(problem: &Problem, directory: &Path) -> Result<String> {
    if problem.interactive == Some(true) {
        return Ok("The problem is interactive, which `test` and `stress` do not support, so its \
                   samples were not saved."
            .to_string());
    }
    let samples = SampleSet::scan(directory)?.samples;
    let mut existing_texts = Vec::new();
    for test_case in samples.iter().flat_map(|sample| sample.load()) {
        existing_texts
            .push((test_case.input, test_case.expected.as_deref().map(normalize_pasted_text)));
    }
    let numbers = (1_usize..).map(|number| number.to_string());
    let mut unused_names = numbers.filter(|name| samples.iter().all(|sample| sample.name != *name));
    let mut saved_count = 0;
    for test in &problem.tests {
        let input = normalize_pasted_text(&test.input);
        let output = normalize_pasted_text(&test.output);
        let texts = (input.clone().into_bytes(), Some(output.clone()));
        if existing_texts.contains(&texts) {
            continue;
        }
        existing_texts.push(texts);
        let name = unused_names.next().expect("the numbers are unbounded");
        create_file(&directory.join(format!("{name}.in")), &input)?;
        create_file(&directory.join(format!("{name}.out")), &output)?;
        saved_count += 1;
    }
    Ok(format!(
        "Saved {} in {}; the page has {}.",
        format_count(saved_count, "new sample"),
        format_relative_path(directory),
        problem.tests.len()
    ))
}

/// Returns a warning if the judge expects the solution to open files.
fn describe_file_io(problem: &Problem) -> Option<String> {
    let mut actions = Vec::new();
    for (verb, stream) in [("reads", &problem.input), ("writes", &problem.output)] {
        if let Some(file_name) = stream.as_ref().and_then(|stream| stream.file_name()) {
            actions.push(format!("{verb} \"{}\"", escape_invisible(file_name)));
        }
    }
    (!actions.is_empty()).then(|| {
        format!(
            "The problem uses file I/O: on the judge, a solution {}. `test`, `stress` and `bundle` \
             use stdin and stdout, so switch to the files before you submit.",
            actions.join(" and ")
        )
    })
}
