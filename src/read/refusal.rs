//! The reasons for which an input is no dataset.

use crate::error::{Error, ErrorCode};
use crate::grid::likeness::other_side;
use crate::lines::lines;
use crate::text::quoted;

pub fn other_size(side: usize) -> Error {
    Error::new(ErrorCode::Unsupported, format!("these are {side}x{side} grids; only 9x9 Sudoku can be checked"))
}

pub fn no_grids() -> Error {
    Error::new(
        ErrorCode::NoRecords,
        "no grids found: nothing in the first records looks like 81 digits and blanks (0 . _ -)",
    )
}

pub fn no_records() -> Error {
    Error::new(ErrorCode::NoRecords, "no records: there is nothing but a header, comments or blank lines")
}

pub fn nested(key: &str) -> Error {
    let message = format!(
        "the grids are nested inside {}, and only a record's own keys are read; flatten the records with jq, \
         or in pandas write them with to_json(orient=\"records\")",
        quoted(key)
    );
    Error::new(ErrorCode::Unsupported, message)
}

pub fn no_members() -> Error {
    Error::new(ErrorCode::NoRecords, "no records: no member of the archive holds grids")
}

pub fn empty() -> Error {
    Error::new(ErrorCode::NoRecords, "no records: the input is empty")
}

/// Control characters are fine in a field beside the grids, so this is asked only without grids.
pub fn binary(head: &[u8]) -> Option<Error> {
    let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    (controls * 50 > head.len()).then(|| Error::new(ErrorCode::Unsupported, "this is binary data, not a dataset"))
}

/// Recognises grids of another size that have a line, or a field, for each row or cell.
pub fn other_size_drawn(head: &[u8]) -> Option<Error> {
    let is_row =
        |line: &&[u8]| line.iter().any(u8::is_ascii_digit) && !line.iter().any(|byte| (b'h'..=b'z').contains(byte));
    let rows: Vec<&[u8]> = lines(head).map(|line| line.text).filter(is_row).take(25).collect();
    let spells = |count: usize| rows.get(..count).and_then(|rows| other_side(&rows.join(&b' ')));
    spells(1).or_else(|| [4, 6, 16, 25].into_iter().find(|&side| spells(side) == Some(side))).map(other_size)
}
