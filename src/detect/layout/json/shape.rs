//! Whether JSON records are objects, rows or bare grids.

use super::likeness::is_grid;
use crate::grid::Spelling;
use crate::json::framing::items;

/// What a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordShape {
    Object,
    /// An array of fields, such as `[puzzle, solution]`.
    Row,
    /// A grid and nothing else.
    Bare,
}

impl RecordShape {
    /// What most of `records` are. An object wins a tie, and then a row.
    pub fn of_most<'a>(records: impl Iterator<Item = &'a [u8]>, spelling: Spelling) -> RecordShape {
        let shapes: Vec<RecordShape> =
            records.filter(|&text| text != b"null").map(|text| RecordShape::of(text, spelling)).collect();
        let count = |shape: &RecordShape| shapes.iter().filter(|&other| other == shape).count();
        [RecordShape::Bare, RecordShape::Row, RecordShape::Object]
            .into_iter()
            .max_by_key(count)
            .unwrap_or(RecordShape::Object)
    }

    fn of(record: &[u8], spelling: Spelling) -> RecordShape {
        match record {
            [b'{', ..] => RecordShape::Object,
            [b'[', inside @ ..] if items(inside).any(|(_, item)| is_grid(item, spelling)) => RecordShape::Row,
            _ => RecordShape::Bare,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            RecordShape::Object => "an object",
            RecordShape::Row => "an array of fields",
            RecordShape::Bare => "a grid alone",
        }
    }

    /// Whether a record that starts with `first` can be read in this shape. A row need not have a grid to be one.
    #[inline]
    pub fn admits(self, first: u8) -> bool {
        match self {
            RecordShape::Object => first == b'{',
            RecordShape::Row => first == b'[',
            RecordShape::Bare => first != b'{',
        }
    }
}
