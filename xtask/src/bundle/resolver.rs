//! Name resolution. It models modules and imports, but not types or privacy, so it
//! over-approximates: a path resolves to every item that it may refer to.

use super::items::{parse_nodes, Kind, Node, NodeId, EXTERNAL, ROOT};
use super::layout::LIBRARIES_MODULE;
use anyhow::Result;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The scope entry whose items may match any name, such as a glob import of an enum.
const WILDCARD: &str = "*";

/// The items that a path may refer to.
#[derive(Clone, Default)]
pub struct Resolution {
    pub items: BTreeSet<NodeId>,
    /// The imports and modules through which the path reaches `items`.
    pub via: BTreeSet<NodeId>,
}

impl Resolution {
    fn from_node(id: NodeId) -> Resolution {
        Resolution { items: BTreeSet::from([id]), via: BTreeSet::new() }
    }

    /// Adds `other`, and returns whether `self` grew.
    fn merge(&mut self, other: &Resolution) -> bool {
        let size = self.items.len() + self.via.len();
        self.items.extend(&other.items);
        self.via.extend(&other.via);
        self.items.len() + self.via.len() > size
    }
}

pub type Scope = BTreeMap<String, Resolution>;

pub struct NameResolver {
    pub nodes: Vec<Node>,
    /// The scope of each module, indexed by node. Other nodes have an empty scope.
    pub scopes: Vec<Scope>,
    /// The macros with each name. Their scope is textual, so a call may refer to any of them.
    macros: HashMap<String, Vec<NodeId>>,
    /// The cached result of `find_macros`, indexed by node.
    expansions: Vec<OnceCell<Vec<NodeId>>>,
}

impl NameResolver {
    pub fn from_source(text: &str) -> Result<NameResolver> {
        Ok(NameResolver::from_nodes(parse_nodes(text)?, &BTreeSet::new()))
    }

    /// Builds the scopes of `nodes`. No name resolves to a node in `dead`.
    pub fn from_nodes(nodes: Vec<Node>, dead: &BTreeSet<NodeId>) -> NameResolver {
        let scopes = vec![Scope::new(); nodes.len()];
        let expansions = vec![OnceCell::new(); nodes.len()];
        let mut resolver = NameResolver { nodes, scopes, macros: HashMap::new(), expansions };
        let live_nodes: Vec<NodeId> =
            (EXTERNAL + 1..resolver.nodes.len()).filter(|id| !dead.contains(id)).collect();
        for &id in &live_nodes {
            resolver.declare(id);
        }
        // The first pass resolves the macros, and the second the items that their calls may define.
        resolver.resolve_imports(&live_nodes);
        for &id in &live_nodes {
            resolver.declare_macro_output(id);
        }
        resolver.resolve_imports(&live_nodes);
        resolver
    }

