//! Proves that a member of an archive or folder can be skipped.

use crate::detect::failure::{SHORT, is_failed_json_value, is_failure_word};
use crate::detect::grids::{
    FEWEST_CLUES, holds_grid, is_digit_or_dot, is_varied, longest_spelled_run, looks_like_grid,
};
use crate::grid::drawn::row_cells;
use crate::grid::tokens::{Quotes, tokens, unguard};
use crate::grid::{BoxShape, CELLS, Spelling, Unit, Value};
use crate::text::is_among;

/// So many cells under a role's name are the start of a grid, and no number.
const FEWEST_CUT_CELLS: usize = 9;

/// Looks at a text line by line, for anything like a grid.
#[derive(Default)]
pub(crate) struct GridSigns {
    /// How many lines like a grid's row came last.
    rows: usize,
    /// For each field of the first line, whether it is a role's name. `None` before that line.
    header: Option<Vec<bool>>,
}

impl GridSigns {
    /// Two lines together with nine cells each are a grid or what is left of one, whatever stands around them.
    pub fn are_in(&mut self, line: &[u8]) -> bool {
        self.rows = if is_row(line) { self.rows + 1 } else { 0 };
        let header = self.header.get_or_insert_with(|| fields(line).map(is_role_name).collect());
        let is_lost_row = header.contains(&true) && (is_failed_row(line) || is_cut_row(line, header));
        self.rows == 2 || has_grid(line) || is_lost_row || has_failed_key(line) || has_cells_as_bytes(line)
    }
}

/// `7,timeout` under `id,solution`.
fn is_failed_row(line: &[u8]) -> bool {
    fields(line).any(|field| is_failure_word(field) && !is_role_name(field))
}

/// `0700000430` under `puzzle,solution`, as a download leaves it that broke off in its first record. A short number
/// in a whole row is an id or a count.
fn is_cut_row(line: &[u8], header: &[bool]) -> bool {
    let count = fields(line).count();
    let last = fields(line).last().unwrap_or_default();
    header.get(count - 1) == Some(&true) && are_cells(last) && (count < header.len() || last.len() >= FEWEST_CUT_CELLS)
}

fn are_cells(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(|&byte| is_digit_or_dot(byte))
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| b",;\t|".contains(byte)).map(unguard)
}

/// Only the plainest names count, since a `target` or an `output` is often `null` in a file of settings.
fn is_role_name(name: &[u8]) -> bool {
    is_among(name, &["puzzle", "puzzles", "quizzes", "solution", "solutions"])
}

/// `{"solution": "timeout"}` is a record whose grid was never made, and `{"puzzle": "0700` one that was cut.
fn has_failed_key(line: &[u8]) -> bool {
    memchr::memmem::find_iter(line, b"\":").any(|colon| {
        let key = line[colon.saturating_sub(SHORT)..colon].rsplit(|&byte| byte == b'"').next().unwrap_or_default();
        let rest = &line[colon + 2..];
        let length = rest.iter().take(2 * SHORT).position(|byte| b",}".contains(byte)).unwrap_or(rest.len());
        let is_cut = || rest.trim_ascii().strip_prefix(b"\"").is_some_and(are_cells);
        is_role_name(key) && (is_failed_json_value(rest[..length].trim_ascii()) || is_cut())
    })
}

/// A binary bank may have a byte from 0 to 9 for each cell.
fn has_cells_as_bytes(line: &[u8]) -> bool {
    let is_grid = |cells: &[u8]| {
        cells.iter().filter(|&&cell| cell != 0).count() >= FEWEST_CLUES && is_varied(cells, 9) && is_sudoku(cells)
    };
    line.split(|&byte| byte > 9).any(|run| run.windows(CELLS).take(CELLS).any(is_grid))
}

/// Whether no row, column or box of `cells` has a digit twice.
fn is_sudoku(cells: &[u8]) -> bool {
    let mut seen = [0_u16; 27];
    let mut clues = cells.iter().enumerate().filter(|&(_, &digit)| digit != 0);
    clues.all(|(cell, &digit)| {
        let units = Unit::indexes_of(cell);
        let is_new = units.iter().all(|&unit| seen[unit] >> digit & 1 == 0);
        units.iter().for_each(|&unit| seen[unit] |= 1 << digit);
        is_new
    })
}

/// The blank may be any one character.
fn is_row(line: &[u8]) -> bool {
    let (mut cells, mut blanks) = (0, Vec::new());
    row_cells(line, Spelling::default(), |cell| {
        cells += 1;
        if !cell[0].is_ascii_digit() && blanks.len() < 2 && !blanks.contains(&cell) {
            blanks.push(cell);
        }
    });
    (cells == 9 && blanks.len() < 2 && line.iter().any(u8::is_ascii_alphanumeric))
        || longest_spelled_run(line, BoxShape::CLASSIC) >= 9
}

/// A damaged grid counts too, and so does one of any size.
fn has_grid(line: &[u8]) -> bool {
    let is_like =
        |text: &[u8]| looks_like_grid(Value::text(text), Spelling::default()) && text.iter().any(u8::is_ascii_digit);
    BoxShape::USUAL.into_iter().any(|shape| holds_grid(Value::text(line), Spelling::of(shape)))
        || line.split(|&byte| byte == b'"').chain(tokens(line, Quotes::Separate)).any(is_like)
        // A large grid that was cut short, but is still longer than a SHA-256 sum.
        || line.split(|byte| !matches!(byte, b'0'..=b'9' | b'A'..=b'P')).any(|run| run.len() > 64)
        || 2 * longest_spelled_run(line, BoxShape::CLASSIC) >= CELLS
}
