//! Refuses a score whose figures would only show that its grids were misread.

use crate::check::HintKind;
use crate::detect::size::{Spellings, Values, has_sound_references};
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, BySlot, Grid, Notation, Slot, Spelling, Value};
use crate::options::Options;
use crate::setting::Setting;
use crate::text::{counted, thousands};

/// Fewer records are as likely to be a test of bad ones.
const FEWEST_RECORDS: u64 = 20;

/// How many bad references are tried for an offset that fits. The first may just be damaged.
pub(crate) const MOST_TRIED: usize = 8;

/// Classes count from -1, and a tokeniser's digits lie among its first bytes.
const OFFSETS: std::ops::RangeInclusive<i32> = -1..=255;

/// Whether `count` of `records` are too many to be the data's own faults: 11 of 20, but not 10 of 20 or 5 of 5.
pub(crate) fn is_most(count: u64, records: u64) -> bool {
    records >= FEWEST_RECORDS && 2 * count > records
}

/// The hint of an offset at which a record's puzzle and label pass the check, as 1 is for tokens from 1 to 10.
pub(crate) fn fitting_offset(values: &Values<'_>, spellings: &Spellings, options: &Options) -> Option<HintKind> {
    // Cells that were decoded have had their offset taken off, so they are spelled out again.
    let spelled = BySlot::from_fn(|slot| {
        let (value, spelling) = (values[slot].filter(|it| it.notation == Notation::Decoded)?, spellings[slot]?);
        let reading = value.read(spelling);
        let numbers: Vec<i64> =
            reading.grid()?.cells.iter().map(|&cell| i64::from(cell) + i64::from(spelling.offset)).collect();
        Some(format!("{numbers:?}"))
    });
    let values = BySlot::from_fn(|slot| match &spelled[slot] {
        Some(list) => Some(Value { text: list.as_bytes(), notation: Notation::List }),
        None => values[slot],
    });
    let fits = |&offset: &i32| {
        let spellings = BySlot::from_fn(|slot| Some(Spelling { offset, ..spellings[slot]? }));
        has_sound_references(options.kernel, &values, &spellings) && !lacks_only_one_digit(&values, &spellings)
    };
    OFFSETS.filter(|&offset| offset != options.offset).find(fits).map(HintKind::Offset)
}

/// With an offset of 1, a full grid that has a 1 too many passes as a puzzle whose blanks are its 1s.
fn lacks_only_one_digit(values: &Values<'_>, spellings: &Spellings) -> bool {
    let Some((puzzle, spelling)) = values[Slot::Puzzle].zip(spellings[Slot::Puzzle]) else { return false };
    let is_nearly_full = |grid: &Grid| grid.count(0) <= spelling.shape.side() + 1;
    spellings[Slot::Solution].is_none() && puzzle.read(spelling).grid().is_some_and(is_nearly_full)
}

/// `first` is the place of the first bad reference in words.
pub(crate) fn bad_references(bad: u64, records: u64, first: &str, way_out: &str) -> Error {
    let message = format!(
        "the puzzle or label fails the check in {} of {}, first {first}, so the figures would mean nothing; {way_out}",
        thousands(bad),
        counted(records, "record")
    );
    Error::new(ErrorCode::Incomparable, message)
}

/// Predictions that are class indexes, say, beside labels that are digits. They would all be wrong.
pub(crate) fn misread_predictions(
    misread: u64,
    records: u64,
    first: &str,
    cause: &HintKind,
    options: &Options,
) -> Error {
    let remedy = if matches!(cause, HintKind::ZeroBased(_)) { "; add 1 to each" } else { "" };
    let message = format!(
        "{} of {} are not written as their puzzles or labels are, first {first}: {}{remedy}, or choose the column \
         with {} to score them as they stand",
        thousands(misread),
        counted(records, "prediction"),
        cause.message(options),
        options.word(Setting::Prediction)
    );
    Error::new(ErrorCode::Incomparable, message)
}

/// The same for arrays, which have no column to choose.
pub(crate) fn class_indexes(misread: u64, rows: u64, shape: BoxShape, options: &Options) -> Error {
    let message = format!(
        "{} of {} are not written as their puzzles or labels are: {}; add 1 to each",
        thousands(misread),
        counted(rows, "prediction"),
        HintKind::ZeroBased(shape.side()).message(options)
    );
    Error::new(ErrorCode::Incomparable, message)
}
