//! Rust source as a flat list of tokens, which also covers the bodies of macros.

use super::text::{parse, Span};
use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

/// An identifier, a literal, a bracket, `::`, or any other single punctuation character.
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// Returns the tokens of `text` in order, without comments.
pub fn tokenize(text: &str) -> Result<Vec<Token<'_>>> {
    fn collect_spans(text: &str, tokens: TokenStream, spans: &mut Vec<Span>) {
        for token in tokens {
            let span = token.span().byte_range();
            let rest = &text[span.start..];
            match (token, spans.last_mut()) {
                // The lexer presents a doc comment as the tokens of an attribute.
                _ if rest.starts_with("//") || rest.starts_with("/*") => {}
                (TokenTree::Group(group), _) => {
                    spans.push(span.start..span.start + 1);
                    collect_spans(text, group.stream(), spans);
                    spans.push(span.end - 1..span.end);
                }
                (_, Some(last)) if &text[last.start..span.end] == "::" => last.end = span.end,
                _ => spans.push(span),
            }
        }
    }
    let mut spans = Vec::new();
    collect_spans(text, parse(text)?, &mut spans);
    Ok(spans.into_iter().map(|span| Token { text: &text[span.clone()], span }).collect())
}

/// Returns the index of the first `separator` or closing bracket from `start` on that is not inside
/// nested brackets.
pub fn find_group_end(tokens: &[Token], start: usize, separator: &str) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(start) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth > 0 => depth -= 1,
            ")" | "]" | "}" => return index,
            text if text == separator && depth == 0 => return index,
            _ => {}
        }
    }
    tokens.len()
}

/// Returns `text` without comments and blank lines, with each statement or short block on one line.
pub fn minify(text: &str) -> Result<String> {
    let mut minified = String::new();
    let mut copied_end = 0;
    // For each open brace, whether a line break follows it.
    let mut open_blocks = Vec::new();
    for Token { span: token, .. } in tokenize(text)? {
        let gap = &text[copied_end..token.start];
        let is_long = || {
            let inside = text[token.start..].split('}').next().unwrap_or("");
            inside.contains(['{', ';']) || inside.contains(",\n")
        };
        let mut needs_line_break = gap.contains('\n') && minified.ends_with([';', ',', '}']);
        if minified.ends_with('{') {
            needs_line_break = gap.contains('\n') && is_long();
            open_blocks.push(needs_line_break);
        }
        if &text[token.clone()] == "}" {
            needs_line_break = open_blocks.pop() == Some(true);
        }
        if needs_line_break {
            let indent = gap.rsplit('\n').next().unwrap_or("");
            let depth = indent.matches('\t').count() + indent.matches("    ").count();
            minified.extend(["\n", &"\t".repeat(depth)]);
        } else if !gap.is_empty() && !minified.is_empty() {
            minified.push(' ');
        }
        copied_end = token.end;
        minified += &text[token];
    }
    Ok(minified + "\n")
}
