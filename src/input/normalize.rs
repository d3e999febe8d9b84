//! Converts the line ends and the Unicode white space of pasted text to plain ASCII.

/// Counts the line ends in `bytes`, each of which is LF, CRLF or CR.
pub fn count_newlines(bytes: &[u8]) -> usize {
    let mut newline_count = 0;
    let mut previous = 0;
    for &byte in bytes {
        newline_count += usize::from(byte == b'\r' || (byte == b'\n' && previous != b'\r'));
        previous = byte;
    }
    newline_count
}

/// Returns `text` with every line end as `'\n'`, all other white space as `' '`, and no zero-width
/// characters. It copies at most once, since `text` may be the whole input.
pub fn normalize_whitespace(text: String) -> String {
    // A fold has no early exit, so the compiler vectorizes it.
    let is_normalized = |byte| byte == b'\n' || (b' '..=b'~').contains(&byte);
    if text.bytes().fold(true, |normalized, byte| normalized & is_normalized(byte)) {
        return text;
    }
    // Windows marks the end of a text with Ctrl-Z, which a line end may follow.
    const CTRL_Z: char = '\x1a';
    let mut normalized = String::with_capacity(text.len());
    let mut previous = ' ';
    for character in text.chars() {
        match character {
            '\n' if previous == '\r' => {}
            '\r' | '\n' => {
                normalized.truncate(normalized.trim_end_matches(CTRL_Z).len());
                normalized.push('\n');
            }
            // Zero-width characters: the byte order mark, the soft hyphen, joiners and direction
            // marks.
            '\u{feff}' | '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' => {}
            '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => {}
            _ if character.is_whitespace() => normalized.push(' '),
            _ => normalized.push(character),
        }
        previous = character;
    }
    normalized.truncate(normalized.trim_end_matches(CTRL_Z).len());
    normalized
}
