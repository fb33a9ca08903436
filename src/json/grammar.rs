//! JSON's grammar: where a value ends, and whether it is sound.

use std::ops::Range;

use crate::bytes::{Lanes, Marks, any_of, between, bits, has_any};

pub(crate) const DEPTH_LIMIT: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SyntaxError {
    /// The text ends inside the value.
    Unfinished,
    /// What should have stood there.
    Expected(&'static str),
    /// The position of the bracket that is one too many.
    TooDeep(usize),
}

/// A text to parse.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    pub text: &'a [u8],
    /// In JSON Lines, a line end is no space.
    spans_lines: bool,
    takes_shortcuts: bool,
}

impl<'a> Json<'a> {
    #[inline]
    pub fn on_one_line(text: &'a [u8]) -> Json<'a> {
        Json { text, spans_lines: false, takes_shortcuts: false }
    }

    #[inline]
    pub fn on_many_lines(text: &'a [u8]) -> Json<'a> {
        Json { text, spans_lines: true, takes_shortcuts: false }
    }

    /// Lets the parser guess that the same stands between all items of a list.
    #[inline]
    pub fn with_shortcuts(self) -> Json<'a> {
        Json { takes_shortcuts: true, ..self }
    }

    /// The first position from `at` on that is no space, and its byte.
    #[inline(always)]
    pub fn next(self, mut at: usize) -> Result<(usize, u8), SyntaxError> {
        loop {
            match *self.text.get(at).ok_or(SyntaxError::Unfinished)? {
                byte @ b'!'.. => return Ok((at, byte)),
                b' ' | b'\t' => at += 1,
                b'\n' | b'\r' if self.spans_lines => {
                    let indent =
                        self.text[at + 1..].first_chunk().map_or(0, |next| bits(next, |lanes| any_of(lanes, *b" ")));
                    at += 1 + indent.trailing_ones() as usize;
                }
                b'\n' | b'\r' => return Err(SyntaxError::Unfinished),
                byte => return Ok((at, byte)),
            }
        }
    }

    /// The end of the value that starts at `at`, inside `depth` brackets.
    #[inline(always)]
    pub fn value_end(self, at: usize, depth: usize) -> Result<usize, SyntaxError> {
        match self.text.get(at) {
            Some(b'[') => self.array(at, depth, |json, at| json.nested_value_end(at, depth + 1)),
            Some(b'{') => self
                .object(at, depth, |json, key| json.nested_value_end(json.value_after(json.key_end(key)?)?, depth + 1)),
            _ => scalar_end(self.text, at),
        }
    }

    #[inline]
    fn nested_value_end(self, at: usize, depth: usize) -> Result<usize, SyntaxError> {
        match self.text[at..] {
            // Most values in a dataset's lists are cells.
            [b'0'..=b'9', b',' | b']' | b'\n', ..] => Ok(at + 1),
            _ => self.value_end(at, depth),
        }
    }

    /// Walks the array that starts at `at`. `element` gets each one's start, and returns its end.
    #[inline(always)]
    pub fn array(
        self,
        at: usize,
        depth: usize,
        mut element: impl FnMut(Self, usize) -> Result<usize, SyntaxError>,
    ) -> Result<usize, SyntaxError> {
        self.items(at, depth, b']', |start| element(self, start))
    }

    /// Walks the object that starts at `at`. `member` gets each key's start, and returns its value's end.
    #[inline(always)]
    pub fn object(
        self,
        at: usize,
        depth: usize,
        mut member: impl FnMut(Self, usize) -> Result<usize, SyntaxError>,
    ) -> Result<usize, SyntaxError> {
        self.items(
            at,
            depth,
            b'}',
            #[inline(always)]
            |start| member(self, start),
        )
    }

    #[inline(always)]
    pub fn key_end(self, start: usize) -> Result<usize, SyntaxError> {
        if self.text[start] == b'"' {
            string_end(self.text, start)
        } else {
            Err(SyntaxError::Expected("a key in double quotes"))
        }
    }

    /// The start of the value whose key ends at `key_end`.
    #[inline(always)]
    pub fn value_after(self, key_end: usize) -> Result<usize, SyntaxError> {
        if let Some([b':', b' ', b'!'..=255]) = self.text.get(key_end..key_end + 3) {
            return Ok(key_end + 2);
        }
        let (colon, b':') = self.next(key_end)? else { return Err(SyntaxError::Expected("`:`")) };
        Ok(self.next(colon + 1)?.0)
    }

    #[inline(always)]
    fn items(
        self,
        open: usize,
        depth: usize,
        close: u8,
        mut item: impl FnMut(usize) -> Result<usize, SyntaxError>,
    ) -> Result<usize, SyntaxError> {
        if depth >= DEPTH_LIMIT {
            return Err(SyntaxError::TooDeep(open));
        }
        let (mut at, first) = self.next(open + 1)?;
        if first == close {
            return Ok(at + 1);
        }
        let mut gap = 0..0;
        loop {
            let item_end = item(at)?;
            if self.takes_shortcuts && self.repeats(&gap, item_end) {
                at = item_end + gap.len();
                continue;
            }
            match self.next(item_end)? {
                (comma, b',') => {
                    at = self.next(comma + 1)?.0;
                    gap = item_end..at;
                }
                (end, byte) if byte == close => return Ok(end + 1),
                _ => return Err(SyntaxError::Expected(if close == b']' { "`,` or `]`" } else { "`,` or `}`" })),
            }
        }
    }

    /// Whether the comma and the spaces of `gap` stand at `at` again, with no further space. Programs
    /// write the same between all items, and the CPU runs ahead on a guess where it waits for a search.
    #[inline(always)]
    fn repeats(self, gap: &Range<usize>, at: usize) -> bool {
        let (Some(&earlier), Some(here)) = (self.text[gap.start..].first_chunk(), self.text[at..].first_chunk()) else {
            return false;
        };
        let same = bits(here, |lanes| lanes.simd_eq(Lanes::from_array(earlier))).trailing_ones() as usize;
        (1..=same).contains(&gap.len()) && here.get(gap.len()).is_some_and(|&byte| byte > b' ')
    }
}

/// The end of the string, number or word that starts at `at`.
#[inline(always)]
pub(crate) fn scalar_end(text: &[u8], at: usize) -> Result<usize, SyntaxError> {
    match text.get(at).ok_or(SyntaxError::Unfinished)? {
        b'"' => string_end(text, at),
        b'0'..=b'9' => number_end(text, at),
        b'-' if text.get(at + 1) != Some(&b'I') => number_end(text, at + 1),
        _ => {
            let (rest, words) =
                (&text[at..], ["null", "true", "false", "NaN", "Infinity", "-Infinity"].map(str::as_bytes));
            let error = if words.iter().any(|word| word.starts_with(rest)) {
                SyntaxError::Unfinished
            } else {
                SyntaxError::Expected("a value")
            };
            words.iter().find(|word| rest.starts_with(word)).map(|word| at + word.len()).ok_or(error)
        }
    }
}

#[inline(always)]
fn number_end(text: &[u8], start: usize) -> Result<usize, SyntaxError> {
    let mut at = digits_end(text, start)?;
    if text[start] == b'0' && at > start + 1 {
        return Err(SyntaxError::Expected("no zero in front of a number"));
    }
    if text.get(at) == Some(&b'.') {
        at = digits_end(text, at + 1)?;
    }
    match text[at..] {
        [b'e' | b'E', b'+' | b'-', ..] => digits_end(text, at + 2),
        [b'e' | b'E', ..] => digits_end(text, at + 1),
        _ => Ok(at),
    }
}

#[inline(always)]
fn digits_end(text: &[u8], at: usize) -> Result<usize, SyntaxError> {
    match text[at..].iter().position(|byte| !byte.is_ascii_digit()) {
        Some(0) => Err(SyntaxError::Expected("a digit")),
        None if at == text.len() => Err(SyntaxError::Unfinished),
        length => Ok(length.map_or(text.len(), |length| at + length)),
    }
}

#[inline(always)]
pub(crate) fn string_end(text: &[u8], quote: usize) -> Result<usize, SyntaxError> {
    let special = |lanes| any_of(lanes, *b"\"\\") | between(lanes, 0, 0x1F);
    // Keys, ids and grids have no escapes.
    let mut start = quote + 1;
    while let Some(piece) = text[start..].first_chunk() {
        match bits(piece, special).trailing_zeros() as usize {
            16.. => start += 16,
            found if piece[found] == b'"' => return Ok(start + found + 1),
            _ => break,
        }
    }
    let mut marks = Marks::new(text, start, special);
    loop {
        let at = marks.next().ok_or(SyntaxError::Unfinished)?;
        match text[at..] {
            [b'"', ..] => return Ok(at + 1),
            [b'\\', b'"' | b'\\', ..] => drop(marks.next()),
            [b'\\', b'n' | b'/' | b'b' | b'f' | b'r' | b't', ..] => {}
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => {}
            [b'\\'] | [b'\\', b'u'] | [b'\\', b'u', _] | [b'\\', b'u', _, _] | [b'\\', b'u', _, _, _] => {
                return Err(SyntaxError::Unfinished);
            }
            [b'\\', ..] => return Err(SyntaxError::Expected("a known escape")),
            _ => return Err(SyntaxError::Expected("no control character in a string")),
        }
    }
}

/// The text inside a sound string's quotes, with its escapes undone. Bytes that are not UTF-8 stay.
#[inline]
pub(crate) fn unescape<'a>(inside: &'a [u8], out: &'a mut Vec<u8>) -> &'a [u8] {
    if has_any(inside, |lanes| any_of(lanes, *b"\\")) { undo_escapes(inside, out) } else { inside }
}

fn undo_escapes<'a>(inside: &[u8], out: &'a mut Vec<u8>) -> &'a [u8] {
    let unit_at =
        |at: usize| u16::from_str_radix(str::from_utf8(inside.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?, 16).ok();
    let (mut done, mut length) = (0, 0);
    // No escape is shorter than what it stands for.
    out.resize(inside.len() + PIECE, 0);
    let out = &mut out[..];
    for at in Marks::new(inside, 0, |lanes| any_of(lanes, *b"\\")) {
        let Some(before) = inside.get(done..at) else { continue };
        match inside[done..].first_chunk::<PIECE>() {
            Some(piece) if before.len() <= PIECE => out[length..length + PIECE].copy_from_slice(piece),
            _ => out[length..length + before.len()].copy_from_slice(before),
        }
        length += before.len();
        if inside[at + 1] == b'u' {
            let first = char::decode_utf16([unit_at(at), unit_at(at + 6)].into_iter().flatten()).next();
            let character = first.and_then(Result::ok).unwrap_or(char::REPLACEMENT_CHARACTER);
            length += character.encode_utf8(&mut out[length..]).len();
            done = at + 6 * character.len_utf16();
        } else {
            out[length] = ESCAPED[usize::from(inside[at + 1])];
            (done, length) = (at + 2, length + 1);
        }
    }
    let end = length + inside.len() - done;
    out[length..end].copy_from_slice(&inside[done..]);
    &out[..end]
}

