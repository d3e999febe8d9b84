//! Tracks the crates that a solution requires, and the direct dependency that requires each, which
//! an error names.

use super::cache::Cache;
use super::crates::Crates;
use super::flatten::ensure_size_limit;
use super::items::parse_nodes;
use super::layout::{find_crate_references, LIBRARIES_MODULE};
use super::relink::relink_library;
use super::rustc::CompileResult;
use anyhow::{anyhow, Result};
use std::collections::BTreeMap;

pub struct RequiredCrates<'a> {
    crates: &'a Crates,
    cache: &'a Cache,
    /// For each required crate, the package's direct dependency through which it is required.
    roots: BTreeMap<String, String>,
    /// The source of the required crates, each as a module.
    pub source: String,
}

impl<'a> RequiredCrates<'a> {
    pub fn new(crates: &'a Crates, cache: &'a Cache) -> RequiredCrates<'a> {
        RequiredCrates { crates, cache, roots: BTreeMap::new(), source: String::new() }
    }

    /// Reads the crates that `code` refers to, and returns whether any was new.
    pub fn add_referenced(&mut self, code: &str) -> Result<bool> {
        let count = self.roots.len();
        // A comment or a string may also contain such a path.
        for name in
            find_crate_references(code).into_iter().filter(|name| self.crates.contains(name))
        {
            if self.roots.contains_key(&name) {
                continue;
            }
            self.roots.insert(name.clone(), self.find_root(&name));
            let module = self.load_module(&name);
            self.source +=
                &module.map_err(|error| self.build_error(&name, &format!("{error:#}")))?;
            ensure_size_limit(self.source.len())
                .map_err(|error| self.build_error(&name, &error.to_string()))?;
        }
        Ok(self.roots.len() > count)
    }

    /// Reads the transitive dependencies of the crates read so far.
    pub fn add_transitive(&mut self) -> Result<()> {
        while self.add_referenced(&self.source.clone())? {}
        Ok(())
    }

    /// Returns the crate `name` as a module.
    fn load_module(&self, name: &str) -> Result<String> {
        let library = self.crates.get_crate(name);
        let compute = || relink_library(library, self.crates);
        // Only a downloaded package never changes. The ID includes its version or commit.
        let Some(package) = library.package.as_ref().filter(|package| package.source.is_some())
        else {
            return compute();
        };
        let key = (&package.id, &package.source, &library.cfg_set.0, &library.dependencies);
        self.cache.get_or_compute(&format!("{name}.module"), key, compute)
    }

    fn find_root(&self, name: &str) -> String {
        let depends_on_it = |dependent: &str| {
            self.crates
                .get_crate(dependent)
                .dependencies
                .values()
                .any(|dependency| dependency == name)
        };
        let dependent = self.roots.iter().find(|(dependent, _)| depends_on_it(dependent));
        dependent.filter(|_| !depends_on_it("bitsolve")).map_or(name, |(_, root)| root).to_string()
    }

    fn build_error(&self, name: &str, cause: &str) -> anyhow::Error {
        let package_name = self.crates.get_crate(name).package_name();
        let root = self.crates.get_crate(&self.roots[name]).package_name();
        let mut text = format!("the crate {root} cannot be bundled");
        if package_name != root {
            text += &format!(", because it requires {package_name}");
        }
        text += &format!(": {cause}");
        if root.split('_').next() == Some("rand") {
            text += "\nFor random numbers, `cargo add fastrand` gives a crate that bundles well.";
        }
        anyhow!(text)
    }

    /// Returns the error for `text`, which does not compile. If the cause is in a third-party
    /// crate, that crate's name is more useful than rustc's messages.
    pub fn attribute_error(&self, text: &str, compile_result: &CompileResult) -> anyhow::Error {
        let find_third_party_error = || {
            let (error, byte) = compile_result.find_first_error()?;
            let name = find_library_at(text, byte)
                .filter(|name| self.crates.get_crate(name).is_third_party())?;
            Some(self.build_error(&name, &format!("with `{}`, {error}", compile_result.command)))
        };
        find_third_party_error().unwrap_or_else(|| compile_result.to_error())
    }
}

/// Returns the name of the library whose module contains the offset `byte` of the bundle `text`.
fn find_library_at(text: &str, byte: usize) -> Option<String> {
    let nodes = parse_nodes(text).ok()?;
    let mut libraries = nodes.iter().filter(|node| nodes[node.parent].name == LIBRARIES_MODULE);
    let library =
        libraries.find(|node| node.span.as_ref().is_some_and(|span| span.contains(&byte)));
    Some(library?.name.clone())
}
