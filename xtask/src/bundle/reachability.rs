//! Removes the library items that the solution cannot reach, by *mark and sweep*.
//!
//! An item is kept whenever removing it could change the program without a compile error:
//!
//! - A named item is live if a path in live code may resolve to it.
//! - A method is live if its name occurs in live code. So is a trait with such a member, and its
//!   imports, if the trait is in scope in live code.
//! - An `impl` is live unless its trait or its type is dead.
//! - A macro call may expand to any of these. It is live if its module has live code, if a path may
//!   resolve into it, or if it may implement a trait for a live type.
//! - An item that the linker finds without a path, such as a global allocator, is always live.
//!
//! So removing too much always causes a compile error, and the libraries are then included whole.

use super::draft::Draft;
use super::items::{ImplHeader, Kind, Node, NodeId, EXTERNAL, ROOT};
use super::resolver::{NameResolver, Resolution};
use super::text::Edits;
use super::tokens::minify;
use anyhow::Result;
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};

const LINKER_ATTRIBUTES: [&str; 4] =
    ["export_name", "global_allocator", "link_section", "no_mangle"];

/// Returns `draft` without its unreachable library items, and without the nodes in `dead`.
pub fn remove_unreachable(
    resolver: &NameResolver,
    draft: &Draft,
    dead: &BTreeSet<NodeId>,
) -> Result<Draft> {
    let libraries = draft.libraries_span();
    let mut marker = Marker {
        resolver,
        live: BTreeSet::from([ROOT, EXTERNAL]),
        live_modules: BTreeSet::new(),
        identifiers: HashSet::new(),
        possible_traits: (0..resolver.nodes.len())
            .filter(|&id| {
                resolver.nodes[id].kind == Kind::MacroCall && resolver.may_expand_to(id, "trait")
            })
            .collect(),
    };
    for (id, node) in resolver.nodes.iter().enumerate() {
        if node.span.as_ref().is_some_and(|span| !libraries.contains(&span.start)) {
            marker.mark(id);
        }
    }
    let mut live_count = 0;
    while live_count < marker.live.len() {
        live_count = marker.live.len();
        for id in (0..resolver.nodes.len()).filter(|id| !dead.contains(id)) {
            if !marker.live.contains(&id) && marker.is_implicitly_used(id) {
                marker.mark(id);
            }
        }
        marker.mark_traits_in_scope();
    }
    let text = sweep(&draft.render(), &resolver.nodes, &marker.live);
    let suffix_length = "}\n".len() + draft.after.len();
    Ok(Draft {
        libraries: minify(&text[libraries.start..text.len() - suffix_length])?,
        ..draft.clone()
    })
}

fn sweep(text: &str, nodes: &[Node], live: &BTreeSet<NodeId>) -> String {
    let mut edits = Edits::new(text);
    // The leaves of one `use` share a span.
    for (span, ids) in &(0..nodes.len()).chunk_by(|&id| nodes[id].span.clone()) {
        let (live_ids, dead_ids): (Vec<NodeId>, Vec<NodeId>) =
            ids.partition(|id| live.contains(id));
        if let Some(span) = span.filter(|_| !dead_ids.is_empty()) {
            edits.replace(
                span,
                live_ids.iter().map(|&id| format_import(&nodes[id], text)).join(" "),
            );
        }
    }
    edits.apply()
}

fn format_import(node: &Node, text: &str) -> String {
    let Kind::Import(path) = &node.kind else { unreachable!("only imports share a span") };
    let alias =
        if path.last() == Some(&node.name) { String::new() } else { format!(" as {}", node.name) };
    format!("{}use {}{alias};", &text[node.prefix.clone()], path.join("::"))
}

struct Marker<'a> {
    resolver: &'a NameResolver,
    live: BTreeSet<NodeId>,
    /// The modules that contain live code.
    live_modules: BTreeSet<NodeId>,
    /// The identifiers in live code.
    identifiers: HashSet<&'a str>,
    /// The macro calls that may define a trait, and `EXTERNAL`.
    possible_traits: HashSet<NodeId>,
}

/// The state of the types and traits that a path may resolve to.
#[derive(Clone, Copy, PartialEq)]
enum Liveness {
    Live,
    Dead,
    /// The path resolves to no type or trait in the text.
    External,
}

