//! Runs rustc on a bundle as a judge would: in an empty directory, and without cargo.

use super::text::Span;
use crate::runner::run_monitored;
use anyhow::{anyhow, bail, ensure, Context, Result};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticLevel, DiagnosticSpan};
use itertools::Itertools;
use judge::command::CommandLine;
use judge::excerpt::format_excerpt;
use judge::limits::Limits;
use std::path::PathBuf;
use std::{env, fs};
use tempfile::TempDir;

/// Later errors are often consequences of the first few.
const MAX_REPORTED_ERRORS: usize = 3;
/// The lint for a pattern that edition 2024 rejects.
const PATTERN_LINT: &str = "rust_2024_incompatible_pat";
/// The options for a stack of 256 MB on Windows, where the default of 1 MB is far below a judge's.
pub const MSVC_STACK_OPTION: &str = "-Clink-arg=/STACK:268435456";
pub const GNU_STACK_OPTION: &str = "-Clink-arg=-Wl,--stack,268435456";

/// The judge's compiler command and edition, with a temporary directory to work in.
pub struct Rustc {
    command: CommandLine,
    pub edition: String,
    directory: TempDir,
}

pub struct CompileResult {
    pub compiles: bool,
    pub command: String,
    diagnostics: Vec<Diagnostic>,
}

impl Rustc {
    /// Adds `-O` and `edition` to `command`, unless it sets them itself.
    pub fn new(command: &CommandLine, edition: &str) -> Result<Rustc> {
        let words = command.0.iter().map(|word| word.to_string_lossy()).collect_vec();
        // An option's value may follow a space or a `=`.
        let parts = words.iter().skip(1).flat_map(|word| word.split('=')).collect_vec();
        let mut command = command.clone().resolve_against(&env::current_dir()?);
        ensure!(!words.is_empty(), "the compiler's command is empty");
        if !parts.iter().any(|part| matches!(*part, "-O" | "opt-level" | "-Copt-level")) {
            command = command.with_argument("-O");
        }
        let explicit_edition = parts.iter().skip_while(|&&part| part != "--edition").nth(1);
        if explicit_edition.is_none() {
            command = command.with_argument("--edition").with_argument(edition);
        }
        let edition = explicit_edition.unwrap_or(&edition).to_string();
        Ok(Rustc { command, edition, directory: tempfile::tempdir()? })
    }

