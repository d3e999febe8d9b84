//! Shortens text for display. Every excerpt has its invisible characters escaped.

use crate::text::escape_invisible;

/// A text of up to this many lines fits a screen, so it is shown whole.
const MAX_LINES: usize = 40;
/// Of a longer text, this many lines are shown at each end, or on each side of a position.
const CONTEXT_LINES: usize = 8;
/// The maximum number of characters shown of one line: about two rows of a terminal.
const MAX_LINE_WIDTH: usize = 200;

/// A location in a text, as zero-based indices of a line and of a character in that line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    /// Returns the position of the byte at `offset` in `text`.
    pub fn from_offset(text: &str, offset: usize) -> Position {
        let prefix = &text[..offset];
        let last_line = prefix.rsplit('\n').next().unwrap_or_default();
        Position { line: count_newlines(prefix), column: last_line.chars().count() }
    }
}

/// Returns `text`, or its first and last lines if it is long. A panic message is at the end.
pub fn format_excerpt(text: &str) -> String {
    format_excerpt_around(text, None)
}

/// Returns `text`, or if it is long, the lines around `focus` or else the first and last lines.
pub fn format_excerpt_around(text: &str, focus: Option<Position>) -> String {
    let text = text.trim_ascii_end();
    if text.is_empty() {
        return "(empty)".to_string();
    }
    let line_count = count_newlines(text) + 1;
    let format_line = |(index, line): (usize, &str)| {
        let column = focus.filter(|focus| focus.line == index).map_or(0, |focus| focus.column);
        format_window(line, column, MAX_LINE_WIDTH)
    };
    let numbered_lines = text.lines().enumerate();
    let mut lines = Vec::new();
    if line_count <= MAX_LINES {
        lines.extend(numbered_lines.map(format_line));
    } else if let Some(focus) = focus {
        let start = focus.line.min(line_count - 1).saturating_sub(CONTEXT_LINES);
        let end = line_count.min(focus.line + CONTEXT_LINES + 1);
        lines.extend(format_omission(0, start));
        lines.extend(numbered_lines.take(end).skip(start).map(format_line));
        lines.extend(format_omission(end, line_count));
    } else {
        let last_lines = Vec::from_iter(text.lines().rev().take(CONTEXT_LINES));
        lines.extend(numbered_lines.take(CONTEXT_LINES).map(format_line));
        lines.extend(format_omission(CONTEXT_LINES, line_count - CONTEXT_LINES));
        lines.extend(last_lines.into_iter().rev().enumerate().map(format_line));
    }
    lines.join("\n")
}

/// Returns an excerpt of `text` under `title`, to be appended to other text.
pub fn format_section(title: &str, text: &str) -> String {
    format!("\n\n{title}:\n{}", format_excerpt(text))
}

/// Returns `line`, or if it has over `width` characters, that many around the index `column`.
pub(crate) fn format_window(line: &str, column: usize, width: usize) -> String {
    let is_long = line.chars().nth(width).is_some();
    let start = if is_long { column.saturating_sub(width / 2) } else { 0 };
    let window: String = line.chars().skip(start).take(width).collect();
    let prefix = if start > 0 { "..." } else { "" };
    let suffix = if line.chars().nth(start + width).is_some() { "..." } else { "" };
    format!("{prefix}{}{suffix}", escape_invisible(&window))
}

/// Returns the marker for the omitted lines `start..end`, unless that range is empty.
fn format_omission(start: usize, end: usize) -> Option<String> {
    (start < end).then(|| format!("(lines {} to {end} omitted)", start + 1))
}

fn count_newlines(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}
