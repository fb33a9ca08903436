//! Whether text is meant to be a grid, however damaged. Detection relies on this; verdicts never do.

use crate::grid::tokens::{Quotes, tokens, unguard};
use crate::grid::{
    BLANKS, Blank, BoxShape, CELLS, ClassicGrid, Grid, Notation, Reading, STRAY, Spelling, Value, is_cell, is_decimal,
};

/// The fewest characters that look like a 9x9 grid.
const SHORTEST: usize = 40;

/// No proper 9x9 puzzle has fewer.
pub(crate) const FEWEST_CLUES: usize = 17;

/// No spelling takes more bytes for a cell, so the start of a longer value is enough to judge it.
const MOST_BYTES_A_CELL: usize = 64;

/// Whether the whole of `value` is one grid, perhaps cut, padded, mistyped or made into a float.
pub(crate) fn looks_like_grid(value: Value<'_>, spelling: Spelling) -> bool {
    let (text, cells) = (value.text, spelling.shape.cells());
    if spelling.shape == BoxShape::CLASSIC && is_mostly_cells(&text[..text.len().min(MOST_BYTES_A_CELL * cells)]) {
        return true;
    }
    if text.len() < cells - cells / 8 || text.len() > MOST_BYTES_A_CELL * cells || has_many_words(text) {
        return false;
    }
    match read_leniently(value, spelling).0 {
        Reading::Grid(grid) => grid.clues() > 0 || text.contains(&b'0'),
        // Digits that count from 0 have -1 for a blank.
        Reading::BadCells { first_stray, .. } if first_stray == b"-1" && has_only_minus_one_astray(value, spelling) => {
            true
        }
        Reading::BadCells { grid, .. } => 8 * grid.count(STRAY) <= cells,
        Reading::WrongLength { cells: found, first_stray: None } => {
            spelling.shape != BoxShape::CLASSIC
                && 8 * found.abs_diff(cells) <= cells
                && text.iter().any(u8::is_ascii_alphanumeric)
        }
        _ => false,
    }
}

fn has_only_minus_one_astray(value: Value<'_>, spelling: Spelling) -> bool {
    let reading = value.read(Spelling { blank: Some(Blank::MinusOne), ..spelling });
    reading.grid().is_some_and(|grid| is_varied(&grid.cells, grid.shape.side()))
}

/// Spares a reading of prose. These letters are in no symbol set's usual case, and in no word for a blank.
pub(crate) fn has_many_words(text: &[u8]) -> bool {
    text.iter().filter(|byte| matches!(byte, b'r' | b's' | b't' | b'w' | b'y')).nth(8).is_some()
}

/// Reads `value` with the symbols that it seems to use, and with whichever rare blank makes a
/// puzzle of it. A lone `x` among zeros is a bad character, not a blank.
pub(crate) fn read_leniently(value: Value<'_>, spelling: Spelling) -> (Reading, Option<Blank>) {
    let spelling = if value.notation == Notation::Decoded { spelling } else { spelling.suited_to(value.text) };
    let reading = value.read(spelling);
    let blank = match &reading {
        Reading::BadCells { grid, first_stray } if grid.count(0) == 0 => Blank::of(first_stray),
        Reading::WrongLength { first_stray: None, .. } if value.text.contains(&b',') => Some(Blank::Empty),
        _ => None,
    };
    if blank.is_none() {
        return (reading, None);
    }
    match value.read(Spelling { blank, ..spelling }) {
        Reading::Grid(grid) if shows_its_blank(&grid) => (Reading::Grid(grid), blank),
        _ => (reading, None),
    }
}

/// Whether a puzzle has so many of a rare blank that they are no typing mistakes.
pub(crate) fn shows_its_blank(puzzle: &Grid) -> bool {
    2 * puzzle.count(0) >= puzzle.shape.side() && puzzle.clues() > 0
}

