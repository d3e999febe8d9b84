//! Finds the paths in Rust code by its tokens, so also inside macros, which have no syntax tree.

use super::text::{get_byte_range, Span};
use super::tokens::{find_group_end, Token};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::UseTree;

/// The segments of a path, such as `a`, `b` and `*`.
pub type Segments = Vec<String>;

/// Returns every path in `tokens`, including single identifiers. `a::{b, c}` gives `a`, `a::b` and
/// `a::c`.
pub fn collect_paths(tokens: TokenStream) -> Vec<Segments> {
    fn collect(tokens: TokenStream, prefix: &[String], paths: &mut Vec<Segments>) {
        let mut path = Segments::new();
        let mut colon_count = 0;
        for token in tokens {
            let parent_path = if colon_count == 2 { &path } else { prefix };
            match token {
                TokenTree::Punct(punctuation) if punctuation.as_char() == ':' => {
                    colon_count += 1;
                    continue;
                }
                TokenTree::Ident(identifier) => {
                    path = [parent_path, &[identifier.to_string()]].concat();
                    paths.push(path.clone());
                }
                TokenTree::Group(group) => {
                    let is_list = group.delimiter() == Delimiter::Brace;
                    collect(group.stream(), if is_list { parent_path } else { &[] }, paths);
                    path.clear();
                }
                TokenTree::Literal(literal) => {
                    paths.extend(
                        find_format_arguments(&literal.to_string())
                            .map(|identifier| vec![identifier.into()]),
                    );
                    path.clear();
                }
                TokenTree::Punct(_) => path.clear(),
            }
            colon_count = 0;
        }
    }
    let mut paths = Vec::new();
    collect(tokens, &[], &mut paths);
    paths
}

/// Returns the identifiers in a macro's definition that may become item names: those after a
/// keyword such as `struct`, and those passed to another macro.
pub fn collect_defined_names(tokens: TokenStream) -> Vec<String> {
    const KEYWORDS: [&str; 11] =
        ["as", "const", "enum", "fn", "mod", "mut", "static", "struct", "trait", "type", "union"];
    let mut names = Vec::new();
    let mut previous = String::new();
    let mut is_import = false;
    for token in tokens {
        match &token {
            TokenTree::Group(group) if previous == "!" || is_import => {
                names.extend(collect_paths(group.stream()).into_iter().flatten())
            }
            TokenTree::Group(group) => names.extend(collect_defined_names(group.stream())),
            TokenTree::Ident(identifier) if is_import || KEYWORDS.contains(&previous.as_str()) => {
                names.push(identifier.to_string())
            }
            _ => {}
        }
        previous = if let TokenTree::Group(_) = token { String::new() } else { token.to_string() };
        is_import = previous == "use" || is_import && previous != ";";
    }
    names
}

/// Returns the identifiers that the format string `literal` may capture, as in `"{NAME:WIDTH$}"`.
fn find_format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let fields = literal.split('{').skip(1).flat_map(|rest| rest.split('}').next());
    let identifiers = fields.flat_map(|field| {
        field.split(|character: char| !character.is_alphanumeric() && character != '_')
    });
    // A width may have the flag `0` before it.
    identifiers
        .map(|identifier| identifier.trim_start_matches('0'))
        .filter(|identifier| !identifier.is_empty())
}

/// An identifier that may name a crate, because it starts a path: the `a` of `a::b`, `::a::b` or
/// `use a;`.
pub struct PathHead<'a> {
    pub name: &'a str,
    /// The span, including any leading `::`.
    pub span: Span,
    pub is_absolute: bool,
    pub is_import: bool,
    /// Whether it is imported under its own name, with nothing after it.
    pub is_whole_import: bool,
}

pub fn find_path_heads<'a>(tokens: &[Token<'a>]) -> Vec<PathHead<'a>> {
    let get_token = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let is_identifier = |text: &str| {
        text.starts_with(|character: char| character.is_alphabetic() || character == '_')
    };
    let mut heads = Vec::new();
    let mut import_end = 0;
    // In `a::{b::c, d}`, the list only continues a path.
    let mut list_end = 0;
    for (index, token) in tokens.iter().enumerate() {
        let previous = get_token(index.wrapping_sub(1));
        if token.text == "use" && get_token(index + 1) != "<" {
            import_end = find_group_end(tokens, index, ";");
        } else if token.text == "{" && previous == "::" && get_token(index.wrapping_sub(2)) != "use"
        {
            list_end = list_end.max(find_group_end(tokens, index + 1, ""));
        }
        if !is_identifier(token.text) || token.text == "use" || index < list_end || previous == "$"
        {
            continue;
        }
        let is_absolute = previous == "::";
        if is_absolute && index >= 2 {
            // A space separates an absolute path from a preceding keyword or bracket, as in
            // `impl<T> ::a`.
            let preceding_token = &tokens[index - 2];
            let is_adjacent = preceding_token.span.end == tokens[index - 1].span.start;
            if is_adjacent && (is_identifier(preceding_token.text) || preceding_token.text == ">") {
                continue;
            }
        }
        let is_import = index < import_end && matches!(previous, "use" | "{" | "," | "::");
        if is_import || is_absolute || get_token(index + 1) == "::" && get_token(index + 2) != "<" {
            let start = tokens[index - usize::from(is_absolute)].span.start;
            let is_whole_import = is_import && !matches!(get_token(index + 1), "::" | "as");
            heads.push(PathHead {
                name: token.text,
                span: start..token.span.end,
                is_absolute,
                is_import,
                is_whole_import,
            });
        }
    }
    heads
}

/// One leaf of a `use`: the imported path, the name that it binds, and the offset of its last
/// segment.
pub struct Import {
    pub segments: Segments,
    pub name: String,
    pub start: usize,
}

pub fn collect_imports(tree: &UseTree, prefix: &[String]) -> Vec<Import> {
    let (last, alias) = match tree {
        UseTree::Path(path) => {
            return collect_imports(&path.tree, &[prefix, &[path.ident.to_string()]].concat())
        }
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|tree| collect_imports(tree, prefix)).collect()
        }
        UseTree::Name(leaf) => (leaf.ident.to_string(), None),
        UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
        UseTree::Glob(_) => ("*".to_string(), None),
    };
    let mut segments = prefix.to_vec();
    segments.extend((last != "self" || prefix.is_empty()).then_some(last));
    let name = alias.unwrap_or_else(|| segments[segments.len() - 1].clone());
    vec![Import { segments, name, start: get_byte_range(tree).start }]
}
