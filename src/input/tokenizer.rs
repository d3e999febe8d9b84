//! Splits stdin into tokens, and counts its lines.

use super::errors::{line, quoted, refuse, LAST_TOKEN_LINE, PROGRAM_NAME};
use super::normalize::{count_newlines, normalize_whitespace};
use proconio::source::Source;
use std::io::{self, BufRead, IsTerminal, Read, StdinLock, Take};
use std::sync::atomic::Ordering::Relaxed;

/// The maximum input size, which stops an endless stream before it exhausts the memory.
const MAX_BYTES: u64 = 64 << 20;

/// Standard input as a proconio token source. [`Program`](crate::program::Program) creates it, and
/// passes it to `parse`, as in the [example](crate::input).
///
/// It reads no further than it must, so input typed at a terminal is answered as soon as it is
/// complete. Reading takes time linear in the size of the input.
///
/// # Constraints
///
/// The input is UTF-8, and has at most 64 MiB. Otherwise the program exits through [`refuse`].
pub struct Input {
    stdin: Take<StdinLock<'static>>,
    /// A buffer of whole lines, whose white space is normalized to `' '` and `'\n'`.
    pub(super) text: String,
    /// The offset in `text` of the next byte to read, and its line number.
    pub(super) position: usize,
    pub(super) line: usize,
}

impl Input {
    pub(crate) fn open(name: &'static str) -> Input {
        PROGRAM_NAME.get_or_init(|| name);
        let stdin = io::stdin().lock().take(MAX_BYTES + 1);
        Input { stdin, text: String::new(), position: 0, line: 1 }
    }

    /// Returns the line number of the next token.
    pub(crate) fn peek_line_number(&mut self) -> usize {
        self.is_empty();
        self.line
    }

    /// Rejects any remaining token, which indicates a wrong count. It does not wait for more input
    /// from a terminal.
    pub(crate) fn finish(&mut self) {
        if self.text[self.position..].trim().is_empty() && io::stdin().is_terminal() {
            return;
        }
        if let Some(token) = self.next_token() {
            refuse(line(), "the end of the input", quoted(token));
        }
    }

    /// Replaces `text` by the lines that are available, and returns whether there were any.
    #[cold]
    fn refill(&mut self) -> bool {
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        bytes.clear();
        self.position = 0;
        if let Err(error) = self.read_available_lines(&mut bytes) {
            refuse(self.line, "readable input", error);
        }
        let find_line_after = |bytes: &[u8]| self.line + count_newlines(bytes);
        if self.stdin.limit() == 0 {
            refuse(find_line_after(&bytes), "at most 64 MiB of input", "more");
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            let (valid_bytes, invalid_bytes) =
                error.as_bytes().split_at(error.utf8_error().valid_up_to());
            refuse(
                find_line_after(valid_bytes),
                "UTF-8 text",
                format!("the byte {:#04x}", invalid_bytes[0]),
            )
        });
        let has_more = !text.is_empty();
        self.text = normalize_whitespace(text);
        has_more
    }

    /// Appends the buffered input to `bytes`, blocking only to complete its last line.
    fn read_available_lines(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        bytes.extend_from_slice(self.stdin.fill_buf()?);
        self.stdin.consume(bytes.len());
        if bytes.last().is_some_and(|&last| last != b'\n') {
            self.stdin.read_until(b'\n', bytes)?;
        }
        Ok(())
    }
}

impl Source<StdinLock<'static>> for Input {
    #[inline(always)]
    fn next_token(&mut self) -> Option<&str> {
        if self.is_empty() {
            return None;
        }
        LAST_TOKEN_LINE.store(self.line, Relaxed);
        let start = self.position;
        let bytes = self.text.as_bytes();
        let mut end = start + 1;
        while bytes.get(end).is_some_and(|&byte| byte != b' ' && byte != b'\n') {
            end += 1;
        }
        self.position = end;
        Some(&self.text[start..end])
    }

    /// Advances to the next token, counting lines and refilling as needed, and returns whether
    /// there is none.
    #[inline(always)]
    fn is_empty(&mut self) -> bool {
        loop {
            match self.text.as_bytes().get(self.position).copied() {
                Some(b' ') => {}
                Some(b'\n') => self.line += 1,
                Some(_) => return false,
                None if self.refill() => continue,
                None => return true,
            }
            self.position += 1;
        }
    }
}
