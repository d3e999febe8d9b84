//! Merges separate crates into one. Each library becomes a module in [`LIBRARIES_MODULE`], and
//! every path to a crate is rewritten to that module.

use super::attributes;
use super::crates::{Crate, Crates};
use super::declarations::{find_attribute, Declarations};
use super::layout::{find_crate_references, format_module_path, LIBRARIES_MODULE};
use super::paths::{find_path_heads, PathHead};
use super::resolver::NameResolver;
use super::text::{get_byte_range, parse, Edits};
use super::tokens::{tokenize, Token};
use anyhow::{ensure, Context, Result};
use cargo_metadata::Edition;
use std::collections::{BTreeMap, BTreeSet};
use syn::{File, ItemExternCrate};

/// Rewrites the crate paths in the solution's flattened `source`.
pub fn relink_solution(source: &str, crates: &Crates) -> Result<String> {
    ensure!(
        tokenize(source)?.iter().all(|token| token.text != LIBRARIES_MODULE),
        "it uses the reserved name {LIBRARIES_MODULE}. Is it already a bundle?"
    );
    let mut paths = map_dependency_paths(crates.package());
    paths.insert("bitsolve".to_string(), format_module_path("bitsolve"));
    relink(source, None, paths, crates)
}

/// Returns the source of `library` as `pub mod name { ... }`, with its paths rewritten.
pub fn relink_library(library: &Crate, crates: &Crates) -> Result<String> {
    let mut paths = map_dependency_paths(library);
    // `std` re-exports both, and needs no `extern crate` at the root.
    for name in ["core", "alloc"] {
        paths.insert(name.to_string(), "::std".to_string());
    }
    let text = relink(&library.read_source()?, Some(library), paths, crates)?;
    Ok(format!("pub mod {} {{\n{text}}}\n", library.name))
}

fn map_dependency_paths(dependent: &Crate) -> BTreeMap<String, String> {
    dependent
        .dependencies
        .iter()
        .map(|(name, module)| (name.clone(), format_module_path(module)))
        .collect()
}

fn relink(
    source: &str,
    library: Option<&Crate>,
    paths: BTreeMap<String, String>,
    crates: &Crates,
) -> Result<String> {
    let text = attributes::expand_attributes(source)?;
    let file: File = parse(&text)?;
    let tokens = tokenize(&text)?;
    let declarations = Declarations::from_file(&file);
    let mut linker = Linker {
        edits: Edits::new(&text),
        library,
        paths,
        macros: BTreeMap::new(),
        declarations: &declarations,
    };
    for item in &declarations.extern_crates {
        linker.replace_extern_crate(item, crates)?;
    }
    if let Some(library) = library {
        // Crate-level attributes, such as `no_std`, are invalid on a module.
        for attribute in file.attrs.iter().filter(|attribute| !attribute.path().is_ident("cfg")) {
            linker.edits.remove(get_byte_range(attribute));
        }
        linker.export_macros(library);
        linker.redirect_keyword_crate(&tokens, library);
    }
    // Lint levels do not affect behavior, and must not apply to another crate's code.
    for level in &declarations.strict_lint_levels {
        linker.edits.replace(level.clone(), "warn");
    }
    linker.redirect_macro_calls(&tokens);
    let resolver = NameResolver::from_source(&text)?;
    for head in find_path_heads(&tokens) {
        linker.redirect_path(head, &resolver);
    }
    Ok(linker.edits.apply())
}

struct Linker<'a> {
    edits: Edits<'a>,
    /// The library being relinked, or `None` for the solution.
    library: Option<&'a Crate>,
    /// The new path of each crate.
    paths: BTreeMap<String, String>,
    /// The new path of each macro that may be called by its bare name.
    macros: BTreeMap<String, String>,
    declarations: &'a Declarations<'a>,
}

