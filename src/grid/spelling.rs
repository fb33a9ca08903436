//! Reads a grid in any spelling that users have, without ever padding or cutting it to fit.

use std::borrow::Cow;

pub(crate) use super::tokens::trim;
use super::tokens::{Quotes, characters, tokens};
use super::{CELLS, Cell, CellSet, ClassicGrid, cell_value};

/// How a value's text divides into cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Each character is a cell. Separators may stand between cells, triples or rows.
    #[default]
    Text,
    /// Each element of a comma-separated list, which may be nested, is a cell.
    List,
    /// Each line is a row of nine characters.
    Rows,
}

/// What a value turned out to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reading<'a> {
    Missing,
    Grid(ClassicGrid),
    /// 81 cells, some neither a digit nor a blank. `grid` has blanks in their place.
    Stained {
        grid: ClassicGrid,
        strays: CellSet,
        first: Cow<'a, [u8]>,
    },
    WrongLength {
        cells: usize,
        first_stray: Option<Cow<'a, [u8]>>,
    },
    /// 81 cells, in rows of different lengths.
    Ragged,
    /// 81 characters, with separators that make larger numbers of them.
    Misgrouped,
}

impl Reading<'_> {
    pub fn grid(&self) -> Option<ClassicGrid> {
        match self {
            Reading::Grid(grid) => Some(*grid),
            _ => None,
        }
    }

    /// Whether the value has a grid's shape, whatever its cells hold.
    pub fn has_81_cells(&self) -> bool {
        matches!(self, Reading::Grid(_) | Reading::Stained { .. })
    }

    fn into_owned(self) -> Reading<'static> {
        let own = |text: Cow<'_, [u8]>| Cow::Owned(text.into_owned());
        match self {
            Reading::Missing => Reading::Missing,
            Reading::Grid(grid) => Reading::Grid(grid),
            Reading::Stained { grid, strays, first } => Reading::Stained { grid, strays, first: own(first) },
            Reading::WrongLength { cells, first_stray } => {
                Reading::WrongLength { cells, first_stray: first_stray.map(own) }
            }
            Reading::Ragged => Reading::Ragged,
            Reading::Misgrouped => Reading::Misgrouped,
        }
    }
}

#[inline]
pub(crate) fn read(text: &[u8], notation: Notation) -> Reading<'_> {
    match ClassicGrid::from_plain(text) {
        Some(grid) if notation == Notation::Text => Reading::Grid(grid),
        _ => read_spelled(text, notation),
    }
}

fn read_spelled(text: &[u8], notation: Notation) -> Reading<'_> {
    let text = if notation == Notation::Text { unguard(text) } else { trim(text) };
    if text.is_empty() {
        return Reading::Missing;
    }
    let reading = match notation {
        Notation::Text => match without_rules(text) {
            Some(rows) => read_text(&rows).into_owned(),
            None => read_text(text),
        },
        Notation::List => collect(elements(text)),
        Notation::Rows => collect(row_cells(text)),
    };
    let even = || match notation {
        Notation::Rows => lines(text).all(|row| row_cells(row).count() == 9 && is_evenly_grouped(row)),
        Notation::Text | Notation::List => brackets_are_even(text),
    };
    if reading.has_81_cells() && !even() { Reading::Ragged } else { reading }
}

/// Takes off padding, and the guards that keep a spreadsheet from reading a grid as a number.
pub(crate) fn unguard(text: &[u8]) -> &[u8] {
    trim(match trim(text) {
        [b'=', b'"', inner @ .., b'"'] | [b'"', inner @ .., b'"'] => inner,
        [b'\'', inner @ .., b'\''] | [b'\'', inner @ ..] => inner,
        bare => bare,
    })
}

fn read_text(text: &[u8]) -> Reading<'_> {
    let groups = || tokens(text, Quotes::within(text));
    let mut cells = Collector::default();
    let (mut count, mut between_triples) = (0, true);
    for group in groups() {
        characters(group).for_each(|cell| cells.push(cell));
        count += 1;
        between_triples &= cells.count.is_multiple_of(3);
    }
    match (count, cells.count) {
        (CELLS, CELLS) => cells.finish(),
        // A list with a `10` in it has one bad cell, not one cell too many.
        (CELLS, _) => collect(groups()),
        (_, CELLS) if !between_triples => Reading::Misgrouped,
        _ => cells.finish(),
    }
}

