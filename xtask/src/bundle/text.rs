//! Edits Rust source as text. A parser finds the spans to change and the rest is copied, which
//! preserves comments, strings and layout.

use anyhow::{anyhow, Result};
use std::ops::Range;
use syn::parse::Parse;
use syn::spanned::Spanned;

/// A range of bytes in a text.
pub type Span = Range<usize>;

pub fn get_byte_range(node: &impl Spanned) -> Span {
    node.span().byte_range()
}

pub fn parse<T: Parse>(text: &str) -> Result<T> {
    syn::parse_str(text).map_err(|error| anyhow!("line {}: {error}", error.span().start().line))
}

/// A set of replacements in a text. One that starts inside an earlier one is ignored.
pub struct Edits<'a> {
    pub text: &'a str,
    replacements: Vec<(Span, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Edits<'a> {
        Edits { text, replacements: Vec::new() }
    }

    pub fn replace(&mut self, span: Span, replacement: impl Into<String>) {
        self.replacements.push((span, replacement.into()));
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(offset..offset, text);
    }

    /// Removes a span, and also its line if that becomes blank.
    pub fn remove(&mut self, Range { start, end }: Span) {
        let before = self.text[..start].trim_end_matches([' ', '\t']);
        let is_whole_line =
            self.text[end..].starts_with('\n') && (before.is_empty() || before.ends_with('\n'));
        self.replace(if is_whole_line { before.len()..end + 1 } else { start..end }, "");
    }

    pub fn apply(mut self) -> String {
        self.replacements.sort_by_key(|(span, _)| (span.start, !span.is_empty(), !span.end));
        let mut text = String::new();
        let mut copied_end = 0;
        for (span, replacement) in &self.replacements {
            if let Some(kept) = self.text.get(copied_end..span.start) {
                text.extend([kept, replacement]);
                copied_end = span.end;
            }
        }
        text + &self.text[copied_end..]
    }
}
