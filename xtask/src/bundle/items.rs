//! Parses a text into a list of items, each with the paths that it refers to.

use super::paths::{collect_defined_names, collect_imports, collect_paths, Import, Segments};
use super::text::{get_byte_range, parse, Span};
use anyhow::Result;
use itertools::Itertools;
use proc_macro2::Ident;
use quote::{quote, ToTokens};
use syn::visit::{self, Visit};
use syn::{File, ImplItem, Item, ItemImpl, ItemUse, TraitItem, TypeMacro, TypePath};

/// The index of a node in the list.
pub type NodeId = usize;
pub const ROOT: NodeId = 0;
/// The node that represents everything outside the text, such as the standard library.
pub const EXTERNAL: NodeId = 1;

#[derive(Clone, Default, PartialEq)]
pub enum Kind {
    #[default]
    Module,
    /// One leaf of a `use`. Its name is `*` for a glob.
    Import(Segments),
    /// A struct, an enum or a union.
    Type,
    Alias,
    /// A trait, with the names of its members unless a macro generates some of them.
    Trait(Option<Vec<String>>),
    /// A constant or a static.
    Value,
    Function,
    /// An `impl` block. If it has only inherent methods, it is live only if one of them is.
    Impl {
        has_only_methods: bool,
    },
    /// A method of an inherent `impl`, or one that a trait provides.
    Method,
    /// A `macro_rules!` definition, with the names of the items that it may define.
    Macro(Vec<String>),
    /// A macro call or another opaque item, which may define or implement anything.
    MacroCall,
}

#[derive(Default)]
pub struct Node {
    pub kind: Kind,
    pub name: String,
    pub name_start: usize,
    pub parent: NodeId,
    /// The module in which the node's paths are resolved.
    pub module: NodeId,
    /// The node's span, or `None` for an import inside a function, which is removed only with that
    /// function.
    pub span: Option<Span>,
    /// The span of an import's attributes and visibility.
    pub prefix: Span,
    /// The paths in the node's code, excluding that of its children.
    pub paths: Vec<Segments>,
    /// The imports inside the node's code.
    pub imports: Vec<NodeId>,
    /// The header of each `impl` block in the node, including the node itself.
    pub impl_headers: Vec<ImplHeader>,
}

/// The paths in the trait and the self type of an `impl`, or `None` if only rustc can resolve the
/// type.
pub type ImplHeader = Option<Vec<Segments>>;

impl Node {
    pub fn is_macro(&self) -> bool {
        matches!(self.kind, Kind::Macro(_))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.paths.iter().flatten().any(|segment| segment == word)
    }
}

pub fn parse_nodes(text: &str) -> Result<Vec<Node>> {
    let mut list =
        NodeList(vec![Node::default(), Node { kind: Kind::MacroCall, ..Node::default() }]);
    for item in parse::<File>(text)?.items {
        list.add_item(item, ROOT);
    }
    Ok(list.0)
}

struct NodeList(Vec<Node>);

impl NodeList {
    fn add(
        &mut self,
        kind: Kind,
        name: Option<&Ident>,
        parent: NodeId,
        span: Option<Span>,
    ) -> NodeId {
        let mut node = Node { kind, parent, module: parent, span, ..Node::default() };
        if let Some(name) = name {
            node.name = name.to_string();
            node.name_start = get_byte_range(name).start;
        }
        self.0.push(node);
        self.0.len() - 1
    }

    fn add_method(&mut self, name: &Ident, parent: NodeId, span: Span) -> NodeId {
        let id = self.add(Kind::Method, Some(name), parent, Some(span));
        self.0[id].module = self.0[parent].module;
        id
    }

    /// Records the paths, imports and `impl` headers in `code`, which belongs to node `id`.
    fn scan<T: ToTokens>(&mut self, id: NodeId, code: &T, visit: fn(&mut Scanner, &T)) {
        let mut paths = collect_paths(code.to_token_stream());
        // In a module nested in this code, `super` is the node's own module.
        if paths.iter().any(|path| path == &["mod"]) {
            let super_paths = paths.iter().filter(|path| path.len() > 1 && path[0] == "super");
            paths.extend(super_paths.map(|path| path[1..].to_vec()).collect_vec());
        }
        self.0[id].paths = paths.into_iter().unique().collect();
        visit(&mut Scanner { list: self, id }, code);
    }

