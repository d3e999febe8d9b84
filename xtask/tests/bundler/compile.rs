//! Compiles bundles with rustc alone.
//!
//! `BUNDLE_COMPILERS` lists additional compilers for each bundle, as commands separated by
//! semicolons.

use super::common::{capture_output, create_directory, Files, CONSOLE, WORKSPACE};
use anyhow::{ensure, Result};
use cargo_metadata::Message;
use judge::command::CommandLine;
use std::env;
use std::path::Path;
use std::sync::LazyLock;
use tempfile::TempDir;
use xtask::bundle::bundler::{Bundle, Bundler};
use xtask::workspace::Workspace;

pub static BUNDLER: LazyLock<Bundler> =
    LazyLock::new(|| create_bundler(&WORKSPACE, "rustc").unwrap());

pub fn create_bundler(workspace: &Workspace, rustc: &str) -> Result<Bundler> {
    Bundler::new(workspace, &CommandLine::parse(rustc)?, &CONSOLE)
}

/// Bundles the program that consists of `files`, the first of which is its root.
pub fn bundle_files(files: Files) -> Result<Bundle> {
    BUNDLER.bundle("bundle", &create_directory(files).path().join(files[0].0))
}

/// Compiles `source`. The executable exists until the returned directory is dropped.
fn compile_program(compiler: CommandLine, source: &Path) -> Result<(CommandLine, TempDir)> {
    let directory = tempfile::tempdir()?;
    let binary = directory.path().join("program.exe");
    let (status, _, messages) = capture_output(
        &compiler.with_argument(source).with_argument("-o").with_argument(&binary),
        "",
    );
    ensure!(status == Some(0), "{:?} fails:\n{messages}", compiler.0);
    Ok((CommandLine::from_path(&binary), directory))
}

/// Calls `check` on the bundler's own build of `bundle`, and on the build of each additional
/// compiler whose command contains `filter`.
pub fn check_each_build(bundle: &Bundle, filter: &str, check: impl Fn(&CommandLine)) -> Result<()> {
    check(&CommandLine::from_path(&bundle.rustc.executable_path()));
    let source = create_directory(&[("bundle.rs", &bundle.text)]);
    let compilers = env::var("BUNDLE_COMPILERS").unwrap_or_default();
    for compiler in compilers.split_terminator(';').filter(|compiler| compiler.contains(filter)) {
        let mut compiler = CommandLine::parse(compiler)?;
        // Only the crate's own solutions, which every compiler builds, must be free of warnings.
        if !filter.is_empty() {
            compiler = compiler.with_argument("--cap-lints=warn");
        }
        let (program, _directory) = compile_program(compiler, &source.path().join("bundle.rs"))?;
        check(&program);
    }
    Ok(())
}

/// Fails unless `bundle` type-checks with the rustc `options`.
pub fn check_with_options(bundle: &Bundle, options: &str) -> Result<()> {
    let source = create_directory(&[("bundle.rs", &bundle.text)]);
    let compiler = CommandLine::parse(&format!("rustc --emit=metadata {options}"))?;
    compile_program(compiler, &source.path().join("bundle.rs")).map(drop)
}

/// Compiles `source` against the package's real dependencies, as cargo would.
pub fn compile_with_real_crates(source: &Path) -> Result<(CommandLine, TempDir)> {
    let mut rustc = CommandLine::parse("rustc --edition=2021")?;
    for message in WORKSPACE.run_cargo(&["build", "--package=bitsolve", "--lib"], &CONSOLE)? {
        let Message::CompilerArtifact(artifact) = message else { continue };
        let file = &artifact.filenames[0];
        rustc = rustc.with_argument(format!("-Ldependency={}", file.with_file_name("")));
        if matches!(artifact.target.name.as_str(), "itertools" | "proconio") {
            rustc = rustc.with_argument(format!("--extern={}={file}", artifact.target.name));
        }
    }
    compile_program(rustc, source)
}
