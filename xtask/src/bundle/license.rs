//! Collects the license text of a third-party crate.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use itertools::Itertools;
use std::fs;

/// Returns the notice that must accompany a copy of `package`.
pub fn format_license_notice(package: &Package) -> Result<String> {
    let directory = package.manifest_path.with_file_name("");
    let mut files = Vec::from_iter(package.license_file());
    for entry in directory.read_dir_utf8()?.flatten().filter(|entry| entry.path().is_file()) {
        let name = entry.file_name().to_uppercase();
        if ["LICEN", "UNLICEN", "COPY", "NOTICE"].iter().any(|prefix| name.starts_with(prefix)) {
            files.push(entry.into_path());
        }
    }
    // If the package offers a choice of licenses, MIT is by far the shortest.
    let expression = package.license.as_deref().unwrap_or("not stated in its manifest");
    let is_mit = |name: Option<&str>| name.is_some_and(|name| name.to_uppercase().contains("MIT"));
    if !expression.contains("AND") && files.iter().any(|file| is_mit(file.file_name())) {
        files.retain(|file| is_mit(file.file_name()));
    }

    let mut notice = format!("License: {expression}\n");
    if !package.authors.is_empty() {
        notice += &format!("Authors: {}\n", package.authors.join(", "));
    }
    if let Some(repository) = &package.repository {
        notice += &format!("Source: {repository}\n");
    }
    for file in files.iter().sorted().dedup() {
        let bytes = fs::read(file).with_context(|| format!("cannot read {file}"))?;
        notice += &format!("\n{}", String::from_utf8_lossy(&bytes));
    }
    Ok(notice)
}
