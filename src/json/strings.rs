//! JSON's strings: where one ends, whether it is sound, and what its escapes stand for.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::error::SyntaxError;
use crate::bytes::{BLOCK, Marks, any_of, between, bits, block_bits, has_any};
use crate::kernel::prefetch_ahead;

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
    end_past_escapes(text, start)
}

/// Prose has an escape every few words, so the common ones are passed 64 bytes at a time. `start` is in no escape.
///
/// ```text
/// text          a  \  n  \  \  \  "  \  t  "
/// backslashes   0  1  0  1  1  1  0  1  0  0
/// escaped       0  0  1  0  1  0  1  0  1  0
/// stops         0  0  0  0  0  0  0  0  1  1     a rare escape, and the end
/// ```
fn end_past_escapes(text: &[u8], mut start: usize) -> Result<usize, SyntaxError> {
    let mut is_first_escaped = false;
    while let Some(block) = text.get(start..) {
        prefetch_ahead(text, start);
        let backslashes = block_bits(block, |lanes| any_of(lanes, *b"\\"));
        let ends = block_bits(block, |lanes| any_of(lanes, *b"\"") | between(lanes, 0, 0x1F));
        let common = backslashes | block_bits(block, |lanes| any_of(lanes, *b"\"n"));
        let escapes = starts_of_escapes(backslashes & !u64::from(is_first_escaped));
        let escaped = escapes << 1 | u64::from(is_first_escaped);
        let mut stops = (ends & !escaped) | (escaped & !common);
        while stops != 0 {
            let nth = stops.trailing_zeros() as usize;
            if escaped >> nth & 1 == 1 {
                verify_rare_escape(&block[nth..])?;
            } else if block[nth] == b'"' {
                return Ok(start + nth + 1);
            } else {
                return Err(SyntaxError::Expected("no control character in a string"));
            }
            stops &= stops - 1;
        }
        is_first_escaped = escapes >> (BLOCK - 1) == 1;
        start += BLOCK;
    }
    Err(SyntaxError::Unfinished)
}

/// The first, third and fifth of each row of `backslashes`, and so on.
#[inline(always)]
fn starts_of_escapes(backslashes: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let firsts = backslashes & !(backslashes << 1);
    // Adding its first bit to a row carries through it, and so clears it.
    let rows_from_even = backslashes & backslashes.wrapping_add(firsts & !EVEN);
    let rows_from_odd = backslashes & !rows_from_even;
    (rows_from_even & EVEN) | (rows_from_odd & !EVEN)
}

/// `escaped` starts after the backslash.
#[inline(always)]
fn verify_rare_escape(escaped: &[u8]) -> Result<(), SyntaxError> {
    match escaped {
        [b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => Ok(()),
        [b'/' | b'b' | b'f' | b'r' | b't', ..] => Ok(()),
        [] | [b'u'] | [b'u', _] | [b'u', _, _] | [b'u', _, _, _] => Err(SyntaxError::Unfinished),
        _ => Err(SyntaxError::Expected("a known escape")),
    }
}

/// Whether the inside of a string may have a character from the space to `~` as a number, as `\u003c` is `<`.
pub(crate) fn escapes_printable_ascii(inside: &[u8]) -> bool {
    static SMALL_NUMBER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(br"\u00"));
    SMALL_NUMBER.find_iter(inside).any(|at| matches!(inside[at..], [_, _, _, _, b'2'..=b'7', ..]))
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

    /// Reads a byte at a time.
    fn naive_string_end(text: &[u8]) -> Result<usize, SyntaxError> {
        let mut at = 1;
        loop {
            at += match &text[at..] {
                [] | [b'\\'] => return Err(SyntaxError::Unfinished),
                [b'"', ..] => return Ok(at + 1),
                [b'\\', escaped, ..] if br#""\/bfnrt"#.contains(escaped) => 2,
                [b'\\', b'u', digits @ ..] if digits.len() < 4 => return Err(SyntaxError::Unfinished),
                [b'\\', b'u', digits @ ..] if digits[..4].iter().all(u8::is_ascii_hexdigit) => 6,
                [b'\\', ..] => return Err(SyntaxError::Expected("a known escape")),
                [..b' ', ..] => return Err(SyntaxError::Expected("no control character in a string")),
                _ => 1,
            };
        }
    }

    #[test]
    fn a_string_ends_in_the_same_place_wherever_its_escapes_and_its_damage_lie() {
        let pieces = [r"\n", r"\\", r"\\", r#"\""#, r"\t", r"\u00e9", "n", "é", "some more words", r"\\\\\\\\\\\\"];
        let (mut random, mut sound) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let inside: String = (0..random.usize(..60)).map(|_| *random.choice(&pieces).unwrap()).collect();
            let mut text = format!("\"{inside}\", 5").into_bytes();
            let at = random.usize(1..text.len());
            match random.usize(..3) {
                0 => text[at] = *random.choice(b"\\\"nux\n\0").unwrap(),
                1 => text.truncate(at),
                _ => {}
            }
            assert_eq!(string_end(&text, 0), naive_string_end(&text), "{}", text.escape_ascii());
            sound += usize::from(string_end(&text, 0).is_ok());
        }
        assert!((5000..15_000).contains(&sound), "{sound}");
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
