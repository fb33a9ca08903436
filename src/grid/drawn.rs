//! Grids that are drawn over several lines: their rows, and the rules between them.

use super::tokens::{Quotes, characters, tokens};
use super::{Spelling, whole_number};

/// The lines of `text` that are not empty.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty())
}

/// Whether a cell of `row` may take several characters, as in `12 7 10`, `-1 4 -1` or `7.0 3.0`.
/// Among one-digit cells, `89` is two that were run together.
fn has_wide_cells(row: &[u8], spelling: Spelling) -> bool {
    let (side, mut count, mut wide, mut only_digits) = (spelling.shape.side(), 0, 0, 0);
    for token in tokens(row, Quotes::Separate) {
        count += 1;
        wide += usize::from(token.len() > 1 && (whole_number(token).is_some() || super::Blank::of(token).is_some()));
        only_digits += usize::from(token.len() > 1 && token.iter().all(u8::is_ascii_digit));
    }
    wide > 0 && 4 * count > 3 * side && (only_digits == 0 || side > 9 || spelling.offset != 0)
}

/// The cells of a row, and whether its separators stand between all cells or only between boxes.
/// `1 2 3 4 5 6 7 89` has nine digits, but eight numbers.
pub(crate) fn row_cells<'a>(row: &'a [u8], spelling: Spelling, mut take: impl FnMut(&'a [u8])) -> bool {
    if has_wide_cells(row, spelling) {
        tokens(row, Quotes::Separate).for_each(take);
        return true;
    }
    let (mut singly, mut partial_rows) = (true, true);
    for token in tokens(row, Quotes::Separate) {
        let size = characters(token).map(&mut take).count();
        singly &= size == 1;
        partial_rows &= size.is_multiple_of(spelling.shape.columns());
    }
    singly || partial_rows
}

/// How many cells `row` has.
pub(crate) fn row_length(row: &[u8], spelling: Spelling) -> usize {
    let mut length = 0;
    row_cells(row, spelling, |_| length += 1);
    length
}

/// Whether `row` has both digits and dashes, which shows that its author writes blanks as `-`.
pub(crate) fn has_dash_blanks(row: &[u8]) -> bool {
    row.iter().any(u8::is_ascii_digit)
        && tokens(row, Quotes::Separate).any(|token| token.contains(&b'-') && token != b"-1")
}

/// Whether `line` is a drawn rule such as `------+------`, and no row of blanks in a grid of this `side`.
pub(crate) fn is_rule(line: &[u8], side: usize, dash_blanks: bool) -> bool {
    let only_strokes = line.iter().all(|byte| b"-=_+*|.:',; \t".contains(byte));
    let count = |stroke: u8| line.iter().filter(|&&byte| byte == stroke).count();
    only_strokes && {
        let blank_row = dash_blanks && count(b'-') == side && count(b'+') == 0;
        match count(b'_') {
            0 => count(b'-') + count(b'=') >= 3 && !blank_row,
            underscores => underscores >= side + 3,
        }
    }
}

/// A drawn grid without its rules, or `None` if it has none.
pub(crate) fn without_rules(text: &[u8], side: usize) -> Option<Vec<u8>> {
    memchr::memchr2(b'\n', b'\r', text)?;
    memchr::memchr3(b'-', b'=', b'_', text)?;
    let dash_blanks = lines(text).any(has_dash_blanks);
    let rows: Vec<&[u8]> = lines(text).filter(|line| !is_rule(line, side, dash_blanks)).collect();
    (rows.len() < lines(text).count()).then(|| rows.join(&b'\n'))
}