/// Whether `text` is long and nearly all digits or blanks, or is a number like `8.64E+80`.
fn is_mostly_cells(text: &[u8]) -> bool {
    if text.len() < SHORTEST {
        return is_scientific(text);
    }
    if ClassicGrid::from_plain(text).is_some() {
        return true;
    }
    let text = unguard(text);
    if 5 * text.iter().filter(|byte| byte.is_ascii_alphabetic()).count() > text.len() {
        return false;
    }
    let census = Census::of(text);
    // Dots alone are a leader or a banner, unless they are exactly an empty grid.
    let is_empty_grid = census.characters == CELLS && text.contains(&b'.');
    let is_rule = !text.iter().any(u8::is_ascii_digit) && !is_empty_grid;
    let is_mostly_cells = census.characters >= SHORTEST && census.cells * 10 >= census.characters * 9;
    (is_mostly_cells && !is_rule && !is_signed_decimals(text) && !census.is_larger_numbers(text.contains(&b',')))
        || is_scientific(text)
}

/// Whether `text` has decimals that only their signs keep apart, as an icon's outline has: `1.41-2.34-.39-.39`. No
/// puzzle has both dots and dashes for blanks.
pub(crate) fn is_signed_decimals(text: &[u8]) -> bool {
    let signs = text.windows(3).filter(|three| matches!(three, [b'0'..=b'9', b'-', b'0'..=b'9' | b'.']));
    signs.count() >= 3 && memchr::memchr_iter(b'.', text).count() >= 3
}

/// Counts of the groups of characters between a text's separators.
#[derive(Default)]
struct Census {
    groups: usize,
    /// Groups of more than one character, those of them that are not whole triples, and those like `0.25`.
    long: usize,
    odd: usize,
    decimals: usize,
    characters: usize,
    cells: usize,
}

impl Census {
    fn of(text: &[u8]) -> Census {
        let mut census = Census::default();
        for group in tokens(text, Quotes::within(text)) {
            census.groups += 1;
            census.long += usize::from(group.len() != 1);
            census.odd += usize::from(group.len() != 1 && !group.len().is_multiple_of(3));
            census.decimals += usize::from(is_decimal(group));
            census.characters += group.len();
            census.cells += group.iter().filter(|&&byte| is_cell(byte)).count();
        }
        census
    }

    /// Triples and rows have the lengths of some numbers, but then they add up to about a grid.
    fn is_larger_numbers(&self, has_commas: bool) -> bool {
        let Census { groups, long, odd, decimals, characters, .. } = *self;
        let are_many = |count: usize| groups > 9 && 3 * count > groups;
        let are_cell_names = groups.is_multiple_of(CELLS) && characters == 3 * groups && decimals == 0;
        if are_many(odd) || are_cell_names {
            return true;
        }
        let near_a_grid = if has_commas { CELLS - 3..=CELLS + 3 } else { 0..=CELLS + 18 };
        let is_misfit = are_many(long) && !near_a_grid.contains(&characters);
        !characters.is_multiple_of(CELLS) && (is_misfit || (groups > 1 && decimals == groups))
    }
}

/// Whether `text` is what a spreadsheet or a float leaves of a grid.
pub(crate) fn is_scientific(text: &[u8]) -> bool {
    let (mantissa, exponent) = match unguard(text) {
        [mantissa @ .., b'e' | b'E', b'+', tens, ones] | [mantissa @ .., b'e' | b'E', tens, ones] => {
            (mantissa, [*tens, *ones])
        }
        _ => return false,
    };
    let fraction = match mantissa {
        [b'0'..=b'9'] => &[][..],
        [b'0'..=b'9', b'.' | b',', fraction @ ..] => fraction,
        _ => return false,
    };
    fraction.iter().chain(&exponent).all(u8::is_ascii_digit) && exponent >= *b"39"
}