impl<'a> Marker<'a> {
    /// Marks node `id` as live, and everything that it refers to.
    fn mark(&mut self, id: NodeId) {
        if !self.live.insert(id) {
            return;
        }
        let resolver = self.resolver;
        let node = &resolver.nodes[id];
        self.mark(node.parent);
        for &import in &node.imports {
            self.mark(import);
        }
        if let Kind::Import(path) = &node.kind {
            self.mark_all(&resolver.resolve(node.module, path));
        }
        for code in resolver.list_with_macros(id) {
            for path in &code.paths {
                self.live_modules.insert(node.module);
                self.identifiers.extend(path.last().map(String::as_str));
                // A lone identifier that matches a module's name, such as `format`, does not use
                // the module.
                let mut resolution = resolver.resolve(node.module, path);
                resolution.items.retain(|&item| !resolver.is_module(item));
                if path.len() > 1 || !resolution.items.is_empty() {
                    self.mark_all(&resolution);
                }
            }
        }
    }

    fn mark_all(&mut self, resolution: &Resolution) {
        for &id in resolution.items.iter().chain(&resolution.via) {
            self.mark(id);
        }
    }

    /// Returns whether live code may need node `id` without naming its path.
    fn is_implicitly_used(&self, id: NodeId) -> bool {
        let node = &self.resolver.nodes[id];
        let is_in_live_module = self.live_modules.contains(&node.module);
        if !node.is_macro() && has_linker_attribute(node) {
            return true;
        }
        match &node.kind {
            Kind::Impl { has_only_methods: true } => false,
            Kind::Method if self.identifiers.contains(node.name.as_str()) => {
                self.live.contains(&node.parent)
                    || self.has_live_impl(&self.resolver.nodes[node.parent])
            }
            Kind::MacroCall => is_in_live_module || self.may_have_effect(id),
            // An import of an external item, such as a trait from `std`.
            Kind::Import(path) => {
                is_in_live_module
                    && node.span.is_some()
                    && self.resolver.resolve(node.module, path).items.is_empty()
            }
            _ => self.has_live_impl(node),
        }
    }

    fn has_live_impl(&self, node: &Node) -> bool {
        // By the orphan rule, an `impl` involves a type or trait of its own crate, which must be
        // live.
        let is_live = |header: &ImplHeader| {
            let Some(paths) = header else { return true };
            let states =
                paths.iter().map(|path| self.compute_liveness(node.module, path)).collect_vec();
            states.contains(&Liveness::Live) && !states.contains(&Liveness::Dead)
        };
        node.impl_headers.iter().any(is_live)
    }

    /// Returns whether macro call `id` may affect the program although its module is unreachable.
    fn may_have_effect(&self, id: NodeId) -> bool {
        let node = &self.resolver.nodes[id];
        let code = self.resolver.list_with_macros(id);
        let mut paths = code.iter().flat_map(|node| &node.paths);
        code.iter().any(|node| has_linker_attribute(node))
            || self.resolver.may_expand_to(id, "impl")
                && paths.any(|path| self.compute_liveness(node.module, path) == Liveness::Live)
    }

    fn compute_liveness(&self, module: NodeId, path: &[String]) -> Liveness {
        let mut liveness = Liveness::External;
        let mut may_be_from_live_macro = false;
        let mut items = Vec::from_iter(self.resolver.resolve(module, path).items);
        let mut visited = HashSet::new();
        while let Some(id) = items.pop() {
            let node = &self.resolver.nodes[id];
            match node.kind {
                _ if id == EXTERNAL || !visited.insert(id) => {}
                Kind::Type | Kind::Trait(_) if self.live.contains(&id) => return Liveness::Live,
                Kind::Type | Kind::Trait(_) => liveness = Liveness::Dead,
                Kind::MacroCall => may_be_from_live_macro |= self.live.contains(&id),
                Kind::Alias => items.extend(
                    node.paths
                        .iter()
                        .flat_map(|path| self.resolver.resolve(node.module, path).items),
                ),
                _ => {}
            }
        }
        if liveness == Liveness::External && may_be_from_live_macro {
            return Liveness::Live;
        }
        liveness
    }

    /// Marks the traits in scope whose members live code may use, since a method call does not name
    /// its trait.
    fn mark_traits_in_scope(&mut self) {
        let resolver = self.resolver;
        for module in self.live_modules.clone() {
            for resolution in resolver.scopes[module].values() {
                let may_be_used = |&id: &NodeId| match &resolver.nodes[id].kind {
                    Kind::Trait(Some(members)) => {
                        members.iter().any(|name| self.identifiers.contains(name.as_str()))
                    }
                    Kind::Trait(None) => true,
                    Kind::MacroCall => self.possible_traits.contains(&id),
                    _ => false,
                };
                let items: BTreeSet<NodeId> =
                    resolution.items.iter().copied().filter(may_be_used).collect();
                if !items.is_empty() {
                    self.mark_all(&Resolution { items, via: resolution.via.clone() });
                }
            }
        }
    }
}

fn has_linker_attribute(node: &Node) -> bool {
    LINKER_ATTRIBUTES.iter().any(|name| node.mentions(name))
}
