//! Normalizes text as editors save it and browsers copy it, and makes text safe to display.

use anyhow::{ensure, Context, Result};
use std::fs;
use std::path::Path;

/// Removes a byte order mark from `text`, and converts CRLF and CR to LF.
pub fn normalize_newlines(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Normalizes the newlines of `text`, and removes what a web page adds to copied text: each
/// non-ASCII space becomes an ASCII space, and zero-width characters are deleted.
pub fn normalize_pasted_text(text: &str) -> String {
    let text = normalize_newlines(text);
    if text.is_ascii() {
        return text;
    }
    text.replace(is_zero_width, "").replace(is_non_ascii_space, " ")
}

/// Escapes the characters of `text` that are invisible, look like a space, or control a terminal.
pub fn escape_invisible(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\t' => escaped.push(character),
            _ if character.is_control() => escaped.extend(character.escape_debug()),
            _ if is_zero_width(character) || is_non_ascii_space(character) => {
                escaped.extend(character.escape_unicode());
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

fn is_non_ascii_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// Returns whether the solvers ignore `character`. A test compares this list with theirs.
fn is_zero_width(character: char) -> bool {
    matches!(
        character,
        '\u{feff}' | '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}'
            | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
    )
}

/// Reads the configuration file at `path`, and normalizes it.
pub fn read_config_file(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).context("expected a text file saved as UTF-8")?;
    Ok(normalize_pasted_text(&text))
}

/// Reads the configuration file at `path`, which must have a single line.
pub(crate) fn read_config_line(path: &Path) -> Result<String> {
    let line = read_config_file(path)?.trim().to_string();
    ensure!(!line.contains('\n'), "expected one line, found several");
    Ok(line)
}

/// Formats `path` relative to the current directory, if it is inside that directory.
pub fn format_relative_path(path: &Path) -> String {
    let current_directory = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(current_directory).unwrap_or(path).display().to_string()
}
