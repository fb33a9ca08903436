//! Whether text is meant to be a grid, however damaged. Detection relies on this; verdicts never do.

use super::spelling::{row_cells, unguard};
use super::tokens::{Quotes, tokens};
use super::{BLANKS, CELLS, ClassicGrid, is_cell};

/// The fewest characters that look like a grid.
pub(crate) const SHORTEST: usize = 40;

/// No proper puzzle has fewer.
pub(crate) const FEWEST_CLUES: usize = 17;

/// Whether `text` is long and nearly all digits or blanks, or is a number like `8.64E+80`.
pub(crate) fn looks_like_grid(text: &[u8]) -> bool {
    if text.len() < SHORTEST {
        return is_scientific(text);
    }
    if ClassicGrid::from_plain(text).is_some() {
        return true;
    }
    let text = unguard(text);
    let census = Census::of(text);
    let is_rule = !text.iter().any(|&byte| is_digit_or_dot(byte));
    let is_mostly_cells = census.characters >= SHORTEST && census.cells * 10 >= census.characters * 9;
    (is_mostly_cells && !is_rule && !census.is_larger_numbers(text.contains(&b','))) || is_scientific(text)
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

fn is_decimal(group: &[u8]) -> bool {
    let mut parts = group.strip_prefix(b"-").unwrap_or(group).split(|&byte| byte == b'.');
    parts.clone().count() == 2 && parts.all(|part| !part.is_empty() && part.iter().all(u8::is_ascii_digit))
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

/// Whether `text` has 17 digits or dots in a row, however they are spelled: a part of a grid, and so no title.
pub(crate) fn has_grid_run(text: &[u8]) -> bool {
    text.split(|&byte| !is_digit_or_dot(byte)).any(|run| run.len() >= FEWEST_CLUES)
        || longest_spelled_run(text) >= FEWEST_CLUES
        || tokens(text, Quotes::Separate).any(has_unknown_blanks)
}

#[inline(always)]
pub(crate) fn is_digit_or_dot(byte: u8) -> bool {
    // No short circuit, so that loops over a row vectorise.
    byte.is_ascii_digit() | (byte == b'.')
}

/// The most cells that follow each other, one or nine at a time, with only separators between.
pub(crate) fn longest_spelled_run(text: &[u8]) -> usize {
    let runs = tokens(text, Quotes::Separate).scan(0, |run, group| {
        let is_cells = matches!(group.len(), 1 | 9) && group.iter().all(|&byte| is_digit_or_dot(byte));
        *run = if is_cells { *run + group.len() } else { 0 };
        Some(*run)
    });
    runs.max().unwrap_or(0)
}

/// Whether `word` could be a puzzle that has another blank than ours, such as `x`.
pub(crate) fn has_unknown_blanks(word: &[u8]) -> bool {
    let mut others = word.iter().filter(|byte| !byte.is_ascii_digit());
    word.len() == CELLS
        && others.clone().count() <= CELLS - FEWEST_CLUES
        && others.next().is_some_and(|blank| others.all(|other| other == blank))
}

/// Whether `line` is nine digits and blanks, where the blank may be any one character.
pub(crate) fn is_row_with_any_blanks(line: &[u8]) -> bool {
    let mut others = row_cells(line).filter(|cell| !cell[0].is_ascii_digit());
    row_cells(line).count() == 9 && others.next().is_none_or(|blank| others.all(|other| other == blank))
}

/// Whether any part of `line` might be a grid.
pub(crate) fn may_hold_grid(line: &[u8]) -> bool {
    let is_grid = |text: &[u8]| looks_like_grid(text) && text.iter().any(u8::is_ascii_digit);
    let mut words = line.split(|byte| b",;|: \t\"".contains(byte));
    line.split(|&byte| byte == b'"').any(is_grid)
        || words.any(|word| is_grid(word) || has_unknown_blanks(word))
        || longest_spelled_run(line) >= SHORTEST
        || tokens(line, Quotes::Separate).filter(|group| group[0].is_ascii_digit()).count() >= CELLS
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
pub(crate) fn is_zero_based(grid: &ClassicGrid) -> bool {
    grid.0.iter().fold(true, |all, &digit| all & (digit < 9)) && (6..=12).contains(&grid.blanks().len())
}

/// The side of the grid that `text` spells, if it is a Sudoku of another size than 9x9.
pub(crate) fn other_side(text: &[u8]) -> Option<usize> {
    let text = unguard(text);
    let groups = || tokens(text, Quotes::within(text));
    let within =
        |highest: u8| groups().flatten().all(|&byte| BLANKS.contains(&byte) || (b'1'..=highest).contains(&byte));
    let is_symbol = |&byte: &u8| is_cell(byte) || byte.is_ascii_alphabetic();
    match (groups().count(), groups().map(<[u8]>::len).sum::<usize>()) {
        (_, 16) if within(b'4') => Some(4),
        (_, 36) if within(b'6') => Some(6),
        (256, _) | (1 | 16, 256) if groups().flatten().all(is_symbol) => Some(16),
        (625, _) | (1 | 25, 625) if groups().flatten().all(is_symbol) => Some(25),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::SOLVED;

    #[test]
    fn damaged_grids_look_like_grids() {
        for text in [&SOLVED[..40], &format!("xx{}", &SOLVED[2..]), "8.64E+80", "4,3e78", "6E+80"] {
            assert!(looks_like_grid(text.as_bytes()), "{text}");
        }
    }

    #[test]
    fn other_numbers_do_not() {
        let moves = "11,25,14,".repeat(20);
        let (losses, few, ids) = ("0.1122, ".repeat(20), "-0.123456789012345, ".repeat(3), "101,".repeat(60));
        for text in [
            &SOLVED[..39],
            &moves,
            &losses,
            &few,
            &ids,
            &ids[..60],
            &"-".repeat(79),
            "1.5E+10",
            "da39a3ee5e6b4b0d3255bfef95601890afd80709",
            "",
        ] {
            assert!(!looks_like_grid(text.as_bytes()), "{text}");
        }
    }

    #[test]
    fn other_sizes_are_recognised() {
        assert_eq!(other_side(b"3102200002100320"), Some(4));
        assert_eq!(other_side("0123456789ABCDEF".repeat(16).as_bytes()), Some(16));
        assert_eq!(other_side("10 2 16 0 ".repeat(64).as_bytes()), Some(16));
        assert_eq!(other_side(SOLVED.as_bytes()), None);
    }
}