impl Linker<'_> {
    /// Replaces the `extern crate` declaration `item` by a `use`.
    fn replace_extern_crate(&mut self, item: &ItemExternCrate, crates: &Crates) -> Result<()> {
        let name = item.ident.to_string();
        let path = match (self.paths.get(&name), self.library) {
            (Some(path), _) => path.clone(),
            (None, Some(library)) if name == "self" => format_module_path(&library.name),
            (None, Some(_)) if name == "std" => "::std".to_string(),
            (None, _) => return Ok(()),
        };
        if let Some(attribute) = find_attribute(&item.attrs, "macro_use") {
            self.edits.remove(get_byte_range(attribute));
            for module in find_crate_references(&path) {
                let library = crates.get_crate(&module);
                let format_error =
                    || format!("the crate {} cannot be bundled", library.package_name());
                let file = parse(&library.read_source().with_context(format_error)?)?;
                for (name, _) in Declarations::from_file(&file).exported_macros {
                    self.macros.insert(name.clone(), format!("{path}::{name}"));
                }
            }
        }
        let alias = item.rename.as_ref().map_or(name, |(_, alias)| alias.to_string());
        let span = get_byte_range(&item.extern_token).start..get_byte_range(item).end;
        self.edits.replace(span, format!("use {path} as {alias};"));
        if alias != "std" {
            self.paths.insert(alias, path);
        }
        Ok(())
    }

    /// Renames the exported macros of `library`. They are defined at the root of the bundle, where
    /// they could collide with the solution's names. So each gets a prefix there, and is
    /// re-exported from its library under its original name.
    fn export_macros(&mut self, library: &Crate) {
        let mut imports = BTreeSet::new();
        for (name, item) in &self.declarations.exported_macros {
            let prefixed_name =
                format!("{LIBRARIES_MODULE}_{}_{}", library.name, name.trim_start_matches("r#"));
            self.edits.replace(get_byte_range(&item.ident), &prefixed_name);
            self.macros
                .insert(name.clone(), format!("{}::{name}", format_module_path(&library.name)));
            imports.insert(format!("pub use crate::{prefixed_name} as {name};\n"));
            // `local_inner_macros` would look for the short names at the root.
            if let Some(attribute) = find_attribute(&item.attrs, "macro_export") {
                self.edits.replace(get_byte_range(attribute), "#[macro_export]");
            }
        }
        self.edits.insert(self.edits.text.len(), String::from_iter(imports));
    }

    /// Rewrites `crate` to the module of `library`, which also keeps `pub(crate)` items private.
    fn redirect_keyword_crate(&mut self, tokens: &[Token], library: &Crate) {
        let path = format_module_path(&library.name);
        let macros = self.declarations.exported_macros.iter();
        let macro_spans = Vec::from_iter(macros.map(|(_, item)| get_byte_range(item)));
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.text == "crate") {
            let before = tokens[index.saturating_sub(1)].text;
            let after = tokens.get(index + 1).map_or("", |token| token.text);
            // In an exported macro, `crate` without `$` refers to the calling crate.
            let refers_to_caller =
                before != "$" && macro_spans.iter().any(|span| span.contains(&token.span.start));
            if before == "extern" || refers_to_caller {
                continue;
            }
            let keyword = if (before, after) == ("(", ")") { "in " } else { "" };
            self.edits.replace(token.span.clone(), format!("{keyword}{path}"));
        }
    }

    fn redirect_macro_calls(&mut self, tokens: &[Token]) {
        for (index, call) in tokens.windows(3).enumerate() {
            let is_call = call[1].text == "!" && matches!(call[2].text, "(" | "[" | "{");
            let is_bare = !matches!(tokens[index.saturating_sub(1)].text, "::" | "$");
            if let Some(path) = self.find_macro_path(call[0].text).filter(|_| is_call && is_bare) {
                self.edits.replace(call[0].span.clone(), path);
            }
        }
    }

    fn find_macro_path(&self, name: &str) -> Option<String> {
        let Declarations { local_macros, exported_macros, .. } = self.declarations;
        let is_exported = exported_macros.iter().any(|(macro_name, _)| macro_name == name);
        let is_local = local_macros.contains(name) || self.library.is_none() && is_exported;
        self.macros.get(name).filter(|_| !is_local).cloned()
    }

    fn redirect_path(&mut self, head: PathHead, resolver: &NameResolver) {
        let offset = head.span.start;
        let library_2015 = self.library.filter(|library| library.edition == Edition::E2015);
        let is_absolute = head.is_absolute || head.is_import && library_2015.is_some();
        let is_shadowed = || {
            resolver.has_local_type(head.name, offset)
                || self
                    .declarations
                    .local_types
                    .iter()
                    .any(|(name, block)| name == head.name && block.contains(&offset))
        };
        let path = match (self.paths.get(head.name), library_2015) {
            (Some(_), _) if !is_absolute && is_shadowed() => return,
            // `use core;` must still bind that name.
            (Some(path), _) if head.is_whole_import => format!("{path} as {}", head.name),
            (Some(path), _) => path.clone(),
            _ if matches!(head.name, "std" | "self" | "super" | "crate") => return,
            // In edition 2015, these paths are relative to the crate root.
            (None, Some(library)) if is_absolute => {
                format!("{}::{}", format_module_path(&library.name), head.name)
            }
            (None, _) => match self.find_macro_path(head.name) {
                Some(path) if head.is_whole_import => path,
                _ => return,
            },
        };
        self.edits.replace(head.span, path);
    }
}