    /// Resolves the imports among `nodes` to a fixed point, as rustc does, since one may depend on
    /// another.
    fn resolve_imports(&mut self, nodes: &[NodeId]) {
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for &id in nodes {
                has_changed |= self.resolve_import(id);
            }
        }
    }

    fn declare_macro_output(&mut self, id: NodeId) {
        if self.nodes[id].kind != Kind::MacroCall {
            return;
        }
        let mut names = self.nodes[id].paths.concat();
        for code in self.list_with_macros(id) {
            if let Kind::Macro(defined_names) = &code.kind {
                names.extend(defined_names.clone());
            }
        }
        if self.is_unknown_call(id) {
            names.push(WILDCARD.to_string());
        }
        for name in names {
            self.scopes[self.nodes[id].module].entry(name).or_default().items.insert(id);
        }
    }

    /// Returns node `id` and the macros that it may call. Their paths are resolved at the call
    /// site.
    pub fn list_with_macros(&self, id: NodeId) -> Vec<&Node> {
        let macro_ids = self.expansions[id].get_or_init(|| self.find_macros(id));
        macro_ids.iter().map(|&id| &self.nodes[id]).collect()
    }

    fn find_macros(&self, id: NodeId) -> Vec<NodeId> {
        let mut macro_ids = vec![id];
        let mut next = 0;
        while let Some(&caller) = macro_ids.get(next) {
            next += 1;
            for path in &self.nodes[caller].paths {
                for item in self.resolve(self.nodes[id].module, path).items {
                    if self.nodes[item].is_macro() && !macro_ids.contains(&item) {
                        macro_ids.push(item);
                    }
                }
            }
        }
        macro_ids
    }

    /// Returns whether node `id` may call a macro of a library that has not been read yet.
    fn is_unknown_call(&self, id: NodeId) -> bool {
        self.list_with_macros(id).len() == 1 && !self.nodes[id].mentions("thread_local")
    }

    /// Returns whether the expansion of macro call `id` may contain the identifier `word`.
    pub fn may_expand_to(&self, id: NodeId, word: &str) -> bool {
        self.is_unknown_call(id) || self.list_with_macros(id).iter().any(|code| code.mentions(word))
    }

    fn declare(&mut self, id: NodeId) {
        let node = &self.nodes[id];
        let (module, name) = match node.kind {
            Kind::Import(_) | Kind::Impl { .. } | Kind::Method | Kind::MacroCall => return,
            Kind::Macro(_) => {
                self.macros.entry(node.name.clone()).or_default().push(id);
                // An exported macro is in the root scope, wherever it is defined.
                (ROOT, node.name.as_str())
            }
            _ => (node.module, node.name.as_str()),
        };
        self.scopes[module].entry(name.to_string()).or_default().items.insert(id);
        // A library that has not been read yet is outside the text.
        if module == ROOT && name == LIBRARIES_MODULE {
            self.scopes[id].insert(WILDCARD.to_string(), Resolution::from_node(EXTERNAL));
        }
    }

    /// Adds the names that node `id` imports to its module's scope, and returns whether any was
    /// new.
    fn resolve_import(&mut self, id: NodeId) -> bool {
        let Node { kind: Kind::Import(path), name, module, .. } = &self.nodes[id] else {
            return false;
        };
        let source = self.resolve(*module, path);
        let mut entries = Vec::new();
        for &item in &source.items {
            if name == WILDCARD && self.is_module(item) {
                entries.extend(self.scopes[item].clone());
            } else {
                entries.push((name.clone(), Resolution::from_node(item)));
            }
        }
        let mut is_new = false;
        for (name, mut resolution) in entries {
            resolution.via.insert(id);
            is_new |= self.scopes[*module].entry(name).or_default().merge(&resolution);
        }
        is_new
    }

    pub fn is_module(&self, id: NodeId) -> bool {
        self.nodes[id].kind == Kind::Module
    }

    /// Resolves `path` in `module`, up to the first segment that is not a module.
    pub fn resolve(&self, module: NodeId, path: &[String]) -> Resolution {
        let mut resolution = Resolution::from_node(module);
        for (step, name) in path.iter().enumerate() {
            let mut next = Resolution { items: BTreeSet::new(), via: resolution.via };
            // `a::b` cannot refer to a function `a` if there is a module `a`.
            let has_module = resolution.items.iter().any(|&item| self.is_module(item));
            for item in resolution.items {
                if self.is_module(item) {
                    next.via.extend((step > 0).then_some(item));
                    next.merge(&self.resolve_segment(item, name, step == 0));
                } else if !has_module {
                    next.items.insert(item);
                }
            }
            resolution = next;
        }
        if let [name] = path {
            resolution.items.extend(self.macros.get(name).into_iter().flatten());
        }
        resolution
    }

    fn resolve_segment(&self, module: NodeId, name: &str, is_first: bool) -> Resolution {
        match name {
            "crate" => return Resolution::from_node(ROOT),
            "super" => return Resolution::from_node(self.nodes[module].parent),
            "self" | WILDCARD => return Resolution::from_node(module),
            "std" if is_first => return Resolution::from_node(EXTERNAL),
            _ => {}
        }
        let scope = &self.scopes[module];
        let mut resolution = scope.get(name).cloned().unwrap_or_default();
        if let Some(any) = scope.get(WILDCARD) {
            if !resolution.items.iter().any(|&item| self.is_module(item)) {
                resolution.merge(any);
            }
        }
        resolution
    }

    /// Returns whether the module that contains the byte `offset` has a module or type `name`,
    /// which shadows any crate.
    pub fn has_local_type(&self, name: &str, offset: usize) -> bool {
        let contains_offset = |node: &Node| {
            node.kind == Kind::Module
                && node.span.as_ref().is_some_and(|span| span.contains(&offset))
        };
        let module = self.nodes.iter().rposition(contains_offset).unwrap_or(ROOT);
        let Some(resolution) = self.scopes[module].get(name) else { return false };
        let is_type = |&id: &NodeId| {
            matches!(self.nodes[id].kind, Kind::Module | Kind::Type | Kind::Alias | Kind::Trait(_))
        };
        let is_from_std =
            |&id: &NodeId| matches!(&self.nodes[id].kind, Kind::Import(path) if path[0] == "std");
        // An import inside a function is in scope only there.
        let is_local = resolution.via.iter().any(|&id| self.nodes[id].span.is_none());
        !is_local
            && (resolution.items.iter().any(is_type) || resolution.via.iter().any(is_from_std))
    }
}
