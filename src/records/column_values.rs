//! A record's values in the columns that settings name, such as those of `--by` and `--verify`.

use crate::grid::{Notation, Value};

const NOTATIONS: [Notation; 4] = [Notation::Text, Notation::List, Notation::Rows, Notation::Decoded];

/// One value for each of the [value columns](crate::Options::value_columns), or none at all.
///
/// They are packed, so that they travel with their record as one run of bytes. Each is an index into
/// `NOTATIONS`, which is past its end for a null; then its length in four bytes; and then its text.
#[derive(Clone, Copy, Default)]
pub(crate) struct ColumnValues<'a>(pub &'a [u8]);

impl<'a> ColumnValues<'a> {
    /// Appends one more value to the bytes of some.
    pub fn pack(value: Option<Value<'_>>, out: &mut Vec<u8>) {
        let notation = value.and_then(|value| NOTATIONS.iter().position(|&known| known == value.notation));
        let text = value.map_or(&[][..], |value| value.text);
        out.push(notation.unwrap_or(NOTATIONS.len()) as u8);
        out.extend_from_slice(&(text.len() as u32).to_le_bytes());
        out.extend_from_slice(text);
    }

    /// `None` if the value is null or absent.
    pub fn get(self, column: usize) -> Option<Value<'a>> {
        let (&[notation, ref length @ ..], rest) = self.0.split_first_chunk::<5>()?;
        let (text, rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
        match column {
            0 => Some(Value { text, notation: *NOTATIONS.get(usize::from(notation))? }),
            _ => ColumnValues(rest).get(column - 1),
        }
    }
}
