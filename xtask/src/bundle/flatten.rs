//! Joins the files of a crate into one text, without the code that `cfg` disables on every target.
//! Each module is inlined where it is declared, which preserves the order of macro definitions.

use super::cfg::{evaluate_cfg, parse_meta_arguments, CfgSet};
use super::text::{get_byte_range, parse, Edits};
use super::tokens::minify;
use anyhow::{bail, ensure, Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{
    Attribute, Expr, ExprLit, ImplItem, Item, ItemMacro, ItemMod, Lit, LitStr, Meta, Stmt,
    TraitItem,
};

/// Only a file that includes itself exceeds this depth.
const MAX_FILE_DEPTH: usize = 32;
/// The maximum size of a bundle's library source, without comments and tests. More is slow to
/// reduce, and the remainder is too large for the judges.
const MAX_SOURCE_KILOBYTES: usize = 800;

pub fn ensure_size_limit(bytes: usize) -> Result<()> {
    let is_within_limit = bytes <= MAX_SOURCE_KILOBYTES * 1024;
    ensure!(is_within_limit, "the libraries' source exceeds {MAX_SOURCE_KILOBYTES} KB");
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solution,
    /// A library loses its comments, and the attributes that do not affect behavior.
    Library,
}

pub fn flatten(crate_root: &Path, role: Role, cfg_set: &CfgSet) -> Result<String> {
    Reader { role, cfg_set, depth: 0, size: &Cell::new(0) }
        .flatten_file(crate_root, crate_root.with_file_name(""))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    role: Role,
    cfg_set: &'a CfgSet,
    depth: usize,
    /// The bytes of the library read so far, so that an oversized one is rejected early.
    size: &'a Cell<usize>,
}

impl Reader<'_> {
    /// Flattens `file`, whose child modules are in `directory`.
    fn flatten_file(self, file: &Path, directory: PathBuf) -> Result<String> {
        ensure!(self.depth < MAX_FILE_DEPTH, "{} includes itself", file.display());
        let size_before = self.size.get();
        ensure_size_limit(size_before)?;
        let format_path = || file.display().to_string();
        let text = fs::read_to_string(file).with_context(format_path)?;
        // rustc also normalizes these, even inside string literals.
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if self.role == Role::Library {
            text = minify(&text).with_context(format_path)?;
        }
        text = self.cfg_set.resolve(&text).with_context(format_path)?;
        let mut flattener = Flattener {
            reader: Reader { depth: self.depth + 1, ..self },
            edits: Edits::new(&text),
            file,
            directory,
            path_base: file.with_file_name(""),
            result: Ok(()),
        };
        flattener.visit_file(&parse(&text).with_context(format_path)?);
        flattener.result?;
        let flattened = format!("{}\n", flattener.edits.apply().trim_end());
        if self.role == Role::Library {
            // Errors from a module inside a macro call are ignored, so check the size again.
            ensure_size_limit(self.size.get())?;
            self.size.set(size_before + flattened.len());
        }
        Ok(flattened)
    }
}

struct Flattener<'a> {
    reader: Reader<'a>,
    edits: Edits<'a>,
    file: &'a Path,
    /// The directory of the current module's children.
    directory: PathBuf,
    /// The directory that a `#[path]` is relative to.
    path_base: PathBuf,
    result: Result<()>,
}

/// Evaluates the predicate of `attribute`, if its name is `kind`: `cfg` or `cfg_attr`.
fn evaluate_attribute(attribute: &Attribute, kind: &str) -> Option<bool> {
    let arguments =
        attribute.path().is_ident(kind).then(|| parse_meta_arguments(&attribute.meta))?;
    evaluate_cfg(arguments.first()?)
}

