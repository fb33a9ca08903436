//! A table's record as fields.

use std::ops::Range;

use crate::datum::{Datum, Uncopyable};
use crate::delimited::{Delimiter, Row, unquote};
use crate::detect::layout::{TableLayout, without_comment};
use crate::grid::tokens::trim;
use crate::grid::{Spelling, Value};
use crate::records::Fields;

pub struct TableRecord<'a> {
    pub text: &'a [u8],
    pub places: &'a [Range<usize>],
    layout: &'a TableLayout,
    /// The table has one column, and this line's delimiters stand between the cells of its grid.
    pub is_one_value: bool,
}

impl<'a> TableRecord<'a> {
    #[inline(always)]
    pub fn new(
        row: &Row<'a>,
        places: &'a [Range<usize>],
        layout: &'a TableLayout,
        spelling: Spelling,
    ) -> TableRecord<'a> {
        let is_one_value =
            layout.width == 1 && places.len() > 1 && !row.is_quoted && !is_grid(&row.text[places[0].clone()], spelling);
        TableRecord { text: row.text, places, layout, is_one_value }
    }

    #[inline]
    fn raw(&self, field: usize) -> Option<&'a [u8]> {
        if self.is_one_value {
            (field == 0).then_some(self.text)
        } else {
            Some(&self.text[self.places.get(field)?.clone()])
        }
    }

    /// Under a header, only the last column may be followed by a comment, unless spaces separate the columns.
    fn may_have_comment(&self, field: usize) -> bool {
        let TableLayout { header, delimiter, width, .. } = self.layout;
        let is_last = field + 1 >= self.places.len().min(*width);
        !self.is_one_value && (is_last || header.is_none() || *delimiter == Delimiter::Spaces)
    }

    /// The fields that have no column, as one text.
    #[inline]
    pub fn surplus(&self) -> Option<&'a [u8]> {
        if self.is_one_value {
            return None;
        }
        Some(&self.text[self.places.get(self.layout.width)?.start..])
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
            bare if bare.len() > spelling.shape.cells() && self.may_have_comment(field) => {
                without_comment(bare, spelling)
            }
            bare => bare,
        }))
    }

    /// What follows a `#` may be a comment, or more of the value, as in `my #1 fan`. An export keeps it.
    fn datum<'a>(&'a self, field: usize, _: Spelling, scratch: &'a mut Vec<u8>) -> Result<Datum<'a>, Uncopyable> {
        Ok(Datum::of_text(match self.raw(field).unwrap_or_default() {
            quoted @ [b'"', ..] => unquote(quoted, scratch),
            bare => bare,
        }))
    }

    fn has_surplus_value(&self) -> bool {
        let mut values = self.places.iter().skip(self.layout.width).map(|place| trim(&self.text[place.clone()]));
        !self.is_one_value && values.find(|value| !value.is_empty()).is_some_and(|value| !value.starts_with(b"#"))
    }

    /// A cell too many at the end of the line belongs to the grid, which is never cut to fit.
    fn end_of_cells(&self, fields: Range<usize>) -> usize {
        let is_filled = |&field: &usize| {
            fields.end == self.layout.width && !trim(&self.text[self.places[field].clone()]).is_empty()
        };
        (self.layout.width..self.places.len())
            .rfind(is_filled)
            .map_or(fields.end.min(self.places.len()), |field| field + 1)
    }
}

fn is_grid(field: &[u8], spelling: Spelling) -> bool {
    Value::text(without_comment(field, spelling)).read(spelling).shaped().is_some()
}
