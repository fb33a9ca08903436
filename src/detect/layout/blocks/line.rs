//! What one line among grids of several lines is.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::bytes::{any_of, has_any};
use crate::detect::failure::is_failure_word;
use crate::detect::grids::{FEWEST_CLUES, Placement, has_grid_run, is_digit_or_dot, search};
use crate::detect::layout::damage::{has_nul_run, has_swallowed_record};
use crate::detect::layout::remarks::is_closing_line;
use crate::detect::layout::skipped_lines::{is_comment, is_fence};
use crate::grid::drawn::{is_rule, row_cells};
use crate::grid::tokens::trim;
use crate::grid::{Blank, STRAY, Spelling, Value, is_cell, whole_number};
use crate::lines::has_lone_comment_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Blank,
    /// A comment or a code fence.
    Comment,
    /// A drawn rule, or brackets alone.
    Rule,
    /// About a row's cells, of which some may be damaged; or a whole grid on one line.
    Row {
        cells: usize,
    },
    /// A few cells: a damaged row inside a grid, and a number or a count outside one.
    FewCells,
    Prose,
    /// Never a title: a solver's `No solution`, or a crashed writer's NULs.
    Failure,
}

/// How one input writes its lines.
#[derive(Clone, Copy)]
pub struct LineStyle {
    pub spelling: Spelling,
    pub dash_blanks: bool,
    /// A range of a spreadsheet has a field for each cell, and leaves its blanks empty: `;4;;;2;7;5;9;`.
    pub spreadsheet: Option<Spreadsheet>,
    /// The look of the first title, if it could be taken for a damaged row.
    pub numbering: Option<Numbering>,
    pub takes_shortcuts: bool,
}

#[derive(Clone, Copy)]
pub struct Spreadsheet {
    pub delimiter: u8,
    /// A line of bare delimiters is a row with no clues, and no gap between grids.
    pub has_empty_rows: bool,
}

impl LineStyle {
    pub fn full_row(&self) -> LineKind {
        LineKind::Row { cells: self.spelling.shape.side() }
    }

    /// The cells of a 9x9 grid's row in one of the usual spellings, which need no tokeniser:
    /// `123456789`, `1 2 3 4 5 6 7 8 9` or `1 2 3 | 4 5 6 | 7 8 9`.
    ///
    /// It serves where no template does: in the sample, around each finding, and for pairs in turn.
    #[inline(always)]
    pub fn simple_row(&self, line: &[u8]) -> Option<[u8; 9]> {
        let cells = match *line.trim_ascii() {
            _ if !self.takes_shortcuts || self.spelling.shape.side() != 9 => return None,
            [a, b, c, d, e, f, g, h, i] | [a, b, c, b'|', d, e, f, b'|', g, h, i] => [a, b, c, d, e, f, g, h, i],
            [a, s @ (b' ' | b',' | b';' | b'\t'), b, t, c, u, d, v, e, w, f, x, g, y, h, z, i]
                if [t, u, v, w, x, y, z] == [s; 7] =>
            {
                [a, b, c, d, e, f, g, h, i]
            }
            [a, b' ', b, b' ', c, b' ', b'|', b' ', d, b' ', e, b' ', f, b' ', b'|', b' ', g, b' ', h, b' ', i] => {
                [a, b, c, d, e, f, g, h, i]
            }
            _ => return None,
        };
        // A dash may be part of a rule, so it is left to the tokeniser.
        cells.iter().fold(true, |all, &byte| all & (is_digit_or_dot(byte) | (byte == b'_'))).then_some(cells)
    }

