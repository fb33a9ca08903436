//! What one line among nine-line grids is.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::grid::is_cell;
use crate::grid::likeness::{FEWEST_CLUES, has_grid_run, is_digit_or_dot, is_row_with_any_blanks};
use crate::grid::spelling::{is_rule, row_cells, trim};
use crate::read::asides::{is_comment, is_fence, is_remark};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Blank,
    /// A comment or a code fence.
    Aside,
    /// A drawn rule, or brackets alone.
    Rule,
    /// About nine cells, of which some may be damaged; or a whole grid on one line.
    Row {
        cells: usize,
    },
    /// A few cells: a damaged row inside a grid, and a number or a count outside one.
    Stub,
    Prose,
}

pub const FULL_ROW: Kind = Kind::Row { cells: 9 };

/// The cells of a row in one of the usual spellings, which need no tokeniser: `123456789` or `1 2 3 4 5 6 7 8 9`.
#[inline(always)]
pub fn simple_row(line: &[u8]) -> Option<[u8; 9]> {
    let cells: [u8; 9] = match *line {
        [_, separator @ (b' ' | b',' | b';' | b'\t'), ..] if matches!(line.len(), 17 | 18) => {
            let is_even = line[1..].iter().step_by(2).all(|&byte| byte == separator);
            is_even.then(|| std::array::from_fn(|cell| line[2 * cell]))?
        }
        _ => line.try_into().ok()?,
    };
    // A dash may be part of a rule, so it is left to the tokeniser.
    cells.iter().fold(true, |all, &byte| all & is_digit_or_dot(byte)).then_some(cells)
}

/// As [`classify`], in a file whose titles may have this `numbering`.
#[inline]
pub fn classify_among(line: &[u8], dash_blanks: bool, numbering: Option<Numbering>) -> Kind {
    if numbering.is_some() && Numbering::of(line) == numbering { Kind::Stub } else { classify(line, dash_blanks) }
}

pub fn classify(line: &[u8], dash_blanks: bool) -> Kind {
    if simple_row(line).is_some() {
        return FULL_ROW;
    }
    let line = trim(line);
    if line.iter().all(|byte| b",; \t".contains(byte)) {
        return Kind::Blank;
    }
    if is_remark(line) || is_fence(line) {
        return Kind::Aside;
    }
    if is_rule(line, dash_blanks) {
        return Kind::Rule;
    }
    let (cells, strays) = row_cells(line).fold((0, 0), |(cells, strays), cell| match cell {
        [byte] if is_cell(*byte) => (cells + 1, strays),
        _ => (cells, strays + 1),
    });
    match (cells, strays) {
        (0, 0) => Kind::Rule,
        (8.., ..=2) | (7, 0 | 2) if !is_title(line, cells + strays) => Kind::Row { cells: cells + strays },
        _ if is_comment(line) => Kind::Aside,
        (1.., 3..) if is_row_with_any_blanks(line) => FULL_ROW,
        _ if has_grid_run(line) => Kind::Row { cells: cells + strays },
        (_, 0) => Kind::Stub,
        _ => Kind::Prose,
    }
}

/// A date, or a number behind a short word, has nearly as many digits as a row.
fn is_title(line: &[u8], characters: usize) -> bool {
    let is_date = matches!(line, [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _]);
    is_date || (characters != 9 && line[0].is_ascii_alphabetic() && line.get(1).is_some_and(u8::is_ascii_alphabetic))
}

/// The look of a line that is one number and perhaps some marks, such as `1000001` or `--- 1 ---`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numbering(u64);

impl Numbering {
    /// Nine digits alone are a row.
    pub fn of(line: &[u8]) -> Option<Numbering> {
        let line = trim(line);
        let (start, end) = (line.iter().position(u8::is_ascii_digit)?, line.iter().rposition(u8::is_ascii_digit)? + 1);
        let is_number =
            end - start < FEWEST_CLUES && line[start..end].iter().all(u8::is_ascii_digit) && simple_row(line).is_none();
        is_number.then(|| Numbering(xxh3_64_with_seed(&line[end..], xxh3_64(&line[..start]))))
    }
}