    /// Returns the option that links a Windows executable with the stack of `.cargo/config.toml`.
    /// It depends on this compiler's linker, which may not be the one that built xtask.
    fn query_stack_option(&self) -> Result<&'static str> {
        let rustc = self.command.with_argument("--print=cfg").to_command()?;
        let cfg = run_monitored(rustc, &[], Limits::UNLIMITED)?.stdout;
        Ok(if cfg.contains(r#"target_env="msvc""#) { MSVC_STACK_OPTION } else { GNU_STACK_OPTION })
    }

    /// Compiles `text` to `executable_path()` with the judge's compiler. Fails if that depends on a
    /// file or an environment variable.
    pub fn build(&self, text: &str) -> Result<CompileResult> {
        let mut options = vec!["--emit=link,dep-info"];
        if cfg!(windows) {
            options.push(self.query_stack_option()?);
        }
        let compile_result = self.invoke(text, &self.command, &options)?;
        if !compile_result.compiles {
            return Ok(compile_result);
        }
        let dep_info = fs::read_to_string(self.directory.path().join("bundle.d"));
        let dep_info = dep_info
            .with_context(|| format!("`{}` produced no executable", compile_result.command))?;
        // The dep-info file lists the files that rustc read, and the variables with their values.
        for line in dep_info.lines() {
            let is_set = |name: &&str| name.contains('=') || name.starts_with("CARGO");
            let variable = line.strip_prefix("# env-dep:").filter(is_set);
            let file = line.strip_suffix(':').filter(|&file| file != "bundle.rs");
            if let Some(source) = variable.and_then(|entry| entry.split('=').next()).or(file) {
                bail!("it reads {source} at compile time, which a judge does not provide");
            }
        }
        Ok(compile_result)
    }

    pub fn executable_path(&self) -> PathBuf {
        self.directory.path().join(format!("bundle{}", env::consts::EXE_SUFFIX))
    }

    /// Type-checks `text` with the local compiler, so that a judge's older one never sees code that
    /// will be removed.
    pub fn check(&self, text: &str) -> Result<CompileResult> {
        let local = CommandLine::parse("rustc -O --edition")?.with_argument(&self.edition);
        self.invoke(text, &local, &["--emit=metadata", "-Aunused", "-W", PATTERN_LINT])
    }

    fn invoke(
        &self,
        text: &str,
        compiler: &CommandLine,
        options: &[&str],
    ) -> Result<CompileResult> {
        let file = self.directory.path().join("bundle.rs");
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        let mut rustc = compiler.to_command()?;
        rustc.current_dir(&self.directory).args(["bundle.rs", "--error-format=json"]);
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO"))
        {
            rustc.env_remove(name);
        }
        rustc.args(options);
        let run = run_monitored(rustc, &[], Limits::UNLIMITED)?;
        let diagnostics: Vec<_> = run.stderr.lines().flat_map(serde_json::from_str).collect();
        let command = compiler.to_string();
        let has_run = run.is_success() || !diagnostics.is_empty();
        ensure!(has_run, "`{command}` failed: {}", format_excerpt(&run.stderr));
        Ok(CompileResult { compiles: run.is_success(), command, diagnostics })
    }
}

fn convert_span(span: &DiagnosticSpan) -> Span {
    span.byte_start as usize..span.byte_end as usize
}

impl CompileResult {
    pub fn to_error(&self) -> anyhow::Error {
        let errors = self.iter_errors().filter_map(|error| error.rendered.as_ref());
        anyhow!(
            "it does not compile with `{}`. A bundle is one file, with no crates but the \
             package's [dependencies], and no environment.\n\n{}",
            self.command,
            errors.take(MAX_REPORTED_ERRORS).map(|error| format_excerpt(error)).join("\n\n")
        )
    }

    fn iter_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == DiagnosticLevel::Error)
    }

    pub fn format_errors(&self) -> String {
        self.iter_errors().filter_map(|error| error.rendered.clone()).collect()
    }

    /// Returns the message and the byte offset of the first error.
    pub fn find_first_error(&self) -> Option<(&str, usize)> {
        let error = self.iter_errors().next()?;
        let mut span = error.spans.iter().find(|span| span.is_primary)?;
        // The cause is rarely in a macro's definition, so use its call site.
        while let Some(expansion) = &span.expansion {
            span = &expansion.span;
        }
        (span.file_name == "bundle.rs").then_some((&error.message, span.byte_start as usize))
    }

    /// Returns the replacements with which rustc would make each pattern valid in edition 2024. In
    /// that edition such a pattern is an error with no code, and in the others a lint.
    pub fn list_pattern_fixes(&self) -> Vec<(Span, &str)> {
        let mut fixes = Vec::new();
        for diagnostic in &self.diagnostics {
            if diagnostic.code.as_ref().is_some_and(|code| code.code != PATTERN_LINT) {
                continue;
            }
            for span in diagnostic.children.iter().flat_map(|child| &child.spans) {
                if span.suggestion_applicability == Some(Applicability::MachineApplicable) {
                    fixes.extend(
                        span.suggested_replacement
                            .as_deref()
                            .map(|text| (convert_span(span), text)),
                    );
                }
            }
        }
        fixes
    }

    /// Returns the name and the span of each lint warning.
    pub fn list_lints(&self) -> impl Iterator<Item = (&str, Span)> {
        self.diagnostics
            .iter()
            .filter_map(|diagnostic| Some((&diagnostic.code.as_ref()?.code, &diagnostic.spans)))
            .flat_map(|(lint, spans)| {
                let spans = spans.iter().filter(|span| span.is_primary);
                spans.map(|span| (lint.as_str(), convert_span(span)))
            })
    }
}
