//! Formats input errors, and exits with them.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::OnceLock;

/// The maximum number of characters quoted from a token, which fits the widest row of any board.
const MAX_QUOTED_CHARS: usize = 70;

// proconio passes a reader only tokens, so the rest of an error message's context is global.
pub(super) static PROGRAM_NAME: OnceLock<&str> = OnceLock::new();
pub(super) static LAST_TOKEN_LINE: AtomicUsize = AtomicUsize::new(1);

/// Returns the line number, counted from 1, of the token that was read last. It is 1 before any
/// token. It takes O(1) time.
///
/// ```
/// assert_eq!(bitsolve::input::line(), 1);
/// ```
#[inline]
#[must_use]
pub fn line() -> usize {
    LAST_TOKEN_LINE.load(Relaxed)
}

/// Prints `<program>: line <line>: expected <expected>, found <found>` to stderr, and exits with
/// status 1. Destructors do not run.
///
/// ```no_run
/// use bitsolve::input::{line, refuse};
///
/// refuse(line(), "a board with one hole", "none");
/// ```
#[cold]
pub fn refuse(line: usize, expected: impl Display, found: impl Display) -> ! {
    exit_with_error(1, &format!("line {line}: expected {expected}, found {found}"))
}

/// Prints `message` to stderr after the program's name, and exits with `exit_code`.
pub(crate) fn exit_with_error(exit_code: i32, message: &str) -> ! {
    let _ = writeln!(io::stderr(), "{}: {message}", PROGRAM_NAME.get().unwrap_or(&""));
    std::process::exit(exit_code)
}

/// Formats `token` for an error message: in quotes, with control characters escaped, and truncated
/// to 70 characters. So it takes O(1) time. (`{:?}` would also escape the vowel signs of scripts
/// such as Hindi and Thai.)
///
/// ```
/// assert_eq!(bitsolve::input::quoted("a\tb"), r#""a\tb""#);
/// ```
#[must_use]
pub fn quoted(token: &str) -> String {
    let escape = |character: char| {
        if character.is_control() {
            character.escape_debug().to_string()
        } else {
            character.to_string()
        }
    };
    let escaped: String = token.chars().take(MAX_QUOTED_CHARS).map(escape).collect();
    format!(
        "\"{escaped}\"{}",
        if token.chars().nth(MAX_QUOTED_CHARS).is_some() { "..." } else { "" }
    )
}

/// Formats `count` followed by `noun`, which gets an `s` unless `count` is 1. It takes time linear
/// in the length of `noun`.
///
/// ```
/// assert_eq!(bitsolve::input::counted(2, "letter"), "2 letters");
/// ```
#[must_use]
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
