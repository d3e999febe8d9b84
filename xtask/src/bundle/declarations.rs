//! Collects the declarations of a crate that relinking depends on.

use super::paths::collect_imports;
use super::text::{get_byte_range, Span};
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, File, Item, ItemExternCrate, ItemMacro, Stmt};

pub fn find_attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.path().is_ident(name))
}

/// The declarations that only a crate's syntax tree shows, and not its tokens.
#[derive(Default)]
pub struct Declarations<'a> {
    pub extern_crates: Vec<&'a ItemExternCrate>,
    pub exported_macros: Vec<(String, &'a ItemMacro)>,
    pub local_macros: BTreeSet<String>,
    /// Each name that a block declares and that can start a path, with the span of the block.
    pub local_types: Vec<(String, Span)>,
    /// The spans of `deny` and `forbid` in attributes.
    pub strict_lint_levels: Vec<Span>,
}

impl<'a> Declarations<'a> {
    pub fn from_file(file: &'a File) -> Declarations<'a> {
        let mut declarations = Declarations::default();
        declarations.visit_file(file);
        declarations
    }
}

impl<'a> Visit<'a> for Declarations<'a> {
    fn visit_item_extern_crate(&mut self, item: &'a ItemExternCrate) {
        self.extern_crates.push(item);
    }

    fn visit_item_macro(&mut self, item: &'a ItemMacro) {
        let Some(name) = item.ident.as_ref().map(ToString::to_string) else { return };
        if find_attribute(&item.attrs, "macro_export").is_some() {
            self.exported_macros.push((name, item));
        } else {
            self.local_macros.insert(name);
        }
    }

    fn visit_attribute(&mut self, attribute: &'a Attribute) {
        if attribute.path().is_ident("deny") || attribute.path().is_ident("forbid") {
            self.strict_lint_levels.push(get_byte_range(attribute.path()));
        }
    }

    fn visit_block(&mut self, block: &'a Block) {
        for statement in &block.stmts {
            let names = match statement {
                Stmt::Item(Item::Mod(item)) => vec![item.ident.to_string()],
                Stmt::Item(Item::Enum(item)) => vec![item.ident.to_string()],
                Stmt::Item(Item::Struct(item)) => vec![item.ident.to_string()],
                Stmt::Item(Item::Type(item)) => vec![item.ident.to_string()],
                Stmt::Item(Item::Use(item)) => {
                    let imports = collect_imports(&item.tree, &[]).into_iter();
                    imports
                        .filter(|import| import.segments[0] != import.name)
                        .map(|import| import.name)
                        .collect()
                }
                _ => continue,
            };
            let span = block.brace_token.span.join().byte_range();
            self.local_types.extend(names.into_iter().map(|name| (name, span.clone())));
        }
        visit::visit_block(self, block);
    }
}
