//! Grids that have a field for each cell.

use std::ops::Range;

use crate::detect::Sample;
use crate::grid::tokens::trim;
use crate::grid::{Blank, STRAY, Spelling};

/// A spreadsheet leaves a blank's cell empty.
fn is_one_cell(field: &[u8], spelling: Spelling) -> bool {
    match trim(field) {
        [byte] if byte.is_ascii_digit() || (byte.is_ascii_uppercase() && spelling.shape.side() > 9) => true,
        cell => cell.len() < 32 && (spelling.cell(cell) != STRAY || Blank::of(cell).is_some()),
    }
}

/// How many grids the runs of one-cell fields in a record are enough for.
pub(crate) fn grids_in(fields: &[impl AsRef<[u8]>], spelling: Spelling) -> usize {
    if fields.len() < spelling.shape.cells() {
        return 0;
    }
    let runs = fields.split(|field| !is_one_cell(field.as_ref(), spelling));
    let filled = runs.filter(|run| run.iter().any(|cell| !trim(cell.as_ref()).is_empty()));
    filled.map(|run| run.len() / spelling.shape.cells()).sum()
}

/// Divides the fields into columns: a grid's worth for each run of one-cell fields, and one for the rest.
pub(super) fn columns(sample: &Sample, spelling: Spelling) -> Vec<Range<usize>> {
    let (width, cells) = (sample.names.len(), spelling.shape.cells());
    let holds_cells = |field: usize| {
        let is_cell =
            |&record: &usize| sample.field(record, field).is_none_or(|value| is_one_cell(value.text, spelling));
        width >= cells && 2 * (0..sample.len()).filter(is_cell).count() >= sample.len()
    };
    let mut columns = Vec::new();
    let mut field = 0;
    while field < width {
        let end = (field..width).find(|&field| !holds_cells(field)).unwrap_or(width).max(field + 1);
        let grids = grids_among(field..end, sample, cells);
        columns.extend((field..grids.start).map(|single| single..single + 1));
        columns.extend(grids.clone().step_by(cells).map(|first| first..first + cells));
        columns.extend((grids.end..end).map(|single| single..single + 1));
        field = end;
    }
    columns
}

/// The part of a run that is whole grids. A short index, a flag or a rating can look like a cell;
/// it is left out only if its name or its counting gives it away.
fn grids_among(mut run: Range<usize>, sample: &Sample, cells: usize) -> Range<usize> {
    let has_names = sample.names.iter().any(|name| name.text.is_some());
    let is_named_apart = |field: usize| {
        has_names && !sample.names[field].text.as_ref().is_some_and(|name| name.contains(|c: char| c.is_ascii_digit()))
    };
    let counts_rows = |field: usize| {
        let holds = |record: usize, number: usize| {
            sample.field(record, field).is_some_and(|value| trim(value.text) == number.to_string().as_bytes())
        };
        sample.len() > 1 && (0..2).any(|first| (0..sample.len()).all(|record| holds(record, first + record)))
    };
    while !run.len().is_multiple_of(cells) {
        if run.len() > cells && (is_named_apart(run.start) || counts_rows(run.start)) {
            run.start += 1;
        } else if run.len() > cells && is_named_apart(run.end - 1) {
            run.end -= 1;
        } else {
            return run.start..run.start;
        }
    }
    run
}
