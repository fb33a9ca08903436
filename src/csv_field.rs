//! Writes a field of CSV so that it stays text, in reports and in exports.

use crate::bytes::{any_of, between, has_any};
use crate::grid::is_cell;

/// Appends `text`, in quotes where it needs them. It puts a `'` before what a spreadsheet would run as a formula,
/// and returns whether it did that.
///
/// A reader may split at another separator than the comma: a spreadsheet that splits at semicolons would make a formula
/// of `a;=1+1;`. Outside quotes a `#` may start a comment, and a CI log obeys a line that starts with `::`.
#[inline(always)]
pub(crate) fn write_field(text: &[u8], out: &mut Vec<u8>) -> bool {
    // Grids, numbers and most names have only these, which take fewer comparisons to tell.
    let is_usual = !has_any(text, |lanes| !(between(lanes, b'-', b':') | between(lanes, b'A', b'z')));
    if is_usual && !matches!(text, [b'-' | b':', ..]) {
        out.extend_from_slice(text);
        return false;
    }
    write_unusual_field(text, out)
}

fn write_unusual_field(text: &[u8], out: &mut Vec<u8>) -> bool {
    let has_special = has_any(text, |lanes| any_of(lanes, *b"\",;|#\t\n\r"));
    let is_quoted = has_special || text.trim_ascii_start().starts_with(b"::");
    let is_formula = is_formula(text);
    let guard: &[u8] = if is_formula { b"'" } else { b"" };
    if is_quoted {
        write_quoted(&[guard, text], out);
    } else {
        out.extend(guard.first());
        out.extend_from_slice(text);
    }
    is_formula
}

/// Appends `pieces` as one field in quotes.
pub(crate) fn write_quoted(pieces: &[&[u8]], out: &mut Vec<u8>) {
    out.push(b'"');
    for part in pieces.iter().flat_map(|piece| piece.split_inclusive(|&byte| byte == b'"')) {
        out.extend_from_slice(part);
        if part.ends_with(b"\"") {
            out.push(b'"');
        }
    }
    out.push(b'"');
}

#[inline]
fn is_formula(text: &[u8]) -> bool {
    match text {
        [b'=' | b'+' | b'@' | b'\t' | b'\r', ..] => true,
        // A grid may start with a blank, and a number such as `-1e-05` with its sign.
        [b'-', ..] => {
            let is_number = || str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok_and(f64::is_finite));
            !text.iter().copied().all(is_cell) && !is_number()
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let cases = [
            ("plain", "plain", false),
            ("say \"a, b\"", "\"say \"\"a, b\"\"\"", false),
            ("a;=1+1;", "\"a;=1+1;\"", false),
            ("a\t=1+1", "\"a\t=1+1\"", false),
            ("::warning::x", "\"::warning::x\"", false),
            ("::x", "\"::x\"", false),
            ("-A1", "'-A1", true),
            ("=1+1", "'=1+1", true),
            ("-2+3,", "\"'-2+3,\"", true),
            ("--3-2-6--", "--3-2-6--", false),
            ("-1e-05", "-1e-05", false),
        ];
        for (text, field, is_guarded) in cases {
            let mut out = Vec::new();
            assert_eq!((write_field(text.as_bytes(), &mut out), &out[..]), (is_guarded, field.as_bytes()), "{text}");
        }
    }
}
