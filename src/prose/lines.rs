//! Cuts a text wherever a row of a grid can end: at a line end, at a `<br>`, and before a key such as `"row2":`.

use crate::lines::line_at;

/// The longest key that could label a row.
const LONGEST_KEY: usize = 24;

/// The lines of a text, of which each is cut again at such breaks.
#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a [u8],
    /// Where the next line starts.
    next: usize,
    /// What is left of the current line.
    rest: Option<&'a [u8]>,
    /// Most texts have only line ends, and are spared the search of each line.
    has_other_breaks: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Lines<'a> {
        let is_break = |at: usize| text[at] == b'{' || tag_length(&text[at..]).is_some();
        Lines { text, next: 0, rest: None, has_other_breaks: memchr::memchr2_iter(b'<', b'{', text).any(is_break) }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let line = match self.rest.take() {
            Some(rest) => rest,
            None if self.next >= self.text.len() => return None,
            None => {
                let line = line_at(self.text, self.next);
                self.next = line.next;
                line.text
            }
        };
        if !self.has_other_breaks {
            return Some(line);
        }
        for at in memchr::memchr3_iter(b'<', b'{', b',', line) {
            let Some(length) = break_length(&line[at..]) else { continue };
            let rest = &line[at + length..];
            if !rest.trim_ascii().is_empty() {
                self.rest = Some(rest);
            }
            return Some(&line[..at]);
        }
        Some(line)
    }
}

/// The length of the break that starts `text`, whose first byte is `<`, `{` or `,`.
#[inline]
fn break_length(text: &[u8]) -> Option<usize> {
    if text[0] == b'<' {
        return tag_length(text);
    }
    if starts_row(&text[1..]) { Some(1) } else { None }
}

/// The length of the `<br>` that starts `text`.
fn tag_length(text: &[u8]) -> Option<usize> {
    let starts_with =
        |tag: &&str| text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()));
    ["<br>", "<br/>", "<br />"].into_iter().find(starts_with).map(str::len)
}

/// Whether `text` starts with a key in quotes, and a list or a string after it.
fn starts_row(text: &[u8]) -> bool {
    let [quote @ (b'"' | b'\''), rest @ ..] = text.strip_prefix(b" ").unwrap_or(text) else { return false };
    let Some(end) = rest.iter().take(LONGEST_KEY).position(|byte| byte == quote) else { return false };
    matches!(rest[end + 1..], [b':', b'[' | b'"' | b'\'', ..] | [b':', b' ', b'[' | b'"' | b'\'', ..])
}
