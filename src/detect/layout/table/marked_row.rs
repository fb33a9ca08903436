//! Whether a row that starts with `#` is a comment, or a record whose first field starts so.

use std::ops::Range;

use crate::delimited::{Delimiter, Row, unquote};
use crate::detect::grids::looks_like_grid;
use crate::detect::layout::skipped_lines::is_comment;
use crate::grid::{Spelling, Value};
use crate::lines::has_lone_comment_mark;

/// A row that would be a comment if it stood in no table.
pub struct MarkedRow<'a> {
    row: &'a Row<'a>,
    /// Where its fields are in its text.
    places: &'a [Range<usize>],
    delimiter: Delimiter,
    spelling: Spelling,
}

impl<'a> MarkedRow<'a> {
    /// `None` if the row is no comment, whatever the table's columns are.
    #[inline]
    pub fn of(row: &'a Row<'a>, places: &'a [Range<usize>], delimiter: Delimiter, spelling: Spelling) -> Option<Self> {
        let is_marked = row.lines == 1 && is_comment(row.text.trim_ascii_start(), spelling);
        is_marked.then_some(MarkedRow { row, places, delimiter, spelling })
    }

    /// Whether it is a record of a table with `width` fields. `grids` has the fields of each column of grids.
    pub fn is_record(&self, width: usize, grids: impl Iterator<Item = Range<usize>> + Clone) -> bool {
        // `#17` may be an id, but `# 17` is how a comment starts.
        let may_be_id = !has_lone_comment_mark(self.row.text.trim_ascii_start());
        if may_be_id && self.row.has_text_after_quote {
            return true;
        }
        let has_grid = grids.clone().any(|fields| self.has_grid_in(fields));
        let fills_the_row = width > 1 && self.places.len() >= width && self.delimiter != Delimiter::Spaces;
        if grids.clone().all(|fields| fields.start > 0) {
            return has_grid || (fills_the_row && may_be_id);
        }
        // `# No idea,0043…` is a response beside its puzzle, but `# 0043…,8643…` was commented out.
        has_grid && fills_the_row && !self.has_grid_in(0..1) && grids.clone().all(|fields| fields.len() == 1)
    }

    pub(super) fn width(&self) -> usize {
        self.places.len()
    }

    /// [`MarkedRow::is_record`] for a table of this row's width whose columns have no roles yet. The row's own first
    /// grid stands in for the columns of grids.
    pub(super) fn is_record_by_its_own_grid(&self) -> bool {
        // Between spaces, the mark is a field by itself, so any grid would seem to stand in a later column.
        if self.delimiter == Delimiter::Spaces {
            return false;
        }
        let first_grid = (0..self.width()).find(|&field| self.has_grid_in(field..field + 1));
        first_grid.is_some_and(|field| self.is_record(self.width(), std::iter::once(field..field + 1)))
    }

    /// Where each cell has a field, it is enough that the row reaches the last of them.
    fn has_grid_in(&self, fields: Range<usize>) -> bool {
        let Some(place) = self.places.get(fields.end - 1) else { return false };
        let mut scratch = Vec::new();
        let text = unquote(&self.row.text[place.clone()], &mut scratch);
        fields.len() > 1 || looks_like_grid(Value::text(text), self.spelling)
    }
}
