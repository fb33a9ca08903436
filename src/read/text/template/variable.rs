//! Recognises the text between a template's fixed parts. It accepts only what is plainly sound.

use crate::bytes::{any_of, bits};
use crate::grid::CELLS;
use crate::json::{Json, scalar_end};
use crate::lines::line_end_length;

/// Text that differs from line to line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    /// A table's field, with no line end, NUL or escaped quote in it.
    Field {
        delimiter: u8,
    },
    /// The same between runs of spaces, where it cannot be empty.
    Word,
    /// One or more spaces and tabs.
    Spaces,
    /// A JSON string, number, `true`, `false` or `null`.
    JsonScalar,
    /// The number in a title.
    Digits,
    /// The key of a JSON member.
    JsonString,
    /// A list of scalars, on one line.
    JsonList,
    /// 81 bytes that must turn out to be the cells of a grid with no role.
    Cells,
    LineEnd,
}

impl Variable {
    /// The next literal confirms that what ends the text is what should.
    ///
    /// Each kernel has many copies of this, which take long to compile. So the rarer kinds are functions of their own.
    #[inline(always)]
    pub(super) fn length(self, text: &[u8]) -> Option<usize> {
        match self {
            Variable::Field { delimiter } => field_length(text, [delimiter; 2]),
            Variable::Word => word_length(text),
            Variable::Spaces => text.iter().position(|byte| !matches!(byte, b' ' | b'\t')).filter(|&length| length > 0),
            Variable::Digits => text.iter().position(|byte| !byte.is_ascii_digit()).filter(|&length| length > 0),
            Variable::JsonString if !text.starts_with(b"\"") => None,
            Variable::JsonScalar | Variable::JsonString => scalar_end(text, 0).ok(),
            Variable::JsonList => list_length(text),
            Variable::Cells => (text.len() >= CELLS).then_some(CELLS),
            Variable::LineEnd => Some(line_end_length(text)).filter(|&length| length > 0),
        }
    }
}

fn word_length(text: &[u8]) -> Option<usize> {
    field_length(text, *b" \t").filter(|&length| length > 0)
}

fn list_length(text: &[u8]) -> Option<usize> {
    let json = text.starts_with(b"[").then_some(Json::on_one_line(text))?;
    json.array(0, 0, |_, at| scalar_end(text, at)).ok()
}

#[inline(always)]
fn field_length(text: &[u8], [delimiter, other]: [u8; 2]) -> Option<usize> {
    let [b'"', inside @ ..] = text else { return find_any(text, [delimiter, other, b'"', b'\r', b'\n', 0]) };
    let end = find_any(inside, *b"\"\r\n\0")?;
    (inside[end] == b'"').then_some(end + 2)
}

/// The position of the first of `stops`. Fields are too short for a call to `memchr`.
#[inline(always)]
fn find_any<const N: usize>(text: &[u8], stops: [u8; N]) -> Option<usize> {
    let mut at = 0;
    loop {
        match bits(text.get(at..)?.first_chunk()?, |lanes| any_of(lanes, stops)) {
            0 => at += 16,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
}