    fn add_item(&mut self, mut item: Item, module: NodeId) {
        let span = Some(get_byte_range(&item));
        let (kind, name) = classify_item(&item);
        if let Item::Use(import) = &item {
            self.add_imports(import, module, span);
            return;
        }
        let id = self.add(kind, name, module, span);
        match &mut item {
            Item::Mod(inner) => {
                for item in inner.content.take().into_iter().flat_map(|content| content.1) {
                    self.add_item(item, id);
                }
                return;
            }
            Item::Trait(definition) => definition.items.retain(|member| match member {
                TraitItem::Fn(method) if method.default.is_some() => {
                    let child = self.add_method(&method.sig.ident, id, get_byte_range(method));
                    self.scan(child, member, |scanner, member| scanner.visit_trait_item(member));
                    false
                }
                _ => true,
            }),
            Item::Impl(block) if block.trait_.is_none() => block.items.retain(|member| {
                let ImplItem::Fn(method) = member else { return true };
                let child = self.add_method(&method.sig.ident, id, get_byte_range(method));
                self.scan(child, member, |scanner, member| scanner.visit_impl_item(member));
                false
            }),
            _ => {}
        }
        self.scan(id, &item, |scanner, item| scanner.visit_item(item));
    }

    fn add_imports(&mut self, import: &ItemUse, module: NodeId, span: Option<Span>) -> Vec<NodeId> {
        let prefix = get_byte_range(import).start..get_byte_range(&import.use_token).start;
        let mut ids = Vec::new();
        for Import { segments, name, start } in collect_imports(&import.tree, &[]) {
            let id = self.add(Kind::Import(segments), None, module, span.clone());
            self.0[id].name = name;
            self.0[id].name_start = start;
            self.0[id].prefix = prefix.clone();
            ids.push(id);
        }
        ids
    }
}

fn classify_item(item: &Item) -> (Kind, Option<&Ident>) {
    match item {
        Item::Mod(item) => (Kind::Module, Some(&item.ident)),
        Item::Enum(item) => (Kind::Type, Some(&item.ident)),
        Item::Struct(item) => (Kind::Type, Some(&item.ident)),
        Item::Union(item) => (Kind::Type, Some(&item.ident)),
        Item::Type(item) => (Kind::Alias, Some(&item.ident)),
        Item::Const(item) if item.ident != "_" => (Kind::Value, Some(&item.ident)),
        Item::Static(item) => (Kind::Value, Some(&item.ident)),
        Item::Fn(item) => (Kind::Function, Some(&item.sig.ident)),
        Item::Macro(item) if item.ident.is_some() => {
            (Kind::Macro(collect_defined_names(item.mac.tokens.clone())), item.ident.as_ref())
        }
        Item::Trait(item) => {
            let get_member_name = |member: &TraitItem| match member {
                TraitItem::Const(member) => Some(member.ident.to_string()),
                TraitItem::Fn(member) => Some(member.sig.ident.to_string()),
                TraitItem::Type(member) => Some(member.ident.to_string()),
                _ => None,
            };
            (Kind::Trait(item.items.iter().map(get_member_name).collect()), Some(&item.ident))
        }
        Item::Impl(item) => {
            let are_methods = item.items.iter().all(|member| matches!(member, ImplItem::Fn(_)));
            (Kind::Impl { has_only_methods: item.trait_.is_none() && are_methods }, None)
        }
        _ => (Kind::MacroCall, None),
    }
}

/// Collects the imports and `impl` headers inside a node. An import is attributed to the enclosing
/// module.
struct Scanner<'a> {
    list: &'a mut NodeList,
    id: NodeId,
}

impl Visit<'_> for Scanner<'_> {
    fn visit_item_use(&mut self, import: &ItemUse) {
        let imports = self.list.add_imports(import, self.list.0[self.id].module, None);
        self.list.0[self.id].imports.extend(imports);
    }

    fn visit_item_impl(&mut self, block: &ItemImpl) {
        self.list.0[self.id].impl_headers.push(parse_impl_header(block));
        visit::visit_item_impl(self, block);
    }
}

fn parse_impl_header(block: &ItemImpl) -> ImplHeader {
    let self_type = &block.self_ty;
    if matches!(
        **self_type,
        syn::Type::Macro(TypeMacro { .. }) | syn::Type::Path(TypePath { qself: Some(_), .. })
    ) {
        return None;
    }
    let trait_path = block.trait_.as_ref().map(|trait_ref| &trait_ref.0);
    let mut paths = collect_paths(quote!(#trait_path for #self_type));
    paths.retain(|path| block.generics.type_params().all(|parameter| parameter.ident != path[0]));
    Some(paths)
}
