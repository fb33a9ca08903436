//! Refuses a score in which most puzzles or labels fail the check, or most predictions are class indexes,
//! as a run over files does.

use super::Columns;
use crate::array::Array;
use crate::check::HintKind;
use crate::detect::SAMPLE;
use crate::detect::grids::is_zero_based;
use crate::error::Error;
use crate::grid::{BoxShape, BySlot, Role, Slot, Spelling, Value};
use crate::options::Options;
use crate::score::Mark;
use crate::score::misread::{MOST_TRIED, bad_references, class_indexes, fitting_offset, is_most};

pub fn refuse_if_most(
    marks: &[Mark],
    columns: Columns<'_, '_>,
    shape: BoxShape,
    options: &Options,
) -> Result<(), Error> {
    refuse_bad_references(marks, columns, shape, options)?;
    refuse_class_indexes(columns[Slot::Prediction].unwrap_or_default(), shape, options)
}

/// Predictions from 0 to 8 would all be wrong beside puzzles and labels from 1 to 9.
fn refuse_class_indexes(predictions: &[Array<'_>], shape: BoxShape, options: &Options) -> Result<(), Error> {
    let (rows, mut text) = (predictions.iter().map(Array::len).sum::<usize>(), Vec::new());
    if options.offset != 0 || !is_most(rows as u64, rows as u64) {
        return Ok(());
    }
    let mut has_indexes = |row: &usize| {
        let Some(value) = value_at(*row, predictions, &mut text) else { return false };
        value.read(Spelling::of(shape)).grid().is_some_and(is_zero_based)
    };
    // Reading every row again would cost more than the score, so a quarter of a sample must first give cause.
    let sample = (0..rows).step_by(rows.div_ceil(SAMPLE));
    if 4 * sample.clone().filter(&mut has_indexes).count() < sample.len() {
        return Ok(());
    }
    let count = (0..rows).filter(has_indexes).count() as u64;
    if is_most(count, rows as u64) { Err(class_indexes(count, rows as u64, shape, options)) } else { Ok(()) }
}

fn refuse_bad_references(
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