    /// The cells of a spreadsheet's row, of which some are empty.
    pub fn spreadsheet_row<'a>(&self, line: &'a [u8]) -> Option<impl Iterator<Item = &'a [u8]> + use<'a>> {
        let delimiter = self.spreadsheet?.delimiter;
        let cells = line.split(move |&byte| byte == delimiter).map(trim);
        let is_cell = |cell: &[u8]| cell.len() <= 1 || whole_number(cell).is_some();
        (cells.clone().count() == self.spelling.shape.side() && cells.clone().all(is_cell)).then_some(cells)
    }

    #[inline]
    pub fn classify(&self, line: &[u8]) -> LineKind {
        match line {
            [] => LineKind::Blank,
            _ if self.simple_row(line).is_some() => self.full_row(),
            // `------+-------+------`: no row has a plus.
            [b'-' | b'+', b'-', b'-', b'-', ..] if self.takes_shortcuts && is_crossed_rule(line) => LineKind::Rule,
            _ => self.classify_slowly(line),
        }
    }

    fn classify_slowly(&self, line: &[u8]) -> LineKind {
        let (spelling, side) = (self.spelling, self.spelling.shape.side());
        if self.numbering.is_some() && Numbering::of(line, side) == self.numbering {
            return LineKind::FewCells;
        }
        if let Some(mut cells) = self.spreadsheet_row(line)
            && (cells.any(|cell| !cell.is_empty())
                || self.spreadsheet.is_some_and(|spreadsheet| spreadsheet.has_empty_rows))
        {
            return self.full_row();
        }
        let line = trim(line);
        if line.iter().all(|byte| b",; \t".contains(byte)) {
            return LineKind::Blank;
        }
        if is_rule(line, side, self.dash_blanks) {
            return LineKind::Rule;
        }
        if is_failure_word(line) || has_nul_run(line) || has_swallowed_record(line, spelling) {
            return LineKind::Failure;
        }
        let is_dated_comment = is_comment(line, spelling) && has_date(line);
        if has_lone_comment_mark(line) || is_fence(line) || is_dated_comment || is_closing_line(line) {
            return LineKind::Comment;
        }
        let (mut cells, mut strays, mut first_stray, mut are_strays_alike) = (0, 0, None, true);
        row_cells(line, spelling, |cell| {
            if is_any_cell(cell, side) {
                cells += 1;
            } else {
                strays += 1;
                are_strays_alike &= *first_stray.get_or_insert(cell) == cell;
            }
        });
        let is_near =
            (cells + 1 >= side && strays <= 2) || (cells + 2 == side && side > 6 && strays % 2 == 0 && strays <= 2);
        match (cells, strays) {
            (0, 0) => LineKind::Rule,
            _ if cells >= spelling.shape.cells() && is_title_with_grid(line, spelling) => LineKind::Prose,
            _ if is_near && !is_title(line, cells + strays, side) => LineKind::Row { cells: cells + strays },
            _ if is_comment(line, spelling) => LineKind::Comment,
            // A blank of the author's own, as in `5 3 o o 7 o o o o`, or a row of nothing but `x`.
            _ if cells + strays == side
                && are_strays_alike
                && (cells > 0 || first_stray.and_then(Blank::of).is_some()) =>
            {
                self.full_row()
            }
            _ if has_grid_run(line, spelling.shape) => LineKind::Row { cells: cells + strays },
            (_, 0) => LineKind::FewCells,
            _ => LineKind::Prose,
        }
    }
}

#[inline]
fn is_crossed_rule(line: &[u8]) -> bool {
    has_any(line, |lanes| any_of(lanes, *b"+")) && !has_any(line, |lanes| !any_of(lanes, *b"-+"))
}

/// Whether `cell` is one in any set of symbols, since the input's is not known yet. A small letter past `f` is more
/// likely part of a word.
fn is_any_cell(cell: &[u8], side: usize) -> bool {
    match cell {
        [letter @ (b'A'..=b'Z' | b'a'..=b'f')] => side > 9 && usize::from(letter.to_ascii_uppercase() - b'A') < side,
        [byte] => is_cell(*byte),
        _ => whole_number(cell).is_some(),
    }
}

/// Whether `line` has a date such as `2025-06-01`, which has nearly as many digits as a row.
pub fn has_date(line: &[u8]) -> bool {
    let is_date = |text: &[u8]| {
        matches!(text, [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _])
            && text.iter().filter(|byte| byte.is_ascii_digit()).count() == 8
    };
    line.windows(10).any(is_date)
}

/// Whether a line with about a row's characters is a date, or a number behind a short word, as `No 1000001` is.
fn is_title(line: &[u8], characters: usize, side: usize) -> bool {
    let starts_with_word = side <= 9 && line.get(..2).is_some_and(|start| start.iter().all(u8::is_ascii_alphabetic));
    (line.len() == 10 && has_date(line)) || (characters != side && starts_with_word)
}

/// `Puzzle 0043…` above the rows of its solution. A grid alone on its line, or a piece of one, is a record instead.
pub fn is_title_with_grid(line: &[u8], spelling: Spelling) -> bool {
    let first_word = line.split(|byte| b" \t:".contains(byte)).next().unwrap_or_default();
    // Letters alone may be cells: hexadecimal digits, a large grid's capitals, or one blank again and again.
    let is_no_cell = |letter: &u8| {
        let may_be_symbol = letter.is_ascii_uppercase() && spelling.symbol(*letter) != STRAY;
        !letter.is_ascii_hexdigit() && !may_be_symbol
    };
    let is_one_letter = first_word.iter().all(|letter| Some(letter) == first_word.first());
    let is_word = first_word.iter().all(u8::is_ascii_alphabetic) && first_word.iter().any(is_no_cell) && !is_one_letter;
    is_word && search(Value::text(line), spelling) == Some(Placement::Apart)
}

/// The look of a line that is one number and perhaps some marks, such as `1000001` or `--- 1 ---`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numbering(u64);

impl Numbering {
    /// `None` for any other line, and for one with exactly as many digits and blanks as a row has.
    pub fn of(line: &[u8], side: usize) -> Option<Numbering> {
        let line = trim(line);
        let (start, end) = (line.iter().position(u8::is_ascii_digit)?, line.iter().rposition(u8::is_ascii_digit)? + 1);
        let is_row = line.iter().filter(|&&byte| is_digit_or_dot(byte) || byte == b'_').count() == side;
        let is_number = end - start < FEWEST_CLUES && line[start..end].iter().all(u8::is_ascii_digit) && !is_row;
        is_number.then(|| Numbering(xxh3_64_with_seed(&line[end..], xxh3_64(&line[..start]))))
    }
}
