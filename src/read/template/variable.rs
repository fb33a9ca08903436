//! Recognises the text between a template's fixed parts. It accepts only what is plainly sound.

use crate::kernel::Core;
use crate::lines::line_end_length;

/// Text that differs from line to line.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    pub(super) fn length<C: Core>(self, core: C, text: &[u8]) -> Option<usize> {
        match self {
            Variable::Field { delimiter } => field_length(core, text, [delimiter; 2]),
            Variable::Word => field_length(core, text, *b" \t").filter(|&length| length > 0),
            Variable::Spaces => text.iter().position(|byte| !matches!(byte, b' ' | b'\t')).filter(|&length| length > 0),
            Variable::JsonScalar => json_scalar_length(text),
            Variable::LineEnd => Some(line_end_length(text)).filter(|&length| length > 0),
        }
    }
}

#[inline(always)]
fn field_length<C: Core>(core: C, text: &[u8], [delimiter, other]: [u8; 2]) -> Option<usize> {
    let [b'"', inside @ ..] = text else { return find_any(core, text, [delimiter, other, b'"', b'\r', b'\n']) };
    let end = find_any(core, inside, *b"\"\r\n")?;
    (inside[end] == b'"').then_some(end + 2)
}

/// The position of the first of `stops`. Fields are too short for a call to `memchr`.
#[inline(always)]
fn find_any<C: Core, const N: usize>(core: C, text: &[u8], stops: [u8; N]) -> Option<usize> {
    let mut at = 0;
    loop {
        match core.positions(text.get(at..)?.first_chunk()?, stops) {
            0 => at += 16,
            found => return Some(at + found.trailing_zeros() as usize),
        }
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
