//! Removes the library items that rustc reports as unused.
//!
//! Name-based reachability over-approximates: a call of a slice's `get` also keeps the `get` of
//! itertools. rustc resolves methods by type, so a function, macro or import that it reports is
//! dead.

use super::draft::Draft;
use super::items::{parse_nodes, Kind, Node, NodeId};
use super::reachability::remove_unreachable;
use super::resolver::NameResolver;
use super::rustc::{CompileResult, Rustc};
use anyhow::Result;
use itertools::Itertools;
use std::collections::BTreeSet;

/// Removes unused items from `draft` until none is left. `compile_result` is the successful check of
/// `draft`.
pub fn remove_unused(
    mut draft: Draft,
    mut compile_result: CompileResult,
    rustc: &Rustc,
) -> Result<Draft> {
    // An unused item may still be named by code that must remain. The compile errors identify it.
    let mut errors = String::new();
    loop {
        let nodes = parse_nodes(&draft.render())?;
        let dead = find_dead_nodes(&nodes, &draft, &compile_result, &errors);
        let reduced = remove_unreachable(&NameResolver::from_nodes(nodes, &dead), &draft, &dead)?;
        if reduced.libraries == draft.libraries {
            return Ok(draft);
        }
        let new_compile_result = rustc.check(&reduced.render())?;
        if new_compile_result.compiles {
            draft = reduced;
            compile_result = new_compile_result;
        } else if errors.contains(&new_compile_result.format_errors()) {
            return Ok(draft);
        } else {
            errors += &new_compile_result.format_errors();
        }
    }
}

/// Returns the libraries' unused functions, macros and imports that `errors` does not mention.
fn find_dead_nodes(
    nodes: &[Node],
    draft: &Draft,
    compile_result: &CompileResult,
    errors: &str,
) -> BTreeSet<NodeId> {
    let libraries = draft.libraries_span();
    let is_unused_lint = |lint| matches!(lint, "dead_code" | "unused_imports" | "unused_macros");
    let unused_spans = compile_result.list_lints().filter(|(lint, _)| is_unused_lint(*lint));
    let unused_spans = unused_spans
        .map(|(_, span)| span)
        .filter(|span| libraries.contains(&span.start))
        .collect_vec();
    let is_unused = |node: &Node| unused_spans.iter().any(|span| span.contains(&node.name_start));
    let is_dead = |node: &Node| match node.kind {
        // An `impl` has an effect even inside an unused function.
        _ if !node.impl_headers.is_empty() || errors.contains(&format!("{}`", node.name)) => false,
        // rustc reports an unused trait instead of its methods.
        Kind::Method => is_unused(node) || is_unused(&nodes[node.parent]),
        Kind::Function | Kind::Macro(_) | Kind::Import(_) => is_unused(node) && node.span.is_some(),
        _ => false,
    };
    nodes.iter().positions(is_dead).collect()
}
