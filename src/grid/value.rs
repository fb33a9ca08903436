//! Reads a grid in any spelling that users have, without ever padding or cutting it to fit.

use super::drawn::{lines, row_cells, without_rules};
use super::tokens::{Quotes, characters, tokens, trim, unguard};
use super::{Blank, CellValues, Grid, Plain, STRAY, Spelling};

/// How a value's text divides into cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// A whole word leaves a `Value` no padding, whose copying stalled every record.
#[repr(usize)]
pub(crate) enum Notation {
    /// Symbols or numbers. Separators may stand between cells, boxes or rows.
    #[default]
    Text,
    /// A JSON list, which may be nested. Each element is a cell, or each string a row.
    List,
    /// Each line is a row.
    Rows,
    /// Cells that were decoded already, from an array or from prose: `1-9` then `A-P`, one for each.
    Decoded,
}

/// What a field holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value<'a> {
    pub text: &'a [u8],
    pub notation: Notation,
}

/// What a value turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Missing,
    Grid(Grid),
    /// The right number of cells, of which some are neither a digit nor a blank.
    BadCells {
        grid: Grid,
        first_stray: Vec<u8>,
    },
    WrongLength {
        cells: usize,
        first_stray: Option<Vec<u8>>,
    },
    /// The right number of cells, in rows of different lengths.
    Ragged,
    /// The right number of characters, with separators that make larger numbers of them.
    Misgrouped,
}

impl Reading {
    /// The grid, if every cell could be read.
    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        match self {
            Reading::Grid(grid) => Some(grid),
            _ => None,
        }
    }

    /// The grid, if the value has a grid's shape, whatever its cells hold.
    #[inline]
    pub fn shaped(&self) -> Option<&Grid> {
        match self {
            Reading::Grid(grid) | Reading::BadCells { grid, .. } => Some(grid),
            _ => None,
        }
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn text(text: &'a [u8]) -> Value<'a> {
        Value { text, notation: Notation::Text }
    }

    /// The value, if it is 81 bytes that a kernel can judge as they stand.
    #[inline]
    pub fn plain(self, spelling: Spelling) -> Option<&'a Plain> {
        let is_verbatim = match self.notation {
            Notation::Text => spelling.is_classic(),
            Notation::Decoded => spelling.shape.side() == 9,
            Notation::List | Notation::Rows => false,
        };
        if is_verbatim { self.text.try_into().ok() } else { None }
    }

    #[inline]
    pub fn read(self, spelling: Spelling) -> Reading {
        let mut grid = Grid::empty(spelling);
        if self.read_compact(spelling, &mut grid.cells) { Reading::Grid(grid) } else { self.read_spelled(spelling) }
    }

    /// Reuses the grid of the record before, since moving one costs more than reading it.
    #[inline(always)]
    pub fn read_into(self, spelling: Spelling, reading: &mut Option<Reading>) {
        if let Some(Reading::Grid(grid)) = reading
            && (grid.shape, grid.symbols) == (spelling.shape, spelling.symbols)
            && self.read_compact(spelling, &mut grid.cells)
        {
            return;
        }
        *reading = Some(self.read(spelling));
    }

    /// Fills `cells`, which has room for one grid, and says whether each could be read.
    #[inline(always)]
    pub fn read_cells(self, spelling: Spelling, cells: &mut [u8]) -> bool {
        self.read_compact(spelling, cells)
            || self.read_spelled(spelling).grid().map(|it| cells.copy_from_slice(&it.cells)).is_some()
    }

    /// Reads one symbol for each cell: with nothing between them, or in a list as programs write it.
    #[inline(always)]
    fn read_compact(self, spelling: Spelling, cells: &mut [u8]) -> bool {
        match self.notation {
            Notation::Text if self.text.len() == cells.len() => spelling.read_symbols(self.text, cells),
            _ => self.read_decoded_or_listed(spelling, cells),
        }
    }

    fn read_decoded_or_listed(self, spelling: Spelling, cells: &mut [u8]) -> bool {
        match (self.notation, self.text) {
            (Notation::Decoded, text) if text.len() == cells.len() => {
                Spelling::decoded(spelling.shape).read_symbols(text, cells)
            }
            (Notation::Text | Notation::List, list @ [b'[', ..]) => {
                let (mut symbols, side) = (CellValues::from_elem(0, cells.len()), spelling.shape.side());
                (gather(list, *b", ", side, &mut symbols) || gather(list, *b",", side, &mut symbols))
                    && spelling.read_symbols(&symbols, cells)
            }
            _ => false,
        }
    }

    fn read_spelled(self, spelling: Spelling) -> Reading {
        let text = if self.notation == Notation::Text { unguard(self.text) } else { trim(self.text) };
        if text.is_empty() {
            return Reading::Missing;
        }
        let mut cells = Collector::new(spelling);
        match self.notation {
            Notation::Decoded => {
                cells.spelling = Spelling::decoded(spelling.shape);
                text.chunks(1).for_each(|cell| cells.push(cell));
                cells.finish(|| true)
            }
            Notation::Rows => cells.rows(lines(text)),
            Notation::List
                if memchr::memchr_iter(b'"', text).count() == 2 * spelling.shape.side() && is_all_strings(text) =>
            {
                cells.rows(text.split(|&byte| byte == b'"').skip(1).step_by(2))
            }
            Notation::List => cells.list(text),
            // An empty cell leaves no token, so only the commas show it.
            Notation::Text if spelling.blank == Some(Blank::Empty) && text.contains(&b',') => cells.list(text),
            Notation::Text => cells.text(without_rules(text, spelling.shape.side()).as_deref().unwrap_or(text)),
        }
    }
}

