//! The module paths that the libraries have in a bundle.

use std::collections::BTreeSet;

/// The module that contains the libraries. It is the only name added at the root, which avoids
/// collisions.
pub const LIBRARIES_MODULE: &str = "bundled_crates";

/// Returns the name of each library that a path in `text` refers to.
pub fn find_crate_references(text: &str) -> BTreeSet<String> {
    let take_identifier = |rest: &str| {
        rest.chars()
            .take_while(|&character| character.is_alphanumeric() || character == '_')
            .collect()
    };
    text.split(&format_module_path("")).skip(1).map(take_identifier).collect()
}

/// Returns the path of the library named `module` in a bundle.
pub fn format_module_path(module: &str) -> String {
    format!("crate::{LIBRARIES_MODULE}::{module}")
}
