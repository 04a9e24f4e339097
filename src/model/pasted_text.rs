//! What goes wrong with text that people paste into a file.

/// Text from a web page may have spaces that look like any other, and that TOML does not allow. This names one on
/// the line that holds the byte `at`.
pub fn odd_space(text: &str, at: usize) -> Option<String> {
    let start = text[..text.floor_char_boundary(at)].rfind('\n').map_or(0, |end| end + 1);
    let space =
        text[start..].lines().next()?.chars().find(|letter| letter.is_whitespace() && !letter.is_ascii())?;
    Some(format!(
        "this line has a no-break or other special space (U+{:04X}); type a plain one",
        u32::from(space)
    ))
}

/// The number of the line that holds the byte `at`, whichever way lines end.
pub fn line_number(bytes: &[u8], at: usize) -> usize {
    let ends_line =
        |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    1 + (0..at.min(bytes.len())).filter(ends_line).count()
}