impl Flattener<'_> {
    /// Removes `node` if one of its attributes disables it, and returns whether it remains.
    fn retain_if_enabled(&mut self, node: &impl ToTokens) -> bool {
        let parse_attributes = |input: ParseStream| {
            let attributes = Attribute::parse_outer(input)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        let attributes = parse_attributes.parse2(node.to_token_stream()).unwrap_or_default();
        let is_disabled = attributes.iter().any(|attribute| {
            attribute.path().is_ident("test") || evaluate_attribute(attribute, "cfg") == Some(false)
        });
        if is_disabled {
            self.edits.remove(get_byte_range(node));
        }
        !is_disabled
    }

    /// Removes the `#[path]` attribute of `module`, and returns its value.
    fn take_path(&mut self, module: &ItemMod) -> Result<Option<PathBuf>> {
        let is_path = |meta: &Meta| meta.path().is_ident("path");
        for attribute in &module.attrs {
            let conditional = parse_meta_arguments(&attribute.meta).into_iter().find(is_path);
            let path = match (conditional, evaluate_attribute(attribute, "cfg_attr")) {
                (Some(path), Some(true)) => path,
                (Some(_), None) => {
                    bail!("the file of module {} depends on the target", module.ident)
                }
                _ if is_path(&attribute.meta) => attribute.meta.clone(),
                _ => continue,
            };
            self.edits.remove(get_byte_range(attribute));
            return Ok(parse_string_value(&path).map(|path| self.path_base.join(path)));
        }
        Ok(None)
    }

    fn inline_module(&mut self, module: &ItemMod) -> Result<()> {
        let path = self.take_path(module)?;
        let directory = self.directory.join(module.ident.unraw().to_string());
        if module.content.is_some() {
            let outer = (self.directory.clone(), self.path_base.clone());
            self.directory = path.unwrap_or(directory);
            self.path_base = self.directory.clone();
            visit::visit_item_mod(self, module);
            (self.directory, self.path_base) = outer;
            return Ok(());
        }
        let (file, directory) = match path {
            Some(file) => (file.clone(), file.with_file_name("")),
            None if directory.join("mod.rs").exists() => (directory.join("mod.rs"), directory),
            None => (directory.with_extension("rs"), directory),
        };
        for attribute in &module.attrs {
            self.visit_attribute(attribute);
        }
        let text = self.reader.flatten_file(&file, directory)?;
        let semicolon = get_byte_range(&module.semi);
        let is_line_end = self.edits.text[semicolon.end..].starts_with('\n');
        let label = if is_line_end { format!(" // mod {}\n", module.ident) } else { String::new() };
        self.edits.replace(semicolon, format!(" {{\n{text}}}{label}"));
        Ok(())
    }

    /// Inlines an `include!`, or the modules that are declared inside another macro call.
    fn inline_macro_call(&mut self, call: &ItemMacro) -> Result<()> {
        match call.mac.parse_body::<LitStr>() {
            Ok(name) if call.mac.path.is_ident("include") => {
                let file = self.file.with_file_name("").join(name.value());
                let text = self.reader.flatten_file(&file, file.with_file_name(""))?;
                self.edits.replace(get_byte_range(call), text);
            }
            _ => self.inline_modules_in_tokens(call.mac.tokens.clone()),
        }
        Ok(())
    }

    /// Inlines each `mod name;` in `tokens`. The macro may discard it, so a missing file is left
    /// for rustc to report.
    fn inline_modules_in_tokens(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.inline_modules_in_tokens(group.stream()),
                TokenTree::Ident(word) if word == "mod" => {
                    let declaration = tokens[index..].iter().take(3).cloned().collect();
                    if let Ok(module @ ItemMod { content: None, .. }) = syn::parse2(declaration) {
                        let _ = self.inline_module(&module);
                    }
                }
                _ => {}
            }
        }
    }

    fn record_error(&mut self, result: Result<()>) {
        if result.is_err() {
            self.result = result;
        }
    }
}

impl Visit<'_> for Flattener<'_> {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        let result = self.inline_module(module);
        self.record_error(result);
    }

    fn visit_item_macro(&mut self, item: &ItemMacro) {
        visit::visit_item_macro(self, item);
        if item.ident.is_none() {
            let result = self.inline_macro_call(item);
            self.record_error(result);
        }
    }

    fn visit_item(&mut self, item: &Item) {
        if self.retain_if_enabled(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if self.retain_if_enabled(item) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        if self.retain_if_enabled(item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        if self.retain_if_enabled(statement) {
            visit::visit_stmt(self, statement);
        }
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        let is_advisory = |meta: &Meta| {
            let name = &meta.path().segments[0].ident;
            ["clippy", "deprecated", "doc", "must_use", "rustfmt"].iter().any(|word| name == word)
        };
        let has_no_effect = if attribute.path().is_ident("cfg_attr") {
            evaluate_attribute(attribute, "cfg_attr") == Some(false)
                || matches!(&parse_meta_arguments(&attribute.meta)[..], [_, payload] if is_advisory(payload))
        } else {
            evaluate_attribute(attribute, "cfg") == Some(true) || is_advisory(&attribute.meta)
        };
        if has_no_effect && self.reader.role == Role::Library {
            self.edits.remove(get_byte_range(attribute));
        }
    }
}

/// Returns the `text` of `name = "text"`.
fn parse_string_value(meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
