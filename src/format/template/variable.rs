//! Recognises the text between a template's fixed parts. It accepts only what is plainly sound.

use crate::lines::line_end_length;

/// Text that differs from line to line.
#[derive(Clone, Copy)]
pub enum Variable {
    /// A table's field, with no line end or escaped quote in it.
    Field {
        delimiter: u8,
    },
    /// The same between runs of spaces, where it cannot be empty.
    Word,
    /// One or more spaces and tabs.
    Spaces,
    /// A JSON string, number, `true`, `false` or `null`.
    JsonScalar,
    LineEnd,
}

impl Variable {
    /// The next literal confirms that what ends the text is what should.
    #[inline(always)]
    pub(super) fn length(self, text: &[u8]) -> Option<usize> {
        match self {
            Variable::Field { delimiter } => field_length(text, [delimiter; 2]),
            Variable::Word => field_length(text, *b" \t").filter(|&length| length > 0),
            Variable::Spaces => text.iter().position(|byte| !matches!(byte, b' ' | b'\t')).filter(|&length| length > 0),
            Variable::JsonScalar => json_scalar_length(text),
            Variable::LineEnd => Some(line_end_length(text)).filter(|&length| length > 0),
        }
    }
}

#[inline(always)]
fn field_length(text: &[u8], [delimiter, other]: [u8; 2]) -> Option<usize> {
    match text {
        [b'"', inside @ ..] => {
            let end = find_any(inside, *b"\"\r\n")?;
            (inside[end] == b'"').then_some(end + 2)
        }
        // At the start of a line, this would be a comment.
        [b'#', b' ' | b'\t', ..] => None,
        _ => find_any(text, [delimiter, other, b'"', b'\r', b'\n']),
    }
}

/// The position of the first of `stops`, eight bytes at a time. Fields are too short for `memchr`.
#[inline(always)]
fn find_any<const N: usize>(text: &[u8], stops: [u8; N]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    let mut at = 0;
    loop {
        let word = u64::from_le_bytes(*text.get(at..)?.first_chunk()?);
        // Subtracting one borrows through a zero byte. Only bytes after a true hit can be false ones.
        let hits = stops.iter().fold(0, |hits, &stop| {
            let differences = word ^ (ONES * u64::from(stop));
            hits | (differences.wrapping_sub(ONES) & !differences)
        }) & (ONES << 7);
        if hits != 0 {
            return Some(at + hits.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
}

#[inline(always)]
fn json_scalar_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'"', ..] => json_string_length(text),
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Some(4),
        [b'f', b'a', b'l', b's', b'e', ..] => Some(5),
        _ => json_number_length(text),
    }
}

#[inline(always)]
fn json_string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match &text[at..] {
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [] | [b'\\' | ..b' ', ..] => return None,
            _ => 1,
        };
    }
}

#[inline(always)]
fn json_number_length(text: &[u8]) -> Option<usize> {
    let after_digits =
        |at: usize| text[at..].iter().position(|byte| !byte.is_ascii_digit()).filter(|&n| n > 0).map(|n| at + n);
    let start = usize::from(text.first()? == &b'-');
    let mut at = after_digits(start).filter(|&end| text[start] != b'0' || end == start + 1)?;
    if text[at] == b'.' {
        at = after_digits(at + 1)?;
    }
    match text[at..] {
        [b'e' | b'E', b'+' | b'-', ..] => after_digits(at + 2),
        [b'e' | b'E', ..] => after_digits(at + 1),
        _ => Some(at),
    }
}
