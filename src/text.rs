//! Makes users' text and large numbers fit to be shown.

use std::borrow::Cow;

/// `bytes` as text. Past `limit` bytes it is cut, and says so.
pub(crate) fn excerpt(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return lossy(bytes).into_owned();
    }
    // The later bytes of a character in UTF-8 start with the bits 10.
    let is_boundary = |&at: &usize| bytes[at] & 0xC0 != 0x80;
    let end = (limit.saturating_sub(3)..=limit).rfind(is_boundary).unwrap_or(limit);
    format!("{}… (cut from {} bytes)", lossy(&bytes[..end]), bytes.len())
}

/// Puts the excerpt of `bytes` in `text`, reusing its memory.
#[inline(always)]
pub(crate) fn set_excerpt(text: &mut Option<String>, bytes: Option<&[u8]>, limit: usize) {
    match (text.as_mut(), bytes) {
        (Some(text), Some(whole)) if whole.len() <= limit => (*lossy(whole)).clone_into(text),
        _ => *text = bytes.map(|bytes| excerpt(bytes, limit)),
    }
}

/// The same as `String::from_utf8_lossy`, but with vector instructions.
#[inline]
fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

/// A short excerpt in quotes, for messages.
pub(crate) fn quoted(bytes: impl AsRef<[u8]>) -> String {
    format!("\"{}\"", excerpt(bytes.as_ref(), 60))
}

/// `text` with every character that could control a terminal, or reorder a line, written as an escape.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control() || matches!(c, '\u{200B}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
    };
    if is_printable_ascii(text.as_bytes()) || !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unsafe(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// [`visible`] for text that starts a line. The runner of a CI job obeys a line of its log that starts with `::`.
#[inline]
pub(crate) fn starting_line(text: &str) -> Cow<'_, str> {
    let shown = visible(text);
    if shown.trim_start().starts_with("::") { Cow::Owned(shown.replacen("::", "\\::", 1)) } else { shown }
}

/// It has no early exit, so that the loop vectorises.
fn is_printable_ascii(text: &[u8]) -> bool {
    text.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte))
}

/// `1234567` as `1,234,567`.
pub fn thousands(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        rest => format!("{},{:03}", thousands(rest), number % 1000),
    }
}

/// `1 record`, `2,000 records`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `12.5%`. It never rounds to `0%` or `100%`.
pub(crate) fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        share if part > 0 && share < 0.01 => "<0.01%".to_owned(),
        share if part < whole && share > 99.99 => ">99.99%".to_owned(),
        share => format!("{}%", format!("{share:.2}").trim_end_matches('0').trim_end_matches('.')),
    }
}

/// Whether `name` is one of `names`, whatever its case and padding.
pub(crate) fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(name.trim_ascii()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_visibly_between_characters() {
        assert_eq!(excerpt("aéé".as_bytes(), 4), "aé… (cut from 5 bytes)");
        assert_eq!(excerpt(b"a\xFF", 4), "a\u{FFFD}");
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(visible("a\x1b[2J\n\u{9b}\u{202e}é"), "a\\u{1b}[2J\\n\\u{9b}\\u{202e}é");
    }

    #[test]
    fn no_line_starts_a_workflow_command() {
        assert_eq!(["::warning::x", " ::a", "a::b"].map(starting_line), ["\\::warning::x", " \\::a", "a::b"]);
    }

    #[test]
    fn numbers_read_at_a_glance() {
        assert_eq!(thousands(5_472_730_038), "5,472,730,038");
        let shares = [(0, 5), (1, 1_000_000), (1, 8), (1, 10), (999_999, 1_000_000), (5, 5)];
        assert_eq!(
            shares.map(|(part, whole)| percent(part, whole)),
            ["0%", "<0.01%", "12.5%", "10%", ">99.99%", "100%"]
        );
    }
}
