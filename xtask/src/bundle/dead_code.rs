//! Dead code elimination: reads the libraries that a solution needs, and reduces them to a subset
//! that compiles.

use super::cache::Cache;
use super::draft::Draft;
use super::reachability::remove_unreachable;
use super::remove_unused::remove_unused;
use super::required_crates::RequiredCrates;
use super::resolver::NameResolver;
use super::rustc::{CompileResult, Rustc};
use super::text::Edits;
use anyhow::Result;
use std::collections::BTreeSet;

pub struct DeadCodeEliminator<'a> {
    /// The solution's name, which prefixes its cache entries.
    pub name: &'a str,
    pub rustc: &'a Rustc,
    pub cache: &'a Cache,
}

impl DeadCodeEliminator<'_> {
    /// Returns `draft` with the live code of the libraries that it requires.
    pub fn add_live_code(
        &self,
        mut draft: Draft,
        required_crates: &mut RequiredCrates,
    ) -> Result<Draft> {
        // A crate is read only once live code refers to it, so an unused one costs nothing.
        for pass in 1.. {
            draft.libraries.clone_from(&required_crates.source);
            let text = draft.render();
            let entry_name = format!("{}.reachable-{pass}", self.name);
            draft.libraries = self.cache.get_or_compute(&entry_name, &text, || {
                let resolver = NameResolver::from_source(&text)?;
                Ok(remove_unreachable(&resolver, &draft, &BTreeSet::new())?.libraries)
            })?;
            if !required_crates.add_referenced(&draft.libraries)? {
                break;
            }
        }
        let mut libraries = self.reduce_with_rustc(&draft, required_crates);
        // Reachability cannot follow a path that a macro assembles, so try the whole libraries. They
        // may require a crate that cannot be bundled, even if the solution does not.
        if libraries.is_err() && required_crates.add_transitive().is_ok() {
            draft.libraries.clone_from(&required_crates.source);
            libraries = self.reduce_with_rustc(&draft, required_crates).or(libraries);
        }
        Ok(Draft { libraries: libraries?, ..draft })
    }

    /// Returns the libraries of `draft` without their unused items. Fails unless `draft` compiles.
    fn reduce_with_rustc(&self, draft: &Draft, required_crates: &RequiredCrates) -> Result<String> {
        let key = (draft.render(), &self.rustc.edition);
        self.cache.get_or_compute(&format!("{}.used", self.name), key, || {
            let (draft, compile_result) = check_and_migrate(draft.clone(), self.rustc)?;
            if !compile_result.compiles {
                return Err(required_crates.attribute_error(&draft.render(), &compile_result));
            }
            Ok(remove_unused(draft, compile_result, self.rustc)?.libraries)
        })
    }
}

/// Type-checks `draft`, after rewriting the libraries' patterns that edition 2024 rejects. The
/// rewritten patterns have the same meaning in every edition.
fn check_and_migrate(mut draft: Draft, rustc: &Rustc) -> Result<(Draft, CompileResult)> {
    let compile_result = rustc.check(&draft.render())?;
    let libraries_span = draft.libraries_span();
    let mut edits = Edits::new(&draft.libraries);
    for (span, replacement) in compile_result.list_pattern_fixes() {
        if libraries_span.contains(&span.start) {
            edits.replace(
                span.start - libraries_span.start..span.end - libraries_span.start,
                replacement,
            );
        }
    }
    let libraries = edits.apply();
    if libraries == draft.libraries {
        return Ok((draft, compile_result));
    }
    draft.libraries = libraries;
    let compile_result = rustc.check(&draft.render())?;
    Ok((draft, compile_result))
}
