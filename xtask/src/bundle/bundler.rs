//! Combines a solution with the reachable parts of its libraries.

use super::cache::Cache;
use super::crates::Crates;
use super::dead_code::DeadCodeEliminator;
use super::destination::add_header;
use super::draft::Draft;
use super::flatten::{flatten, Role};
use super::layout::LIBRARIES_MODULE;
use super::license::format_license_notice;
use super::relink::relink_solution;
use super::required_crates::RequiredCrates;
use super::rustc::Rustc;
use super::text::{get_byte_range, parse, Edits};
use super::tokens::tokenize;
use crate::console::Console;
use crate::workspace::Workspace;
use anyhow::Result;
use judge::command::CommandLine;
use std::path::Path;

pub struct Bundler {
    crates: Crates,
    compiler: CommandLine,
    cache: Cache,
}

pub struct Bundle {
    pub text: String,
    /// Holds the compiled bundle, until it is dropped.
    pub rustc: Rustc,
}

impl Bundler {
    /// Creates a bundler for `workspace`. `rustc` is the judge's compiler.
    pub fn new(workspace: &Workspace, rustc: &CommandLine, console: &Console) -> Result<Bundler> {
        let crates = Crates::load(workspace, console)?;
        Ok(Bundler {
            crates,
            compiler: rustc.clone(),
            cache: Cache::new(&workspace.target_directory)?,
        })
    }

    /// Bundles the solution `name`, whose root file is `crate_root`. Fails unless the result
    /// compiles alone.
    pub fn bundle(&self, name: &str, crate_root: &Path) -> Result<Bundle> {
        let source = flatten(crate_root, Role::Solution, &self.crates.package().cfg_set)?;
        let mut body = relink_solution(&source, &self.crates)?;
        let rustc = Rustc::new(&self.compiler, self.crates.package().edition.as_str())?;
        let mut required_crates = RequiredCrates::new(&self.crates, &self.cache);
        if required_crates.add_referenced(&body)? {
            let (before, after) = body.split_at(find_libraries_offset(&source, &body)?);
            let draft =
                Draft { before: before.into(), libraries: String::new(), after: after.into() };
            let eliminator = DeadCodeEliminator { name, rustc: &rustc, cache: &self.cache };
            body =
                self.render_with_notices(eliminator.add_live_code(draft, &mut required_crates)?)?;
        }
        let text = add_header(name, &rustc.edition, &body);
        let compile_result = rustc.build(&text)?;
        if !compile_result.compiles {
            return Err(required_crates.attribute_error(&text, &compile_result));
        }
        Ok(Bundle { text, rustc })
    }

    /// Renders `draft` with a heading before each library, and the licenses at the end.
    fn render_with_notices(&self, draft: Draft) -> Result<String> {
        let mut edits = Edits::new(&draft.libraries);
        let mut licenses = String::new();
        for item in parse::<syn::File>(&draft.libraries)?.items {
            let syn::Item::Mod(module) = &item else { continue };
            let library = self.crates.get_crate(&module.ident.to_string());
            edits.insert(
                get_byte_range(module).start,
                format!("\n// ---- {} ----\n", library.title),
            );
            if let Some(package) = &library.package {
                licenses += &format!("\n// ---- The license of {} ----\n", module.ident);
                for line in format_license_notice(package)?.lines() {
                    licenses += format!("// {line}").trim_end();
                    licenses += "\n";
                }
            }
        }
        let libraries = edits.apply();
        let Draft { before, after, .. } = draft;
        Ok(format!("{before}\n#[allow(warnings, unused)]\nmod {LIBRARIES_MODULE} {{{libraries}}}\n{after}{licenses}"))
    }
}

/// Returns the offset in `linked` at which to insert the libraries. That is the end, unless the
/// solution defines a macro, which would be in scope in all later code. Then it is directly after
/// the inner attributes.
fn find_libraries_offset(source: &str, linked: &str) -> Result<usize> {
    if !tokenize(source)?.iter().any(|token| token.text == "macro_rules") {
        return Ok(linked.len());
    }
    let attributes = parse::<syn::File>(linked)?.attrs;
    Ok(attributes.last().map_or(0, |last| get_byte_range(last).end))
}
