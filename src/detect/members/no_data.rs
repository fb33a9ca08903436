//! Proves that a member of an archive or folder can be skipped.

use crate::detect::grids::{holds_grid, longest_spelled_run, looks_like_grid};
use crate::grid::drawn::row_cells;
use crate::grid::tokens::{Quotes, tokens};
use crate::grid::{BoxShape, CELLS, Spelling, Value};

/// Looks at a text line by line, for anything like a grid.
#[derive(Default)]
pub(crate) struct GridSigns {
    /// How many lines like a grid's row came last.
    rows: usize,
}

impl GridSigns {
    /// Two lines together with nine cells each are a grid or what is left of one, whatever stands around them.
    pub fn are_in(&mut self, line: &[u8]) -> bool {
        self.rows = if is_row(line) { self.rows + 1 } else { 0 };
        self.rows == 2 || has_grid(line)
    }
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
