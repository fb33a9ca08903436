//! JSON's grammar: where a value ends, and whether it is sound.

use super::error::SyntaxError;
use super::strings::string_end;
use crate::bytes::{any_of, bits};

pub(crate) const DEPTH_LIMIT: usize = 128;

/// A text to parse.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    pub text: &'a [u8],
    /// In JSON Lines, a line end is no space.
    spans_lines: bool,
}

impl<'a> Json<'a> {
    #[inline]
    pub fn on_one_line(text: &'a [u8]) -> Json<'a> {
        Json { text, spans_lines: false }
    }

    #[inline]
    pub fn on_many_lines(text: &'a [u8]) -> Json<'a> {
        Json { text, spans_lines: true }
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
        loop {
            match self.next(item(at)?)? {
                (comma, b',') => at = self.next(comma + 1)?.0,
                (end, byte) if byte == close => return Ok(end + 1),
                _ => return Err(SyntaxError::Expected(if close == b']' { "`,` or `]`" } else { "`,` or `}`" })),
            }
        }
    }
}

/// The end of the string, number or word that starts at `at`.
#[inline(always)]
pub(crate) fn scalar_end(text: &[u8], at: usize) -> Result<usize, SyntaxError> {
    match text.get(at).ok_or(SyntaxError::Unfinished)? {
        b'"' => string_end(text, at),
        b'0'..=b'9' => number_end(text, at),
        b'-' if text.get(at + 1) != Some(&b'I') => number_end(text, at + 1),
        _ => word_end(text, at),
    }
}

/// The end of `null` or another of JSON's words. Python's `NaN` and `Infinity` are among them.
fn word_end(text: &[u8], at: usize) -> Result<usize, SyntaxError> {
    const WORDS: [&[u8]; 6] = [b"null", b"true", b"false", b"NaN", b"Infinity", b"-Infinity"];
    let rest = &text[at..];
    if let Some(word) = WORDS.iter().find(|word| rest.starts_with(word)) {
        return Ok(at + word.len());
    }
    if WORDS.iter().any(|word| word.starts_with(rest)) {
        return Err(SyntaxError::Unfinished);
    }
    Err(SyntaxError::Expected("a value"))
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
}
