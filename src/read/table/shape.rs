//! What a table's columns are, and what that makes of a record's fields.

use std::ops::Range;

use csv::ByteRecord;

use super::framing::{Delimiter, Frame};
use crate::grid::likeness::{has_grid_run, looks_like_grid};
use crate::grid::spelling::{self, Notation, join_cells, trim};
use crate::grid::{ByRole, CELLS, Role};
use crate::read::asides::{is_comment, is_remark};
use crate::read::batch::Value;
use crate::read::columns::Watched;

#[derive(Clone)]
pub struct Shape {
    pub delimiter: Delimiter,
    /// Fields from here on are surplus.
    pub width: usize,
    pub grids: ByRole<Option<Range<usize>>>,
    pub id: Option<usize>,
    pub watched: Vec<Watched>,
    /// The header and its row of units, which `cat` may repeat.
    pub headings: Vec<ByteRecord>,
}

impl Shape {
    pub fn is_comment(&self, record: &Frame<'_>, fields: &ByteRecord) -> bool {
        let line = record.text.trim_ascii_start();
        if record.lines > 1 || !is_comment(line) {
            return false;
        }
        let columns = || Role::BOTH.iter().filter_map(|&role| self.grids[role].as_ref());
        // The `#` may be the start of an id, and the line a record.
        let in_id_column = columns().all(|grid| grid.start > 0);
        let has_grid = columns().any(|grid| fields.get(grid.start).is_some_and(looks_like_grid));
        let fills_the_row = self.width > 1 && fields.len() >= self.width && self.delimiter != Delimiter::Spaces;
        !(in_id_column && (has_grid || (fills_the_row && !is_remark(line))))
    }

    pub fn is_heading(&self, fields: &ByteRecord) -> bool {
        self.headings.iter().any(|heading| same_names(heading, fields))
    }

    /// Whether the delimiters in a one-column table stand between the cells of its grid.
    pub fn spells_one_grid(&self, record: &Frame<'_>, fields: &ByteRecord) -> bool {
        let first_is_grid = || spelling::read(without_comment(&fields[0]), Notation::Text).has_81_cells();
        self.width == 1 && fields.len() > 1 && !record.quoted && !first_is_grid()
    }

    /// The grids of a record: `whole_line` if that spells one, or else those in `fields`.
    #[inline]
    pub fn values<'a>(
        &self,
        whole_line: Option<&'a [u8]>,
        fields: &'a ByteRecord,
        joined: &'a mut ByRole<Vec<u8>>,
    ) -> ByRole<Option<Value<'a>>> {
        let value = |role, joined| {
            let columns = self.grids[role].clone()?;
            whole_line.map(Value::text).or_else(|| value_in(fields, columns, self.width, joined))
        };
        ByRole {
            puzzle: value(Role::Puzzle, &mut joined.puzzle),
            solution: value(Role::Solution, &mut joined.solution),
        }
    }
}

/// The grid in `columns` of a record that should have `width` fields.
pub fn value_in<'a>(
    fields: &'a ByteRecord,
    columns: Range<usize>,
    width: usize,
    joined: &'a mut Vec<u8>,
) -> Option<Value<'a>> {
    if columns.len() == 1 {
        return fields.get(columns.start).map(|field| Value::text(without_comment(field)));
    }
    // A cell too many at the end of the line belongs to the grid, which is never cut to fit.
    let last_filled = (width..fields.len()).rfind(|&field| columns.end == width && !trim(&fields[field]).is_empty());
    let end = last_filled.map_or(columns.end.min(fields.len()), |field| field + 1);
    let notation = join_cells((columns.start..end).map(|field| trim(&fields[field])), joined);
    (columns.start < end).then_some(Value { text: joined, notation })
}

/// `field` without a trailing `# comment`, unless a grid hides in that.
fn without_comment(field: &[u8]) -> &[u8] {
    match memchr::memchr(b'#', field) {
        Some(at @ CELLS..) if field[at - 1].is_ascii_whitespace() && !has_grid_run(&field[at..]) => &field[..at],
        _ => field,
    }
}

/// Whether two rows have the same names, whatever their case, padding and trailing separators.
pub fn same_names(a: &ByteRecord, b: &ByteRecord) -> bool {
    (0..a.len().max(b.len())).all(|field| {
        let [a, b] = [a, b].map(|row| trim(row.get(field).unwrap_or_default()));
        a.eq_ignore_ascii_case(b)
    })
}