fn elements(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_frame = |byte: &u8| matches!(byte, b'[' | b']') || byte.is_ascii_whitespace();
    list.split(|&byte| byte == b',').filter_map(move |element| {
        let start = element.iter().position(|byte| !is_frame(byte))?;
        let end = element.iter().rposition(|byte| !is_frame(byte))?;
        Some(match &element[start..=end] {
            [b'"', cell, b'"'] => std::slice::from_ref(cell),
            bare => bare,
        })
    })
}

/// Whether the innermost pairs of brackets all hold the same number of cells.
fn brackets_are_even(text: &[u8]) -> bool {
    let mut sizes = memchr::memchr3_iter(b'[', b'(', b'{', text).filter_map(|open| {
        let inner = &text[open + 1..];
        let end = inner.iter().position(|byte| b"[](){}".contains(byte))?;
        b"])}".contains(&inner[end]).then(|| tokens(&inner[..end], Quotes::Separate).count())
    });
    sizes.next().is_none_or(|first| sizes.all(|size| size == first))
}

/// The characters of a row that are no separators.
pub(crate) fn row_cells(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(row, Quotes::Separate).flat_map(characters)
}

/// Whether a row's separators stand between all cells or only between triples.
/// `1 2 3 4 5 6 7 89` has nine digits, but eight numbers.
pub(crate) fn is_evenly_grouped(row: &[u8]) -> bool {
    let sizes = || tokens(row, Quotes::Separate).map(|group| characters(group).count());
    sizes().all(|size| size == 1) || sizes().all(|size| size.is_multiple_of(3))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty())
}

/// Whether `row` has both digits and dashes, which shows that its author writes blanks as `-`.
pub(crate) fn has_dash_blanks(row: &[u8]) -> bool {
    row.contains(&b'-') && row.iter().any(u8::is_ascii_digit)
}

/// Whether `line` is a drawn rule such as `------+------`, and no row of blanks.
pub(crate) fn is_rule(line: &[u8], dash_blanks: bool) -> bool {
    let only_strokes = line.iter().all(|byte| b"-=_+*|.:',; \t".contains(byte));
    let count = |stroke: u8| line.iter().filter(|&&byte| byte == stroke).count();
    only_strokes && {
        let blank_row = dash_blanks && count(b'-') == 9 && count(b'+') == 0;
        match count(b'_') {
            0 => count(b'-') + count(b'=') >= 3 && !blank_row,
            underscores => underscores >= 12,
        }
    }
}

/// A drawn grid without its rules, or `None` if it has none.
fn without_rules(text: &[u8]) -> Option<Vec<u8>> {
    memchr::memchr2(b'\n', b'\r', text)?;
    let dash_blanks = lines(text).any(has_dash_blanks);
    let rows: Vec<&[u8]> = lines(text).filter(|line| !is_rule(line, dash_blanks)).collect();
    (rows.len() < lines(text).count()).then(|| rows.join(&b'\n'))
}

fn collect<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Reading<'a> {
    let mut collector = Collector::default();
    cells.for_each(|cell| collector.push(cell));
    collector.finish()
}

struct Collector<'a> {
    grid: ClassicGrid,
    count: usize,
    strays: CellSet,
    first_stray: Option<&'a [u8]>,
}

impl Default for Collector<'_> {
    fn default() -> Self {
        Collector { grid: ClassicGrid::EMPTY, count: 0, strays: CellSet::NONE, first_stray: None }
    }
}

impl<'a> Collector<'a> {
    #[inline]
    fn push(&mut self, cell: &'a [u8]) {
        let digit = if let [byte] = cell { cell_value(*byte) } else { None };
        if digit.is_none() {
            self.first_stray.get_or_insert(cell);
        }
        if self.count < CELLS {
            match digit {
                Some(digit) => self.grid.0[self.count] = digit,
                None => self.strays = self.strays.union(CellSet::of(Cell::at(self.count))),
            }
        }
        self.count += 1;
    }

    fn finish(self) -> Reading<'a> {
        match (self.count, self.first_stray.map(Cow::Borrowed)) {
            (CELLS, None) => Reading::Grid(self.grid),
            (CELLS, Some(first)) => Reading::Stained { grid: self.grid, strays: self.strays, first },
            (cells, first_stray) => Reading::WrongLength { cells, first_stray },
        }
    }
}

