//! Grids that have a column for each cell.

use std::ops::Range;

use csv::ByteRecord;

use crate::grid::spelling::trim;
use crate::grid::{CELLS, is_cell};

/// A spreadsheet leaves a blank's cell empty.
fn is_one_cell(field: &[u8]) -> bool {
    match trim(field) {
        [] => true,
        [byte] => is_cell(*byte),
        _ => false,
    }
}

/// How many grids the runs of one-cell fields in a record are enough for.
pub fn grids_in(fields: &ByteRecord) -> usize {
    if fields.len() < CELLS {
        return 0;
    }
    let cells: Vec<&[u8]> = fields.iter().collect();
    let runs = cells.split(|field| !is_one_cell(field));
    runs.filter(|run| run.iter().any(|cell| !trim(cell).is_empty())).map(|run| run.len() / CELLS).sum()
}

/// Divides `width` fields into columns: 81 for each grid of one-cell fields, and one for the rest.
pub fn columns(width: usize, header: Option<&ByteRecord>, rows: &[&ByteRecord]) -> Vec<Range<usize>> {
    let holds_cells = |field: usize| {
        width >= CELLS && 2 * rows.iter().filter(|row| row.get(field).is_some_and(is_one_cell)).count() >= rows.len()
    };
    let mut columns = Vec::new();
    let mut field = 0;
    while field < width {
        let end = (field..width).find(|&field| !holds_cells(field)).unwrap_or(width).max(field + 1);
        let grids = grids_among(field..end, header, rows);
        columns.extend((field..grids.start).map(|single| single..single + 1));
        columns.extend(grids.clone().step_by(CELLS).map(|first| first..first + CELLS));
        columns.extend((grids.end..end).map(|single| single..single + 1));
        field = end;
    }
    columns
}

/// The part of a run that is whole grids. A short index, a flag or a rating can look like a cell;
/// it is left out only if its name or its counting gives it away.
fn grids_among(mut run: Range<usize>, header: Option<&ByteRecord>, rows: &[&ByteRecord]) -> Range<usize> {
    let is_named_apart = |field: usize| header.is_some_and(|names| !names[field].iter().any(u8::is_ascii_digit));
    let counts_rows = |field: usize| {
        let counts_from = |first: usize| {
            rows.iter().zip(first..).all(|(row, n)| row.get(field).map(trim) == Some(n.to_string().as_bytes()))
        };
        rows.len() > 1 && (counts_from(0) || counts_from(1))
    };
    while !run.len().is_multiple_of(CELLS) {
        if run.len() > CELLS && (is_named_apart(run.start) || counts_rows(run.start)) {
            run.start += 1;
        } else if run.len() > CELLS && is_named_apart(run.end - 1) {
            run.end -= 1;
        } else {
            return run.start..run.start;
        }
    }
    run
}
