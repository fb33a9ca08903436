//! Refuses a score in which most puzzles or labels fail the check, as a run over files does.

use super::Columns;
use crate::array::Array;
use crate::check::HintKind;
use crate::error::Error;
use crate::grid::{BoxShape, BySlot, Role, Spelling, Value};
use crate::options::Options;
use crate::score::Mark;
use crate::score::misread::{MOST_TRIED, bad_references, fitting_offset, is_most};

pub fn refuse_if_most(
    marks: &[Mark],
    columns: Columns<'_, '_>,
    shape: BoxShape,
    options: &Options,
) -> Result<(), Error> {
    let bad_rows = || (0..marks.len()).filter(|&row| marks[row].bad_reference);
    let (bad, rows) = (bad_rows().count() as u64, marks.len() as u64);
    if !is_most(bad, rows) {
        return Ok(());
    }
    let way_out = match bad_rows().take(MOST_TRIED).find_map(|row| offset_of(row, columns, shape, options)) {
        Some(offset) => offset.message(options),
        None => "mend them, or score by only the puzzles or only the labels if those are sound".to_owned(),
    };
    let first = format!("at index {}", bad_rows().next().unwrap_or_default());
    Err(bad_references(bad, rows, &first, &way_out))
}

fn offset_of(row: usize, columns: Columns<'_, '_>, shape: BoxShape, options: &Options) -> Option<HintKind> {
    let (mut puzzle_text, mut label_text) = (Vec::new(), Vec::new());
    let puzzle = columns[Role::Puzzle].and_then(|chunks| value_at(row, chunks, &mut puzzle_text));
    let label = columns[Role::Solution].and_then(|chunks| value_at(row, chunks, &mut label_text));
    let spellings = BySlot::from_fn(|slot| columns[slot].map(|_| Spelling::of(shape)));
    fitting_offset(&BySlot([puzzle, label, None]), &spellings, options)
}

fn value_at<'a>(mut row: usize, chunks: &'a [Array<'_>], scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
    for chunk in chunks {
        if row < chunk.len() {
            return chunk.value(row, scratch);
        }
        row -= chunk.len();
    }
    None
}
