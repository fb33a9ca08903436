//! Proves that a member of an archive or folder can be skipped.

use crate::error::Error;
use crate::grid::drawn::row_cells;
use crate::grid::likeness::{longest_spelled_run, looks_like_grid};
use crate::grid::tokens::{Quotes, tokens};
use crate::grid::{BoxShape, CELLS, Spelling, Value};
use crate::io::{Buffer, Ending, Stream};
use crate::lines::{lines, whole_lines};
use crate::prose::search;

/// Detection saw only the start, and to skip the rest unseen would prove nothing.
pub fn may_hold_grids(mut stream: Stream<'_>) -> Result<bool, Error> {
    let (mut chunk, mut rows) = (Buffer::default(), 0);
    // Two lines together with nine cells each are a grid or what is left of one, whatever stands around them.
    let mut ends_grid = |line: &[u8]| {
        rows = if is_row(line) { rows + 1 } else { 0 };
        rows == 2 || has_grid(line)
    };
    loop {
        let ending = stream.next_chunk(&mut chunk, 256 << 10, &mut |text| whole_lines(text).len());
        match ending {
            _ if lines(&chunk).any(|line| ends_grid(line.text)) => return Ok(true),
            Ending::More => {}
            Ending::Last => return Ok(false),
            Ending::Overflow => return Err(Error::record_too_long()),
            Ending::Broken(error) => return Err(error),
        }
    }
}

/// The blank may be any one character.
fn is_row(line: &[u8]) -> bool {
    let (mut cells, mut blanks) = (0, Vec::new());
    row_cells(line, Spelling::default(), |cell| {
        cells += 1;
        blanks.extend((!cell[0].is_ascii_digit() && blanks.len() < 2 && !blanks.contains(&cell)).then_some(cell));
    });
    (cells == 9 && blanks.len() < 2 && line.iter().any(u8::is_ascii_alphanumeric))
        || longest_spelled_run(line, BoxShape::CLASSIC) >= 9
}

/// A damaged grid counts too, and so does one of any size.
fn has_grid(line: &[u8]) -> bool {
    let is_like =
        |text: &[u8]| looks_like_grid(Value::text(text), Spelling::default()) && text.iter().any(u8::is_ascii_digit);
    BoxShape::USUAL.into_iter().any(|shape| search(Value::text(line), Spelling::of(shape).suited_to(line)).is_some())
        || line.split(|&byte| byte == b'"').chain(tokens(line, Quotes::Separate)).any(is_like)
        // A large grid that was cut short, but is still longer than a SHA-256 sum.
        || line.split(|byte| !matches!(byte, b'0'..=b'9' | b'A'..=b'P')).any(|run| run.len() > 64)
        || 2 * longest_spelled_run(line, BoxShape::CLASSIC) >= CELLS
}