/// What stands between two escapes is mostly shorter than this, and a copy of a fixed size needs no call.
const PIECE: usize = 64;

/// What each byte stands for after a backslash. In prose, a branch on it would be mispredicted.
static ESCAPED: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = match byte as u8 {
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'b' => 8,
            b'f' => 12,
            other => other,
        };
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_that_of_serde_json() {
        let sound = br#"{"a\"\\": [1, -0.5e+3, "\u00e9\ud83d\ude00\n", {"": null}], "long enough for a vector": [true, false]}"#;
        let (random, mut accepted) = (&mut fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut text = sound.to_vec();
            for _ in 0..random.usize(..3) {
                let (at, byte) = (random.usize(1..text.len()), *random.choice(b"{}[]\",:\\ \n0-.eu\0").unwrap());
                text.splice(at..=at, random.bool().then_some(byte));
            }
            let end = Json::on_many_lines(&text).value_end(0, 0);
            let is_sound = end.is_ok_and(|end| text[end..].trim_ascii().is_empty());
            assert_eq!(
                is_sound,
                serde_json::from_slice::<serde::de::IgnoredAny>(&text).is_ok(),
                "{}",
                text.escape_ascii()
            );
            accepted += usize::from(is_sound);
        }
        assert!((5000..15_000).contains(&accepted));
    }

    #[test]
    fn escapes_are_undone() {
        let inside = br#"a\\\"\\n\n\u00e9\ud83d\ude00\ud83d!\/"#;
        assert_eq!(unescape(inside, &mut Vec::new()), "a\\\"\\n\né😀\u{FFFD}!/".as_bytes());
        let (mut random, mut out) = (fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..300 {
            let mut part = |_| {
                "x".repeat(random.usize(..2 * PIECE)) + random.choice(["\n", "\"", "\\", "\u{1}", "\u{8}\t"]).unwrap()
            };
            let text: String = (0..6).map(&mut part).collect();
            let json = serde_json::to_vec(&text).unwrap();
            assert_eq!(unescape(&json[1..json.len() - 1], &mut out), text.as_bytes());
        }
    }
}
