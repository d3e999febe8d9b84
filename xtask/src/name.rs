//! Validates the name of a new binary.

use crate::workspace::Workspace;
use anyhow::{ensure, Result};

/// Cargo appends a hash to the name, and Windows limits the length of a path.
const MAX_NAME_LENGTH: usize = 64;
/// Cargo reserves the first four for its directories, and Windows the others for devices.
const RESERVED_NAMES: [&str; 8] =
    ["build", "deps", "examples", "incremental", "aux", "con", "nul", "prn"];

/// Fails unless `name` can be a new binary of `workspace` on every operating system.
pub fn validate_name(name: &str, workspace: &Workspace) -> Result<()> {
    let is_allowed = |character: char| character.is_alphanumeric() || "_-".contains(character);
    ensure!(
        (1..=MAX_NAME_LENGTH).contains(&name.len())
            && name.chars().all(is_allowed)
            && !name.starts_with('-'),
        "invalid binary name {name:?}: expected up to {MAX_NAME_LENGTH} letters, digits, _ and -, \
         not starting with -"
    );
    let key = normalize_name(name);
    let is_port =
        matches!(key.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    let is_reserved = is_port || RESERVED_NAMES.contains(&key.as_str());
    ensure!(!is_reserved, "invalid binary name {name:?}: cargo or Windows reserves it");
    for target in &workspace.targets {
        let other_name = &target.solution.name;
        ensure!(
            normalize_name(other_name) != key,
            "invalid binary name {name:?}: it collides with {other_name}"
        );
    }
    Ok(())
}

/// Windows and macOS ignore letter case, and Rust treats `-` as `_`.
fn normalize_name(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}
