//! Writes a bundle, but never over a source file or an edited bundle.

use crate::files::write_temp_file;
use anyhow::{bail, ensure, Context, Result};
use judge::text::normalize_newlines;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

/// The first line of every bundle contains this.
const SIGNATURE: &str = ", bundled by bitsolve: ";

/// Returns the text of a bundle with `body`. Its second line is a checksum of all the others.
pub fn add_header(name: &str, edition: &str, body: &str) -> String {
    let first_line =
        format!("// {name}{SIGNATURE}compile it with `rustc -O --edition {edition} {name}.rs`.");
    let rest = format!("\n{}\n", body.trim_end());
    format!("{first_line}\n{}\n{rest}", format_checksum_line(&first_line, &rest))
}

fn format_checksum_line(first_line: &str, rest: &str) -> String {
    let text = normalize_newlines(&format!("{first_line}\n{}", rest.trim_end()));
    let checksum = crc32fast::hash(text.as_bytes());
    format!("// Checksum {checksum:08x}. Once this file is edited, `bundle --out` leaves it alone.")
}

/// Returns why a file that contains `text` must not be replaced, unless it is an unmodified bundle.
fn find_reason_to_keep(text: &str) -> Option<&'static str> {
    let text = normalize_newlines(text);
    let mut parts = text.splitn(3, '\n');
    let [first_line, second_line, rest] = std::array::from_fn(|_| parts.next().unwrap_or(""));
    if second_line == format_checksum_line(first_line, rest) {
        None
    } else if text.contains("// Checksum ") && text.contains(SIGNATURE) {
        Some("has been edited since it was bundled")
    } else {
        Some("exists and is not a bundle")
    }
}

/// Fails if cargo would treat `file` as a target, or if replacing it could lose the user's work.
pub fn validate_destination(file: &Path) -> Result<()> {
    let resolved = resolve_path(file)?;
    for package in resolved.ancestors().filter(|directory| directory.join("Cargo.toml").exists()) {
        let parts = resolved.strip_prefix(package)?.to_string_lossy().to_lowercase();
        let is_target = matches!(
            parts.split(['/', '\\']).collect::<Vec<_>>()[..],
            ["build.rs"]
                | ["src", "main.rs" | "lib.rs"]
                | ["src", "bin", _]
                | ["src", "bin", _, "main.rs"]
                | ["examples" | "tests" | "benches", _]
                | ["examples" | "tests" | "benches", _, "main.rs"]
        );
        ensure!(
            !is_target,
            "cargo would treat {} as a source file; choose another directory",
            file.display()
        );
    }
    if resolved.symlink_metadata().is_ok() {
        if let Some(reason) =
            find_reason_to_keep(&fs::read_to_string(&resolved).unwrap_or_default())
        {
            bail!("{} {reason}; move or delete it, or choose another directory", file.display());
        }
    }
    Ok(())
}

pub fn write_bundle(file: &Path, text: &str) -> Result<()> {
    validate_destination(file)?;
    let resolved = resolve_path(file)?;
    let write_result =
        write_temp_file(&resolved, text).and_then(|temp_file| Ok(temp_file.persist(&resolved)?));
    write_result.with_context(|| format!("cannot write {}", file.display()))
}

/// Returns `file` without symbolic links and `..`, even if its last components do not exist.
fn resolve_path(file: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in path::absolute(file)?.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
        if resolved.is_absolute() {
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}