/// Takes the cells out of `[1, 2, …]` or `[[1, 2, …], …]`, if each is one byte and each gap is `gap`.
fn gather<const GAP: usize>(list: &[u8], gap: [u8; GAP], side: usize, cells: &mut [u8]) -> bool {
    let flat = |list: &[u8], cells: &mut [u8]| match (list, cells) {
        ([b'[', items @ .., last, b']'], [cells @ .., last_cell]) if items.len() == cells.len() * (GAP + 1) => {
            *last_cell = *last;
            items.chunks_exact(GAP + 1).zip(cells).fold(true, |all, (item, cell)| {
                *cell = item[0];
                all & (item[1..] == gap)
            })
        }
        _ => false,
    };
    let row = side * (GAP + 1) + 2 - GAP;
    match list {
        [b'[', rows @ .., b']'] if rows.len() + GAP == side * (row + GAP) => {
            let is_row =
                |(text, cells): (&[u8], _)| flat(&text[..row], cells) && (text.len() == row || text[row..] == gap);
            rows.chunks(row + GAP).zip(cells.chunks_mut(side)).all(is_row)
        }
        _ => flat(list, cells),
    }
}

fn is_all_strings(list: &[u8]) -> bool {
    let between = list.split(|&byte| byte == b'"').step_by(2).flatten();
    between.into_iter().all(|byte| b"[],".contains(byte) || byte.is_ascii_whitespace())
}

struct Collector {
    spelling: Spelling,
    grid: Grid,
    count: usize,
    first_stray: Option<Vec<u8>>,
}

impl Collector {
    fn new(spelling: Spelling) -> Collector {
        Collector { spelling, grid: Grid::empty(spelling), count: 0, first_stray: None }
    }

    #[inline(always)]
    fn push(&mut self, cell: &[u8]) {
        let value = self.spelling.cell(cell);
        if value == STRAY && self.first_stray.is_none() {
            self.first_stray = Some(cell.to_vec());
        }
        if let Some(place) = self.grid.cells.get_mut(self.count) {
            *place = value;
        }
        self.count += 1;
    }

    fn text(mut self, text: &[u8]) -> Reading {
        let (groups, shape) = (tokens(text, Quotes::within(text)), self.spelling.shape);
        let (mut count, mut between_boxes) = (0, true);
        for group in groups.clone() {
            characters(group).for_each(|cell| self.push(cell));
            count += 1;
            between_boxes &= self.count.is_multiple_of(shape.columns());
        }
        // A list with a `10` in it has one bad cell, not one cell too many.
        let has_numbers =
            count == shape.cells() || (2 * count > shape.cells() && (shape.side() > 9 || self.count > 2 * count));
        if has_numbers && count != self.count {
            self = Collector::new(self.spelling);
            groups.for_each(|group| self.push(group));
        } else if !has_numbers && self.count == shape.cells() && !between_boxes {
            return Reading::Misgrouped;
        }
        self.finish(|| brackets_are_even(text, |inside| tokens(inside, Quotes::Separate).count()))
    }

    fn list(mut self, list: &[u8]) -> Reading {
        let is_frame = |byte: &u8| matches!(byte, b'[' | b']') || byte.is_ascii_whitespace();
        for mut element in list.split(|&byte| byte == b',') {
            while let [first, rest @ ..] = element
                && is_frame(first)
            {
                element = rest;
            }
            while let [rest @ .., last] = element
                && is_frame(last)
            {
                element = rest;
            }
            match element {
                [] if self.spelling.blank != Some(Blank::Empty) => {}
                [b'"', cell @ .., b'"'] | [b'\'', cell @ .., b'\''] | cell => self.push(cell),
            }
        }
        self.finish(|| brackets_are_even(list, |inside| memchr::memchr_iter(b',', inside).count()))
    }

    fn rows<'t>(mut self, rows: impl Iterator<Item = &'t [u8]>) -> Reading {
        let (spelling, mut even) = (self.spelling, true);
        for (number, row) in (1..).zip(rows) {
            even &= row_cells(row, spelling, |cell| self.push(cell));
            even &= self.count == number * spelling.shape.side();
        }
        self.finish(|| even)
    }

    fn finish(self, has_even_rows: impl FnOnce() -> bool) -> Reading {
        let Collector { grid, count, first_stray, .. } = self;
        match first_stray {
            _ if count != grid.cells.len() => Reading::WrongLength { cells: count, first_stray },
            _ if !has_even_rows() => Reading::Ragged,
            None => Reading::Grid(grid),
            Some(first_stray) => Reading::BadCells { grid, first_stray },
        }
    }
}

