//! A JSON value as the text of a grid or an id.

use super::grammar::unescape;
use crate::bytes::{Marks, any_of, between, has_any};
use crate::grid::{Notation, Value};

/// `None` for null. A string must be sound.
#[inline(always)]
pub fn decode<'a>(raw: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
    Some(match raw {
        [b'"', inside @ .., b'"'] => Value::text(unescape(inside, scratch)),
        b"null" | b"NaN" => return None,
        [b'[' | b'{', ..] if has_any(raw, |lanes| any_of(lanes, *b"\n")) => {
            Value { text: without_indents(raw, scratch), notation: Notation::List }
        }
        [b'[' | b'{', ..] => Value { text: raw, notation: Notation::List },
        _ => Value::text(raw),
    })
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
