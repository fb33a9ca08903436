//! A table's record as fields.

use std::ops::Range;

use crate::delimited::{Row, unquote};
use crate::detect::layout::without_comment;
use crate::grid::tokens::trim;
use crate::grid::{Spelling, Value};
use crate::records::Fields;

pub struct TableRecord<'a> {
    pub text: &'a [u8],
    pub places: &'a [Range<usize>],
    /// The number of columns. Fields from here on are surplus.
    width: usize,
    /// The table has one column, and this line's delimiters stand between the cells of its grid.
    pub is_one_value: bool,
}

impl<'a> TableRecord<'a> {
    #[inline(always)]
    pub fn new(row: &Row<'a>, places: &'a [Range<usize>], width: usize, spelling: Spelling) -> TableRecord<'a> {
        let is_one_value =
            width == 1 && places.len() > 1 && !row.is_quoted && !is_grid(&row.text[places[0].clone()], spelling);
        TableRecord { text: row.text, places, width, is_one_value }
    }

    #[inline]
    fn raw(&self, field: usize) -> Option<&'a [u8]> {
        if self.is_one_value {
            (field == 0).then_some(self.text)
        } else {
            Some(&self.text[self.places.get(field)?.clone()])
        }
    }

    /// The fields that have no column, as one text.
    #[inline]
    pub fn surplus(&self) -> Option<&'a [u8]> {
        if self.is_one_value {
            return None;
        }
        Some(&self.text[self.places.get(self.width)?.start..])
    }
}

impl Fields for TableRecord<'_> {
    #[inline]
    fn stored(&self, field: usize) -> Option<&[u8]> {
        Some(self.raw(field).unwrap_or_default())
    }

    #[inline]
    fn value<'a>(&'a self, field: usize, spelling: Spelling, scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
        Some(Value::text(match self.raw(field)? {
            quoted @ [b'"', ..] => unquote(quoted, scratch),
            bare if bare.len() > spelling.shape.cells() && !self.is_one_value => without_comment(bare, spelling),
            bare => bare,
        }))
    }

    /// A cell too many at the end of the line belongs to the grid, which is never cut to fit.
    fn end_of_cells(&self, fields: Range<usize>) -> usize {
        let is_filled =
            |&field: &usize| fields.end == self.width && !trim(&self.text[self.places[field].clone()]).is_empty();
        (self.width..self.places.len()).rfind(is_filled).map_or(fields.end.min(self.places.len()), |field| field + 1)
    }
}

fn is_grid(field: &[u8], spelling: Spelling) -> bool {
    Value::text(without_comment(field, spelling)).read(spelling).shaped().is_some()
}