/// Whether the innermost pairs of brackets all have the same `size`.
fn brackets_are_even(text: &[u8], size: impl Fn(&[u8]) -> usize) -> bool {
    let mut sizes = memchr::memchr3_iter(b'[', b'(', b'{', text).filter_map(|open| {
        let inner = &text[open + 1..];
        let end = inner.iter().position(|byte| matches!(byte, b'[' | b']' | b'(' | b')' | b'{' | b'}'))?;
        b"])}".contains(&inner[end]).then(|| size(&inner[..end]))
    });
    sizes.next().is_none_or(|first| sizes.all(|size| size == first))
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
        out.extend(cell.iter().map(|&byte| if b"[],\"".contains(&byte) { b'!' } else { byte }));
        out.push(b',');
    }
    out.pop();
    Notation::List
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PUZZLE, SOLVED, grid, grouped, nested};

    fn read(text: &str, notation: Notation) -> Reading {
        Value { text: text.as_bytes(), notation }.read(Spelling::default())
    }

    #[test]
    fn every_spelling_gives_the_same_grid() {
        let dashes = PUZZLE.replace('0', "-");
        let boxed = grouped(&dashes, 27, "+").split('+').map(|band| grouped(band, 9, "\n")).collect::<Vec<_>>();
        let expected = Reading::Grid(Grid::from_classic(grid(PUZZLE)));
        for text in [
            PUZZLE.replace('0', "."),
            PUZZLE.replace('0', "_"),
            format!(" \t{PUZZLE}\u{a0}"),
            format!("'{PUZZLE}"),
            format!("=\"{PUZZLE}\""),
            grouped(PUZZLE, 1, " "),
            grouped(PUZZLE, 3, "|"),
            grouped(PUZZLE, 9, "\r\n"),
            grouped(PUZZLE, 1, ".000e+00 "),
            format!("['{}']", grouped(PUZZLE, 1, "', '")),
            nested(PUZZLE),
            boxed.join("\n---+---+---\n"),
        ] {
            assert_eq!(read(&text, Notation::Text), expected, "{text}");
        }
        assert_eq!(read(&format!("[\"{}\"]", grouped(PUZZLE, 9, "\", \"")), Notation::List), expected);
    }

    #[test]
    fn a_compact_value_with_any_byte_changed_reads_as_a_spelled_one() {
        let flat = format!("[{}]", grouped(PUZZLE, 1, ", "));
        for text in [nested(PUZZLE), nested(PUZZLE).replace(' ', ""), flat.replace(' ', ""), flat, PUZZLE.to_owned()] {
            for (at, byte) in (0..text.len()).flat_map(|at| b"05.-x ,[]\"\n".map(|byte| (at, byte))) {
                let mut text = text.clone().into_bytes();
                text[at] = byte;
                for value in [Notation::Text, Notation::List].map(|notation| Value { text: &text, notation }) {
                    assert_eq!(value.read(Spelling::default()), value.read_spelled(Spelling::default()));
                }
            }
        }
    }

    #[test]
    fn larger_numbers_are_no_cells() {
        assert_eq!(read(&grouped(SOLVED, 2, ","), Notation::Text), Reading::Misgrouped);
        let triples = format!("[{}]", grouped(SOLVED, 3, ","));
        assert!(matches!(read(&triples, Notation::List), Reading::WrongLength { cells: 27, .. }));
        let ten = format!("10,{}", grouped(&SOLVED[1..], 1, ","));
        assert!(matches!(read(&ten, Notation::Text), Reading::BadCells { first_stray, .. } if first_stray == b"10"));
    }

    #[test]
    fn rows_of_different_lengths_are_not_flattened() {
        let list = format!("[[{}],[{}]]", grouped(&SOLVED[..40], 1, ","), grouped(&SOLVED[40..], 1, ","));
        assert_eq!(read(&list, Notation::List), Reading::Ragged);
        let rows = format!("{}\n{}\n{}", &SOLVED[..6], &SOLVED[6..18], grouped(&SOLVED[18..], 9, "\n"));
        assert_eq!(read(&rows, Notation::Rows), Reading::Ragged);
        assert_eq!(read(&format!("[\"{}\"]", rows.replace('\n', "\",\"")), Notation::List), Reading::Ragged);
    }

    #[test]
    fn a_wide_character_is_one_cell() {
        let Reading::BadCells { grid, first_stray } = read(&format!("é{}", &SOLVED[1..]), Notation::Text) else {
            panic!()
        };
        assert_eq!((grid.cells[0], grid.count(STRAY), &first_stray[..]), (STRAY, 1, "é".as_bytes()));
    }

    #[test]
    fn a_cell_that_is_a_list_stays_one_cell() {
        let mut text = Vec::new();
        let cells =
            std::iter::once(&SOLVED.as_bytes()[..1]).chain([&b"1,2"[..]]).chain(SOLVED.as_bytes()[3..].chunks(1));
        let notation = join_cells(cells, &mut text);
        assert!(matches!(read(str::from_utf8(&text).unwrap(), notation), Reading::WrongLength { cells: 80, .. }));
    }
}
