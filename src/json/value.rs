//! A JSON value as the text of a grid or an id.

use super::framing::{items, members};
use super::strings::unescape;
use crate::bytes::{Marks, any_of, between, has_any};
use crate::grid::{BoxShape, Notation, Value};

/// `None` for null. A string must be sound.
#[inline(always)]
pub fn decode<'a>(raw: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
    Some(match raw {
        [b'"', inside @ .., b'"'] => Value::text(unescape(inside, scratch)),
        b"null" | b"NaN" => return None,
        [b'{', ..] if is_object_of_rows(raw) => {
            *scratch = [b"[", &members(raw).map(|(_, row)| row).collect::<Vec<_>>().join(&b',')[..], b"]"].concat();
            scratch.retain(|byte| !matches!(byte, b'\n' | b'\r'));
            Value { text: scratch, notation: Notation::List }
        }
        [b'[' | b'{', ..] if has_any(raw, |lanes| any_of(lanes, *b"\n")) => {
            Value { text: without_indents(raw, scratch), notation: Notation::List }
        }
        [b'[' | b'{', ..] => Value { text: raw, notation: Notation::List },
        _ => Value::text(raw),
    })
}

/// Whether `raw` is a grid with a key for each row, in their order: `{"row1": [5, 3, …], "row2": …}`.
pub fn is_object_of_rows(raw: &[u8]) -> bool {
    let number = |key: &[u8]| match key {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a')),
        _ => String::from_utf8_lossy(key).trim_matches(|c: char| !c.is_ascii_digit()).parse::<usize>().ok(),
    };
    let cells = |row: &[u8]| match row {
        [b'[', inside @ ..] => items(inside).count(),
        [b'"', inside @ .., b'"'] => inside.iter().filter(|byte| !b" ,|".contains(byte)).count(),
        _ => 0,
    };
    // Most objects fail here, at their first key.
    let Some((first, side)) = members(raw).next().and_then(|(key, row)| Some((number(key)?, cells(row)))) else {
        return false;
    };
    let keys = members(raw).take(BoxShape::LARGEST_SIDE + 1).map(|(key, _)| number(key));
    first <= 1 && BoxShape::of_side(side).is_some() && keys.eq((first..first + side).map(Some))
}

/// An indented list would be mostly spaces in a report.
fn without_indents<'a>(raw: &[u8], out: &'a mut Vec<u8>) -> &'a [u8] {
    let (mut done, mut length) = (0, 0);
    out.resize(raw.len(), 0);
    let out = &mut out[..];
    for at in Marks::new(raw, 0, |lanes| between(lanes, b'!', u8::MAX)) {
        if raw[done] != b'\n' && at > done && !raw[done..at].contains(&b'\n') {
            out[length..length + at - done].copy_from_slice(&raw[done..at]);
            length += at - done;
        }
        out[length] = raw[at];
        (done, length) = (at + 1, length + 1);
    }
    &out[..length]
}