/// Whether `text` has so many digits or dots in a row, however they are spelled, that they are a
/// part of a grid. A first record that was cut short is then no title.
pub(crate) fn has_grid_run(text: &[u8], shape: BoxShape) -> bool {
    let (least, side) = (FEWEST_CLUES.min(3 * shape.cells() / 4), shape.side());
    if side <= 9 && text.iter().filter(|&&byte| is_digit_or_dot(byte)).count() <= least / 2 {
        return false;
    }
    // Over half of a 4x4 grid, which a date such as `20240131` is not.
    let is_small_grid = |run: &[u8]| 2 * run.len() > shape.cells() && run.iter().all(|&byte| byte <= b'0' + side as u8);
    let is_symbol = |byte: u8| is_digit_or_dot(byte) || (side > 9 && (b'A'..=b'P').contains(&byte));
    text.split(|&byte| !is_symbol(byte)).any(|run| (run.len() >= least || is_small_grid(run)) && !is_figure(run, shape))
        || longest_spelled_run(text, shape) >= least
        || tokens(text, Quotes::Separate).any(has_unknown_blanks)
}

/// Whether `word` is a number with a decimal point, as a time of `0.0123456789012345678` seconds is. A grid, a row or
/// half a grid with one dot for a blank is none.
pub(crate) fn is_figure(word: &[u8], shape: BoxShape) -> bool {
    let number = word.strip_suffix(b".").unwrap_or(word);
    is_decimal(number) && word.len() < SHORTEST && word.len() != shape.cells() && word.len() != shape.side()
}

/// Whether `text` is just the cells of a grid of some size. `2024-01-01 12:00:00` has the digits and
/// blanks of a 4x4 grid, but not its groups, and a hash has the symbols of a large one, but repeats them.
pub(crate) fn is_grid_of_any_size(text: &[u8]) -> bool {
    let text = unguard(text);
    let could_be = |shape: &BoxShape| (shape.cells()..=MOST_BYTES_A_CELL * shape.cells()).contains(&text.len());
    BoxShape::USUAL.into_iter().filter(could_be).any(|shape| match shape.side() {
        ..=9 => {
            (text.len() == shape.cells() && text.iter().all(|&byte| is_digit_or_dot(byte)))
                || (longest_spelled_run(text, shape) == shape.cells() && !text.iter().any(u8::is_ascii_alphabetic))
        }
        side => (read_leniently(Value::text(text), Spelling::of(shape)).0.grid())
            .is_some_and(|grid| is_varied(&grid.cells, side) && has_few_repeats(&grid.cells, side)),
    })
}

#[inline(always)]
pub(crate) fn is_digit_or_dot(byte: u8) -> bool {
    // No short circuit, so that loops over a row vectorise.
    byte.is_ascii_digit() | (byte == b'.')
}

/// The most cells that follow each other, singly or a row at a time, with only separators between.
pub(crate) fn longest_spelled_run(text: &[u8], shape: BoxShape) -> usize {
    let runs = tokens(text, Quotes::Separate).scan(0, |run, group| {
        let is_cells =
            (group.len() == 1 || group.len() == shape.side()) && group.iter().all(|&byte| is_digit_or_dot(byte));
        *run = if is_cells { *run + group.len() } else { 0 };
        Some(*run)
    });
    runs.max().unwrap_or(0)
}

/// Whether a comment is one row of a drawn grid, as `# 5 3 . | . 7 . | . . .` is. Lines are judged
/// one by one, since the next may be another thread's. A line that numbers the columns is none.
pub(crate) fn is_lone_row(comment: &[u8], shape: BoxShape) -> bool {
    let digits = || comment.iter().filter(|&&byte| is_digit_or_dot(byte));
    shape.side() >= 8
        && !comment.iter().any(u8::is_ascii_alphabetic)
        && digits().count() == shape.side()
        && tokens(comment, Quotes::Separate).filter(|cell| matches!(cell, [byte] if is_digit_or_dot(*byte))).count()
            == shape.side()
        && !digits().is_sorted()
}

