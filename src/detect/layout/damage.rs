//! The damage that no text format may skip: a page of NULs, and a record that a lost newline stuck to something else.

use crate::detect::grids::{holds_grid, looks_like_grid};
use crate::grid::tokens::trim;
use crate::grid::{Spelling, Value, is_cell};

/// Whether `text` has what a crashed writer leaves: a page that was never filled.
pub fn has_nul_run(text: &[u8]) -> bool {
    memchr::memchr(0, text).is_some_and(|first| memchr::memmem::find(&text[first..], &[0; 16]).is_some())
}

/// Whether `line` is a comment that lost its newline, so that the next record is stuck to its last
/// letter or digit: `# made by solver4839…`. A grid that was commented out stands apart.
pub fn has_swallowed_record(line: &[u8], spelling: Spelling) -> bool {
    let cells = spelling.shape.cells();
    if line.len() <= cells || !matches!(line, [b'#', ..] | [b'/', b'/', ..]) {
        return false;
    }
    let has_grid = |text: &[u8]| holds_grid(Value::text(text), spelling);
    let ends_with_stuck_grid = |word: &[u8]| {
        let Some(start) = word.len().checked_sub(cells).filter(|&start| start > 0) else { return false };
        word[start - 1].is_ascii_alphanumeric() && has_grid(&word[start..])
    };
    let mut words = line.split(|&byte| !is_cell(byte) && !byte.is_ascii_alphanumeric());
    // A record may also open with a quote or a bracket: `# note{"solution": …` or `# note"4839…`.
    let opens_stuck_record = |at: usize| {
        let opens_record = match line[at..] {
            [b'{', b'"', ..] | [b'[', b'[' | b'"', ..] => true,
            [b'"' | b'[', cell, ..] => is_cell(cell),
            _ => false,
        };
        opens_record && line[at - 1].is_ascii_alphanumeric()
    };
    words.any(ends_with_stuck_grid)
        || (1..line.len()).find(|&at| opens_stuck_record(at)).is_some_and(|at| has_grid(&line[at..]))
}

/// Whether `field` ends in the cells of a grid up to 6x6, as `3` + `2144432132141432` does. Such a grid is too short to
/// be found by its length, and a wrong one cannot be found by its rules.
pub fn ends_with_small_grid(field: &[u8], spelling: Spelling) -> bool {
    if spelling.shape.side() > 6 {
        return false;
    }
    let cells = trim(field).strip_suffix(b"\"").unwrap_or(trim(field));
    let start = cells.len().checked_sub(spelling.shape.cells());
    start.is_some_and(|start| looks_like_grid(Value::text(&cells[start..]), spelling))
}