/// Spells cells that arrive one by one, as columns or list elements do, into `out`. An empty
/// cell is a blank.
pub(crate) fn join_cells<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone, out: &mut Vec<u8>) -> Notation {
    out.clear();
    if cells.clone().all(<[u8]>::is_empty) {
        return Notation::Text;
    }
    let cells = cells.map(|cell| if cell.is_empty() { b"." } else { cell });
    if cells.clone().all(|cell| matches!(cell, [byte] if super::is_cell(*byte))) {
        out.extend(cells.map(|cell| cell[0]));
        return Notation::Text;
    }
    for cell in cells {
        // Brackets and commas inside a cell must not be taken for the list's own.
        out.extend(cell.iter().map(|&byte| if b"[],\"".contains(&byte) { b'?' } else { byte }));
        out.push(b',');
    }
    out.pop();
    Notation::List
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PUZZLE, SOLVED, grid};

    fn grouped(text: &str, size: usize, separator: &str) -> String {
        let groups: Vec<&str> = (0..text.len()).step_by(size).map(|at| &text[at..text.len().min(at + size)]).collect();
        groups.join(separator)
    }

    fn nested(text: &str) -> String {
        let rows: Vec<String> = (0..9).map(|row| grouped(&text[9 * row..][..9], 1, ", ")).collect();
        format!("[[{}]]", rows.join("], ["))
    }

    #[test]
    fn every_spelling_gives_the_same_grid() {
        let dashes = PUZZLE.replace('0', "-");
        let boxed = grouped(&dashes, 27, "+").split('+').map(|band| grouped(band, 9, "\n")).collect::<Vec<_>>();
        for text in [
            PUZZLE.replace('0', "."),
            PUZZLE.replace('0', "_"),
            format!(" \t{PUZZLE}\u{a0}"),
            format!("'{PUZZLE}"),
            format!("=\"{PUZZLE}\""),
            grouped(PUZZLE, 1, " "),
            grouped(PUZZLE, 3, "|"),
            grouped(PUZZLE, 9, "\r\n"),
            format!("['{}']", grouped(PUZZLE, 1, "', '")),
            nested(PUZZLE),
            boxed.join("\n---+---+---\n"),
        ] {
            assert_eq!(read(text.as_bytes(), Notation::Text), Reading::Grid(grid(PUZZLE)), "{text}");
        }
    }

    #[test]
    fn larger_numbers_are_no_cells() {
        assert_eq!(read(grouped(SOLVED, 2, ",").as_bytes(), Notation::Text), Reading::Misgrouped);
        let triples = format!("[{}]", grouped(SOLVED, 3, ","));
        assert!(matches!(read(triples.as_bytes(), Notation::List), Reading::WrongLength { cells: 27, .. }));
        let ten = format!("10,{}", grouped(&SOLVED[1..], 1, ","));
        assert!(matches!(read(ten.as_bytes(), Notation::Text), Reading::Stained { first, .. } if *first == *b"10"));
    }

    #[test]
    fn rows_of_different_lengths_are_not_flattened() {
        let list = format!("[[{}],[{}]]", grouped(&SOLVED[..40], 1, ","), grouped(&SOLVED[40..], 1, ","));
        assert_eq!(read(list.as_bytes(), Notation::List), Reading::Ragged);
        let rows = format!("{}\n{}\n{}", &SOLVED[..6], &SOLVED[6..18], grouped(&SOLVED[18..], 9, "\n"));
        assert_eq!(read(rows.as_bytes(), Notation::Rows), Reading::Ragged);
    }

    #[test]
    fn a_wide_character_is_one_cell() {
        let text = format!("é{}", &SOLVED[1..]);
        let Reading::Stained { strays, first, .. } = read(text.as_bytes(), Notation::Text) else { panic!() };
        assert_eq!((strays, &*first), (CellSet::of(Cell::at(0)), "é".as_bytes()));
    }

    #[test]
    fn a_cell_that_is_a_list_stays_one_cell() {
        let mut text = Vec::new();
        let cells =
            std::iter::once(&SOLVED.as_bytes()[..1]).chain([&b"1,2"[..]]).chain(SOLVED.as_bytes()[3..].chunks(1));
        let notation = join_cells(cells, &mut text);
        assert!(matches!(read(&text, notation), Reading::WrongLength { cells: 80, .. }));
    }
}