/// Whether `word` could be a 9x9 puzzle with a blank of its own, such as `o`.
pub(crate) fn has_unknown_blanks(word: &[u8]) -> bool {
    let mut others = word.iter().filter(|byte| !byte.is_ascii_digit());
    word.len() == CELLS
        && others.clone().count() <= CELLS - FEWEST_CLUES
        && others.next().is_some_and(|blank| others.all(|other| other == blank))
}

/// About how many blanks a damaged grid has.
pub(crate) fn count_blanks(text: &[u8]) -> usize {
    if is_scientific(text) {
        // An exponent below 80 stands for zeros in front.
        let mantissa = text.iter().take_while(|byte| !byte.eq_ignore_ascii_case(&b'e'));
        return mantissa.filter(|&&byte| byte == b'0').count() + usize::from(!text.ends_with(b"80"));
    }
    text.iter().filter(|byte| BLANKS.contains(byte)).count()
}

/// Whether `grid` would be a finished grid if its digits counted from 1, not from 0.
pub(crate) fn is_zero_based(grid: &Grid) -> bool {
    let side = grid.shape.side();
    let has_no_highest = grid.cells.iter().fold(true, |all, &digit| all & (usize::from(digit) < side));
    has_no_highest && grid.count(0).abs_diff(side) <= side / 3 && (side > 8 || has_few_repeats(&grid.cells, side))
}

/// Whether `cells` have enough different digits, in enough rows, to be more than a mask of ones
/// and zeros or a padded number.
pub(crate) fn is_varied(cells: &[u8], side: usize) -> bool {
    let is_clue = |&cell: &u8| cell != 0 && cell != STRAY;
    let digits = cells.iter().filter(|cell| is_clue(cell)).fold(0_u32, |digits, &cell| digits | 1 << cell);
    let rows = cells.chunks(side).filter(|row| row.iter().any(is_clue)).count();
    3 * digits.count_ones() as usize >= 2 * side && 2 * rows > cells.len() / side
}

/// Whether the rows and columns of `cells` repeat as rarely as a Sudoku with a mistake or two.
/// Random digits, as in a hash, repeat five times as often.
pub(crate) fn has_few_repeats(cells: &[u8], side: usize) -> bool {
    let (mut columns, mut clues, mut repeats) = ([0_u32; BoxShape::LARGEST_SIDE], 0, 0);
    for row in cells.chunks(side) {
        let mut seen = 0;
        for (&cell, column) in row.iter().zip(&mut columns).filter(|&(&cell, _)| cell != 0) {
            repeats +=
                usize::from(cell == STRAY) + usize::from(seen >> cell & 1 == 1) + usize::from(*column >> cell & 1 == 1);
            (seen, *column, clues) = (seen | 1 << cell, *column | 1 << cell, clues + 1);
        }
        if 10 * repeats > cells.len() {
            return false;
        }
    }
    10 * repeats <= clues
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PUZZLE, SOLVED, nested};

    fn is_like(text: &str) -> bool {
        looks_like_grid(Value::text(text.as_bytes()), Spelling::default())
    }

    #[test]
    fn damaged_grids_and_rare_blanks_look_like_grids() {
        let (mistyped, crosses, nulls) =
            (format!("xx{}", &SOLVED[2..]), PUZZLE.replace('0', "x"), nested(PUZZLE).replace('0', "null"));
        for text in [&SOLVED[..40], &mistyped, "8.64E+80", "4,3e78", "6E+80", &crosses, &nulls] {
            assert!(is_like(text), "{text}");
        }
    }

    #[test]
    fn other_numbers_do_not() {
        let moves = "11,25,14,".repeat(20);
        let (losses, few, ids) = ("0.1122, ".repeat(20), "-0.123456789012345, ".repeat(3), "101,".repeat(60));
        let hash = "da39a3ee5e6b4b0d3255bfef95601890afd80709";
        for text in [&SOLVED[..39], &moves, &losses, &few, &ids, &ids[..60], &"-".repeat(79), "1.5E+10", hash, ""] {
            assert!(!is_like(text), "{text}");
        }
    }
}
