//! Evaluates `cfg` predicates. A judge sets no features, so the bundler resolves them in advance.

use super::text::Edits;
use super::tokens::{find_group_end, tokenize};
use anyhow::Result;
use syn::punctuated::Punctuated;
use syn::{Meta, Token};

/// Predicates that are true and false on every compiler.
const TRUE: &str = "all()";
const FALSE: &str = "any()";

/// The options that cargo and a build script set for a crate, such as `feature="std"` or
/// `has_i128`.
pub struct CfgSet(pub Vec<String>);

impl CfgSet {
    /// Replaces each feature and each option of this set in `text` by a constant predicate. It
    /// works on tokens, so it also covers `cfg!` and the bodies of macros.
    pub fn resolve(&self, text: &str) -> Result<String> {
        if !text.contains("cfg") {
            return Ok(text.to_string());
        }
        let tokens = tokenize(text)?;
        let get_token = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let mut edits = Edits::new(text);
        let mut condition_end = 0;
        for (index, token) in tokens.iter().enumerate() {
            if matches!(token.text, "cfg" | "cfg_attr") {
                let is_macro = get_token(index + 1) == "!";
                let open = index + 1 + usize::from(is_macro);
                if get_token(open) == "("
                    && (is_macro || matches!(get_token(index.wrapping_sub(1)), "[" | ","))
                {
                    condition_end = find_group_end(&tokens, open + 1, ",");
                }
            } else if index < condition_end {
                let has_value =
                    get_token(index + 1) == "=" && get_token(index + 2).starts_with('"');
                let last = if has_value { index + 2 } else { index };
                let condition: String = (index..=last).map(get_token).collect();
                let span = token.span.start..tokens[last].span.end;
                if self.0.contains(&condition) {
                    edits.replace(span, TRUE);
                } else if token.text == "feature" && has_value {
                    edits.replace(span, FALSE);
                }
            }
        }
        Ok(edits.apply())
    }
}

/// Evaluates the resolved predicate `condition`, or returns `None` if it depends on the target.
pub fn evaluate_cfg(condition: &Meta) -> Option<bool> {
    let parts: Vec<_> = parse_meta_arguments(condition).iter().map(evaluate_cfg).collect();
    let is_known = !parts.contains(&None);
    match condition.path().get_ident()?.to_string().as_str() {
        "test" | "doc" | "doctest" | "docsrs" => Some(false),
        "not" => parts.first()?.map(|value| !value),
        "all" if parts.contains(&Some(false)) => Some(false),
        "all" => is_known.then_some(true),
        "any" if parts.contains(&Some(true)) => Some(true),
        "any" => is_known.then_some(false),
        _ => None,
    }
}

/// Returns the `a, b` of `name(a, b)`.
pub fn parse_meta_arguments(meta: &Meta) -> Vec<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let arguments = meta.require_list().and_then(|list| list.parse_args_with(parser));
    arguments.into_iter().flatten().collect()
}
