use judge::excerpt::{format_excerpt, format_excerpt_around, Position};

fn create_numbered_lines(line_count: usize) -> String {
    (1..=line_count).map(|number| format!("{number}\n")).collect()
}

#[test]
fn invisible_characters_are_escaped() {
    assert_eq!(
        format_excerpt("2\0\r\n\x1b[2J\u{feff}a\u{ad}\rb\t가\u{a0}c\n"),
        "2\\0\n\\u{1b}[2J\\u{feff}a\\u{ad}\\rb\t가\\u{a0}c"
    );
    assert_eq!(format_excerpt(" \n"), "(empty)");
}

#[test]
fn long_text_keeps_its_first_and_last_lines() {
    assert_eq!(format_excerpt(&create_numbered_lines(40)), create_numbered_lines(40).trim_end());
    let excerpt = format_excerpt(&create_numbered_lines(41));
    assert!(excerpt.starts_with("1\n") && excerpt.ends_with("40\n41"), "{excerpt}");
    assert!(excerpt.contains("8\n(lines 9 to 33 omitted)\n34\n"), "{excerpt}");
    assert_eq!(format_excerpt(&"x".repeat(200)), "x".repeat(200));
    assert_eq!(format_excerpt(&"x".repeat(201)), "x".repeat(200) + "...");
}

#[test]
fn excerpt_is_centered_on_the_focus() {
    let text = create_numbered_lines(100);
    for (line, prefix, suffix) in [
        (0, "1\n", "9\n(lines 10 to 100 omitted)"),
        (49, "(lines 1 to 41 omitted)\n42\n", "58\n(lines 59 to 100 omitted)"),
        (100, "(lines 1 to 91 omitted)\n92\n", "99\n100"),
    ] {
        let excerpt = format_excerpt_around(&text, Some(Position { line, column: 0 }));
        assert!(excerpt.starts_with(prefix) && excerpt.ends_with(suffix), "{excerpt}");
    }
    let long_lines = format!("a{0}\nb{0}x{0}", "é".repeat(500));
    let focus = Position::from_offset(&long_lines, long_lines.find('x').unwrap());
    assert_eq!(focus, Position { line: 1, column: 501 });
    let expected = format!("a{}...\n...{}x{}...", "é".repeat(199), "é".repeat(100), "é".repeat(99));
    assert_eq!(format_excerpt_around(&long_lines, Some(focus)), expected);
}
